"""Lays out users' text and draws it as masks and colours. The engine is in `type/`."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import InputError
from ..scene.paths import file_version_or_none
from ..scene.type import TypeStyle
from .type.choice import FontChoice
from .type.face import BUNDLED_FOLDER, font_file
from .type.layout import TextLayout, align_fraction, ink_box
from .type.markup import normalize
from .type.paragraphs import TextLine, split_paragraphs
from .type.pieces import Unit, group_graphemes
from .type.raster import Bitmap, EmBox, PixelBox, PixelGrid, draw_glyphs
from .type.shaping import Glyph

if TYPE_CHECKING:
    from .type.wrap import LineBreaker

__all__ = ["PixelGrid", "TextBlock", "TextPiece", "font_file", "measure_text", "users_font_files"]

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
    and is needed for wrapping. If the font size has an upper limit, `available_width` is the width of that box in ems of the
    limit, and a text that fits at that size is not wrapped. With `available_width` alone, the box's height is unlimited.
    """

    def __init__(
        self,
        text: str,
        style: TypeStyle | str | Path,
        aspect: float | None = None,
        available_width: float | None = None,
    ) -> None:
        self._style = style if isinstance(style, TypeStyle) else TypeStyle(fonts=(style,))
        normalized = normalize(text)
        self._lines, self._fonts = split_paragraphs(text, self._style)
        self._fonts.require_all()
        self._layout = TextLayout(self._lines, self._fonts.listed[0], self._style)
        if not self._layout.ink:
            raise InputError(f"{text!r} draws nothing in the font {str(self._style.fonts[0])!r}")
        self._can_wrap = self._style.wrap is not False and not is_one_word(normalized)
        if aspect is not None and self._can_wrap:
            self._wrap(aspect, available_width)
        elif available_width is not None:
            self._lines, self._layout, _ = self._wrapped_at(available_width)

        assert self._layout.ink
        left, top, right, bottom = self._layout.ink
        glyphs = tuple(glyph._replace(x=glyph.x - left, y=glyph.y - top) for glyph in self._layout.glyphs)
        self.whole = TextPiece(normalized, glyphs)
        self.size = right - left, bottom - top  # of the ink, in ems
        self.origin = -left, -top  # the left end of the first baseline, in ems from the top left of the ink
        self.line_height = self._layout.line_height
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
    def right_to_left(self) -> bool:
        """The writing direction of the first line."""
        return self._lines[0].right_to_left

    @property
    def align_fraction(self) -> float:
        """The fraction of any spare width that belongs to the left of the text."""
        return align_fraction(self._style.align, self.right_to_left)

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
        glyphs_of = defaultdict(list)
        for glyph in self.whole.glyphs:
            glyphs_of[glyph.grapheme].append(glyph)
        return [
            TextPiece("".join(one.text for one in group), tuple(g for one in group for g in glyphs_of[one.number]))
            for group in group_graphemes(self._lines, unit, inked=set(glyphs_of))
        ]

    @cached_property
    def bold_graphemes(self) -> frozenset[int]:
        """The values of `Glyph.grapheme` that are inside Markdown's bold spans."""
        return frozenset(grapheme.number for line in self._lines for grapheme in line.graphemes if grapheme.is_bold)

    def size_at(self, max_width: float | None) -> tuple[float, float]:
        """The text's size in ems when it is wrapped at a width, as `measure_text` describes. This block must be unwrapped."""
        lines, layout, width = self._wrapped_at(math.inf if max_width is None else max_width)
        boxes = np.array([layout.metric_box, layout.ink])
        widest, tallest = (boxes[:, 2:] - boxes[:, :2]).max(axis=0).tolist()
        return max(width, widest), max(len(lines) * layout.line_height, tallest)

    def _wrapped_at(self, max_width: float) -> tuple[list[TextLine], TextLayout, float]:
        """The fewest lines that fit this width, their layout, and the least `max_width` that gives the same lines."""
        if not self._can_wrap or self._layout.metric_box[2] <= max_width:
            return self._lines, self._layout, 0
        breaks = self._breaker.at_width(max_width)
        lines = self._breaker.lines(breaks)
        return lines, TextLayout(lines, self._fonts.listed[0], self._style), self._breaker.width(breaks)

    @property
    def _unwrapped_size(self) -> tuple[float, float]:
        assert self._layout.ink
        left, top, right, bottom = self._layout.metric_box if self._style.by_metrics else self._layout.ink
        return right - left, bottom - top

    @cached_property
    def _breaker(self) -> "LineBreaker":
        from .type.wrap import LineBreaker  # loads ICU

        return LineBreaker(self._lines, self._unwrapped_size[1], self._layout.line_height, self._style.tracking)

    def _wrap(self, aspect: float, available_width: float | None) -> None:
        width, height = self._unwrapped_size
        # Wrapping only adds lines, so the text can never be larger than the height of the box allows now.
        wanted_width = max(available_width or 0, aspect * height)
        if width <= wanted_width or (not self._style.wrap and AUTO_WRAP_SCALE * width < wanted_width):
            return
        from .type.wrap import TextBounds

        breaker, bounds = self._breaker, TextBounds(wanted_width, wanted_width / aspect)
        # Text with a font size keeps that size if it can, even where shrinking a little would save a line.
        breaks = breaker.at_width(wanted_width) if self._style.by_metrics else None
        if not breaks or breaker.scale(breaks, bounds) < 1:
            breaks = breaker.largest_in(bounds)
        if (
            self._style.wrap
            or available_width
            or wanted_width / width <= AUTO_WRAP_SCALE * breaker.scale(breaks, bounds)
        ):
            self._lines = breaker.lines(breaks)
            self._layout = TextLayout(self._lines, self._fonts.listed[0], self._style)


def measure_text(text: str, style: TypeStyle, max_width: float | None = None) -> tuple[float, float]:
    """The width and height, in ems, of the smallest box in which the text effect draws this text at its font size.

    Lines are wrapped at `max_width` ems, but one long word, or text that may not wrap, can be wider. As in CSS, the
    height is the number of lines times the line height.
    """
    style = replace(style, by_metrics=True)
    if _unwrapped(text, style).is_stale:
        _unwrapped.cache_clear()
    return _size_at(_unwrapped(text, style), max_width)


_unwrapped = lru_cache(maxsize=32)(TextBlock)
_size_at = lru_cache(maxsize=256)(TextBlock.size_at)


def users_font_files(text: str, style: TypeStyle) -> list[Path]:
    """The font files that the text needs, apart from those bundled with lightrender. Nothing is drawn."""
    return files_and_notices(text, style)[0]


def files_and_notices(text: str, style: TypeStyle) -> tuple[list[Path], list[str]]:
    """The user's font files that a text needs, and the notices about its fonts. Nothing is laid out or drawn."""
    _, fonts = split_paragraphs(text, style)
    fonts.require_all()
    return [path for path in fonts.files if path.parent != BUNDLED_FOLDER], list(_notices(text, style, fonts))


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
