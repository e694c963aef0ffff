"""A streaming encoder for animated WebP. Each frame stores the whole rectangle that contains its changed pixels.

libwebp's own animation encoder is not used, because it holds the clip in memory, and because it skips pixels that are
close to the previous frame, which leaves stale blocks wherever the picture changes slowly.
"""

import io
import math
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from ..arrays import Pixels
from .encoder import Encoder, EncoderSettings

QUALITY = {"draft": 80, "standard": 92, "best": 100}
MIN_QUALITY = 25
MIN_ALPHA_QUALITY = 76  # leaves 64 levels of alpha
ANIMATED, HAS_ALPHA, DO_NOT_BLEND = 0x02, 0x10, 0x02
RIFF_HEADER_BYTES, VP8X_CHUNK_BYTES = 12, 18
# Rectangles are aligned to the codec's blocks, so that its artefacts do not shift from frame to frame.
BLOCK = 16
THREADS = min(os.cpu_count() or 1, 8)

Rectangle = tuple[int, int, int, int]  # left, top, right, bottom


class WebpEncoder(Encoder):
    is_lossy = True
    max_fps = 90  # browsers lengthen a frame delay of 10 ms or less to 100 ms

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        self._quality = settings.by_compression(QUALITY[self.delivery.quality], MIN_QUALITY)
        self.quality_label = f"quality {self._quality:.0f}"
        self._received = 0
        self._previous: Pixels | None = None
        self._pending: deque[tuple[int, Rectangle, Future[bytes]]] = deque()
        self._pool = self.resources.enter_context(ThreadPoolExecutor(THREADS))
        self._file = self.resources.enter_context(path.open("wb"))
        width, height = self.delivery.size
        flags = ANIMATED | HAS_ALPHA if self.delivery.transparent else ANIMATED
        features = bytes([flags, 0, 0, 0]) + _uint24s(width - 1, height - 1)
        self._file.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", features) + _chunk(b"ANIM", bytes(6)))

    def write(self, frame: Pixels) -> None:
        if box := self._changed_rectangle(frame):
            compressed = self._pool.submit(self._compress, Image.fromarray(frame).crop(box))
            self._pending.append((self._received, box, compressed))
        self._received += 1
        while len(self._pending) > THREADS:
            self._store_oldest()

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        while self._pending:
            self._store_oldest()
        length = self._file.tell() - 8
        self._file.seek(4)
        self._file.write(length.to_bytes(4, "little"))
        self._file.close()

    def _changed_rectangle(self, frame: Pixels) -> Rectangle | None:
        previous, self._previous = self._previous, frame.view(np.uint32)[..., 0].copy()
        width, height = self.delivery.size
        box = (0, 0, width, height) if previous is None else Image.fromarray(previous != self._previous).getbbox()
        if not box:
            return None
        left, top, right, bottom = box
        right = min(BLOCK * math.ceil(right / BLOCK), width)
        bottom = min(BLOCK * math.ceil(bottom / BLOCK), height)
        return left - left % BLOCK, top - top % BLOCK, right, bottom

    def _compress(self, picture: Image.Image) -> bytes:
        """Encodes a still WebP, and returns only the chunks that hold its pixels."""
        file = io.BytesIO()
        picture = picture if self.delivery.transparent else picture.convert("RGB")
        picture.save(
            file,
            "WEBP",
            quality=self._quality,
            alpha_quality=round(self.settings.by_compression(100, MIN_ALPHA_QUALITY)),
        )
        chunks = file.getvalue()[RIFF_HEADER_BYTES:]
        return chunks[VP8X_CHUNK_BYTES:] if chunks.startswith(b"VP8X") else chunks

    def _store_oldest(self) -> None:
        index, (left, top, right, bottom), compressed = self._pending.popleft()
        until = self._pending[0][0] if self._pending else self._received
        # Rounding the timestamps instead of the delays keeps the clip's total duration exact.
        began, ended = (round(1000 * frame / self.delivery.fps) for frame in (index, until))
        header = _uint24s(left // 2, top // 2, right - left - 1, bottom - top - 1, ended - began)
        self._file.write(_chunk(b"ANMF", header + bytes([DO_NOT_BLEND]) + compressed.result()))


def _uint24s(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + len(data).to_bytes(4, "little") + data + bytes(len(data) % 2)
