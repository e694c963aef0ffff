"""Unicode's properties and segmentation rules, from ICU. Plain Latin text never loads this module.

ICU counts positions in UTF-16 code units. These functions count characters, as Python does.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import icu

NO_SCRIPT = "Zyyy"
SHARED_SCRIPTS = {NO_SCRIPT, "Zinh", "Zzzz"}
# Values of ICU's UJoiningType.
JOIN_CAUSING, DUAL_JOINING, LEFT_JOINING, RIGHT_JOINING, TRANSPARENT = 1, 2, 3, 4, 5


def graphemes(text: str) -> list[str]:
    """Splits the text into the units that a reader sees as single characters."""
    ends = _boundaries(text, icu.BreakIterator.createCharacterInstance(icu.Locale.getRoot()))
    return [text[start:end] for start, end in pairwise([0, *ends])]


def line_breaks(text: str, japanese_phrases: bool = False) -> set[int]:
    """The positions at which a new line may begin. `japanese_phrases` keeps each word together with its particles."""
    locale = icu.Locale("ja@lw=phrase") if japanese_phrases else icu.Locale.getRoot()
    return set(_boundaries(text, icu.BreakIterator.createLineInstance(locale)))


def word_breaks(text: str) -> set[int]:
    return set(_boundaries(text, icu.BreakIterator.createWordInstance(icu.Locale.getRoot())))


def bidi_levels(text: str, base_level: int | None) -> tuple[int, list[int]]:
    """The paragraph's level, which by default its first letter sets, and each character's. Odd levels run right to left."""
    bidi = icu.Bidi()
    bidi.setPara(icu.UnicodeString(text), icu.Bidi.DEFAULT_LTR if base_level is None else base_level)
    levels = bidi.getLevels()
    *starts, _ = _code_units(text)
    return bidi.getParaLevel(), [levels[unit] for unit in starts]


def scripts(graphemes: Sequence[str]) -> list[str]:
    """Each grapheme's ISO 15924 script code. Spaces, digits and punctuation take the script of the surrounding text."""
    own = [script_of(grapheme) for grapheme in graphemes]
    current = next((script for script in own if script != NO_SCRIPT), NO_SCRIPT)
    resolved = []
    script_of_closing: dict[str, str] = {}
    for grapheme, script in zip(graphemes, own, strict=True):
        first = grapheme[0]
        if script != NO_SCRIPT:
            current = script
        elif first in script_of_closing:
            current = script_of_closing.pop(first)
        elif _property(first, icu.UProperty.BIDI_PAIRED_BRACKET_TYPE) == icu.UBidiPairedBracketType.OPEN:
            script_of_closing[icu.Char.getBidiPairedBracket(first)] = current
        resolved.append(current)
    return resolved


def script_of(grapheme: str) -> str:
    codes = (icu.Script.getScript(ord(character)).getShortName() for character in grapheme)
    script: str = next((code for code in codes if code not in SHARED_SCRIPTS), NO_SCRIPT)
    return "Kana" if script == "Hira" else script  # fonts treat hiragana and katakana as one script


def script_name(script: str) -> str:
    return str(icu.Script(icu.Script.getCode(script)[0]).getName()).replace("_", " ")


def is_emoji_by_default(grapheme: str) -> bool:
    """Whether the grapheme is meant to be shown in colour even without a variation selector."""
    return any(_property(part, icu.UProperty.EMOJI_PRESENTATION) for part in grapheme)


def are_joined(before: str, after: str) -> bool:
    """Whether two neighbouring graphemes are written in one stroke, as most Arabic letters are."""
    joins_forward = _joining_type(before[::-1]) in (JOIN_CAUSING, DUAL_JOINING, LEFT_JOINING)
    joins_backward = _joining_type(after) in (JOIN_CAUSING, DUAL_JOINING, RIGHT_JOINING)
    return joins_forward and joins_backward


def _joining_type(characters: str) -> int:
    types = (_property(character, icu.UProperty.JOINING_TYPE) for character in characters)
    return next((kind for kind in types if kind != TRANSPARENT), TRANSPARENT)


def _property(character: str, name: int) -> int:
    return int(icu.Char.getIntPropertyValue(ord(character), name))


def _boundaries(text: str, iterator: icu.BreakIterator) -> list[int]:
    position_of_unit = {unit: position for position, unit in enumerate(_code_units(text))}
    iterator.setText(icu.UnicodeString(text))
    return [position_of_unit[unit] for unit in iterator]


def _code_units(text: str) -> Iterator[int]:
    """The UTF-16 offset of each character, followed by the length of the text in UTF-16."""
    unit = 0
    for character in text:
        yield unit
        unit += 2 if ord(character) > 0xFFFF else 1
    yield unit
