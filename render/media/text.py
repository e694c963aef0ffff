"""Lays out users' text and draws it as masks and colours. The engine is in `type/`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import InputError
from ..scene.paths import file_version_or_none
from ..scene.type import TypeStyle
from .type.choice import FontChoice
from .type.face import BUNDLED_FOLDER, font_file
from .type.layout import TextLayout, align_fraction, ink_box
from .type.paragraphs import normalize, split_paragraphs
from .type.pieces import Unit, group_graphemes
from .type.raster import Bitmap, EmBox, PixelBox, PixelGrid, draw_glyphs
from .type.shaping import Glyph

__all__ = ["PixelGrid", "TextBlock", "TextPiece", "font_file", "users_font_files"]

NOTICEABLE_WEIGHT_DIFFERENCE = 200  # between the requested weight and the font's nearest
AUTO_WRAP_SCALE = 0.5  # with `wrap` on auto, text is wrapped if it would otherwise shrink to this fraction of its size


class TextPiece(NamedTuple):
    """A whole text, or one of its words or letters. Positions are in ems from the top left of the whole text's ink."""

    text: str
    glyphs: tuple[Glyph, ...]

    @property
    def box(self) -> EmBox:
        """The bounds of the piece's ink."""
        return ink_box(self.glyphs) or (0, 0, 0, 0)

    @property
    def has_color(self) -> bool:
        return any(glyph.font.face.is_color_glyph(glyph.id) for glyph in self.glyphs)

    def draw(self, grid: PixelGrid, box: PixelBox) -> Bitmap:
        """Draws the pixels inside `box`. Pieces that are drawn on one grid add up to the whole text."""
        return draw_glyphs(self.glyphs, grid, box)


class TextBlock:
    """A laid-out text that can be drawn at any size. Raises `InputError` if the fonts cannot draw the text.

    `style` may be just a font. `aspect` is the width divided by the height of the box that the text will be fitted in,
    and is needed for wrapping. If the font size has an upper limit, `room_width` is the width of that box in ems of the
    limit, and a text that fits at that size is not wrapped.
    """

    def __init__(
        self, text: str, style: TypeStyle | str | Path, aspect: float | None = None, room_width: float | None = None
    ) -> None:
        self._style = style if isinstance(style, TypeStyle) else TypeStyle(fonts=(style,))
        normalized = normalize(text)
        self._lines, self._fonts = split_paragraphs(normalized, self._style)
        self._fonts.require_all()
        self._layout = TextLayout(self._lines, self._fonts.listed[0], self._style)
        if not self._layout.ink:
            raise InputError(f"{text!r} draws nothing in the font {str(self._style.fonts[0])!r}")
        if aspect is not None and self._style.wrap is not False and not is_one_word(normalized):
            self._wrap(aspect, room_width)

        left, top, right, bottom = self._layout.ink
        glyphs = tuple(glyph._replace(x=glyph.x - left, y=glyph.y - top) for glyph in self._layout.glyphs)
        self.whole = TextPiece(normalized, glyphs)
        self.size = right - left, bottom - top  # of the ink, in ems
        self.origin = -left, -top  # the left end of the first baseline, in ems from the top left of the ink
        self.has_color = self.whole.has_color
        self.notices = list(_notices(normalized, self._style, self._fonts))  # for the caller to show to the user
        self.files = self._fonts.files
        self._versions = list(map(file_version_or_none, self.files))

    @property
    def is_stale(self) -> bool:
        """Whether one of the font files has changed since the text was laid out."""
        return self._versions != list(map(file_version_or_none, self.files))

    @property
    def lines(self) -> list[str]:
        return [line.text for line in self._lines]

    @property
    def metric_box(self) -> EmBox:
        """A box around the lines whose height does not depend on their letters, in ems from the top left of the ink."""
        return tuple(np.add(self._layout.metric_box, self.origin * 2).tolist())

    @property
    def align_fraction(self) -> float:
        """The fraction of any spare width that belongs to the left of the text."""
        return align_fraction(self._style.align, self._lines[0].right_to_left)

    def fitted_grid(self, em_pixels: float) -> tuple[PixelGrid, PixelBox]:
        """A grid of about `em_pixels` per em on which the ink spans a whole number of pixels, and those pixels."""
        width, height = (max(1, round(side * em_pixels)) for side in self.size)
        return PixelGrid(width / self.size[0], height / self.size[1]), (0, 0, width, height)

    def mask(self, em_pixels: float) -> NDArray[np.uint8]:
        """Coverage, cropped to the ink, so that it spans `size` at any resolution. Emoji appear as silhouettes."""
        return self.whole.draw(*self.fitted_grid(em_pixels)).coverage

    def colors(self, em_pixels: float) -> NDArray[np.uint8]:
        """The colour glyphs alone, on the same pixels as `mask`: sRGB with straight alpha, and transparent elsewhere."""
        coverage, colors = self.whole.draw(*self.fitted_grid(em_pixels))
        if colors is None:
            return np.zeros((*coverage.shape, 4), np.uint8)
        return np.asarray(Image.frombytes("RGBa", coverage.shape[::-1], colors.tobytes()).convert("RGBA"))

    def pieces(self, unit: Unit) -> list[TextPiece]:
        """The text's `words` or `letters` in reading order. A ligature, or a run of joined letters, is one letter."""
        pieces = []
        for group in group_graphemes(self._lines, unit, inked={glyph.grapheme for glyph in self.whole.glyphs}):
            numbers = {grapheme.number for grapheme in group}
            glyphs = tuple(glyph for glyph in self.whole.glyphs if glyph.grapheme in numbers)
            pieces.append(TextPiece("".join(grapheme.text for grapheme in group), glyphs))
        return pieces

    def _wrap(self, aspect: float, room_width: float | None) -> None:
        assert self._layout.ink
        left, top, right, bottom = self._layout.metric_box if self._style.by_metrics else self._layout.ink
        width, height = right - left, bottom - top
        # Wrapping only adds lines, so the text can never be larger than the height of the box allows now.
        wanted_width = max(room_width or 0, aspect * height)
        if width <= wanted_width or (not self._style.wrap and AUTO_WRAP_SCALE * width < wanted_width):
            return
        from .type.wrap import TextBounds, wrap_lines  # loads ICU

        bounds = TextBounds(wanted_width, wanted_width / aspect)
        lines, wrapped_scale = wrap_lines(self._lines, bounds, height, self._layout.line_height, self._style.tracking)
        if self._style.wrap or room_width or wanted_width / width <= AUTO_WRAP_SCALE * wrapped_scale:
            self._lines = lines
            self._layout = TextLayout(lines, self._fonts.listed[0], self._style)


def users_font_files(text: str, style: TypeStyle) -> list[Path]:
    """The font files that the text needs, apart from those bundled with lightrender. Nothing is drawn."""
    _, fonts = split_paragraphs(normalize(text), style)
    fonts.require_all()
    return [path for path in fonts.files if path.parent != BUNDLED_FOLDER]


def is_one_word(text: str) -> bool:
    return text.isascii() and text.isalnum()


def _notices(text: str, style: TypeStyle, fonts: FontChoice) -> Iterator[str]:
    for font, graphemes in fonts.fallbacks.items():
        missing = fonts.describe_missing([repr(grapheme) for grapheme in graphemes])
        yield f"{missing}: using the installed font {font.face.family!r} ({font.face.path.name})"
    first = fonts.listed[0]
    if style.weight and abs(first.weight - style.weight) >= NOTICEABLE_WEIGHT_DIFFERENCE and not first.is_emboldened:
        yield f"the font {str(style.fonts[0])!r} has no weight {style.weight:g}: using {first.weight:g}"
    if "\\n" in text:
        yield r"""\n is drawn as it is typed. To break a line, write $'one\ntwo' in bash or zsh, or "one\ntwo" in a preset"""
