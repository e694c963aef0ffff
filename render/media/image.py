"""Users' pictures as arrays, as a photo viewer shows them."""

import io
import stat
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from ..errors import InputError, LightrenderError, notice
from ..scene.paths import is_readable_file, readable
from .raster import DAMAGE, MOST_PIXELS, Raster, reduced
from .svg.drawer import draw_svg

Tell = Callable[[str], None]

SVG_SIDE = 2048  # when no size is asked for: an SVG's own may be anything from 16 pixels to a billboard
SVG_SUFFIXES = (".svg", ".svgz")
HEAD_BYTES = 16_384  # room for a licence and a DOCTYPE before <svg
BEFORE_MARKUP = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # byte order marks and white space
GZIP_MAGIC = b"\x1f\x8b"


def read_image(path: Path, longest_side: int | None = None, tell: Tell = notice) -> NDArray[np.float32]:
    """(height, width, 4) from 0 to 1: sRGB-encoded, straight alpha, top row first. Of an animation, the first frame.

    A raster is reduced to `longest_side` if it is larger, and never enlarged. An SVG is drawn at that size.
    `tell` gets the notices, which are the same at any size.
    """
    try:
        if not stat.S_ISREG(readable(path).stat().st_mode):  # a pipe or a device may never end
            raise InputError(f"{path}: is not a regular file")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about damaged metadata, which a viewer passes over too
            return _pixels(path, longest_side, lambda text: tell(f"{path}: {text}"))
    except LightrenderError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: is over the limit of {MOST_PIXELS // 10**6} megapixels. Scale it down") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{path}: is not an image, or is cut short. Give a PNG, JPEG, WebP, GIF, TIFF, AVIF, HEIC, BMP or SVG file"
        ) from error
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"is damaged or cut short ({error}). Save it again"
        raise InputError(f"{path}: {cause}") from error


def is_svg(path: Path) -> bool:
    """By what the file holds, since downloads are often misnamed."""
    named_so = path.suffix.lower() in SVG_SUFFIXES
    if not is_readable_file(path):
        return named_so
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return named_so
    if head.startswith(GZIP_MAGIC):
        return True
    text = head.replace(b"\0", b"").lstrip(BEFORE_MARKUP)  # without its zeros, UTF-16 reads as ASCII
    if not text:
        return named_so
    return text.startswith(b"<") and (named_so or b"<svg" in text)


def _pixels(path: Path, longest_side: int | None, tell: Tell) -> NDArray[np.float32]:
    if is_svg(path):
        png, notices = draw_svg(path, longest_side or SVG_SIDE)
        for text in notices:
            tell(text)
        return _floats(Image.open(io.BytesIO(png)))
    raster = Raster.of_path(path, longest_side)
    if raster.image.mode.startswith(("I", "F")):
        return _deep_grey(raster.image, longest_side)
    return _floats(raster.in_srgb(longest_side, tell))


def _floats(image: Image.Image) -> NDArray[np.float32]:
    pixels = np.asarray(image, np.float32)
    pixels /= 255
    return pixels


def _deep_grey(image: Image.Image, longest_side: int | None) -> NDArray[np.float32]:
    """Pillow's own conversions clip these modes to white. They hold measurements, so no colour profile applies."""

    def plane(values: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(reduced(Image.fromarray(values), longest_side))

    values = np.asarray(image)
    white = 1 if image.mode == "F" else 65535
    grey = plane(np.nan_to_num(values.astype(np.float32) / white))
    alpha = np.ones_like(grey)
    if "transparency" in image.info:
        is_opaque = values != image.info["transparency"]
        alpha = plane(is_opaque.astype(np.float32))
    pixels: NDArray[np.float32] = np.dstack([grey, grey, grey, alpha]).clip(0, 1)
    return pixels
