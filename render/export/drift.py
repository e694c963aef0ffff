"""Decides which pixels of a GIF frame must be stored again.

A pixel's true colour may drift away from the colour that was last stored for it. More drift is allowed where it is
harder to see: in bright areas and in detailed ones.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..scene.units import Size
from .palette import INVISIBLE_ERROR, PackedColors, squared_distance

MAX_DRIFT_LEVELS = 6.3  # allowed in a smooth, bright area at a loss of 1
# Detail masks errors. The allowance is multiplied by 1 + detail / DETAIL_LEVELS, up to MAX_DETAIL_FACTOR.
DETAIL_LEVELS, MAX_DETAIL_FACTOR = 7, 3
DARK_LEVELS = 11  # errors are most visible near black, so the allowance shrinks below about this brightness
BLOCK = 4  # brightness and detail are measured over squares of this many pixels a side


class DriftTracker:
    def __init__(self, size: Size, loss: float) -> None:
        self.stored = np.zeros(size[::-1], np.uint32)  # each pixel's true colour when it was last stored
        self._previous: PackedColors | None = None
        # Each row of blocks gets a slightly different allowance. As the loss grows, the rows then cross a whole level
        # one at a time, so the file's size changes smoothly and can be fitted to a budget.
        rows = np.arange(math.ceil(size.height / BLOCK), dtype=np.float32)[:, None]
        offsets = rows * 0.618034 % 1  # the golden ratio spreads them evenly
        self._levels = MAX_DRIFT_LEVELS * loss * (0.95 + 0.1 * offsets)

    def needs_update(self, colors: PackedColors) -> NDArray[np.bool_]:
        """Takes the next frame, and returns a mask of the pixels that must be stored."""
        previous, self._previous = self._previous, colors
        if previous is None:
            return np.ones(colors.shape, bool)
        green = (colors >> 8).astype(np.uint8)
        brightness = _block_means(green)
        mean = _blocks_to_pixels(brightness, green.shape)
        detail = _block_means(np.maximum(green, mean) - np.minimum(green, mean))
        detail_factor = np.minimum(1 + detail / DETAIL_LEVELS, MAX_DETAIL_FACTOR)
        brightness_factor = np.minimum((brightness + 4.0) / DARK_LEVELS, 1)
        levels = self._levels * (detail_factor * brightness_factor)
        allowed = _blocks_to_pixels((3 * levels**2).astype(np.uint16), green.shape)  # squared, over three channels
        drift = squared_distance(colors, self.stored)
        # A pixel that has stopped changing may hardly drift at all, or moving objects would leave smudges behind.
        at_rest = colors == previous
        far: NDArray[np.bool_] = (drift > allowed) | (at_rest & (drift > INVISIBLE_ERROR))
        return far


def _block_means(plane: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.asarray(Image.fromarray(plane).reduce(BLOCK))


def _blocks_to_pixels(blocks: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    return blocks.repeat(BLOCK, axis=1).repeat(BLOCK, axis=0)[: shape[0], : shape[1]]
