"""A one-pass GIF encoder.

Each frame stores only the pixels that changed. The palette is replaced when it no longer fits those pixels.
"""

import math
import os
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from ..arrays import Pixels
from ..scene.delivery import Delivery
from .drift import DriftTracker
from .encoder import Encoder, EncoderSettings
from .palette import INVISIBLE_ERROR, GifPalette, PackedColors, squared_distance

LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
LEAVE_IN_PLACE, CLEAR_AFTER = 1, 2
COLOR_BITS = np.uint32(0xFFFFFF)
# Loss runs from 0 to 1. More loss lets a pixel change further before it is stored again. Above 0.5, the palette also
# has fewer colours.
LOSS = {"best": 0.0, "standard": 0.2, "draft": 0.4}
HAS_FULL_GLOBAL_TABLE = 0xF7
GLOBAL_TABLE_OFFSET = 13  # bytes into the file
PALETTE_REVIEW_FRAMES = 6  # how often a palette that still fits is compared with a new one
GLOBAL_PALETTE_FRAMES = 12  # the first palette to last this long becomes the global colour table


class GifEncoder(Encoder):
    is_lossy = True
    budget_fill = 0.985  # attempts are fast, and every extra byte visibly improves the picture
    max_fps = 50  # browsers lengthen a frame delay under 20 ms to 100 ms

    @classmethod
    def caveats(cls, delivery: Delivery) -> list[str]:
        if delivery.transparent:
            return ["a GIF has no partial transparency, so soft edges are dithered; .webp and .apng keep them"]
        return []

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        delivery = self.delivery
        width, height = delivery.size
        loss = settings.by_compression(LOSS[delivery.quality], 1)
        self.quality_label = f"loss {loss:.0%}"
        self._drift = DriftTracker(delivery.size, loss)
        color_loss = max(0, 2 * loss - 1)
        self._max_colors = round(255 * (128 / 255) ** color_loss)
        self._thresholds = np.tile(_bayer_matrix(), (height // 4 + 1, width // 4 + 1))[:height, :width].copy()

        self._received = 0
        self._palette: GifPalette | None = None
        self._uses = 0  # the number of frames that have used this palette
        self._global_table = b""
        self._shown = np.zeros((height, width), np.uint32)
        self._file = self.resources.enter_context(path.open("wb"))
        screen = struct.pack("<HHBBB", width, height, HAS_FULL_GLOBAL_TABLE, 0, 0)
        self._file.write(b"GIF89a" + screen + bytes(3 * 256) + LOOP_FOR_EVER)

    def write(self, frame: Pixels) -> None:
        index = self._received
        self._received += 1
        colors = frame.view(np.uint32)[..., 0] & COLOR_BITS
        centiseconds = self._centiseconds(index + 1) - self._centiseconds(index)
        if self.delivery.transparent:
            self._store_opaque(colors, frame[..., 3] > self._thresholds, centiseconds)
        else:
            self._store_changed(colors, self._drift.needs_update(colors), centiseconds)

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._file.write(b";")
        self._file.close()

    def _centiseconds(self, index: int) -> int:
        """The time at which a frame starts. Rounding timestamps instead of delays keeps the clip's duration exact."""
        return max(math.floor(100 * index / self.delivery.fps + 0.5), 2 * index)

    def _palette_for(self, pixels: PackedColors) -> GifPalette:
        palette = self._palette
        if palette is None or (pixels.size and not palette.fits(pixels)):
            palette = GifPalette(pixels if pixels.size else np.zeros(1, np.uint32), self._max_colors)
        elif pixels.size and self._uses % PALETTE_REVIEW_FRAMES == 0:
            # While a trail fades, the old palette's error does not grow, but a much better palette becomes possible.
            candidate = GifPalette(pixels, self._max_colors)
            palette = candidate if candidate.is_clearly_better(palette, pixels) else palette
        self._uses = self._uses + 1 if palette is self._palette else 1
        self._palette = palette
        # A file has one global colour table. Frames with any other palette carry a local table.
        if self._uses == GLOBAL_PALETTE_FRAMES and not self._global_table:
            self._global_table = palette.table
            self._file.seek(GLOBAL_TABLE_OFFSET)
            self._file.write(palette.table)
            self._file.seek(0, os.SEEK_END)
        return palette

    def _store_opaque(self, colors: PackedColors, opaque: NDArray[np.bool_], centiseconds: int) -> None:
        """Stores a whole frame of a transparent clip."""
        positions = np.flatnonzero(opaque)
        pixels = colors.ravel()[positions]
        palette = self._palette_for(pixels)
        indices = np.full(colors.shape, palette.transparent_index, np.uint8)
        indices.ravel()[positions] = palette.indices(pixels, self._thresholds.ravel()[positions])
        self._store(indices, (0, 0), palette, centiseconds)

    def _store_changed(self, colors: PackedColors, changed: NDArray[np.bool_], centiseconds: int) -> None:
        """Stores the changed pixels of an opaque clip. The others are transparent, so the previous frame shows."""
        positions = np.flatnonzero(changed)
        pixels = colors.ravel()[positions]
        palette = self._palette_for(pixels)
        chosen = palette.indices(pixels, self._thresholds.ravel()[positions])
        before = self._shown.ravel()[positions]
        after = palette.packed[chosen]
        if self._received == 1:
            unchanged = np.zeros(len(positions), bool)  # nothing is shown yet
        else:
            as_good = squared_distance(before, pixels) <= np.minimum(squared_distance(after, pixels), INVISIBLE_ERROR)
            unchanged = (before == after) | as_good
        self._drift.stored.ravel()[positions] = pixels
        self._shown.ravel()[positions] = np.where(unchanged, before, after)

        indices = np.full(colors.shape, palette.transparent_index, np.uint8)
        indices.ravel()[positions] = np.where(unchanged, palette.transparent_index, chosen)
        left, top, right, bottom = Image.fromarray(indices != palette.transparent_index).getbbox() or (0, 0, 1, 1)
        self._store(indices[top:bottom, left:right], (left, top), palette, centiseconds)

    def _store(
        self, indices: NDArray[np.uint8], corner: tuple[int, int], palette: GifPalette, centiseconds: int
    ) -> None:
        table = palette.table
        transparent_index = palette.transparent_index
        own_table = table != self._global_table
        if own_table and indices.size == 1:
            # An unchanged frame is stored as one pixel, so its colour table needs only that pixel's entry.
            index = indices.item()
            table = table[3 * index : 3 * index + 3]
            indices = np.zeros_like(indices)
            transparent_index = 0 if index == palette.transparent_index else 1
        image = Image.fromarray(indices)
        image.putpalette(table)
        blocks = GifImagePlugin.getdata(
            image,
            corner,
            duration=10 * centiseconds,
            transparency=transparent_index,
            disposal=CLEAR_AFTER if self.delivery.transparent else LEAVE_IN_PLACE,
            include_color_table=own_table,
        )
        self._file.writelines(blocks)


def _bayer_matrix() -> NDArray[np.uint8]:
    """The 4 x 4 Bayer dither matrix. A fixed pattern does not flicker, and its short period compresses well."""
    step = np.array([[0, 2], [3, 1]])
    coarse = step.repeat(2, axis=0).repeat(2, axis=1)
    order = 4 * np.tile(step, (2, 2)) + coarse
    return np.array(16 * order + 8, np.uint8)
