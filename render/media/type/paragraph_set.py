"""A text that has been split and shaped once, and can then be wrapped at any width."""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError
from ...scene.paths import file_version_or_none
from ...scene.type import TypeStyle
from .choice import FontChoice
from .layout import TextLayout
from .markup import normalize
from .paragraphs import TextLine, split_paragraphs

if TYPE_CHECKING:
    from .wrap import Breaks, LineBreaker

AUTO_WRAP_SCALE = 0.5  # with `wrap` on auto, text is wrapped if it would otherwise shrink to this fraction of its size
MAX_WRAPPINGS_KEPT = 8
NOTICEABLE_WEIGHT_DIFFERENCE = 200  # between the requested weight and the font's nearest


class Wrapping(NamedTuple):
    lines: list[TextLine]
    layout: TextLayout
    width: float = 0  # the least width, in ems, that gives these lines. It is 0 if no paragraph was broken


class ParagraphSet:
    """The shaped paragraphs of one text. Creating it raises `InputError` if the fonts cannot draw the text."""

    def __init__(self, text: str, style: TypeStyle) -> None:
        self.text, self.style = normalize(text), style
        lines, self.fonts = split_paragraphs(text, style)
        self.fonts.require_all()
        self.unwrapped = Wrapping(lines, TextLayout(lines, self.fonts.listed[0], style))
        if not self.unwrapped.layout.ink:
            raise InputError(f"{text!r} draws nothing in the font {str(style.fonts[0])!r}")
        self._can_wrap = style.wrap is not False and not is_one_word(self.text)
        self._wrappings: dict[tuple[tuple[int, int], ...], Wrapping] = {}
        self.notices = list(font_notices(self.text, style, self.fonts))
        self.files = self.fonts.files
        self._versions = list(map(file_version_or_none, self.files))

    @property
    def is_stale(self) -> bool:
        """Whether one of the font files has changed since the text was shaped."""
        return self._versions != list(map(file_version_or_none, self.files))

    def at_width(self, max_width: float = math.inf) -> Wrapping:
        """The fewest lines that fit this width in ems."""
        if not self._can_wrap or self.unwrapped.layout.metric_box[2] <= max_width:
            return self.unwrapped
        return self._with_breaks(self._breaker.at_width(max_width))

    def in_box(self, aspect: float, available_width: float | None) -> Wrapping:
        """The lines that suit a box. `TextBlock` describes the arguments."""
        if not self._can_wrap:
            return self.unwrapped
        style, (width, height) = self.style, self._unwrapped_size
        # Wrapping only adds lines, so the text can never be larger than the height of the box allows now.
        wanted_width = max(available_width or 0, aspect * height)
        if width <= wanted_width or (not style.wrap and AUTO_WRAP_SCALE * width < wanted_width):
            return self.unwrapped
        from .wrap import TextBounds

        breaker, bounds = self._breaker, TextBounds(wanted_width, wanted_width / aspect)
        # Text with a font size keeps that size if it can, even where shrinking a little would save a line.
        breaks = breaker.at_width(wanted_width) if style.by_metrics else None
        if not breaks or breaker.scale(breaks, bounds) < 1:
            breaks = breaker.largest_in(bounds)
        if style.wrap or available_width or wanted_width / width <= AUTO_WRAP_SCALE * breaker.scale(breaks, bounds):
            return self._with_breaks(breaks)
        return self.unwrapped

    def _with_breaks(self, breaks: "Breaks") -> Wrapping:
        wrapping = self._wrappings.get(tuple(breaks))
        if wrapping is None:
            if len(self._wrappings) >= MAX_WRAPPINGS_KEPT:
                self._wrappings.clear()
            lines = self._breaker.lines(breaks)
            layout = TextLayout(lines, self.fonts.listed[0], self.style)
            wrapping = self._wrappings[tuple(breaks)] = Wrapping(lines, layout, self._breaker.width(breaks))
        return wrapping

    @property
    def _unwrapped_size(self) -> tuple[float, float]:
        layout = self.unwrapped.layout
        assert layout.ink
        left, top, right, bottom = layout.metric_box if self.style.by_metrics else layout.ink
        return right - left, bottom - top

    @cached_property
    def _breaker(self) -> "LineBreaker":
        from .wrap import LineBreaker  # loads ICU

        lines, layout, _ = self.unwrapped
        return LineBreaker(lines, layout.advances, self._unwrapped_size[1], layout.line_height, self.style.tracking)


_cached = lru_cache(maxsize=32)(ParagraphSet)


def paragraph_set(text: str, style: TypeStyle) -> ParagraphSet:
    """A shared `ParagraphSet`, so that measuring a text, checking it and drawing it shape it only once."""
    paragraphs = _cached(text, style)
    if paragraphs.is_stale:
        _cached.cache_clear()
        return _cached(text, style)
    return paragraphs


def is_one_word(text: str) -> bool:
    return text.isascii() and text.isalnum()


def font_notices(text: str, style: TypeStyle, fonts: FontChoice) -> Iterator[str]:
    """Tells the user where the text is not drawn as they may expect, such as in a substitute font."""
    for font, graphemes in fonts.fallbacks.items():
        missing = fonts.describe_missing([repr(grapheme) for grapheme in graphemes])
        yield f"{missing}: using the installed font {font.face.family!r} ({font.face.path.name})"
    first = fonts.listed[0]
    if style.weight and abs(first.weight - style.weight) >= NOTICEABLE_WEIGHT_DIFFERENCE and not first.is_emboldened:
        yield f"the font {str(style.fonts[0])!r} has no weight {style.weight:g}: using {first.weight:g}"
    if "\\n" in text:
        yield r"""\n is drawn as it is typed. To break a line, write $'one\ntwo' in bash or zsh, or "one\ntwo" in a preset"""
