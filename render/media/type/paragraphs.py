"""Splits a text into paragraphs of graphemes, each with the font, script and direction that shaping needs."""

import re
from collections.abc import Sequence
from itertools import accumulate, count
from typing import NamedTuple

from ...scene.type import MAX_HEADLINE_CHARACTERS, TypeStyle
from .choice import FontChoice
from .font import FontInstance
from .markup import Emphasis, SourceLine, source_lines

# Latin letters, digits and punctuation. Each is one grapheme and runs from left to right, so ICU need not be loaded.
PLAIN_LATIN = re.compile(r"[\x20-\x7e\xa0-\xac\xae-\u024f\u1e00-\u1eff\u2010-\u2027\u2030-\u205e\u20a0-\u20bf\u2122]*")
# Kana and hangul reveal the language, which selects a font's regional forms of the Han characters beside them.
LANGUAGE_LETTERS = {"ja": re.compile(r"[\u3041-\u3096\u30a1-\u30fa]"), "ko": re.compile(r"[\uac00-\ud7a3]")}
UNKNOWN_LANGUAGE = "und"


class Grapheme(NamedTuple):
    """What a reader sees as one character, such as a letter with its accents or a joined emoji."""

    text: str
    number: int  # its index in the whole text, in reading order
    font: FontInstance
    script: str
    level: int  # from Unicode's bidirectional algorithm: odd levels run from right to left
    is_bold: bool  # in Markdown


class TextLine(NamedTuple):
    graphemes: Sequence[Grapheme]  # in reading order
    right_to_left: bool
    language: str
    indent: float  # in ems; only lines in a list have one
    marker_length: int  # the number of graphemes at the start that hang in the indent: a bullet or a number

    @property
    def text(self) -> str:
        return "".join(grapheme.text for grapheme in self.graphemes)

    @property
    def starts(self) -> list[int]:
        """The position in `text` at which each grapheme starts, followed by the length of `text`."""
        return _starts([grapheme.text for grapheme in self.graphemes])


def is_headline(lines: Sequence[TextLine]) -> bool:
    """Whether the text is short and has no list. Such a text's lines are balanced, and are set closer together."""
    is_short = sum(len(line.graphemes) for line in lines) <= MAX_HEADLINE_CHARACTERS
    return is_short and not any(line.indent for line in lines)


def is_plain_latin(text: str) -> bool:
    return PLAIN_LATIN.fullmatch(text) is not None


def split_paragraphs(text: str, style: TypeStyle) -> tuple[list[TextLine], FontChoice]:
    """Returns a `TextLine` for each line of the text, and the fonts that were chosen for the text."""
    sources = source_lines(text, style.markdown)
    split = [_emphasized_graphemes(source) for source in sources]
    choice = FontChoice([grapheme for graphemes in split for grapheme in graphemes], style)
    language = next((code for code, letters in LANGUAGE_LETTERS.items() if letters.search(text)), UNKNOWN_LANGUAGE)
    numbers = count()
    paragraphs = []
    list_level = None  # all the items of a list run in the direction of the first, so that their markers line up
    for source, emphasized in zip(sources, split, strict=True):
        texts = [grapheme for grapheme, _ in emphasized]
        base_level, scripts, levels = _scripts_and_levels(texts, list_level if source.indent else None)
        if texts:
            list_level = base_level if source.indent else None
        graphemes = [
            Grapheme(grapheme, next(numbers), choice.font_for[grapheme, emphasis], script, level, emphasis.bold)
            for (grapheme, emphasis), script, level in zip(emphasized, scripts, levels, strict=True)
        ]
        paragraphs.append(TextLine(graphemes, base_level == 1, language, source.indent, source.marker_length))
    return paragraphs, choice


def _emphasized_graphemes(source: SourceLine) -> list[tuple[str, Emphasis]]:
    graphemes = _graphemes(source.text)
    return [(text, source.emphases[start]) for text, start in zip(graphemes, _starts(graphemes), strict=False)]


def _graphemes(paragraph: str) -> list[str]:
    if is_plain_latin(paragraph):
        return list(paragraph)
    from . import unicode

    return unicode.graphemes(paragraph)


def _scripts_and_levels(graphemes: list[str], base_level: int | None) -> tuple[int, list[str], list[int]]:
    paragraph = "".join(graphemes)
    if is_plain_latin(paragraph) and not base_level:
        script = "Latn" if any(map(str.isalpha, paragraph)) else "Zyyy"
        return 0, [script] * len(graphemes), [0] * len(graphemes)
    from . import unicode

    base_level, levels = unicode.bidi_levels(paragraph, base_level)
    return base_level, unicode.scripts(graphemes), [levels[start] for start in _starts(graphemes)[:-1]]


def _starts(graphemes: list[str]) -> list[int]:
    return list(accumulate(map(len, graphemes), initial=0))
