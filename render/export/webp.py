"""A streaming encoder for animated WebP. Each frame stores the whole rectangle that contains its changed pixels.

libwebp's own animation encoder is not used, because it holds the clip in memory, and because it skips pixels that are
close to the previous frame, which leaves stale blocks wherever the picture changes slowly.
"""

import io
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from ..arrays import Pixels, Rectangle, changed_rectangle
from .encoder import Encoder, EncoderSettings
from .threads import OrderedTasks

QUALITY = {"draft": 80, "standard": 92, "best": 100}
MIN_QUALITY = 25
MIN_ALPHA_QUALITY = 76  # leaves 64 levels of alpha
ANIMATED, HAS_ALPHA, DO_NOT_BLEND = 0x02, 0x10, 0x02
RIFF_HEADER_BYTES, VP8X_CHUNK_BYTES = 12, 18
# Rectangles are aligned to the codec's blocks, so that its artefacts do not shift from frame to frame.
BLOCK = 16


class _Frame(NamedTuple):
    number: int
    rectangle: Rectangle
    chunks: bytes


class WebpEncoder(Encoder):
    is_lossy = True
    max_fps = 90  # browsers lengthen a frame delay of 10 ms or less to 100 ms

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        self._quality = settings.by_compression(QUALITY[self.delivery.quality], MIN_QUALITY)
        self.quality_label = f"quality {self._quality:.0f}"
        self._received = 0
        self._previous: Pixels | None = None
        self._latest: _Frame | None = None  # its delay is known only when the next frame that differs arrives
        self._file = self.resources.enter_context(path.open("wb"))
        width, height = self.delivery.size
        flags = ANIMATED | HAS_ALPHA if self.delivery.transparent else ANIMATED
        features = bytes([flags, 0, 0, 0]) + _uint24s(width - 1, height - 1)
        self._file.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", features) + _chunk(b"ANIM", bytes(6)))
        self._tasks = OrderedTasks(self.threads, 4 * self.frame_bytes, self._add)  # libwebp makes copies

    def write(self, frame: Pixels) -> None:
        self._tasks.submit(self._compress, self._received, frame, self._previous)
        self._received += 1
        self._previous = frame

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._tasks.drain()
        self._store_latest(until=self._received)
        length = self._file.tell() - 8
        self._file.seek(4)
        self._file.write(length.to_bytes(4, "little"))
        self._file.close()

    def _compress(self, number: int, frame: Pixels, previous: Pixels | None) -> _Frame | None:
        """Encodes the changed part of a frame as a still WebP, and keeps only the chunks that hold its pixels."""
        changed = changed_rectangle(frame, previous)
        if not changed:
            return None
        left, top = (edge - edge % BLOCK for edge in changed[:2])
        right, bottom = (
            min(BLOCK * math.ceil(edge / BLOCK), side)
            for edge, side in zip(changed[2:], self.delivery.size, strict=True)
        )
        mode = "RGBA" if self.delivery.transparent else "RGBX"
        picture = Image.frombuffer(mode, self.delivery.size, frame, "raw", mode, 0, 1).crop((left, top, right, bottom))
        file = io.BytesIO()
        picture.save(
            file,
            "WEBP",
            quality=self._quality,
            alpha_quality=round(self.settings.by_compression(100, MIN_ALPHA_QUALITY)),
        )
        chunks = file.getvalue()[RIFF_HEADER_BYTES:]
        chunks = chunks[VP8X_CHUNK_BYTES:] if chunks.startswith(b"VP8X") else chunks
        return _Frame(number, (left, top, right, bottom), chunks)

    def _add(self, frame: _Frame | None) -> None:
        if frame:
            self._store_latest(until=frame.number)
            self._latest = frame

    def _store_latest(self, until: int) -> None:
        if not self._latest:
            return
        number, (left, top, right, bottom), chunks = self._latest
        # Rounding the timestamps instead of the delays keeps the clip's total duration exact.
        began, ended = (round(1000 * frame / self.delivery.fps) for frame in (number, until))
        header = _uint24s(left // 2, top // 2, right - left - 1, bottom - top - 1, ended - began)
        self._file.write(_chunk(b"ANMF", header + bytes([DO_NOT_BLEND]) + chunks))


def _uint24s(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + len(data).to_bytes(4, "little") + data + bytes(len(data) % 2)
