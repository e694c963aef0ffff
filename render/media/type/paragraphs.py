"""Splits a text into paragraphs of graphemes, each with the font, script and direction that shaping needs."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, count
from typing import NamedTuple

from ...scene.type import TypeStyle
from .choice import FontChoice
from .font import FontInstance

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


class TextLine(NamedTuple):
    graphemes: Sequence[Grapheme]  # in reading order
    right_to_left: bool
    language: str

    @property
    def text(self) -> str:
        return "".join(grapheme.text for grapheme in self.graphemes)

    @property
    def starts(self) -> list[int]:
        """The position in `text` at which each grapheme starts, followed by the length of `text`."""
        return _starts([grapheme.text for grapheme in self.graphemes])


def normalize(text: str) -> str:
    """Composes accents, strips the surrounding space, and turns tabs into spaces and all line endings into newlines."""
    return "\n".join(unicodedata.normalize("NFC", text).strip().expandtabs(1).splitlines())


def is_plain_latin(text: str) -> bool:
    return PLAIN_LATIN.fullmatch(text) is not None


def split_paragraphs(text: str, style: TypeStyle) -> tuple[list[TextLine], FontChoice]:
    """Returns a `TextLine` for each line of a normalised text, and the fonts that were chosen for the text."""
    split = [_graphemes(paragraph) for paragraph in text.split("\n")]
    choice = FontChoice([grapheme for graphemes in split for grapheme in graphemes], style)
    language = next((code for code, letters in LANGUAGE_LETTERS.items() if letters.search(text)), UNKNOWN_LANGUAGE)
    numbers = count()
    paragraphs = []
    for texts in split:
        base_level, scripts, levels = _scripts_and_levels(texts)
        graphemes = [
            Grapheme(grapheme, next(numbers), choice.font_for[grapheme], script, level)
            for grapheme, script, level in zip(texts, scripts, levels, strict=True)
        ]
        paragraphs.append(TextLine(graphemes, base_level == 1, language))
    return paragraphs, choice


def _graphemes(paragraph: str) -> list[str]:
    if is_plain_latin(paragraph):
        return list(paragraph)
    from . import unicode

    return unicode.graphemes(paragraph)


def _scripts_and_levels(graphemes: list[str]) -> tuple[int, list[str], list[int]]:
    paragraph = "".join(graphemes)
    if is_plain_latin(paragraph):
        script = "Latn" if any(map(str.isalpha, paragraph)) else "Zyyy"
        return 0, [script] * len(graphemes), [0] * len(graphemes)
    from . import unicode

    base_level, levels = unicode.bidi_levels(paragraph)
    return base_level, unicode.scripts(graphemes), [levels[start] for start in _starts(graphemes)[:-1]]


def _starts(graphemes: list[str]) -> list[int]:
    return list(accumulate(map(len, graphemes), initial=0))
