"""Splits cues into pages that fit a box. Only the cues on screen are ever laid out, so a long file costs no more."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from ...media.subtitles import Cue, SpokenWord, Subtitles
from ...media.text import TextBlock, TextPiece
from ...scene.type import TypeStyle

MAX_CUES_AT_ONCE = 3  # of more overlapping cues, the latest are shown
LONG_PAUSE_SECONDS = 1  # the page is cleared during a longer pause between two words
# A cue is first cut into phrases, which bounds the cost of paging it. A phrase ends with a sentence if it can.
PHRASE_CHARACTERS, MAX_PHRASE_CHARACTERS = 150, 400
SENTENCE_END = re.compile(r"[.!?\u2026\u3002\uff01\uff1f\u061f\u0964][\"'\u201d\u2019)\u300d]*\s*$|\n$")
CLAUSE_END = re.compile(r"[,;:\u2014\u3001\uff0c\u060c]\s*$")
# A page may end this far from its ideal length, as a fraction of that length, in order to end with a sentence or a clause.
SENTENCE_BONUS, CLAUSE_BONUS = 0.5, 0.3


class Page(NamedTuple):
    start: float
    words: Sequence[SpokenWord]
    text: TextBlock

    def word_at(self, time: float) -> int | None:
        """The index of the word that is being spoken."""
        return next((index for index, word in enumerate(self.words) if word.start <= time < word.end), None)


class Pager:
    """Splits cues into pages. `width` is the longest line in ems, and `lines` the most lines on a page."""

    def __init__(self, subtitles: Subtitles, style: TypeStyle, width: float, lines: int) -> None:
        self._style, self._width, self._lines = replace(style, wrap=True, by_metrics=True), width, lines
        self._phrases = [phrase for cue in subtitles.cues for phrase in _phrases(cue)]
        self._pages_of = lru_cache(maxsize=4 * MAX_CUES_AT_ONCE)(self._paginate)
        # The phrases that are on screen from each time in `_changes` until the next.
        self._changes: list[float] = [-math.inf]
        self._shown: list[tuple[int, ...]] = [()]
        events = [(phrase.end, False, index) for index, phrase in enumerate(self._phrases)]
        events += [(phrase.start, True, index) for index, phrase in enumerate(self._phrases)]
        active: dict[int, None] = {}
        for time, starts, index in sorted(events):
            if starts:
                active[index] = None
            else:
                del active[index]
            self._changes.append(time)
            self._shown.append(tuple(sorted(islice(reversed(active), MAX_CUES_AT_ONCE))))

    def pages_at(self, time: float) -> tuple[Page, ...]:
        """The pages on screen, from the top down."""
        phrases = map(self._pages_of, self._shown[bisect_right(self._changes, time) - 1])
        return tuple(next(page for page in reversed(pages) if page.start <= time) for pages in phrases)

    def _paginate(self, index: int) -> list[Page]:
        phrase = self._phrases[index]
        pages: list[Page] = []
        words = phrase.words
        while words:
            count, text = self._first_page(words)
            pages.append(Page(words[0].start if pages else phrase.start, words[:count], text))
            words = words[count:]
        return pages

    def _first_page(self, words: Sequence[SpokenWord]) -> tuple[int, TextBlock]:
        """The number of words on the first of several pages of similar length, and their layout."""
        text = self._laid_out(words)
        pages = math.ceil(len(text.lines) / self._lines)
        if pages == 1 or len(words) == 1:
            return len(words), text
        ends = list(accumulate(len(word.text) for word in words))

        def cost(count: int) -> float:
            last = words[count - 1].text
            if (last[-1] + words[count].text[0]).isascii() and last[-1].isalnum():
                return math.inf  # karaoke files time the syllables of a word
            bonus = SENTENCE_BONUS if SENTENCE_END.search(last) else CLAUSE_BONUS * bool(CLAUSE_END.search(last))
            return abs(ends[count - 1] * pages / ends[-1] - 1) - bonus

        too_many = len(words)
        for count in sorted(range(1, len(words)), key=cost):
            if count < too_many:
                text, too_many = self._laid_out(words[:count]), count
                if len(text.lines) <= self._lines:
                    break
        return too_many, text

    def _laid_out(self, words: Sequence[SpokenWord]) -> TextBlock:
        text = "".join(word.text for word in words)
        # A page of Arabic or Hebrew may happen to start with a Latin name, which must not turn the page around.
        directions = Counter(map(unicodedata.bidirectional, text))
        mark = "\N{RIGHT-TO-LEFT MARK}" if directions["R"] + directions["AL"] > directions["L"] else ""
        return TextBlock(mark + text.replace("\n", "\n" + mark), self._style, None, self._width)


def pieces_of(page: Page) -> list[TextPiece]:
    """The glyphs of each of the page's words."""
    ends = list(accumulate(_visible_length(word.text) for word in page.words))
    pieces, position = [TextPiece(word.text, ()) for word in page.words], 0
    for letter in page.text.pieces("letters"):
        index = min(bisect_right(ends, position), len(ends) - 1)
        pieces[index] = pieces[index]._replace(glyphs=pieces[index].glyphs + letter.glyphs)
        position += _visible_length(letter.text)
    return pieces


def _visible_length(text: str) -> int:
    """Leaves out spaces and invisible marks, which layout may drop."""
    return sum(character.isprintable() and character != " " for character in text)


def _phrases(cue: Cue) -> Iterator[Cue]:
    start, first, characters = cue.start, 0, 0
    for index, (word, following) in enumerate(pairwise(cue.words), 1):
        characters += len(word.text)
        is_pause = following.start - word.end > LONG_PAUSE_SECONDS
        is_long = characters > (PHRASE_CHARACTERS if SENTENCE_END.search(word.text) else MAX_PHRASE_CHARACTERS)
        end = word.end + LONG_PAUSE_SECONDS / 2 if is_pause else following.start
        if is_pause or is_long:
            if start < end:
                yield Cue(start, end, cue.words[first:index])
            start, first, characters = following.start, index, 0
    if start < cue.end:
        yield Cue(start, cue.end, cue.words[first:])
