"""Users' pictures as arrays, as a photo viewer shows them."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from ..errors import InputError, notice
from .svg import draw_svg

RASTER_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "AVIF", "BMP")
SVG_SIDE = 2048  # when no size is asked for: an SVG's own may be anything from 16 pixels to a billboard
MOST_PIXELS = 200_000_000
# Pillow's own limit is lower, and it has only this one global setting.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS)


def read_image(path: Path, longest_side: int | None = None) -> NDArray[np.float32]:
    """(height, width, 4) from 0 to 1: sRGB-encoded, straight alpha, top row first. Of an animation, the first frame.

    A raster is reduced to `longest_side` if it is larger, and never enlarged. An SVG is drawn at that size.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about damaged metadata, which a viewer passes over too
            image = draw_svg(path, longest_side or SVG_SIDE) if is_svg(path) else _open_raster(path, longest_side)
            return _deep_grey(image, longest_side) if image.mode[0] in "IF" else _srgb(image, longest_side, path)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: is over the limit of {MOST_PIXELS // 10**6} megapixels. Scale it down") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{path}: is not an image, or is cut short. Give a PNG, JPEG, WebP, GIF, TIFF, AVIF, BMP or .svg file"
        ) from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        cause = getattr(error, "strerror", None) or f"is damaged or cut short ({error}). Save it again"
        raise InputError(f"{path}: {cause}") from error


def is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def _open_raster(path: Path, longest_side: int | None) -> Image.Image:
    # Given a path, Pillow maps an uncompressed TIFF into memory and then turns it wrongly.
    with path.open("rb") as file, Image.open(file, formats=RASTER_FORMATS) as image:
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        if longest_side:
            image.draft(None, (2 * longest_side, 2 * longest_side))  # a JPEG decodes faster at a fraction of its size
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return image


def _reduced(image: Image.Image, longest_side: int | None) -> Image.Image:
    if not longest_side or max(image.size) <= longest_side:
        return image
    width, height = (max(1, round(side * longest_side / max(image.size))) for side in image.size)
    return image.resize((width, height), Image.Resampling.HAMMING)


def _deep_grey(image: Image.Image, longest_side: int | None) -> NDArray[np.float32]:
    """Pillow's own conversions clip these modes to white. They hold measurements, so no colour profile applies."""
    values = np.asarray(image)
    white = 1 if image.mode == "F" else 65535
    grey = np.asarray(_reduced(Image.fromarray(np.nan_to_num(values.astype(np.float32) / white)), longest_side))
    alpha = np.ones_like(grey)
    if "transparency" in image.info:
        alpha = np.asarray(_reduced(Image.fromarray(np.float32(values != image.info["transparency"])), longest_side))
    pixels: NDArray[np.float32] = np.dstack([grey, grey, grey, alpha]).clip(0, 1)
    return pixels


def _srgb(image: Image.Image, longest_side: int | None, path: Path) -> NDArray[np.float32]:
    profile = image.info.get("icc_profile")
    colors = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK", "LAB": "LAB"}.get(image.mode, "RGB")
    image = _reduced(image.convert("RGBA" if image.has_transparency_data else colors), longest_side)
    shown = image
    if profile:
        try:
            source, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
            shown = ImageCms.profileToProfile(image.convert(colors), source, srgb, outputMode="RGB") or image
        except (OSError, ImageCms.PyCMSError):
            notice(f"{path}: its colour profile cannot be used, so it is read as sRGB")
    pixels = np.asarray(shown.convert("RGB").convert("RGBA"), np.float32)
    if image.mode == "RGBA":
        pixels[..., 3] = np.asarray(image.getchannel("A"))
    pixels /= 255
    return pixels
