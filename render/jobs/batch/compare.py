"""Compares a batch's posters with those of an earlier run."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops

from ...errors import RenderError
from ...scene.paths import is_readable_file
from .fingerprint import file_digest
from .folder import OutputFolder
from .sources import INTERNAL_FOLDER

# Differences are averaged over blocks. A mean over the whole picture would miss a changed letter, while the worst single
# pixel would fail on a driver's rounding at an edge.
BLOCK_PIXELS = 8
HIGHLIGHT = (255, 0, 170)


@dataclass(frozen=True)
class Comparison:
    poster: str
    status: str  # "same", "changed", or "new" if the earlier run has no such poster
    difference: float | None = None  # the mean of the worst block, from 0 to 255
    image: str | None = None
    failure: str | None = None


def compare_poster(name: Path, earlier: Path, tolerance: float, output: OutputFolder) -> Comparison:
    """Compares the poster `name` with its copy in the folder `earlier`, and saves a difference image if it changed."""
    poster = name.as_posix()
    old_path, new_path = earlier / name, output.out / name
    try:
        if not is_readable_file(old_path):
            return Comparison(poster, "new")
        if file_digest(old_path) == file_digest(new_path):
            return Comparison(poster, "same", 0.0)
        old, new = _premultiplied(old_path), _premultiplied(new_path)
    except Exception as error:  # Pillow raises many kinds of exception for a damaged file
        return Comparison(poster, "changed", failure=f"{poster} cannot be compared with {old_path}: {error}")
    if old.size != new.size:
        return Comparison(
            poster, "changed", failure=f"{poster} is {new.width}x{new.height}, and was {old.width}x{old.height}"
        )

    worst_channel = Image.fromarray(np.asarray(ImageChops.difference(old, new)).max(axis=2))
    difference = float(np.asarray(worst_channel.reduce(BLOCK_PIXELS)).max())
    if difference <= tolerance:
        return Comparison(poster, "same", difference)
    failure = f"{poster} differs from {old_path} by {difference:g} levels; the tolerance is {tolerance:g}"
    image = difference_path(name)
    try:
        output.save({image: _difference_image(new, worst_channel)})
    except RenderError as error:
        return Comparison(poster, "changed", difference, failure=f"{failure}. {error}")
    return Comparison(poster, "changed", difference, image.as_posix(), failure)


def _difference_image(poster: Image.Image, difference: Image.Image) -> bytes:
    """A PNG of the poster in dim grey, with the changed pixels in pink."""
    grey = Image.merge("RGB", poster.split()[:3]).convert("L")
    marked = grey.point(lambda level: level // 3).convert("RGB")
    # The square root makes a difference of a few levels visible, and keeps the shape of a large change.
    marked.paste(HIGHLIGHT, mask=difference.point(lambda level: round(255 * (level / 255) ** 0.5)))
    file = io.BytesIO()
    marked.save(file, "PNG", compress_level=3)
    return file.getvalue()


def difference_path(poster: Path) -> Path:
    return Path(INTERNAL_FOLDER, "differences", poster if poster.suffix == ".png" else f"{poster}.png")


def _premultiplied(path: Path) -> Image.Image:
    """Loads an image with premultiplied alpha, so that the colour of fully transparent pixels does not count."""
    with Image.open(path, formats=("PNG", "JPEG")) as image:
        return image.convert("RGBA").convert("RGBa")
