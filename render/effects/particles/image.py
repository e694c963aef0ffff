"""The `image` mode: a picture made of splats of paint, which a drag scatters."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import smoothstep
from ...errors import InputError
from ...gpu.context import Gpu
from ...media.material import StillImage, read_picture
from ...scene.color import Color
from ...scene.ghost import StrokePath
from ...scene.units import Size
from ..kit.inks import reversed_color
from .mode import pointer_influence
from .params import ParticlesParams
from .pointer import PointerState
from .simulation import DotState
from .space import Array, column, length
from .splats import VARIANTS, Splats, splats_of
from .springs import SpringMode

FILL, OVERFILL = (
    0.86,
    1.06,
)  # the picture's size in the frame for `contain`, and for `cover`, which hides its ragged edge
PIXELS_PER_SPLAT, MIN_SIDE, MAX_SIDE = 7, 256, 2048
REACH = 0.13
# Accelerations: along the drag (per unit of its speed), away from the pointer, towards the viewer, and by the wind.
THROW, BURST, LIFT, SWIRL = 12.0, 8.0, 9.0, 3.6
# Each splat's brightness and hue vary at random, so that a flat colour looks painted.
VALUE_JITTER, HUE_JITTER = 0.04, 0.035
PHOTO_HUE_JITTER = 0.012  # for users' pictures, where more would make skin and grey walls look speckled


class SplatImage(NamedTuple):
    """The splats of a picture, with the properties that affect their motion. The arrays are never modified."""

    splats: Splats
    aspect: float
    mobility: Array  # how easily each splat is blown away
    scatter: Array  # (3, n): each splat's random direction in a burst
    stiffness: Array


def picture_of(params: ParticlesParams) -> StillImage | None:
    if not params.image:
        return None
    picture = read_picture(params.image)
    if not picture.preview[..., 3].any():
        raise InputError(f"{params.image}: is completely transparent, so it would make no dots")
    return picture


def _image_splats(
    gpu: Gpu, picture: StillImage | None, ink: Color | None, count: int, aspect: float, focus: float | None, seed: int
) -> SplatImage:
    """Converts the picture, or the default sunset, to splats. With a `focus`, it is first cropped to `aspect`.

    `ink` replaces the colour of a logo that would vanish on the layer's backdrop.
    """
    pixels = picture.pixels(longest_side(count)) if picture else _sunset(gpu, aspect, count)
    if ink:
        pixels[..., :3] = ink.rgb
    if focus is not None:
        pixels = _cropped(pixels, aspect, focus)
    random = np.random.default_rng(seed)
    splats = splats_of(pixels, count, random)
    hue_jitter = PHOTO_HUE_JITTER if picture else HUE_JITTER
    jitter = random.standard_normal((4, VARIANTS), np.float32)[:, splats.variant]
    splats.color[:3] *= 1 + VALUE_JITTER * jitter[3] + hue_jitter * jitter[:3]
    return splat_image(splats, pixels.shape[1] / pixels.shape[0], random)


def splat_image(splats: Splats, aspect: float, random: np.random.Generator) -> SplatImage:
    return SplatImage(
        splats,
        aspect,
        mobility=random.uniform(0.45, 1.35, VARIANTS).astype(np.float32)[splats.variant],
        scatter=0.22 * random.standard_normal((3, VARIANTS), np.float32).take(splats.variant, axis=1),
        stiffness=random.uniform(0.9, 1.25, VARIANTS)[splats.variant],
    )


def _sunset(gpu: Gpu, aspect: float, count: int) -> Array:
    size = Size(round(1000 * min(max(aspect, 0.5), 2.5)), 1000)
    target = gpu.target(size.scaled(longest_side(count) / max(size)))
    gpu.program("particles/sunset.frag").draw(target, picture_size=target.size)
    return target.read()


def _cropped(pixels: Array, aspect: float, focus: float) -> Array:
    height, width = pixels.shape[:2]
    down, across = min(height, math.ceil(width / aspect)), min(width, math.ceil(height * aspect))
    top, left = round(focus * (height - down)), round(focus * (width - across))
    crop = pixels[top : top + down, left : left + across]
    if not crop[..., 3].any():
        raise InputError(f"focus: at {focus:g}, the cropped part of the image is completely transparent")
    return crop


def longest_side(count: int) -> int:
    """Returns the resolution, in pixels, at which a picture is sampled for this many splats."""
    return min(max(round(PIXELS_PER_SPLAT * math.sqrt(count)), MIN_SIDE), MAX_SIDE)


class ImageMode(SpringMode):
    stroke = StrokePath(-0.85, 0.8, 0.3, (0.7, 0.4))
    best_moment = 0.0  # the picture is still intact, and faces the camera

    def initial_state(self) -> DotState:
        image, height = self.make_splats()
        centre, radius, self.splat_colors, self._height, _ = image.splats
        self.splat_radius = radius * height
        self._mobility = image.mobility
        self._scatter = image.scatter
        return self.set_up_springs(np.vstack([centre * height, self._height - 0.5]), image.stiffness)

    def make_splats(self) -> tuple[SplatImage, float]:
        """Returns the splats, and the picture's height in the dots' space."""
        params, layer = self.params, self.layer
        covers = params.fit == "cover"
        focus = params.focus if covers else None
        picture = picture_of(params)
        ink = reversed_color(picture, layer) if picture else None
        image = self.workspace.bake(
            _image_splats, self.workspace.gpu, picture, ink, params.count, layer.size.aspect, focus, layer.seed
        )
        fitting_height = 2 * float(min(self.half[0] / image.aspect, self.half[1]))
        return image, fitting_height * (OVERFILL if covers else FILL)

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        # Nearer splats are moved inwards to cancel the perspective, so that all of them line up when seen from the front.
        homes = self.homes * column(1, 1, params.depth)
        homes[:2] /= self.scale(homes)
        return self.rotated_by_camera(homes, time, params)

    def with_pointer_forces(
        self, state: DotState, positions: Array, pointer: PointerState, params: ParticlesParams
    ) -> DotState:
        push = np.zeros_like(positions)
        if pointer.down:
            offset, weight = pointer_influence(pointer, positions[:2] * self.scale(positions), params, REACH)
            push[:2] = THROW * pointer.velocity - offset * (BURST / (REACH * params.reach))
            push[2] = LIFT * (self._mobility - 0.6)
            push = (push + BURST * self._scatter) * (weight * self._mobility * params.pull)
        wind = 1 - 2.2 * pointer.idle_seconds / params.return_seconds
        if wind > 0:
            airborne = np.minimum(length(state.velocity) * 1.6, 1)
            push[:2] += _eddies(positions) * (airborne * (SWIRL * wind))
        return state._replace(velocity=state.velocity + push * self.tick_seconds)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        positions, offset = self.positions(time, params)
        # Flying splats become smaller and brighter, so that they look like a spray.
        flying = smoothstep(length(offset) * 6)
        colors = self.splat_colors.copy()
        colors[:3] *= 1 + 0.25 * flying
        radius = self.splat_radius * params.dot_size * (1 - 0.42 * flying)
        return [self.projected(positions, radius, colors, self.nearness(offset, flying))]

    def nearness(self, offset: Array, flying: Array) -> Array:
        """Returns the sort key. It ignores the camera's rotation, so that resting splats keep their order as it swings."""
        nearness: Array = 0.03 * self._height + offset[2] + 0.1 * flying
        return nearness


def _eddies(positions: Array) -> Array:
    """Returns a divergence-free wind, the curl of three plane waves, which stretches a cloud of dots into threads."""
    x, y = positions[:2]
    a, b, c = np.cos(9 * x + 5 * y + 1), np.cos(10 * y - 6 * x), np.cos(17 * x - 13 * y + 2)
    return np.array([0.5 * a + b - 0.45 * c, 0.6 * b - 0.9 * a - 0.59 * c])
