"""Pictures inside an SVG. resvg reads four formats, and neither turns them upright nor applies their profiles."""

import base64
import binascii
import contextlib
import io
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from ...errors import InputError
from .findings import Findings
from .limits import MOST_EMBEDDED_PIXELS, Allowance, Meter

RESVG_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
NOTHING = "data:,"
ORIENTATION = 0x0112  # the tag in Exif


class Pictures:
    def __init__(self, findings: Findings, meter: Meter) -> None:
        self._findings = findings
        self._meter = meter
        self._pixels = 0
        self._depth = 0

    @contextlib.contextmanager
    def inside_a_picture(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def refuse_link(self, link: str) -> None:
        if not self._depth:
            raise InputError(f"links to {link[:80]!r}, outside itself. Export it with its images embedded")
        self._findings.leave_out(f"what it links to as {link}")

    def raster(self, data: bytes) -> str:
        """A data URL that resvg shows as a browser shows these bytes."""
        if not self._pixels:
            self._meter.earn(Allowance(seconds=0.5))  # to load Pillow and numpy, which few files need
        from PIL import Image

        from ..raster import DECODE_ERRORS, Raster, is_animated, open_raster

        try:
            header = open_raster(io.BytesIO(data))
            if header is None:
                raise ValueError("not an image")
            self._count(header.width * header.height)
            kind = str(header.format).replace("MPO", "JPEG")
            is_plain = kind in RESVG_FORMATS and header.mode != "CMYK" and header.getexif().get(ORIENTATION, 1) == 1
            if is_animated(header):
                self._findings.leave_out("the animation of an embedded picture")
            raster = Raster.decode(io.BytesIO(data))
            if is_plain and raster.is_srgb():
                return _url(kind.lower(), data)
            shown = raster.to_srgb(None, lambda _: self._findings.leave_out("an embedded picture's colour profile"))
        except InputError:
            raise
        except Image.DecompressionBombError:
            self._count(MOST_EMBEDDED_PIXELS + 1)
        except DECODE_ERRORS:
            self._findings.leave_out("an embedded picture that cannot be read")
            return NOTHING
        png = io.BytesIO()
        shown.save(png, "PNG", compress_level=1, icc_profile=None)
        return _url("png", png.getvalue())

    def _count(self, pixels: int) -> None:
        self._pixels += pixels
        if self._pixels > MOST_EMBEDDED_PIXELS:
            raise InputError(f"its pictures are over the limit of {MOST_EMBEDDED_PIXELS // 10**6} megapixels in all")
        self._meter.earn(Allowance.for_picture(pixels))


def bytes_of_url(url: str) -> tuple[str, bytes]:
    """A data URL's media type and content."""
    kind, _, content = url.partition(",")
    data = unquote_to_bytes(content)
    if kind.rstrip().lower().endswith("base64"):
        try:
            data = base64.b64decode(data + b"==")  # browsers do without the padding
        except binascii.Error:
            data = b""
    return kind.lower(), data


def _url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
