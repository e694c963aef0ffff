"""Aligns and stacks shaped lines. Lengths are in ems, y points down, and the first baseline is at y = 0."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from ...scene.type import Align, TypeStyle
from .font import FontInstance
from .paragraphs import TextLine, is_headline
from .raster import EmBox, glyph_ink
from .shaping import Glyph, ShapedLine, shape

HEADLINE_CLEARANCE = 0.1  # the smallest gap between the ink of two lines that are spaced by their ink
NORMAL_LINE_HEIGHT = (
    1.2  # for paragraphs, and text that is placed by its font's metrics; leaves room for accents and emoji
)
TALL_AND_DEEP_LETTERS = "Hbdfgjpqy"


class TextLayout:
    """The positions of all the glyphs of a text.

    `ink` bounds the glyphs. `metric_box` is as wide as the longest line's advance, and its height depends only on the
    first font and the number of lines, so two texts that are placed by this box have the same baselines.
    """

    def __init__(self, lines: Sequence[TextLine], first_font: FontInstance, style: TypeStyle) -> None:
        shaped = [shape(line, style.tracking) for line in lines]
        lefts, width = _line_lefts(lines, shaped, style.align)
        row_inks = [ink_box(line.glyphs) for line in shaped]
        is_tight = not style.by_metrics and is_headline(lines)
        self.line_height = style.line_height or _default_line_height(row_inks, first_font, is_tight)
        self.glyphs: list[Glyph] = []
        for index, (left, row) in enumerate(zip(lefts, shaped, strict=True)):
            top = index * self.line_height
            self.glyphs += [glyph.moved(left, top) for glyph in row.glyphs if glyph_ink(glyph.font, glyph.id)]
        self.advances = [row.advances for row in shaped]
        self.ink = ink_box(self.glyphs)
        self._first_font = first_font
        self._advance_width = width
        self._last_baseline = (len(lines) - 1) * self.line_height

    @cached_property
    def metric_box(self) -> EmBox:
        # As in CSS, a line is centred halfway between the font's ascent and descent. Those two include spacing, so the
        # box reaches only as far from the centre as the font's ordinary letters do.
        font = self._first_font
        centre = (font.descent - font.ascent) / 2
        ink = ink_box(Glyph(font, glyph, 0, 0, 0) for glyph in map(font.face.glyph_of, TALL_AND_DEEP_LETTERS) if glyph)
        reach = max(centre - ink[1], ink[3] - centre) if ink else 0.5
        return 0, centre - reach, self._advance_width, self._last_baseline + centre + reach


def ink_box(glyphs: Iterable[Glyph]) -> EmBox | None:
    """The bounds of the glyphs' ink, or None if they are all blank."""
    boxes = [
        (glyph.x + ink[0], glyph.y + ink[1], glyph.x + ink[2], glyph.y + ink[3])
        for glyph in glyphs
        if (ink := glyph_ink(glyph.font, glyph.id))
    ]
    if not boxes:
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def align_fraction(align: Align, right_to_left: bool) -> float:
    """The fraction of a line's spare width that lies to its left."""
    start, end = (1.0, 0.0) if right_to_left else (0.0, 1.0)
    return {"left": 0.0, "center": 0.5, "right": 1.0, "start": start, "end": end}[align]


def _line_lefts(lines: Sequence[TextLine], shaped: Sequence[ShapedLine], align: Align) -> tuple[list[float], float]:
    """The position of each line's left end, and the width of the text. Lists are aligned as one block."""
    widths = []
    for line, row in zip(lines, shaped, strict=True):
        marker_width = sum(row.advances.get(grapheme.number, 0) for grapheme in line.graphemes[: line.marker_length])
        widths.append(row.width + max(line.indent - marker_width, 0))
    width = max(widths)
    list_width = max((own for line, own in zip(lines, widths, strict=True) if line.indent), default=0)
    lefts = []
    for line, row, own in zip(lines, shaped, widths, strict=True):
        block = list_width if line.indent else own
        inside_block = block - own if line.right_to_left else own - row.width
        lefts.append((width - block) * align_fraction(align, line.right_to_left) + inside_block)
    return lefts, width


def _default_line_height(row_inks: Sequence[EmBox | None], font: FontInstance, is_tight: bool) -> float:
    inked = [(index, ink) for index, ink in enumerate(row_inks) if ink]
    touching = max(((above[3] - below[1]) / (j - i) for (i, above), (j, below) in pairwise(inked)), default=0)
    if is_tight:
        return max(font.ascent, touching + HEADLINE_CLEARANCE)
    return max(NORMAL_LINE_HEIGHT, font.ascent, touching)
