"""Lossless compression for PNG, APNG, PDF and TIFF. A picture is cut into strips, which are compressed independently.

The strips depend only on the picture's size, so the bytes are the same however many threads compress them.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from ..arrays import Pixels

STRIP_BYTES = 1 << 20  # of RGBA. A strip of this size stays in the processor's cache
TRIAL_ROWS = 8  # the number of rows on which a strip's filters are compared
NONE, SUB, UP, AVERAGE = FILTERS = range(4)  # PNG's filter types
ZLIB_HEADER, LAST_BLOCK = b"\x78\x01", b"\x03\x00"
ADLER_MODULUS = 65521
RAW_DEFLATE = -15  # as `wbits`, this leaves out the header and the checksum

Rows = NDArray[np.uint8]  # (rows, bytes in a row)
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # the built-in `map`, or `Threads.map`


class _Strip(NamedTuple):
    deflated: bytes
    checksum: int  # Adler-32, of the bytes before compression
    length: int  # before compression


def compressor(quality: str, wbits: int = zlib.MAX_WBITS) -> Any:
    """A deflate compressor. On dithered pixels, isal is about 20 times as fast as zlib's level 6, and a tenth larger."""
    return zlib.compressobj(6, wbits=wbits) if quality == "best" else isal_zlib.compressobj(2, wbits=wbits)


def strips_of(frame: Pixels) -> list[slice]:
    """The rows of each strip. All but the last have the same height."""
    height = max(4 * TRIAL_ROWS, STRIP_BYTES // frame[0].nbytes)
    return [slice(top, top + height) for top in range(0, len(frame), height)]


def png_stream(frame: Pixels, convert: Callable[[Pixels], Pixels], quality: str, map_strips: Mapper) -> Iterator[bytes]:
    """Yields the pieces of one zlib stream of filtered rows, as PNG and PDF store a picture.

    `convert` turns some rows of the frame into the channels that the file holds.
    """
    low, high, start = 1, 0, ZLIB_HEADER
    for strip in map_strips(partial(_compress_strip, frame, convert, quality), strips_of(frame)):
        # The two sums of the whole stream's Adler-32 follow from those of its parts.
        high = (high + (strip.checksum >> 16) + strip.length * (low - 1)) % ADLER_MODULUS
        low = (low + (strip.checksum & 0xFFFF) - 1) % ADLER_MODULUS
        yield start + strip.deflated
        start = b""
    yield LAST_BLOCK + (high << 16 | low).to_bytes(4)


def _compress_strip(frame: Pixels, convert: Callable[[Pixels], Pixels], quality: str, strip: slice) -> _Strip:
    samples = convert(frame[max(0, strip.start - 1) : strip.stop])  # filters read the row above
    pixel_bytes = samples[0, 0].nbytes
    rows = np.ascontiguousarray(samples, samples.dtype.newbyteorder(">")).view(np.uint8).reshape(len(samples), -1)
    if strip.start == 0:
        rows = np.vstack([np.zeros_like(rows[0]), rows])
    # Gradients do best with Average or Up, and text on a flat ground with no filter.
    trial = rows[max(0, (len(rows) - TRIAL_ROWS) // 2) :][: TRIAL_ROWS + 1]
    best = min(FILTERS, key=lambda kind: len(isal_zlib.compress(_filtered(trial, kind, pixel_bytes), 1)))
    data = _filtered(rows, best, pixel_bytes)
    stream = compressor(quality, RAW_DEFLATE)
    # This flush ends on a whole byte without ending the stream, so the next strip can follow it.
    deflated = stream.compress(data) + stream.flush(zlib.Z_FULL_FLUSH)
    return _Strip(deflated, isal_zlib.adler32(data), len(data))


def _filtered(rows: Rows, kind: int, pixel_bytes: int) -> memoryview:
    """Filters all rows but the first, which is only the row above them. Each row begins with the filter's type."""
    above, own = rows[:-1], rows[1:]
    result = np.empty((len(own), 1 + own.shape[1]), np.uint8)
    result[:, 0] = kind
    if kind == NONE:
        result[:, 1:] = own
    elif kind == UP:
        np.subtract(own, above, out=result[:, 1:])
    else:
        first, rest = slice(pixel_bytes), slice(pixel_bytes, None)
        predicted = own[:, :-pixel_bytes]  # the pixel to the left
        if kind == AVERAGE:
            predicted = (predicted & above[:, rest]) + (predicted ^ above[:, rest]) // 2  # cannot overflow
        result[:, 1:][:, first] = own[:, first] - (above[:, first] // 2 if kind == AVERAGE else 0)
        np.subtract(own[:, rest], predicted, out=result[:, 1:][:, rest])
    return result.ravel().data
