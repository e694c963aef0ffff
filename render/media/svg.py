"""SVG files, drawn from nothing but their own text."""

import io
from functools import lru_cache
from pathlib import Path
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from ..errors import InputError, notice
from ..scene.files import read_text
from .text import font_file

SVG = "{http://www.w3.org/2000/svg}"
CSS_DPI = 96
FAMILIES = ("font_family", "serif_family", "sans_serif_family", "cursive_family", "fantasy_family", "monospace_family")


def draw_svg(path: Path, longest_side: int) -> Image.Image:
    """Text is set in the bundled sans, so that every machine draws the same."""
    root = _self_contained(path)
    text = "".join(part for element in root.iter(f"{SVG}text") for part in element.itertext()).strip()
    if text:
        _tell_of_text(path, text)
    try:
        png = resvg_py.svg_to_bytes(
            ElementTree.tostring(root, encoding="unicode"),
            width=longest_side,
            height=longest_side,
            dpi=CSS_DPI,
            resources_dir=str(path),  # not a folder, so no name can be found under it
            skip_system_fonts=True,
            font_files=[str(font_file(name)) for name in ("sans", "sans-bold")],
            **dict.fromkeys(FAMILIES, "Geist"),  # type: ignore[arg-type]
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: cannot be drawn as an SVG: {error}") from error
    return Image.open(io.BytesIO(png))


@lru_cache(maxsize=16)
def _tell_of_text(path: Path, text: str) -> None:
    """Once, though a file is read at several sizes."""
    notice(f"{path}: its text is set in the bundled sans. Convert the text to outlines to keep its own font")


def _self_contained(path: Path) -> ElementTree.Element:
    """resvg has no network code, but it would open the files that pictures link to."""
    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: is not a whole SVG file: {error}") from error
    if root.tag not in ("svg", f"{SVG}svg"):
        raise InputError(f"{path}: is not an SVG file: it opens with <{root.tag}>")
    inside = {f"#{element.get('id')}" for element in root.iter() if element.get("id")}
    for element in root.iter():
        if not element.tag.startswith("{"):  # as it is when copied out of a web page
            element.tag = SVG + element.tag
        kind = element.tag.rpartition("}")[2]
        for link in (value for name, value in element.items() if name.rpartition("}")[2] == "href"):
            # resvg takes a name that a filter cannot find inside for a file's.
            within = {"image": False, "feImage": link in inside, "use": link.startswith("#")}.get(kind, True)
            if not within and not link.lstrip().startswith("data:"):
                raise InputError(f"{path}: links to {link[:80]!r}, outside itself. Export it with its images embedded")
    return root
