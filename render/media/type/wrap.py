"""Chooses line breaks that let a text be large in its box, with lines of similar length. Lengths are in ems."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import unicode
from .paragraphs import Grapheme, TextLine
from .shaping import shape

MIN_LINE_WIDTH = 0.001  # avoids dividing by the width of a blank line
MIN_GAIN_PER_LINE = 1.08  # a line is added only if it makes the text this much larger
# The cost of a line is its width to this power. The total is lowest when the lines are even, and the longest dominates it.
COST_EXPONENT = 4
SOFT_HYPHEN = "\N{SOFT HYPHEN}"


class TextBounds(NamedTuple):
    """The box that a text must fit, in ems of the largest font size that is wanted."""

    width: float
    height: float

    def scale(self, width: float, height: float) -> float:
        """The factor, at most 1, by which a text of this size must shrink to fit."""
        return min(1, self.width / width, self.height / height)


class TextSegment(NamedTuple):
    """The graphemes between two neighbouring places where a line may break."""

    paragraph: int
    start: int
    end: int


def wrap_lines(
    paragraphs: Sequence[TextLine], bounds: TextBounds, height: float, line_height: float, tracking: float
) -> tuple[list[TextLine], float]:
    """Returns the lines and their `TextBounds.scale`. `height` is the height of the paragraphs before wrapping."""
    segments = [segment for index, paragraph in enumerate(paragraphs) for segment in _segments(index, paragraph)]
    widths = _line_widths(paragraphs, segments, tracking)
    best: list[tuple[int, int]] = []
    best_scale = 0.0
    for lines in _balanced_lines(widths):
        block_height = height + (len(lines) - len(paragraphs)) * line_height
        if bounds.height / block_height <= best_scale:
            break
        scale = bounds.scale(max(widths[line] for line in lines), block_height)
        if scale > best_scale * MIN_GAIN_PER_LINE:
            best, best_scale = lines, scale
    return [_line(paragraphs, segments[first], segments[last]) for first, last in best], best_scale


def _segments(index: int, paragraph: TextLine) -> Iterator[TextSegment]:
    graphemes = paragraph.graphemes
    allowed = _allowed_breaks(paragraph)
    starts = paragraph.starts
    start = 0
    for end in range(1, len(graphemes)):
        has_ink = any(not grapheme.text.isspace() for grapheme in graphemes[start:end])
        if starts[end] in allowed and has_ink and not _browsers_keep_together(graphemes[end - 1], graphemes[end]):
            yield TextSegment(index, start, end)
            start = end
    yield TextSegment(index, start, len(graphemes))


def _allowed_breaks(paragraph: TextLine) -> set[int]:
    """Unicode lets Chinese, Japanese and Korean break inside a word, which reads badly in a headline."""
    text = paragraph.text
    breaks = unicode.line_breaks(text, japanese_phrases=paragraph.language == "ja")
    is_wide = [unicodedata.east_asian_width(character) == "W" for character in text]
    between_wide = {index for index in range(1, len(text)) if is_wide[index - 1] and is_wide[index]}
    return breaks - (between_wide - unicode.word_breaks(text))


def _browsers_keep_together(before: Grapheme, after: Grapheme) -> bool:
    """Unicode allows a break after a slash and some other ASCII punctuation, which would split a web address."""
    return (before.text + after.text).isascii() and before.text not in " -?"


def _line_widths(
    paragraphs: Sequence[TextLine], segments: Sequence[TextSegment], tracking: float
) -> NDArray[np.float64]:
    """The width of the line that runs from segment i to segment j, at [i, j]. Infinite if there is no such line."""
    edges = []
    for paragraph in paragraphs:
        advances = shape(paragraph, tracking).advances
        lengths = (advances.get(grapheme.number, 0) for grapheme in paragraph.graphemes)
        edges.append(list(accumulate(lengths, initial=0.0)))
    lefts = np.array([edges[segment.paragraph][segment.start] for segment in segments])
    rights = np.array(
        [edges[segment.paragraph][_end_of_ink(paragraphs[segment.paragraph], segment)] for segment in segments]
    )
    owners = np.array([segment.paragraph for segment in segments])
    is_line = np.triu(owners[:, None] == owners)
    return np.where(is_line, np.maximum(rights - lefts[:, None], MIN_LINE_WIDTH), math.inf)


def _balanced_lines(widths: NDArray[np.float64]) -> Iterator[list[tuple[int, int]]]:
    """For each number of lines from the fewest up, yields the most even lines as their first and last segments."""
    count = len(widths)
    line_costs = widths**COST_EXPONENT
    # The cost of the lines so far, indexed by the segment that starts the next line.
    cost_before = np.array([0.0] + [math.inf] * (count - 1))
    firsts = []  # for each line, the best first segment, indexed by the line's last segment
    for _ in range(count):
        costs = cost_before[:, None] + line_costs
        firsts.append(costs.argmin(axis=0))
        cost_through = costs.min(axis=0)
        if math.isfinite(cost_through[-1]):
            yield _trace_back(firsts, count - 1)
        cost_before = np.concatenate(([math.inf], cost_through[:-1]))


def _trace_back(firsts: Sequence[NDArray[np.intp]], last: int) -> list[tuple[int, int]]:
    lines = []
    for first_by_last in reversed(firsts):
        first = int(first_by_last[last])
        lines.append((first, last))
        last = first - 1
    return lines[::-1]


def _end_of_ink(paragraph: TextLine, segment: TextSegment) -> int:
    end = segment.end
    while end > segment.start and paragraph.graphemes[end - 1].text.isspace():
        end -= 1
    return end


def _line(paragraphs: Sequence[TextLine], first: TextSegment, last: TextSegment) -> TextLine:
    paragraph = paragraphs[first.paragraph]
    graphemes = list(paragraph.graphemes[first.start : _end_of_ink(paragraph, last)])
    is_broken = last.end < len(paragraph.graphemes)
    if is_broken and graphemes[-1].text == SOFT_HYPHEN and graphemes[-1].font.face.glyph_of("-"):
        graphemes[-1] = graphemes[-1]._replace(text="-")
    return paragraph._replace(graphemes=graphemes)
