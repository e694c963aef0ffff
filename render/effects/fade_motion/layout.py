"""Sizes the mark, and places it so that both the mark and its trail fit the frame. Lengths are in frame heights."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...media.material import Mark, read_mark
from ...scene.layer import Layer
from .masks import Art
from .params import USUAL_FONT_SIZE, FadeMotionParams

CENTRE_Y = 0.42  # the word's default position
MAX_WIDTH, MAX_HEIGHT = 0.72, 0.6  # as fractions of the frame
MAX_LOGO_HEIGHT, MAX_LOGO_HEIGHT_OF_WIDTH = 0.39, 0.48  # at the default font size
SMALL_EM = 0.1  # the trail of a smaller mark shrinks with the mark

# The ink in an average column of the default word, for which the trail's opacity is tuned.
USUAL_THICKNESS = 0.1
MIN_EXPOSURE, MAX_EXPOSURE = 0.6, 4

# The visible end of the default trail: its distance, its depth in focal lengths, and how much it has widened.
SEEN_LENGTH, SEEN_DEPTH, SEEN_SPREAD = 0.45, 0.67, 0.2
WORD_MARGIN, TRAIL_MARGIN = 0.07, 0.03  # as fractions of the frame's width


class WordPlacement(NamedTuple):
    centre: tuple[float, float]  # as fractions of the frame
    trail_scale: float


class Composition:
    """The size of the mark and its trail in one frame shape.

    `em` is the font size that fits. `scale` shrinks the trail of a small mark, and `exposure` multiplies its density.
    """

    def __init__(self, layer: Layer, aspect: float) -> None:
        params = layer.params_of(FadeMotionParams)
        self.mark = mark_of(layer)
        self._aspect = aspect
        width, height = self.mark.size
        self.em = min(params.font_size, MAX_WIDTH * aspect / width, self._max_height(params) / height)
        self.half_size = np.array(self.mark.size) * self.em / 2
        self.word_scale = min(1.0, self.em / SMALL_EM)
        # A small word's trail shrinks less than the word does, and is made denser to stay as bright.
        self.scale = self.word_scale**0.6
        self.exposure = self.scale / self.word_scale
        if self.mark.logo:
            # Few copies of a thin line overlap, and many of a solid badge. Both should leave a trail like a word's.
            thinness = USUAL_THICKNESS * self.scale / (_thickness(self.mark, params.logo_colors) * self.em)
            self.exposure = float(np.clip(thinness**0.75, MIN_EXPOSURE, MAX_EXPOSURE))

    def placement(self, angle: float) -> WordPlacement:
        """Moves the word away from a trail that rises or runs sideways, and shortens the trail if it still does not fit."""
        across, down = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        rising = max(0, -down) ** 2
        y = 0.5 + (CENTRE_Y - 0.5) * self.scale * (1 - 2 * rising)

        half_width = float(self.half_size[0])
        trail_reach = SEEN_LENGTH * self.scale * abs(across)
        widening = 1 + SEEN_SPREAD * self.word_scale * down**2
        tail_half_width = half_width * widening / (1 + SEEN_DEPTH * self.word_scale)
        space = 0.5 * self._aspect - tail_half_width
        if trail_reach <= space:
            return WordPlacement((0.5, y), self.scale)
        space -= min(trail_reach - space, TRAIL_MARGIN * self._aspect)
        word_space = (0.5 - WORD_MARGIN) * self._aspect - half_width
        shift = min(trail_reach - space, word_space)
        x = 0.5 - math.copysign(shift, across) / self._aspect
        return WordPlacement((x, y), self.scale * (space + shift) / trail_reach)

    def _max_height(self, params: FadeMotionParams) -> float:
        logo = self.mark.layout.logo
        if logo is None:
            return MAX_HEIGHT
        enlargement = params.font_size / USUAL_FONT_SIZE
        in_narrow_frame = MAX_LOGO_HEIGHT_OF_WIDTH * self._aspect * self.mark.size[1] / logo.height
        return min(MAX_HEIGHT, enlargement * min(MAX_LOGO_HEIGHT, in_narrow_frame))


def mark_of(layer: Layer) -> Mark:
    params = layer.params_of(FadeMotionParams)
    width = MAX_WIDTH * layer.size.aspect
    return read_mark(params.drawn_text, params.logo, params.type_style, width / MAX_HEIGHT, width / params.font_size)


@lru_cache(maxsize=8)
def _thickness(mark: Mark, logo_colors: bool) -> float:
    """The total ink in an average column of the mark, in ems. Empty columns do not count."""
    em_pixels = 512 / max(mark.size)
    ink = Art(mark, logo_colors).ink(em_pixels) / 255
    return max(float(ink.sum()), 1) / max(int(np.count_nonzero(ink.any(axis=0))), 1) / em_pixels
