"""`image`: a picture in dabs of paint, which a drag bursts."""

import math
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...media.image import read_image
from ...scene.smooth import smoothstep
from ...scene.units import Size
from .dabs import dabs_of
from .hand import Stroke, Touch
from .mode import towards
from .params import ParticlesParams
from .simulation import Bodies
from .sprung import Sprung
from .stage import Array, column, length

FILL, OVERFILL = 0.86, 1.06  # of the frame; covering hides the ragged edge
PIXELS_A_DAB, LEAST_SIDE, MOST_SIDE = 7, 256, 2048
REACH = 0.13
# Accelerations: along the drag for each unit of its speed, away from the pointer, towards the viewer, and with the wind.
THROW, BURST, LIFT, SWIRL = 12.0, 8.0, 9.0, 3.6
# Painters break a flat colour into lighter and darker, warmer and cooler touches.
VALUE_PLAY, HUE_PLAY = 0.04, 0.035
PHOTO_HUE_PLAY = 0.012  # more turns skin and grey walls to confetti


def read_picture(path: Path, count: int) -> Array:
    pixels = read_image(path, _longest_side(count))
    if not pixels[..., 3].any():
        raise InputError(f"{path}: is wholly transparent, and would make no dots")
    return pixels


def _cropped(pixels: Array, aspect: float, focus: float) -> Array:
    height, width = pixels.shape[:2]
    down, across = min(height, math.ceil(width / aspect)), min(width, math.ceil(height * aspect))
    top, left = round(focus * (height - down)), round(focus * (width - across))
    crop = pixels[top : top + down, left : left + across]
    if not crop[..., 3].any():
        raise InputError(f"focus: at {focus:g}, the crop of the image is wholly transparent")
    return crop


def _longest_side(count: int) -> int:
    return min(max(round(PIXELS_A_DAB * math.sqrt(count)), LEAST_SIDE), MOST_SIDE)


class Painting(Sprung):
    stroke = Stroke(-0.85, 0.8, 0.3, (0.7, 0.4))
    best_moment = 0.0  # whole, and seen from straight ahead

    def arrange(self) -> Bodies:
        pixels = read_picture(self.params.image, self.params.count) if self.params.image else self._sunset()
        covers = self.params.fit == "cover"
        if covers:
            pixels = _cropped(pixels, self.scene.size.aspect, self.params.focus)
        centre, radius, self._colors, self._height = dabs_of(pixels, self.params.count, self.random)
        fit = (
            2
            * (OVERFILL if covers else FILL)
            * float(min(self.half[0] * pixels.shape[0] / pixels.shape[1], self.half[1]))
        )
        self._radius, count = radius * fit, len(radius)
        hue_play = PHOTO_HUE_PLAY if self.params.image else HUE_PLAY
        play = self.random.standard_normal((4, count), np.float32)
        self._colors[:3] *= 1 + VALUE_PLAY * play[3] + hue_play * play[:3]
        self._lightness = self.random.uniform(0.45, 1.35, count).astype(np.float32)
        self._scatter = 0.22 * self.random.standard_normal((3, count), np.float32)
        return self.at_rest(np.vstack([centre * fit, self._height - 0.5]), self.random.uniform(0.9, 1.25, count))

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
        if (wind := 1 - 2.2 * touch.idle_seconds / params.return_seconds) > 0:
            push[:2] += _eddies(places) * (np.minimum(length(bodies.velocity) * 1.6, 1) * (SWIRL * wind))
        return bodies._replace(velocity=bodies.velocity + push * self.tick_seconds)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        places, offset = self.places(time, params)
        # Dabs in the air shrink and catch the light, so that they read as a spray and not as a heap.
        flying = smoothstep(length(offset) * 6)
        colors = self._colors.copy()
        colors[:3] *= 1 + 0.25 * flying
        radius = self._radius * params.dot_size * (1 - 0.42 * flying)
        # Sorted across the canvas, not along the line of sight: the dabs must not trade places as the camera swings.
        return [self.seen(places, radius, colors, 0.03 * self._height + offset[2] + 0.1 * flying)]

    def _sunset(self) -> Array:
        aspect = min(max(self.scene.size.aspect, 0.5), 2.5)
        size = Size(round(1000 * aspect), 1000)
        target = self.gpu.target(size.scaled(_longest_side(self.params.count) / max(size)))
        self.gpu.shader("particles/sunset.frag").draw(target, picture_size=target.size)
        return target.read()


def _eddies(places: Array) -> Array:
    """The curl of two crossed waves: a wind with no sinks, which draws a cloud out into threads."""
    x, y = places[:2]
    a, b, c = np.cos(9 * x + 5 * y + 1), np.cos(10 * y - 6 * x), np.cos(17 * x - 13 * y + 2)
    return np.array([0.5 * a + b - 0.45 * c, 0.6 * b - 0.9 * a - 0.59 * c])
