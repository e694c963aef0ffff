"""Chooses line breaks. A headline gets lines of similar length, and longer text fills each line. Lengths are in ems."""

import math
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import unicode
from .paragraphs import Grapheme, TextLine, is_headline

MIN_LINE_WIDTH = 0.001  # avoids dividing by the width of a blank line
MIN_GAIN_PER_LINE = 1.08  # a line is added to a headline that must shrink only if that makes it this much larger
# The cost of a line is its width to this power. The total is lowest when the lines are even, and the longest dominates it.
COST_EXPONENT = 4
ROUNDING = 1 + 1e-6  # lets a text fit a box that was measured from it
WIDTH_STEPS = 4096  # how finely the narrowest width is found at which a long text fits
SOFT_HYPHEN = "\N{SOFT HYPHEN}"

Breaks = list[tuple[int, int]]  # the first and last segment of each line


class TextBounds(NamedTuple):
    """The box that a text must fit, in ems of the largest font size that is wanted."""

    width: float
    height: float

    def scale(self, width: float, height: float) -> float:
        """The factor, at most 1, by which a text of this size must shrink to fit."""
        return min(1, ROUNDING * self.width / width, ROUNDING * self.height / height)


class TextSegment(NamedTuple):
    """The graphemes between two neighbouring places where a line may break."""

    paragraph: int
    start: int
    end: int


class LineBreaker:
    """Breaks a text for any box. `advances` and `height` are those of the text before wrapping."""

    def __init__(
        self,
        paragraphs: Sequence[TextLine],
        advances: Sequence[Mapping[int, float]],
        height: float,
        line_height: float,
        tracking: float,
    ) -> None:
        self._paragraphs, self._height, self._line_height = paragraphs, height, line_height
        self._is_headline = is_headline(paragraphs)
        self._segments: list[TextSegment] = []
        # The line from segment i to segment j of the same paragraph is `_rights[j] - _lefts[i]` wide.
        self._lefts: list[float] = []
        self._rights: list[float] = []
        self._paragraph_ends: list[int] = []  # the segment that follows each paragraph
        for index, paragraph in enumerate(paragraphs):
            edges = list(accumulate((advances[index].get(one.number, 0) for one in paragraph.graphemes), initial=0.0))
            for segment in _segments(index, paragraph, self._is_headline):
                self._segments.append(segment)
                self._lefts.append(edges[max(segment.start, paragraph.marker_length)] - paragraph.indent)
                self._rights.append(edges[_end_of_ink(paragraph, segment)] - tracking)
            self._paragraph_ends.append(len(self._segments))
        self._narrowest = self.width([(index, index) for index in range(len(self._segments))])

    def width(self, breaks: Breaks) -> float:
        return max(MIN_LINE_WIDTH, *(self._rights[last] - self._lefts[first] for first, last in breaks))

    def scale(self, breaks: Breaks, bounds: TextBounds) -> float:
        return bounds.scale(self.width(breaks), self._height_of(breaks))

    def lines(self, breaks: Breaks) -> list[TextLine]:
        return [_line(self._paragraphs, self._segments[first], self._segments[last]) for first, last in breaks]

    def at_width(self, width: float) -> Breaks:
        """The fewest lines that are no wider than `width`, or than the longest word."""
        width = ROUNDING * max(width, self._narrowest)
        return next(_balanced_lines(self._line_widths(width))) if self._is_headline else self._filled(width)

    def largest_in(self, bounds: TextBounds) -> Breaks:
        """The lines with which the text must shrink least to fit."""
        if self._is_headline:
            return self._largest_headline(bounds)

        def is_short_enough(width: float) -> bool:
            return self._height_of(self.at_width(width)) * bounds.width <= bounds.height * width

        widths = np.geomspace(bounds.width, max(bounds.width, self.width(self._filled(math.inf))), WIDTH_STEPS).tolist()
        return self.at_width(widths[min(bisect_left(widths, True, key=is_short_enough), WIDTH_STEPS - 1)])

    def _largest_headline(self, bounds: TextBounds) -> Breaks:
        best: Breaks = []
        best_scale = 0.0
        for breaks in _balanced_lines(self._line_widths(math.inf)):
            if bounds.height / self._height_of(breaks) <= best_scale:
                break
            if (scale := self.scale(breaks, bounds)) > best_scale * MIN_GAIN_PER_LINE:
                best, best_scale = breaks, scale
        return best

    def _height_of(self, breaks: Breaks) -> float:
        return self._height + (len(breaks) - len(self._paragraphs)) * self._line_height

    def _filled(self, width: float) -> Breaks:
        breaks, first = [], 0
        for end in self._paragraph_ends:
            while first < end:
                following = bisect_right(self._rights, self._lefts[first] + width, first + 1, end)
                breaks.append((first, following - 1))
                first = following
        return breaks

    def _line_widths(self, limit: float) -> NDArray[np.float64]:
        """The width of the line from segment i to segment j, at [i, j]. Infinite if no such line fits the limit."""
        owners = np.array([segment.paragraph for segment in self._segments])
        widths = np.maximum(np.array(self._rights) - np.array(self._lefts)[:, None], MIN_LINE_WIDTH)
        return np.where(np.triu(owners[:, None] == owners) & (widths <= limit), widths, math.inf)


def _segments(index: int, paragraph: TextLine, in_headline: bool) -> Iterator[TextSegment]:
    graphemes = paragraph.graphemes
    allowed = _allowed_breaks(paragraph, in_headline)
    starts = paragraph.starts
    start, has_ink = 0, False
    for end in range(paragraph.marker_length + 1, len(graphemes)):
        has_ink = has_ink or not graphemes[end - 1].text.isspace()
        if starts[end] in allowed and has_ink and not _browsers_keep_together(graphemes[end - 1], graphemes[end]):
            yield TextSegment(index, start, end)
            start, has_ink = end, False
    yield TextSegment(index, start, len(graphemes))


def _allowed_breaks(paragraph: TextLine, in_headline: bool) -> set[int]:
    """The places where a line may break.

    Unicode's breaks inside Chinese, Japanese and Korean words are left out for a headline, and always for Korean.
    """
    text = paragraph.text
    if not in_headline and paragraph.language != "ko":
        return unicode.line_breaks(text)
    breaks = unicode.line_breaks(text, japanese_phrases=paragraph.language == "ja")
    is_wide = [unicodedata.east_asian_width(character) == "W" for character in text]
    between_wide = {index for index in range(1, len(text)) if is_wide[index - 1] and is_wide[index]}
    return breaks - (between_wide - unicode.word_breaks(text))


def _browsers_keep_together(before: Grapheme, after: Grapheme) -> bool:
    """Whether browsers ignore this Unicode break, as after a slash, where it would split a web address."""
    return (before.text + after.text).isascii() and before.text not in " -?"


def _balanced_lines(widths: NDArray[np.float64]) -> Iterator[Breaks]:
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


def _trace_back(firsts: Sequence[NDArray[np.intp]], last: int) -> Breaks:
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
    return paragraph._replace(graphemes=graphemes, marker_length=0 if first.start else paragraph.marker_length)
