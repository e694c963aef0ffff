"""Groups the graphemes of a text into words or letters, so that each group can be animated separately."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from .paragraphs import Grapheme, TextLine, is_plain_latin

Unit = Literal["words", "letters"]


def group_graphemes(lines: Sequence[TextLine], unit: Unit, inked: Collection[int]) -> Iterator[list[Grapheme]]:
    """Yields the groups in reading order. `inked` holds the numbers of the graphemes that have a visible glyph."""
    for line in lines:
        starts = _word_starts(line) if unit == "words" else _letter_starts(line)
        groups: list[list[Grapheme]] = []
        needs_new_group = True
        for index, grapheme in enumerate(line.graphemes):
            needs_new_group = needs_new_group or index in starts
            if grapheme.number in inked and needs_new_group:
                groups.append([])
                needs_new_group = False
            # A grapheme without ink is invisible or is the rest of a ligature, so it joins the previous group.
            if groups and (grapheme.number in inked or not grapheme.text.isspace()):
                groups[-1].append(grapheme)
        yield from groups


def word_starts(text: str) -> set[int]:
    """Where each word starts: after a space, so punctuation stays with its word, or else by ICU's dictionaries."""
    starts = {index + 1 for index, character in enumerate(text) if character.isspace()}
    if is_plain_latin(text):
        return starts
    from . import unicode

    # The line-breaking rules keep an opening quotation mark with the next word, and a full stop with the previous one.
    breaks = unicode.word_breaks(text) & unicode.line_breaks(text)
    return starts | {position for position in breaks if not is_plain_latin(text[position - 1 : position + 1])}


def _word_starts(line: TextLine) -> set[int]:
    starts = word_starts(line.text)
    return {index for index, position in enumerate(line.starts) if position in starts}


def _letter_starts(line: TextLine) -> set[int]:
    """Where each letter starts. Joined letters, as in Arabic, count as one, because each alone would show a cut stroke."""
    texts = [grapheme.text for grapheme in line.graphemes]
    if is_plain_latin(line.text):
        return set(range(len(texts)))
    from . import unicode

    return {index for index in range(1, len(texts)) if not unicode.are_joined(texts[index - 1], texts[index])}
