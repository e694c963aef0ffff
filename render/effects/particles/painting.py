"""`image`: a picture in dabs of paint, which a drag bursts."""

import math
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...gpu.context import Gpu
from ...media.material import Picture, read_picture
from ...scene.ghost import StrokePath
from ...scene.smooth import smoothstep
from ...scene.units import Size
from .dabs import Dabs, dabs_of
from .hand import Touch
from .mode import towards
from .params import ParticlesParams
from .simulation import Bodies
from .space import Array, column, length
from .sprung import Sprung

FILL, OVERFILL = 0.86, 1.06  # of the frame; covering hides the ragged edge
PIXELS_A_DAB, LEAST_SIDE, MOST_SIDE = 7, 256, 2048
REACH = 0.13
# Accelerations: along the drag for each unit of its speed, away from the pointer, towards the viewer, and with the wind.
THROW, BURST, LIFT, SWIRL = 12.0, 8.0, 9.0, 3.6
# Painters break a flat colour into lighter and darker, warmer and cooler touches.
VALUE_PLAY, HUE_PLAY = 0.04, 0.035
PHOTO_HUE_PLAY = 0.012  # more turns skin and grey walls to confetti


class Painted(NamedTuple):
    """Never changed in place."""

    dabs: Dabs
    aspect: float
    lightness: Array  # how readily each flies
    scatter: Array
    stiffness: Array


def picture_of(params: ParticlesParams) -> Picture | None:
    if not params.image:
        return None
    picture = read_picture(params.image)
    if not picture.preview[..., 3].any():
        raise InputError(f"{params.image}: is wholly transparent, and would make no dots")
    return picture


def _painted(gpu: Gpu, picture: Picture | None, count: int, aspect: float, focus: float | None, seed: int) -> Painted:
    """With a `focus`, it is cropped to the frame's `aspect`."""
    pixels = picture.pixels(longest_side(count)) if picture else _sunset(gpu, aspect, count)
    if focus is not None:
        pixels = _cropped(pixels, aspect, focus)
    random = np.random.default_rng(seed)
    dabs = dabs_of(pixels, count, random)
    count = len(dabs.radius)
    hue_play = PHOTO_HUE_PLAY if picture else HUE_PLAY
    play = random.standard_normal((4, count), np.float32)
    dabs.color[:3] *= 1 + VALUE_PLAY * play[3] + hue_play * play[:3]
    return painted_with(dabs, pixels.shape[1] / pixels.shape[0], random)


def painted_with(dabs: Dabs, aspect: float, random: np.random.Generator) -> Painted:
    count = len(dabs.radius)
    return Painted(
        dabs,
        aspect,
        lightness=random.uniform(0.45, 1.35, count).astype(np.float32),
        scatter=0.22 * random.standard_normal((3, count), np.float32),
        stiffness=random.uniform(0.9, 1.25, count),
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
        raise InputError(f"focus: at {focus:g}, the crop of the image is wholly transparent")
    return crop


def longest_side(count: int) -> int:
    return min(max(round(PIXELS_A_DAB * math.sqrt(count)), LEAST_SIDE), MOST_SIDE)


class Painting(Sprung):
    stroke = StrokePath(-0.85, 0.8, 0.3, (0.7, 0.4))
    best_moment = 0.0  # whole, and seen from straight ahead

    def arrange(self) -> Bodies:
        painted, height = self.paint()
        centre, radius, self.dab_colors, self._height = painted.dabs
        self.dab_radius = radius * height
        self._lightness = painted.lightness
        self._scatter = painted.scatter
        return self.at_rest(np.vstack([centre * height, self._height - 0.5]), painted.stiffness)

    def paint(self) -> tuple[Painted, float]:
        """The dabs, and the picture's height in the dots' space."""
        params, layer = self.params, self.layer
        covers = params.fit == "cover"
        focus = params.focus if covers else None
        painted = self.workspace.bake(
            _painted, self.workspace.gpu, picture_of(params), params.count, layer.size.aspect, focus, layer.seed
        )
        fitting_height = 2 * float(min(self.half[0] / painted.aspect, self.half[1]))
        return painted, fitting_height * (OVERFILL if covers else FILL)

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        # Drawn in as they come nearer, the dabs line up when seen from straight ahead.
        homes = self.homes * column(1, 1, params.depth)
        homes[:2] /= self.scale(homes)
        return self.viewed(homes, time, params)

    def touched(self, bodies: Bodies, places: Array, touch: Touch, params: ParticlesParams) -> Bodies:
        push = np.zeros_like(places)
        if touch.down:
            way, weight = towards(touch, places[:2] * self.scale(places), params, REACH)
            push[:2] = THROW * touch.velocity - way * (BURST / (REACH * params.reach))
            push[2] = LIFT * (self._lightness - 0.6)
            push = (push + BURST * self._scatter) * (weight * self._lightness * params.pull)
        wind = 1 - 2.2 * touch.idle_seconds / params.return_seconds
        if wind > 0:
            airborne = np.minimum(length(bodies.velocity) * 1.6, 1)
            push[:2] += _eddies(places) * (airborne * (SWIRL * wind))
        return bodies._replace(velocity=bodies.velocity + push * self.tick_seconds)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        places, offset = self.places(time, params)
        # Dabs in the air shrink and catch the light, so that they read as a spray and not as a heap.
        flying = smoothstep(length(offset) * 6)
        colors = self.dab_colors.copy()
        colors[:3] *= 1 + 0.25 * flying
        radius = self.dab_radius * params.dot_size * (1 - 0.42 * flying)
        return [self.seen(places, radius, colors, self.nearness(offset, flying))]

    def nearness(self, offset: Array, flying: Array) -> Array:
        """Across the canvas, not along the line of sight: the dabs must not trade places as the camera swings."""
        nearness: Array = 0.03 * self._height + offset[2] + 0.1 * flying
        return nearness


def _eddies(places: Array) -> Array:
    """The curl of two crossed waves: a wind with no sinks, which draws a cloud out into threads."""
    x, y = places[:2]
    a, b, c = np.cos(9 * x + 5 * y + 1), np.cos(10 * y - 6 * x), np.cos(17 * x - 13 * y + 2)
    return np.array([0.5 * a + b - 0.45 * c, 0.6 * b - 0.9 * a - 0.59 * c])
