"""Parses paper sizes as people type them, and converts them to pixels."""

import math
import re
from typing import Any, Self

from .quantities import MAX_TEXT_LENGTH, in_unit, normalize_text
from .units import Size

PRINT_DPI = 300
MILLIMETRES_PER_INCH = 25.4
PAPERS = {
    "a0": (841, 1189),
    "a1": (594, 841),
    "a2": (420, 594),
    "a3": (297, 420),
    "a4": (210, 297),
    "a5": (148, 210),
    "a6": (105, 148),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
NAME_AND_ORIENTATION = re.compile(r"(?:din ?|us )?(.+?)(?:[-_, ]+(landscape|portrait))?")
SIDE = r"([\d./ ]+?) ?([^\d./ ]+)?"  # a number with an optional unit
WIDTH_BY_HEIGHT = re.compile(rf"{SIDE} ?(?:[x*\N{{MULTIPLICATION SIGN}}]|by) ?{SIDE}")
EPSILON = 1e-6

Millimetres = tuple[float, float]


class PaperSize(Size):
    """A size in pixels that also keeps the exact size on paper, which whole pixels only approximate."""

    millimetres: Millimetres

    @classmethod
    def at(cls, millimetres: Millimetres, dpi: float) -> Self:
        size = cls(*(round(side / MILLIMETRES_PER_INCH * dpi) for side in millimetres))
        size.millimetres = millimetres
        return size


def paper_of(size: Any) -> Millimetres | None:
    """The millimetres of a size such as `a2-landscape`, `420x594mm` or `42cm x 59.4cm`, or None for a size in pixels."""
    if isinstance(size, PaperSize):
        return size.millimetres
    if (
        not isinstance(size, str)
        or len(size) > MAX_TEXT_LENGTH
        or not (match := NAME_AND_ORIENTATION.fullmatch(normalize_text(size)))
    ):
        return None
    name, orientation = match.groups()
    sides = PAPERS.get(name) or _parse_dimensions(name)
    if sides is None or orientation is None:
        return sides
    return (max(sides), min(sides)) if orientation == "landscape" else (min(sides), max(sides))


def bleed_pixels(millimetres: float, dpi: float | None) -> int:
    """The bleed in whole pixels, rounded up so that it is never less than was asked for."""
    return math.ceil(millimetres / MILLIMETRES_PER_INCH * (dpi or PRINT_DPI) - EPSILON)


def _parse_dimensions(text: str) -> Millimetres | None:
    """Parses a width and a height. If only one of them has a unit, it applies to both."""
    if not (match := WIDTH_BY_HEIGHT.fullmatch(text)):
        return None
    width_text, width_unit, height_text, height_unit = match.groups("")
    if not (width_unit or height_unit):
        return None
    width = in_unit(width_text + (width_unit or height_unit), "mm")
    height = in_unit(height_text + (height_unit or width_unit), "mm")
    return (width, height) if isinstance(width, float) and isinstance(height, float) else None
