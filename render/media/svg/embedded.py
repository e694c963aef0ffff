"""Prepares the raster images inside an SVG. resvg reads only four formats, and ignores orientation and colour profiles."""

import base64
import binascii
import contextlib
import io
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from ...errors import InputError
from .limits import MAX_EMBEDDED_PIXELS, Allowance, ResourceLimiter
from .omissions import Omissions

RESVG_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
EMPTY_URL = "data:,"
ORIENTATION = 0x0112  # the tag in Exif


class EmbeddedImages:
    """Converts the embedded images of one file, and counts their pixels against the limit."""

    def __init__(self, omissions: Omissions, limiter: ResourceLimiter) -> None:
        self._omissions = omissions
        self._limiter = limiter
        self._pixels = 0
        self._depth = 0

    @contextlib.contextmanager
    def inside_embedded_svg(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def refuse_link(self, link: str) -> None:
        """Refuses a link to another file. In an embedded SVG the link gets only a notice, since browsers ignore it there."""
        if not self._depth:
            raise InputError(f"links to {link[:80]!r}, which is outside the file. Export it with its images embedded")
        self._omissions.add(f"the linked file {link}")

    def raster(self, data: bytes) -> str:
        """Returns a data URL that resvg draws in the way that a browser would draw the image in `data`."""
        if not self._pixels:
            self._limiter.extend(Allowance(seconds=0.5))  # for importing Pillow and numpy, which few files need
        from PIL import Image

        from ..raster import DECODE_ERRORS, Raster, is_animated, open_raster

        try:
            header = open_raster(io.BytesIO(data))
            if header is None:
                raise ValueError("not an image")
            self._count(header.width * header.height)
            kind = str(header.format).replace("MPO", "JPEG")
            resvg_can_read = (
                kind in RESVG_FORMATS and header.mode != "CMYK" and header.getexif().get(ORIENTATION, 1) == 1
            )
            if is_animated(header):
                self._omissions.has_animation = True
            raster = Raster.decode(io.BytesIO(data))
            if resvg_can_read and raster.is_srgb():
                return _url(kind.lower(), data)
            converted = raster.to_srgb(None, lambda _: self._omissions.add("an embedded picture's colour profile"))
        except InputError:
            raise
        except Image.DecompressionBombError:
            self._count(MAX_EMBEDDED_PIXELS + 1)
        except DECODE_ERRORS:
            self._omissions.add("an embedded picture that cannot be read")
            return EMPTY_URL
        png = io.BytesIO()
        converted.save(png, "PNG", compress_level=1, icc_profile=None)
        return _url("png", png.getvalue())

    def _count(self, pixels: int) -> None:
        self._pixels += pixels
        if self._pixels > MAX_EMBEDDED_PIXELS:
            raise InputError(f"its pictures are over the limit of {MAX_EMBEDDED_PIXELS // 10**6} megapixels in all")
        self._limiter.extend(Allowance.for_picture(pixels))


def parse_data_url(url: str) -> tuple[str, bytes]:
    """Splits a data URL into its media type and its decoded content."""
    kind, _, content = url.partition(",")
    data = unquote_to_bytes(content)
    if kind.rstrip().lower().endswith("base64"):
        try:
            data = base64.b64decode(data + b"==")  # browsers accept missing padding
        except binascii.Error:
            data = b""
    return kind.lower(), data


def _url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
