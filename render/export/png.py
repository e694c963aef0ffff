"""The encoders for PNG stills, numbered PNG frames and animated PNG."""

import math
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

from isal import isal_zlib

from ..arrays import Pixels, changed_rectangle, without_alpha
from ..scene.delivery import Delivery
from ..scene.paper import MILLIMETRES_PER_INCH
from .deflate import Mapper, png_stream
from .encoder import Encoder, EncoderSettings
from .stills import StillEncoder
from .threads import OrderedTasks

SIGNATURE = b"\x89PNG\r\n\x1a\n"
RGB, RGBA = 2, 6  # colour types
PER_METRE = 1  # the unit of a resolution
MAX_DELAY_TERM = 0xFFFF  # a frame's delay is a fraction of two 16-bit numbers


class PngEncoder(StillEncoder):
    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return delivery.bits

    def save(self, frame: Pixels, path: Path) -> None:
        with path.open("wb") as file:
            file.write(_header(frame.shape[1], frame.shape[0], 8 * frame.itemsize, self.delivery))
            if self.delivery.dpi:
                resolution = round(1000 * self.delivery.dpi / MILLIMETRES_PER_INCH)
                file.write(_chunk(b"pHYs", struct.pack(">IIB", resolution, resolution, PER_METRE)))
            file.writelines(_chunk(b"IDAT", piece) for piece in _compressed(frame, self.delivery, self.map_strips))
            file.write(_chunk(b"IEND"))


class ApngEncoder(Encoder):
    """Animated PNG, which is lossless and loops for ever. Each frame stores the rectangle that holds its changed pixels."""

    max_fps = 90  # browsers lengthen a frame delay of 10 ms or less to 100 ms

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        fps = self.delivery.fps
        self._delay = (1 / fps).limit_denominator(math.floor(MAX_DELAY_TERM * min(1.0, float(fps))))
        self._received = 0
        self._previous: Pixels | None = None
        self._file = self.resources.enter_context(path.open("wb"))
        self._file.write(_header(*self.delivery.size, 8, self.delivery))
        self._file.write(_chunk(b"acTL", struct.pack(">II", self.frames, 0)))
        self._tasks: OrderedTasks[bytes] = OrderedTasks(self.threads, self.frame_bytes, self._file.write)

    def write(self, frame: Pixels) -> None:
        self._tasks.submit(self._frame_chunks, self._received, frame, self._previous)
        self._received += 1
        self._previous = frame

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._tasks.drain()
        self._file.write(_chunk(b"IEND"))
        self._file.close()

    def _frame_chunks(self, index: int, frame: Pixels, previous: Pixels | None) -> bytes:
        left, top, right, bottom = changed_rectangle(frame, previous) or (0, 0, 1, 1)
        data = b"".join(_compressed(frame[top:bottom, left:right], self.delivery, map))
        # The fcTL and fdAT chunks are numbered together. The first frame's data is an IDAT, which has no number.
        number, delay = max(0, 2 * index - 1), self._delay.as_integer_ratio()
        control = _chunk(b"fcTL", struct.pack(">5I2H2x", number, right - left, bottom - top, left, top, *delay))
        return control + (_chunk(b"fdAT", (number + 1).to_bytes(4) + data) if index else _chunk(b"IDAT", data))


def _header(width: int, height: int, bits: int, delivery: Delivery) -> bytes:
    layout = struct.pack(">IIBB3x", width, height, bits, RGBA if delivery.transparent else RGB)
    return SIGNATURE + _chunk(b"IHDR", layout) + _chunk(b"sRGB", b"\0")


def _compressed(frame: Pixels, delivery: Delivery, map_strips: Mapper) -> Iterator[bytes]:
    convert = (lambda rows: rows) if delivery.transparent else without_alpha
    return png_stream(frame, convert, delivery.quality, map_strips)


def _chunk(name: bytes, data: bytes = b"") -> bytes:
    return b"".join([len(data).to_bytes(4), name, data, isal_zlib.crc32(data, isal_zlib.crc32(name)).to_bytes(4)])
