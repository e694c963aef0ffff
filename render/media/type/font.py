"""A face at one weight and slant. Faces are matched, and missing styles synthesised, by the rules of CSS."""

from collections.abc import Iterable
from functools import lru_cache

import uharfbuzz as hb

from .face import Face

REGULAR, MEDIUM, SEMIBOLD = 400, 500, 600
NORMAL_WIDTH = 100
UNITS_PER_EM = 64_000  # HarfBuzz reports lengths as integers in these units
OBLIQUE_DEGREES = -14
# Chromium's values for a face that has no italic or no bold: a shear, and the ems that are added to every stroke.
SYNTHETIC_SLANT = 0.25
SYNTHETIC_BOLD = 1 / 32


class FontInstance:
    """A face at one weight and slant. Without a `weight`, a static face is used as it is and a variable face as Regular."""

    def __init__(self, face: Face, weight: float | None, italic: bool) -> None:
        self.face = face
        self.weight = face.nearest_weight(weight or REGULAR)
        self.harfbuzz = font = hb.Font(face.tables)
        font.scale = UNITS_PER_EM, UNITS_PER_EM
        axes = {"wght": self.weight} if "wght" in face.axes else {}
        if italic and not face.is_italic:
            if "ital" in face.axes:
                axes["ital"] = face.clamp_to_axis("ital", 1)
            elif "slnt" in face.axes:
                axes["slnt"] = face.clamp_to_axis("slnt", OBLIQUE_DEGREES)
            elif not face.has_color:
                font.synthetic_slant = SYNTHETIC_SLANT
        if axes:
            font.set_variations(axes)
        extents = font.get_font_extents("ltr")
        # In ems above and below the baseline.
        self.ascent: float = extents.ascender / UNITS_PER_EM
        self.descent: float = -extents.descender / UNITS_PER_EM

        wants_bold = weight is not None and weight >= SEMIBOLD
        self.is_emboldened = wants_bold and self.weight < SEMIBOLD and not face.has_color
        if self.is_emboldened:
            font.synthetic_bold = SYNTHETIC_BOLD, SYNTHETIC_BOLD, True  # True leaves the advances unchanged


@lru_cache(maxsize=64)
def font_of(face: Face, weight: float | None = None, italic: bool = False) -> FontInstance:
    """Returns a shared `FontInstance`, so that texts in the same font measure each glyph only once."""
    return FontInstance(face, weight, italic)


def best_face(family: Iterable[Face], weight: float, italic: bool) -> Face:
    return min(family, key=lambda face: style_distance(face, weight, italic))


def style_distance(face: Face, weight: float, italic: bool) -> tuple[float, bool, int, float]:
    """A sort key that puts first the face that CSS would pick: by width, then by slant, then by weight."""
    width = face.clamp_to_axis("wdth", NORMAL_WIDTH) if "wdth" in face.axes else face.width
    can_slant = face.is_italic or "ital" in face.axes or "slnt" in face.axes
    wrong_slant = not can_slant if italic else face.is_italic
    found = face.nearest_weight(weight)
    return abs(width - NORMAL_WIDTH), wrong_slant, _weight_search_order(found, weight), abs(found - weight)


def _weight_search_order(found: float, wanted: float) -> int:
    """A sort key for the order in which CSS tries weights.

    Heavier faces come first for a bold weight, and lighter faces for a light one. For a weight from Regular to Medium,
    the faces between that weight and Medium come first.
    """
    if wanted > MEDIUM:
        return 0 if found >= wanted else 1
    if wanted >= REGULAR and wanted <= found <= MEDIUM:
        return 0
    return 1 if found <= wanted else 2
