"""Turns one horizontal band of a GIF's frames into palette indices. Bands are independent, so they run in parallel.

A pixel's true colour may drift away from the colour that was last stored for it. More drift is allowed where it is
harder to see: in bright areas and in detailed ones.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..arrays import Pixels
from ..scene.units import Size
from .palette import COLOR_BITS, INVISIBLE_ERROR, GifPalette, PackedColors, difference, squared_distance

BAND_PIXELS = 1 << 17  # small enough for the processor's cache, and large enough that numpy's calls cost little
MAX_DRIFT_LEVELS = 4.2  # allowed in a smooth, bright area at a loss of 1
# Detail masks errors. The allowance is multiplied by 1 + detail / DETAIL_LEVELS, up to MAX_DETAIL_FACTOR.
DETAIL_LEVELS, MAX_DETAIL_FACTOR = 7, 3
DARK_LEVELS = 11  # errors are most visible near black, so the allowance shrinks below about this brightness
BLOCK = 4  # brightness, detail and slope are measured over squares of this many pixels a side

Indices = NDArray[np.uint8]
Mask = NDArray[np.bool_]


def bands_of(size: Size, loss: float, smooth_pixels: float) -> list["Band"]:
    """A gradient is dithered where it stays at one palette colour for more than `smooth_pixels`."""
    height = BLOCK * math.ceil(BAND_PIXELS / size.width / BLOCK)
    rows = range(size.height)
    return [Band(rows[top : top + height], size.width, loss, smooth_pixels) for top in rows[::height]]


class Band:
    def __init__(self, rows: range, width: int, loss: float, smooth_pixels: float) -> None:
        self._slope_scale = np.float32(smooth_pixels / (2 * BLOCK))  # slopes are measured across two blocks
        self.rows = slice(rows.start, rows.stop)
        shape = len(rows), width
        self._thresholds = np.tile(_bayer_matrix(), (len(rows) // 4 + 1, width // 4 + 1))[: len(rows), :width].copy()
        self._stored = np.zeros(shape, np.uint32)  # each pixel's true colour when it was last stored
        self._shown = np.zeros(shape, np.uint32)  # the palette colour that it has on screen
        self._previous: PackedColors | None = None
        self._moved = np.zeros(width, bool)  # the columns in which the last frame differed from the one before it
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
        indices.ravel()[positions] = self._dither(
            pixels, positions, columns, self._means_around(frame, columns), palette
        )

    def store_changed(self, frame: Pixels, palette: GifPalette, indices: Indices) -> None:
        """Stores the changed pixels of an opaque clip. The others become transparent, so that the previous frame shows."""
        colors, indices = frame[self.rows].view(np.uint32)[..., 0], indices[self.rows]
        indices[:] = palette.transparent_index
        previous, self._previous = self._previous, colors
        moving = np.ones(colors.shape, bool) if previous is None else colors != previous
        columns = self._active_columns(moving)
        if columns is None:
            return
        means = self._means_around(frame, columns)
        wanted = np.full(colors.shape, previous is None)
        wanted[:, columns] |= self._drifted(colors[:, columns] & COLOR_BITS, ~moving[:, columns], columns, means)
        positions = np.flatnonzero(wanted)
        pixels, before = colors.take(positions) & COLOR_BITS, self._shown.take(positions)
        chosen = self._dither(pixels, positions, columns, means, palette)
        after = palette.packed.take(chosen)
        self._stored.ravel()[positions] = pixels
        if previous is not None:
            keep = before == after
            close = np.flatnonzero(squared_distance(before, pixels) <= INVISIBLE_ERROR)
            true, shown = pixels.take(close), before.take(close)
            as_good = close[squared_distance(shown, true) <= squared_distance(after.take(close), true)]
            keep[as_good], after[as_good] = True, before.take(as_good)
            chosen = np.maximum(chosen, keep * np.uint8(palette.transparent_index))  # which is the highest index
        self._shown.ravel()[positions] = after
        indices.ravel()[positions] = chosen

    def _active_columns(self, moving: Mask) -> slice | None:
        """The whole blocks around the pixels that are changing or have just come to rest. No others can need an update."""
        moved_before, self._moved = self._moved, np.asarray(moving.any(axis=0))
        active = np.flatnonzero(self._moved | moved_before) // BLOCK * BLOCK
        return slice(int(active[0]), min(int(active[-1]) + BLOCK, len(moved_before))) if active.size else None

    def _means_around(self, frame: Pixels, columns: slice) -> Pixels:
        """The mean colour of each of the band's blocks in these columns, with a margin of one block on every side."""
        height, width, _ = frame.shape
        left, top, right, bottom = columns.start, self.rows.start, columns.stop, self.rows.stop
        box = max(0, left - BLOCK), max(0, top - BLOCK), min(right + BLOCK, width), min(bottom + BLOCK, height)
        means = np.asarray(Image.frombuffer("RGBX", (width, height), frame, "raw", "RGBX", 0, 1).reduce(BLOCK, box))
        missing = (int(top == 0), int(bottom == height)), (int(left == 0), int(right == width)), (0, 0)
        return np.pad(means, missing, "edge")

    def _dither(
        self, pixels: PackedColors, positions: NDArray[np.intp], columns: slice, means: Pixels, palette: GifPalette
    ) -> Indices:
        down, across = difference(means[2:, 1:-1], means[:-2, 1:-1]), difference(means[1:-1, 2:], means[1:-1, :-2])
        red, green, blue, _ = np.moveaxis(np.maximum(down, across), -1, 0)
        steepest = np.minimum(self._slope_scale * np.maximum(np.maximum(red, green), blue), 255).astype(np.uint8)
        slopes = np.empty(self._shown.shape, np.uint8)  # the positions are all in `columns`
        slopes[:, columns] = _blocks_to_pixels(steepest, slopes[:, columns].shape)
        return palette.indices(pixels, self._thresholds.take(positions), slopes.take(positions))

    def _drifted(self, colors: PackedColors, at_rest: Mask, columns: slice, means: Pixels) -> Mask:
        """The pixels that are too far from their stored colours. Brightness and detail are judged by green."""
        green, brightness = (colors >> 8).astype(np.uint8), means[1:-1, 1:-1, 1]
        deviation = difference(green, _blocks_to_pixels(brightness, green.shape))
        detail = np.asarray(Image.fromarray(deviation).reduce(BLOCK), np.float32)
        detail_factor = np.minimum(1 + detail / DETAIL_LEVELS, MAX_DETAIL_FACTOR)
        brightness_factor = np.minimum((brightness + np.float32(4)) / DARK_LEVELS, 1)
        levels = self._levels * (detail_factor * brightness_factor)
        allowed = _blocks_to_pixels((3 * levels**2).astype(np.uint16), colors.shape)  # squared, over three channels
        drift = squared_distance(colors, self._stored[:, columns])
        # A pixel that has stopped changing may hardly drift at all, or moving objects would leave smudges behind.
        far: Mask = (drift > allowed) | (at_rest & (drift > INVISIBLE_ERROR))
        return far


def _blocks_to_pixels(blocks: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    return blocks.repeat(BLOCK, axis=1)[:, : shape[1]].repeat(BLOCK, axis=0)[: shape[0]]


def _bayer_matrix() -> NDArray[np.uint8]:
    """The 4 x 4 Bayer dither matrix. A fixed pattern does not flicker, and its short period compresses well."""
    step = np.array([[0, 2], [3, 1]])
    coarse = step.repeat(2, axis=0).repeat(2, axis=1)
    order = 4 * np.tile(step, (2, 2)) + coarse
    return np.array(16 * order + 8, np.uint8)
