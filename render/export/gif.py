"""GIF, in one pass. Each frame stores only the pixels that changed, in a palette that is renewed when it stops suiting them."""

import math
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageFilter

from ..errors import notice
from .encoder import Clip, Encoder, Pixels
from .palette import Packed, Palette

Mask = NDArray[np.bool_]

HIGHEST_RATE = 50  # browsers slow down delays under 20 ms
LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
LEAVE_IN_PLACE, CLEAR_AFTER = 1, 2
COLOR_BITS = np.uint32(0xFFFFFF)
# Loss runs from 0 to 1. It lets pixels drift further before they are stored again, then smooths grain and drops colours.
LOSS = {"best": 0.0, "standard": 0.2, "draft": 0.4}
MOST_DRIFT, RESTING_DRIFT = 7, 1
GRAIN_LEVELS = 8


class Gif(Encoder):
    squeezes = True

    def __init__(self, path: Path, clip: Clip) -> None:
        super().__init__(path, clip)
        scene, (width, height) = self.scene, self.scene.size
        self._every = math.ceil(scene.fps / HIGHEST_RATE)
        self.frames = max(1, scene.clock.frames // self._every)
        if self._every > 1 and not clip.squeeze:
            notice(
                f"a GIF plays at most {HIGHEST_RATE} fps, so it is resampled to {float(scene.fps / self._every):.4g}"
            )
        if scene.transparent:
            notice("a GIF's pixels are either clear or solid, so soft edges are dithered; .webp and .apng keep them")
        loss = clip.squeezed(LOSS[scene.quality], 1)
        self.setting = f"loss {loss:.0%}"
        # Between whole levels, a share of the rows takes the next one, so that the file's size has no steps.
        row_shares = np.arange(height)[:, None] * 0.618034 % 1
        self._drift = (MOST_DRIFT * loss + row_shares).astype(np.uint8)
        self._grain = (GRAIN_LEVELS * np.clip((loss - 0.25) / 0.3, 0, 1) + row_shares).astype(np.uint8)
        self._most_colors = round(255 * (128 / 255) ** max(0, 2 * loss - 1))
        self._thresholds = np.tile(_bayer(), (height // 4 + 1, width // 4 + 1))[:height, :width].copy()

        self._seen = 0
        self._palette: Palette | None = None
        self._previous: Packed | None = None
        self._stored = np.zeros((height, width), np.uint32)  # each pixel's true colour when it was last stored
        self._shown = np.full((height, width), ~np.uint32(0))
        self._file = self.resources.enter_context(path.open("wb"))
        self._file.write(b"GIF89a" + struct.pack("<HHBBB", width, height, 0xF0, 0, 0) + bytes(6) + LOOP_FOR_EVER)

    def write(self, frame: Pixels) -> None:
        index, skipped = divmod(self._seen, self._every)
        self._seen += 1
        if skipped or index >= self.frames:
            return
        colors = self._smoothed(frame) & COLOR_BITS
        due = frame[..., 3] > self._thresholds if self.scene.transparent else self._changed(colors)
        self._store(colors, due, self._centiseconds(index + 1) - self._centiseconds(index))

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._file.write(b";")
        self._file.close()

    def _centiseconds(self, index: int) -> int:
        """When a frame starts. Rounding these, and not the delays, keeps the clip's length."""
        frames = self.scene.clock.frames if index == self.frames else index * self._every
        return max(math.floor(100 * frames / self.scene.fps + 0.5), 2 * index)

    def _smoothed(self, frame: Pixels) -> Packed:
        colors: Packed = frame.view(np.uint32)[..., 0]
        if not self._grain.any():
            return colors
        soft: Packed = np.asarray(Image.fromarray(frame).filter(ImageFilter.BoxBlur(2))).view(np.uint32)[..., 0]
        return np.where(_apart(soft, colors) <= self._grain, soft, colors)

    def _changed(self, colors: Packed) -> Mask:
        previous, self._previous = self._previous, colors
        if previous is None:
            return np.ones(colors.shape, bool)
        drift = _apart(colors, self._stored)
        # A pixel that has come to rest is held closer, or whatever passed over it would leave a smudge.
        changed: Mask = (drift > self._drift) | (colors == previous) & (drift > np.minimum(self._drift, RESTING_DRIFT))
        return changed

    def _store(self, colors: Packed, due: Mask, centiseconds: int) -> None:
        places = np.flatnonzero(due)
        pixels = colors.ravel()[places]
        if self._palette is None or (pixels.size and not self._palette.suits(pixels)):
            self._palette = Palette(pixels if pixels.size else colors[0], self._most_colors)
        chosen = self._palette.indices(pixels, self._thresholds.ravel()[places])
        clear = len(self._palette.rgb)
        indices = np.full(colors.shape, clear, np.uint8)
        left = top = 0
        if self.scene.transparent:
            indices.ravel()[places] = chosen
        else:
            shown = self._palette.packed[chosen]
            indices.ravel()[places] = np.where(shown == self._shown.ravel()[places], clear, chosen)
            self._stored.ravel()[places], self._shown.ravel()[places] = pixels, shown
            left, top, right, bottom = Image.fromarray(indices != clear).getbbox() or (0, 0, 1, 1)
            indices = indices[top:bottom, left:right]
        table = self._palette.rgb.tobytes() + bytes(3)
        if indices.size == 1:  # a frame at rest is spared the whole table
            table, indices, clear = table[3 * indices.item() :][:3], indices * 0, int(indices.item() != clear)
        image = Image.fromarray(indices)
        image.putpalette(table)
        blocks = GifImagePlugin.getdata(
            image,
            (left, top),
            duration=10 * centiseconds,
            transparency=clear,
            disposal=CLEAR_AFTER if self.scene.transparent else LEAVE_IN_PLACE,
            include_color_table=True,
        )
        self._file.writelines(blocks)


def _apart(a: Packed, b: Packed) -> NDArray[np.uint8]:
    """The largest difference of any colour channel."""
    first, second = a.view(np.uint8), b.view(np.uint8)
    channels = np.maximum(first, second) - np.minimum(first, second)
    apart: NDArray[np.uint8] = np.maximum(np.maximum(channels[:, 0::4], channels[:, 1::4]), channels[:, 2::4])
    return apart


def _bayer() -> NDArray[np.uint8]:
    """Bryce Bayer's ordered dither. Fixed to the pixel, it does not crawl, and its short period compresses well."""
    step = np.array([[0, 2], [3, 1]])
    return np.array((4 * np.tile(step, (2, 2)) + np.kron(step, np.ones((2, 2), int))) * 16 + 8, np.uint8)
