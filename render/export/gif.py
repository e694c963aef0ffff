"""A one-pass GIF encoder.

Each frame stores only the pixels that changed. The palette is replaced when it no longer fits those pixels. Three stages
overlap, and each is parallel: palettes are proposed for groups of frames, a frame is quantised in bands, and quantised
frames are compressed.
"""

import math
import struct
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image

from ..arrays import Pixels, bounding_rectangle
from ..scene.delivery import Delivery
from .encoder import Encoder, EncoderSettings
from .gif_band import Band, Indices, Motion, bands_of
from .palette import COLOR_BITS, GifPalette, PackedColors, error_sample, palette_sample
from .threads import OrderedTasks

LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
LEAVE_IN_PLACE, CLEAR_AFTER = 1, 2
# Loss runs from 0 to 1. More loss lets a pixel change further before it is stored again. Above `standard`, the
# palette also has fewer colours, which is the better trade where everything moves.
LOSS = {"best": 0.0, "standard": 0.2, "draft": 0.4}
MAX_COLORS, MIN_COLORS = 255, 48
# Steps in a gradient are dithered if they are wider than the first number of pixels. A budget raises that to the second
# over this first part of its range, which saves up to a fifth of the bytes, and leaves only faint contours.
SMOOTH_PIXELS, DITHER_COMPRESSION = (3, 8), 0.1
REPLACE_BELOW = 0.95  # a new palette is used if its error is below this fraction of the old one's
HAS_FULL_GLOBAL_TABLE = 0xF7
GLOBAL_TABLE_OFFSET = 13  # bytes into the file
GROUP_FRAMES = 6  # at least this often, the palette in use is compared with a new one
GLOBAL_PALETTE_FRAMES = 12  # the first palette to last this long becomes the global colour table
CORES_PER_GROUP = 4  # proposing palettes is about a quarter of the work


class _Proposal(NamedTuple):
    """A palette that suits one frame."""

    frame: Pixels
    motion: Motion | None
    sample: PackedColors  # of the pixels that the frame may need to store. It is empty if there are none
    palette: GifPalette | None
    error: float  # of the palette, on the sample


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
        loss = settings.by_compression(LOSS[delivery.quality], 1)
        self.quality_label = f"loss {loss:.0%}"
        color_loss = max(0, loss - LOSS["standard"]) / (1 - LOSS["standard"])
        self._max_colors = round(MAX_COLORS * (MIN_COLORS / MAX_COLORS) ** color_loss)
        smooth_pixels = float(np.interp(settings.compression, (0, DITHER_COMPRESSION), SMOOTH_PIXELS))
        self._bands = bands_of(delivery.size, loss, smooth_pixels)

        self._group: list[Pixels] = []
        self._earlier: list[Pixels] = []  # the two frames before the group
        self._quantised = 0
        self._palette: GifPalette | None = None
        self._uses = 0  # the number of frames that have used this palette
        self._global_table = b""
        self._file = self.resources.enter_context(path.open("wb"))
        screen = struct.pack("<HHBBB", *delivery.size, HAS_FULL_GLOBAL_TABLE, 0, 0)
        self._file.write(b"GIF89a" + screen + bytes(3 * 256) + LOOP_FOR_EVER)
        groups = math.ceil(self.threads.count / CORES_PER_GROUP)
        group_bytes = GROUP_FRAMES * self.frame_bytes * 3 // 2  # with the two masks of each frame
        self._proposals = OrderedTasks(self.threads, group_bytes, self._quantise_group, groups)
        self._compressed: OrderedTasks[bytes] = OrderedTasks(self.threads, self.frame_bytes, self._file.write)

    def write(self, frame: Pixels) -> None:
        self._group.append(frame)
        if len(self._group) == GROUP_FRAMES:
            self._end_group()

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._end_group()
        self._proposals.drain()
        self._compressed.drain()
        self._file.write(b";")
        self._file.seek(GLOBAL_TABLE_OFFSET)
        self._file.write(self._global_table)
        self._file.close()

    def _end_group(self) -> None:
        earlier, group = self._earlier, self._group
        self._earlier, self._group = group[-2:], []
        self._proposals.submit(self._propose_palettes, earlier, group)

    def _propose_palettes(self, earlier: list[Pixels], group: list[Pixels]) -> list[_Proposal]:
        """Makes a palette for the first frame of a group, and another whenever that no longer fits."""
        proposals, palette = [], None
        for frame, motion in zip(group, self._motions(earlier, group), strict=True):
            packed = frame.view(np.uint32).ravel()
            wanted = motion.active.ravel() if motion else packed > COLOR_BITS  # alpha is the highest byte
            pixels = palette_sample(packed, wanted) & COLOR_BITS
            sample, error = error_sample(pixels), 0.0
            if sample.size and (palette is None or not palette.fits(error := palette.error(sample))):
                palette = GifPalette(pixels, self._max_colors)
                error = palette.first_error
            proposals.append(_Proposal(frame, motion, sample, palette, error))
        return proposals

    def _motions(self, earlier: list[Pixels], group: list[Pixels]) -> Iterator[Motion | None]:
        """The motion of each frame in a group, or None for a transparent clip, whose frames are stored whole."""
        if self.delivery.transparent:
            yield from [None] * len(group)
            return
        frames = [frame.view(np.uint32)[..., 0] for frame in earlier + group]
        moved = frames[0] != frames[1] if earlier else np.False_
        for index in range(len(earlier), len(frames)):
            moving = frames[index] != frames[index - 1] if index else np.ones(frames[0].shape, bool)
            yield Motion(moving, moving | moved)
            moved = moving if index else np.False_

    def _quantise_group(self, proposals: list[_Proposal]) -> None:
        for proposal in proposals:
            self._quantise(proposal.frame, proposal.motion, self._choose_palette(proposal))

    def _choose_palette(self, proposal: _Proposal) -> GifPalette:
        """Keeps the palette in use if that is nearly as good, because a new one changes the dither and takes bytes."""
        palette = self._palette or proposal.palette or GifPalette(np.zeros(1, np.uint32), 1)
        if proposal.palette and proposal.palette is not palette and proposal.sample.size:
            is_clearly_better = proposal.error < REPLACE_BELOW * palette.error(proposal.sample) - 0.03
            palette = proposal.palette if is_clearly_better else palette
        if palette is not self._palette:
            palette.take_over(self._palette)
            self._uses = 0
        self._palette = palette
        self._uses += 1
        # A file has one global colour table. Frames with any other palette carry a local table.
        if self._uses == GLOBAL_PALETTE_FRAMES and not self._global_table:
            self._global_table = palette.table
        return palette

    def _quantise(self, frame: Pixels, motion: Motion | None, palette: GifPalette) -> None:
        indices = np.empty(frame.shape[:2], np.uint8)
        store = partial(Band.store_changed, motion=motion) if motion else Band.store_opaque
        list(self.threads.map(lambda band: store(band, frame, palette=palette, indices=indices), self._bands))
        self._compressed.submit(self._compress, self._quantised, indices, palette, palette.table != self._global_table)
        self._quantised += 1

    def _compress(self, number: int, indices: Indices, palette: GifPalette, own_table: bool) -> bytes:
        """The blocks that make up one frame in the file."""
        table, transparent_index, left, top = palette.table, palette.transparent_index, 0, 0
        if not self.delivery.transparent:
            left, top, right, bottom = bounding_rectangle(indices != transparent_index) or (0, 0, 1, 1)
            indices = indices[top:bottom, left:right]
        if own_table and indices.size == 1:
            # An unchanged frame is stored as one pixel, so its colour table needs only that pixel's entry.
            index = indices.item()
            table = table[3 * index : 3 * index + 3]
            indices = np.zeros_like(indices)
            transparent_index = 0 if index == palette.transparent_index else 1
        image = Image.fromarray(np.ascontiguousarray(indices))
        image.putpalette(table)
        options = {
            "duration": 10 * (self._centiseconds(number + 1) - self._centiseconds(number)),
            "transparency": transparent_index,
            "disposal": CLEAR_AFTER if self.delivery.transparent else LEAVE_IN_PLACE,
            "include_color_table": own_table,
        }
        # Pillow lets other threads run only while it encodes to a real file, which its public `getdata` does not use.
        with TemporaryFile(dir=self.path.parent) as file:
            GifImagePlugin._write_frame_data(file, image, (left, top), options)
            file.seek(0)
            return file.read()

    def _centiseconds(self, index: int) -> int:
        """The time at which a frame starts. Rounding timestamps instead of delays keeps the clip's duration exact."""
        return max(math.floor(100 * index / self.delivery.fps + 0.5), 2 * index)
