"""Turns a line of graphemes into positioned glyphs with HarfBuzz. Lengths are in ems, and y points down."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from .font import UNITS_PER_EM, FontInstance
from .paragraphs import Grapheme, TextLine

# As in CSS, tracking turns optional ligatures off, and does not pull apart the scripts whose letters join.
WITHOUT_LIGATURES = {"liga": False, "clig": False, "calt": False}
CURSIVE_SCRIPTS = {"Arab", "Rohg", "Mand", "Mong", "Nkoo", "Phag", "Syrc"}
CONTEXT_GRAPHEMES = 5  # HarfBuzz looks no further than this beyond a run


class Glyph(NamedTuple):
    font: FontInstance
    id: int
    grapheme: int  # the number of the first grapheme that the glyph draws
    x: float
    y: float

    def moved(self, right: float, down: float) -> "Glyph":
        return Glyph(self.font, self.id, self.grapheme, self.x + right, self.y + down)


class ShapedLine(NamedTuple):
    glyphs: list[Glyph]  # from left to right
    advances: dict[int, float]  # by grapheme number; a ligature's advance belongs to its first grapheme
    width: float


def shape(line: TextLine, tracking: float = 0) -> ShapedLine:
    glyphs: list[Glyph] = []
    advances: dict[int, float] = {}
    pen = gap = 0.0
    for run in _in_visual_order(_runs(line)):
        font = run[0].font
        for grapheme, shaped in groupby(_shape_run(line, run, tracking), key=lambda item: item[0]):
            start = pen
            for _, glyph_id, position in shaped:
                x, y = pen + position.x_offset / UNITS_PER_EM, -position.y_offset / UNITS_PER_EM
                glyphs.append(Glyph(font, glyph_id, grapheme.number, x, y))
                pen += position.x_advance / UNITS_PER_EM
            is_tracked = grapheme.script not in CURSIVE_SCRIPTS or grapheme.text.isspace()
            gap = tracking if is_tracked and pen > start else 0
            pen += gap
            advances[grapheme.number] = pen - start
    return ShapedLine(glyphs, advances, width=pen - gap)


def _runs(line: TextLine) -> list[list[Grapheme]]:
    """Splits the line wherever the font, script or direction changes."""
    return [list(run) for _, run in groupby(line.graphemes, key=lambda g: (g.font, g.script, g.level))]


def _in_visual_order(runs: list[list[Grapheme]]) -> list[list[Grapheme]]:
    """Rule L2 of Unicode's bidirectional algorithm: for each level from the highest down, reverse the runs at or above it."""
    highest = max((run[0].level for run in runs), default=0)
    for level in range(highest, 0, -1):
        reordered: list[list[Grapheme]] = []
        for is_reversed, group in groupby(runs, key=lambda run: run[0].level >= level):
            sequence = list(group)
            reordered += reversed(sequence) if is_reversed else sequence
        runs = reordered
    return runs


def _shape_run(
    line: TextLine, run: Sequence[Grapheme], tracking: float
) -> Iterator[tuple[Grapheme, int, hb.GlyphPosition]]:
    first = run[0]
    # The run's neighbours are passed as context, so that letters join across a change of font.
    start = first.number - line.graphemes[0].number
    context = line.graphemes[max(0, start - CONTEXT_GRAPHEMES) : start + len(run) + CONTEXT_GRAPHEMES]
    grapheme_at = [grapheme for grapheme in context for _ in grapheme.text]
    codepoints = [ord(character) for grapheme in context for character in grapheme.text]
    buffer = hb.Buffer()
    buffer.add_codepoints(codepoints, grapheme_at.index(first), sum(len(grapheme.text) for grapheme in run))
    buffer.direction = "rtl" if first.level % 2 else "ltr"
    buffer.script = first.script
    buffer.language = line.language  # if unset, the machine's locale would affect the glyphs
    features = WITHOUT_LIGATURES if tracking and first.script not in CURSIVE_SCRIPTS else {}
    hb.shape(first.font.harfbuzz, buffer, features, shapers=["ot"])
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True):
        yield grapheme_at[info.cluster], info.codepoint, position
