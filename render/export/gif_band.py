"""Turns one horizontal band of a GIF's frames into palette indices. Bands are independent, so they run in parallel.

A pixel's true colour may drift away from the colour that was last stored for it. More drift is allowed where it is
harder to see: in bright areas and in detailed ones.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray
from PIL import Image

from ..arrays import Pixels, bayer_matrix
from ..scene.units import Size
from .palette import COLOR_BITS, INVISIBLE_ERROR, GifPalette, PackedColors, difference, squared_distance

BAND_PIXELS = 1 << 18  # small enough for the processor's cache, and large enough that numpy's calls cost little
MAX_DRIFT_LEVELS = 4.2  # allowed in a smooth, bright area at a loss of 1
# Detail masks errors. The allowance is multiplied by 1 + detail / DETAIL_LEVELS, up to MAX_DETAIL_FACTOR.
DETAIL_LEVELS, MAX_DETAIL_FACTOR = 7, 3
DARK_LEVELS = 11  # errors are most visible near black, so the allowance shrinks below about this brightness
BLOCK = 4  # brightness, detail and slope are measured over squares of this many pixels a side

Indices = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]


class Motion(NamedTuple):
    """Which of a frame's pixels may need to be stored again."""

    moving: Mask  # those that differ from the previous frame
    active: Mask  # those, and the ones that have just come to rest


def bands_of(size: Size, loss: float, smooth_pixels: float) -> list["Band"]:
    """A gradient is dithered where it stays at one palette colour for more than `smooth_pixels`."""
    height = BLOCK * math.ceil(BAND_PIXELS / size.width / BLOCK)
    rows, columns = np.ogrid[:height, : size.width]
    # A fixed pattern does not flicker, and its short period compresses well.
    thresholds = (bayer_matrix(4) + 8)[rows % 4, columns % 4]
    blocks = rows // BLOCK * math.ceil(size.width / BLOCK) + columns // BLOCK
    every_row = range(size.height)
    return [Band(every_row[top : top + height], thresholds, blocks, loss, smooth_pixels) for top in every_row[::height]]


class Band:
    def __init__(self, rows: range, thresholds: Indices, blocks: Positions, loss: float, smooth_pixels: float) -> None:
        """`thresholds` and `blocks` give each pixel's dither threshold and the number of its block."""
        self._slope_scale = np.float32(smooth_pixels / (2 * BLOCK))  # slopes are measured across two blocks
        self.rows = slice(rows.start, rows.stop)
        self._thresholds, self._blocks = thresholds[: len(rows)], blocks[: len(rows)]
        self._stored = np.zeros(self._blocks.size, np.uint32)  # each pixel's true colour when it was last stored
        self._shown = np.zeros(self._blocks.size, np.uint32)  # the palette colour that it has on screen
        self._is_blank = True
        # Each row of blocks gets a slightly different allowance. As the loss grows, the rows then cross a whole level
        # one at a time, so the file's size changes smoothly and can be fitted to a budget.
        offsets = np.array(rows[::BLOCK], np.float32)[:, None] / BLOCK * 0.618034 % 1  # the golden ratio spreads them
        self._levels = MAX_DRIFT_LEVELS * loss**0.75 * (0.95 + 0.1 * offsets)

    def store_opaque(self, frame: Pixels, palette: GifPalette, indices: Indices) -> None:
        """Fills this band's rows of `indices` for a transparent clip, whose frames are stored whole."""
        own, indices = frame[self.rows], indices[self.rows]
        indices[:] = palette.transparent_index
        positions = np.flatnonzero(own[..., 3] > self._thresholds)
        pixels = own.view(np.uint32).take(positions) & COLOR_BITS
        columns = slice(0, frame.shape[1])
        slopes = self._slopes(self._means_around(frame, columns), columns).take(self._blocks.take(positions))
        indices.ravel()[positions] = palette.indices(pixels, self._thresholds.take(positions), slopes)

    def store_changed(self, frame: Pixels, motion: Motion, palette: GifPalette, indices: Indices) -> None:
        """Stores the changed pixels of an opaque clip. The others become transparent, so that the previous frame shows."""
        colors, indices = frame[self.rows].view(np.uint32)[..., 0], indices[self.rows]
        indices[:] = palette.transparent_index
        active = motion.active[self.rows]
        positions = np.flatnonzero(active)
        if not positions.size:
            return
        columns = _whole_blocks_around(active)
        means = self._means_around(frame, columns)
        pixels, blocks = colors.take(positions) & COLOR_BITS, self._blocks.take(positions)
        if not self._is_blank:
            drift = squared_distance(pixels, self._stored.take(positions))
            is_far = drift > self._allowed_drift(colors, means, columns).take(blocks)
            # A pixel that has stopped changing may hardly drift at all, or moving objects would leave smudges behind.
            is_far |= ~motion.moving[self.rows].take(positions) & (drift > INVISIBLE_ERROR)
            far = np.flatnonzero(is_far)
            positions, pixels, blocks = positions.take(far), pixels.take(far), blocks.take(far)
        chosen = palette.indices(pixels, self._thresholds.take(positions), self._slopes(means, columns).take(blocks))
        before, after = self._shown.take(positions), palette.packed.take(chosen)
        if not self._is_blank:
            keep = before == after
            close = np.flatnonzero(~keep & (squared_distance(before, pixels) <= INVISIBLE_ERROR))
            true, shown = pixels.take(close), before.take(close)
            as_good = close[squared_distance(shown, true) <= squared_distance(after.take(close), true)]
            keep[as_good], after[as_good] = True, before.take(as_good)
            chosen = np.maximum(chosen, keep.view(np.uint8) * palette.transparent_index)  # which is the highest index
        self._stored[positions], self._shown[positions], indices.ravel()[positions] = pixels, after, chosen
        self._is_blank = False

    def _means_around(self, frame: Pixels, columns: slice) -> Pixels:
        """The mean colour of each of the band's blocks in these columns, with a margin of one block on every side."""
        height, width, _ = frame.shape
        left, top, right, bottom = columns.start, self.rows.start, columns.stop, self.rows.stop
        box = max(0, left - BLOCK), max(0, top - BLOCK), min(right + BLOCK, width), min(bottom + BLOCK, height)
        means = np.asarray(Image.frombuffer("RGBX", (width, height), frame, "raw", "RGBX", 0, 1).reduce(BLOCK, box))
        missing = (int(top == 0), int(bottom == height)), (int(left == 0), int(right == width)), (0, 0)
        return np.pad(means, missing, "edge") if any(map(any, missing)) else means

    def _slopes(self, means: Pixels, columns: slice) -> NDArray[np.uint8]:
        """The change of colour around each block, in levels."""
        down, across = difference(means[2:, 1:-1], means[:-2, 1:-1]), difference(means[1:-1, 2:], means[1:-1, :-2])
        change = np.maximum(down, across)
        steepest = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
        return self._for_all_blocks(np.minimum(self._slope_scale * steepest, 255), columns, np.uint8)

    def _allowed_drift(self, colors: PackedColors, means: Pixels, columns: slice) -> NDArray[np.uint16]:
        """How far each block's pixels may be from their stored colours, squared. Brightness and detail are judged by green."""
        green, brightness = (colors[:, columns] >> 8).astype(np.uint8), means[1:-1, 1:-1, 1]
        height, width = green.shape
        deviation = difference(green, brightness.repeat(BLOCK, axis=1)[:, :width].repeat(BLOCK, axis=0)[:height])
        detail = np.asarray(Image.fromarray(deviation).reduce(BLOCK), np.float32)
        detail_factor = np.minimum(1 + detail / DETAIL_LEVELS, MAX_DETAIL_FACTOR)
        brightness_factor = np.minimum((brightness + np.float32(4)) / DARK_LEVELS, 1)
        levels = self._levels * (detail_factor * brightness_factor)
        return self._for_all_blocks(3 * levels**2, columns, np.uint16)  # over three channels

    def _for_all_blocks(self, values: NDArray[Any], columns: slice, dtype: DTypeLike) -> NDArray[Any]:
        """Widens the values of the blocks in these columns to the whole band, so that a block's number finds its value."""
        whole = np.empty((len(values), self._blocks[0, -1] + 1), dtype)
        whole[:, columns.start // BLOCK :][:, : values.shape[1]] = values
        return whole


def _whole_blocks_around(pixels: Mask) -> slice:
    first, last = (np.flatnonzero(pixels.any(axis=0))[[0, -1]] // BLOCK * BLOCK).tolist()
    return slice(first, min(last + BLOCK, pixels.shape[1]))
