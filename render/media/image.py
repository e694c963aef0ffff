"""Reads the pixels of a still image, raster or SVG, as an image viewer would show them."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import InputError, notice
from .identify import MediaFile, identify
from .raster import Raster, Report, reduced, reporting_errors
from .svg.drawer import draw_svg

DEFAULT_SVG_SIDE = 2048  # an SVG's own size is no guide, since it may be anything from 16 pixels to a billboard
STILL_FORMATS = "PNG, JPEG, WebP, GIF, TIFF, AVIF, HEIC, BMP or SVG"


def read_image(path: Path, longest_side: int | None = None, report: Report = notice) -> NDArray[np.float32]:
    """Returns (height, width, 4) values from 0 to 1: sRGB-encoded, with straight alpha and the top row first.

    A raster is reduced to `longest_side` if it is larger, and is never enlarged. An SVG is drawn at that size.
    Of an animated image, the first frame is read. `report` receives the notices, which are the same at any size.
    """
    image = _decode(path, longest_side, report)
    if isinstance(image, np.ndarray):
        return image
    pixels = np.asarray(image, np.float32)
    pixels /= 255
    return pixels


def read_rgba(path: Path, longest_side: int | None = None, report: Report = notice) -> Image.Image:
    """The same as `read_image`, but as an 8-bit RGBA image, which takes a quarter of the memory."""
    image = _decode(path, longest_side, report)
    return Image.fromarray(np.rint(255 * image).astype(np.uint8)) if isinstance(image, np.ndarray) else image


def check_is_still(file: MediaFile) -> None:
    """Raises `InputError` unless the file is an image. An animated image passes, since its first frame can be used."""
    if file.video_stream is not None or file.sequence_rate:
        what = "a frame sequence" if file.sequence_rate else "a video"
        raise InputError(
            f"{file.path}: is {what}, but only a still image can be used here. Give a {STILL_FORMATS} file"
        )
    if file.kind == "sound":
        raise InputError(f"{file.path}: has sound but no picture. Give a {STILL_FORMATS} file")
    if file.kind == "unknown":
        raise InputError(f"{file.path}: is not an image, or is cut short. Give a {STILL_FORMATS} file")


def _decode(path: Path, longest_side: int | None, report: Report) -> Image.Image | NDArray[np.float32]:
    """An RGBA image, or floats for a grey image of more than 8 bits."""
    media = identify(path)
    check_is_still(media)
    with reporting_errors(path):
        if media.kind == "vector":
            png, notices = draw_svg(path, longest_side or DEFAULT_SVG_SIDE)
            for text in notices:
                report(f"{path}: {text}")
            return Image.open(io.BytesIO(png))
        with path.open("rb") as file:
            raster = Raster.decode(file, longest_side)
        if raster.is_deep_grey:
            return _deep_grey(raster.image, longest_side)
        return raster.to_srgb(longest_side, lambda text: report(f"{path}: {text}"))


def _deep_grey(image: Image.Image, longest_side: int | None) -> NDArray[np.float32]:
    """Reads a grey image with all its bits. Such images hold measurements, so no colour profile is applied."""

    def reduce(values: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(reduced(Image.fromarray(values), longest_side))

    values = np.asarray(image)
    white = 1 if image.mode == "F" else 65535
    grey = reduce(np.nan_to_num(values.astype(np.float32) / white))
    alpha = np.ones_like(grey)
    if "transparency" in image.info:
        is_opaque = values != image.info["transparency"]
        alpha = reduce(is_opaque.astype(np.float32))
    pixels: NDArray[np.float32] = np.dstack([grey, grey, grey, alpha]).clip(0, 1)
    return pixels
