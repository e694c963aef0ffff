"""Lays out users' text and draws it as masks and colours. The engine is in `type/`."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..arrays import Rectangle
from ..scene.type import TypeStyle
from .type.face import BUNDLED_FOLDER, font_file
from .type.layout import align_fraction, ink_box
from .type.paragraph_set import font_notices, paragraph_set
from .type.paragraphs import split_paragraphs
from .type.pieces import Unit, group_graphemes
from .type.raster import Bitmap, EmBox, PixelGrid, draw_glyphs
from .type.shaping import Glyph

__all__ = ["PixelGrid", "TextBlock", "TextPiece", "font_file", "measure_text", "users_font_files"]


class TextPiece(NamedTuple):
    """A whole text, or one of its words or letters. Positions are in ems from the top left of the whole text's ink."""

    text: str
    glyphs: tuple[Glyph, ...]
    snaps: bool = False  # whether `draw_glyphs` may move the glyphs by a fraction of a pixel

    @property
    def box(self) -> EmBox:
        """The bounds of the piece's ink."""
        return ink_box(self.glyphs) or (0, 0, 0, 0)

    @property
    def has_color(self) -> bool:
        return any(glyph.font.face.is_color_glyph(glyph.id) for glyph in self.glyphs)

    def draw(self, grid: PixelGrid, box: Rectangle) -> Bitmap:
        """Draws the pixels inside `box`. Pieces that are drawn on one grid add up to the whole text."""
        return draw_glyphs(self.glyphs, grid, box, self.snaps)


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
        self._paragraphs = paragraphs = paragraph_set(text, self._style)
        if aspect is None:
            wrapping = paragraphs.at_width(math.inf if available_width is None else available_width)
        else:
            wrapping = paragraphs.in_box(aspect, available_width)
        self._lines, self._layout, _ = wrapping

        assert self._layout.ink
        left, top, right, bottom = self._layout.ink
        glyphs = tuple(glyph.moved(-left, -top) for glyph in self._layout.glyphs)
        self.whole = TextPiece(paragraphs.text, glyphs, snaps=self._style.by_metrics)
        self.size = right - left, bottom - top  # of the ink, in ems
        self.origin = -left, -top  # the left end of the first baseline, in ems from the top left of the ink
        self.line_height = self._layout.line_height
        self.has_color = self.whole.has_color
        self.notices = paragraphs.notices  # for the caller to show to the user
        self.files = paragraphs.files

    @property
    def is_stale(self) -> bool:
        """Whether one of the font files has changed since the text was laid out."""
        return self._paragraphs.is_stale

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

    def fitted_grid(self, em_pixels: float) -> tuple[PixelGrid, Rectangle]:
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
            self.whole._replace(
                text="".join(one.text for one in group),
                glyphs=tuple(glyph for one in group for glyph in glyphs_of[one.number]),
            )
            for group in group_graphemes(self._lines, unit, inked=set(glyphs_of))
        ]

    @cached_property
    def bold_graphemes(self) -> frozenset[int]:
        """The values of `Glyph.grapheme` that are inside Markdown's bold spans."""
        return frozenset(grapheme.number for line in self._lines for grapheme in line.graphemes if grapheme.is_bold)


def measure_text(text: str, style: TypeStyle, max_width: float | None = None) -> tuple[float, float]:
    """The width and height, in ems, of the smallest box in which the text effect draws this text at its font size.

    Lines are wrapped at `max_width` ems, but one long word, or text that may not wrap, can be wider. As in CSS, the
    height is the number of lines times the line height.
    """
    paragraphs = paragraph_set(text, replace(style, by_metrics=True))
    lines, layout, least_width = paragraphs.at_width(math.inf if max_width is None else max_width)
    assert layout.ink
    boxes = layout.metric_box, layout.ink
    width = max(least_width, *(right - left for left, _, right, _ in boxes))
    return width, max(len(lines) * layout.line_height, *(bottom - top for _, top, _, bottom in boxes))


def users_font_files(text: str, style: TypeStyle) -> list[Path]:
    """The font files that the text needs, apart from those bundled with lightrender. Nothing is drawn."""
    return files_and_notices(text, style)[0]


def files_and_notices(text: str, style: TypeStyle) -> tuple[list[Path], list[str]]:
    """The user's font files that a text needs, and the notices about its fonts. Nothing is laid out or drawn."""
    _, fonts = split_paragraphs(text, style)
    fonts.require_all()
    return [path for path in fonts.files if path.parent != BUNDLED_FOLDER], list(font_notices(text, style, fonts))
