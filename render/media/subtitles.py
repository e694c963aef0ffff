"""Reads SRT, WebVTT and Whisper's JSON as cues of timed words. Times are in seconds.

webvtt-py and pysubs2 silently skip a damaged cue or join it to the previous one, so the formats are parsed here.
"""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from ..errors import InputError
from ..scene.files import read_document, read_text
from ..scene.paths import file_version_or_none
from .type.pieces import word_starts

MAX_WORDS = 200_000  # about twenty hours of speech
MAX_WORD_CHARACTERS = 200
MAX_SECONDS = 1000 * 3600
HELD_PAUSE_SECONDS = 0.3  # a word lasts until the next one, unless the file gives a longer pause between them
TRANSITION_SECONDS = 0.02  # YouTube repeats each finished line in a cue of 10 ms
SLOPPY_OVERLAP_SECONDS = 0.3
MAX_TIMED_WORD_CHARACTERS = 8  # in a script without spaces, more text than this between two times is several words
WORD_SEARCH_CHARACTERS = 40  # how far ahead in a segment's text each of Whisper's words is looked for

TIME = r"(?:[0-9]{1,3}:)?[0-5]?[0-9]:[0-5]?[0-9](?:[.,][0-9]{1,9})?"
TIMING = re.compile(rf"({TIME})\s*-->\s*({TIME})(?:\s.*)?")
# A line that was meant as a timing: it has a time beside an arrow, or starts with a time in milliseconds.
DAMAGED_TIMING = re.compile(
    r"^\S*\d:\S+\s*[-\u2013\u2014]+\s*>|-->\s*\S{0,3}\d:|^(?:\d+:){2}\d+[.,]\d{3}(?:\s*[-\d]|$)"
)
VTT_COMMENT = re.compile(r"NOTE(?:\s.*)?|STYLE|REGION")
INLINE_TIME = re.compile(r"<([0-9]{1,9}:[0-9:.,]{1,30})>")
# HTML's and WebVTT's tags, ruby annotations, and the styles in braces that some editors carry over from ASS files.
STYLING = re.compile(
    r"<rt>[^<]*|</?(?:[bcisuv]|em|strong|font|span|lang|ruby|rt)(?:[\s.][^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE
)
SPACING = re.compile(r"<br\s*/?>|\\N|\\h", re.ASCII)
ENTITY = re.compile(r"&#?\w{1,32};")
# Soft hyphens, the byte order marks of joined files, the end-of-file mark of DOS, and the blanks that editors pad cues with.
IGNORED = dict.fromkeys(map(ord, "\xad\ufeff\x1a\u2800\u3164"))
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")
SPEAKER_DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}", ">>")


class SpokenWord(NamedTuple):
    text: str  # with the space or line break that follows it
    start: float
    end: float


class Cue(NamedTuple):
    start: float
    end: float
    words: Sequence[SpokenWord]


@dataclass(frozen=True, eq=False)
class Subtitles:
    """The cues of a subtitle file, sorted by their start. They overlap only where the file shows several at once."""

    cues: Sequence[Cue]
    end: float


class _Fragment(NamedTuple):
    text: str
    start: float | None = None


@dataclass
class _RawCue:
    place: str  # for messages
    start: float
    end: float
    lines: list[list[_Fragment]] = field(default_factory=list)

    @property
    def plain_lines(self) -> list[list[str]]:
        return ["".join(fragment.text for fragment in line).split() for line in self.lines]


def read_subtitles(path: Path) -> Subtitles:
    """Reads a subtitle file. The same object is returned until the file changes."""
    return _read(path, file_version_or_none(path))


@lru_cache(maxsize=8)
def _read(path: Path, version: object) -> Subtitles:
    is_json = path.suffix.lower() == ".json"
    content = read_document(path, is_json=True) if is_json else read_text(path)
    try:
        raw = list(_whisper_cues(content)) if is_json else _text_cues(content)
        if backwards := next((cue for cue in raw if cue.end < cue.start), None):
            raise InputError(
                f"{backwards.place}: ends at {backwards.end:g} s, before it starts at {backwards.start:g} s"
            )
        raw.sort(key=lambda cue: cue.start)
        raw = [cue for cue in _without_rolling(raw) if cue.end > cue.start and any(cue.plain_lines)]
        _trim_overlaps(raw)
        cues, count = [], 0
        for cue in raw:
            if words := _words(cue):
                cues.append(Cue(cue.start, cue.end, words))
            if (count := count + len(words)) > MAX_WORDS:
                raise InputError(f"has more than the limit of {MAX_WORDS:,} words")
        if not cues:
            raise InputError("has no captions. Give an SRT or WebVTT file, or Whisper's JSON")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Subtitles(cues, max(cue.end for cue in cues))


# SRT and WebVTT


def _text_cues(text: str) -> list[_RawCue]:
    """Reads SRT or WebVTT, which differ only in WebVTT's header, comments and named cues."""
    lines = text.translate(IGNORED).split("\n")
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    is_vtt = bool(numbered) and numbered[0][1].startswith("WEBVTT")
    cues: list[_RawCue] = []
    skipping = "header" if is_vtt else None
    previous = 0
    for (number, line), (next_number, following) in pairwise([*numbered, (0, "")]):
        # YouTube starts a cue's text with a line that holds one space, so that line does not end the cue.
        is_after_blank, has_text = number > previous + 1, bool(cues and cues[-1].lines)
        opens_block = is_after_blank and bool(has_text or skipping or "" in lines[previous : number - 1])
        if opens_block and previous:
            skipping = "comment" if is_vtt and VTT_COMMENT.fullmatch(line) else None
        previous = number
        if skipping == "comment":
            continue
        if timing := TIMING.fullmatch(line):
            cues.append(_RawCue(f"line {number}", _seconds(timing[1]), _seconds(timing[2])))
            skipping = None
        elif DAMAGED_TIMING.search(line[:100]):
            example = "00:01:02.500 --> 00:01:04.000".replace(".", "." if is_vtt else ",")
            raise InputError(f"line {number}: {line[:60]!r} is not a cue's timing, such as {example}")
        elif TIMING.fullmatch(following) or DAMAGED_TIMING.search(following[:100]):
            is_label = is_after_blank or not cues or line.isdigit()
            if not (is_label if next_number == number + 1 else not cues or (is_after_blank and line.isdigit())):
                cues[-1].lines.append(_fragments(line, number))
        elif skipping:
            continue
        elif not cues or (opens_block and has_text and (is_vtt or line.isdigit())):
            advice = "Each cue of an SRT or WebVTT file needs a timing, with -->, above its text"
            raise InputError(f"line {number}: {line[:60]!r} belongs to no cue. {advice}")
        else:
            cues[-1].lines.append(_fragments(line, number))
    return cues


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))


def _fragments(line: str, number: int) -> list[_Fragment]:
    """The line's plain text, cut at its inline timestamps."""
    first, *rest = INLINE_TIME.split(SPACING.sub(" ", STYLING.sub("", line)))
    if damaged := next((time for time in rest[::2] if not re.fullmatch(TIME, time)), None):
        raise InputError(f"line {number}: <{damaged[:60]}> is not a time, such as <00:01:02.500>")
    texts = (ENTITY.sub(lambda entity: html.unescape(entity[0]), text) for text in (first, *rest[1::2]))
    return list(map(_Fragment, texts, [None, *map(_seconds, rest[::2])]))


def _without_rolling(cues: list[_RawCue]) -> list[_RawCue]:
    """In captions that roll upwards, as YouTube's do, each cue starts with the previous cue's last lines. Drops those."""
    repeats = [_repeated_lines(cues[index - 1], cue) if index else 0 for index, cue in enumerate(cues)]
    scrolls = any(
        count and (count < len(cue.lines) or cue.end - cue.start <= TRANSITION_SECONDS)
        for cue, count in zip(cues, repeats, strict=True)
    )
    if not scrolls or 3 * sum(map(bool, repeats)) < len(cues):
        return cues
    kept: list[_RawCue] = []
    for cue, count in zip(cues, repeats, strict=True):
        if count and count == len(cue.lines):
            kept[-1].end = cue.end
        else:
            kept.append(_RawCue(cue.place, cue.start, cue.end, cue.lines[count:]))
    return kept


def _repeated_lines(previous: _RawCue, cue: _RawCue) -> int:
    if abs(cue.start - previous.end) > TRANSITION_SECONDS:
        return 0
    before, after = previous.plain_lines, cue.plain_lines
    return next((count for count in (3, 2, 1) if count <= len(after) and before[-count:] == after[:count]), 0)


def _trim_overlaps(cues: list[_RawCue]) -> None:
    """Ends a cue when the next one starts, if they overlap only slightly, or if most cues in the file overlap.

    The latter is how YouTube's SRT files keep a line on screen while the next one is spoken.
    """
    pairs = [
        (cue, following) for cue, following in pairwise(cues) if cue.start < following.start < cue.end <= following.end
    ]
    is_rolling = len(pairs) >= max(3, len(cues) / 2)
    for cue, following in pairs:
        if is_rolling or cue.end - following.start <= SLOPPY_OVERLAP_SECONDS:
            cue.end = following.start


# Whisper


class _Timed(BaseModel):
    """A segment or a word, under the names that Whisper, its API, WhisperX and whisper-timestamped use."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    text: str = Field("", validation_alias=AliasChoices("word", "text"))
    start: float | None = Field(None, ge=0, le=MAX_SECONDS)  # WhisperX has no times for numerals
    end: float | None = Field(None, ge=0, le=MAX_SECONDS)
    words: list["_Timed"] | None = None
    segments: list["_Timed"] | None = None


def _whisper_cues(document: Any) -> Iterator[_RawCue]:
    if not isinstance(document, dict) or not {"segments", "words"} & document.keys():
        raise InputError("is not Whisper's JSON, which has a list of segments or of words")
    try:
        whole = _Timed.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        raise InputError(f"{place[:100]}: {problem['msg']}") from None
    segments = whole.segments or [whole]
    shared = [list(segment.words or ()) for segment in segments]
    if whole.words and not any(shared):
        # OpenAI's API lists the words apart from the segments.
        starts = [segment.start or 0 for segment in segments[1:]]
        for word in whole.words:
            shared[bisect_right(starts, ((word.start or 0) + (word.end or 0)) / 2)].append(word)
    for number, (segment, words) in enumerate(zip(segments, shared, strict=True), 1):
        place = f"segments.{number}" if whole.segments else "words"
        for word, following in pairwise(words):
            if word.end and following.start is not None:
                word.end = min(word.end, following.start)
        starts = [one.start for one in (segment, *words[:1]) if one.start is not None]
        ends = [one.end for one in (segment, *words[-1:]) if one.end is not None]
        if not (starts and ends):
            raise InputError(f"{place}: needs a start and an end")
        yield _RawCue(place, min(starts), max(ends), [_timed_fragments(segment.text, words)])


def _timed_fragments(text: str, words: Sequence[_Timed]) -> list[_Fragment]:
    """Finds the words in the segment's text, which has the punctuation and any corrections that the user made."""
    fragments, position, found = [], 0, 0
    for word in words:
        wanted = word.text.strip()
        start = text.find(wanted, position, position + WORD_SEARCH_CHARACTERS + len(wanted)) if wanted else -1
        is_inside_word = start > position and text[start - 1].isascii() and text[start - 1].isalpha()
        if start >= 0 and not is_inside_word:
            fragments += [_Fragment(text[position:start]), _Fragment(wanted, word.start), _Fragment("", word.end)]
            position, found = start + len(wanted), found + 1
    if found or not words:
        return [*fragments, _Fragment(text[position:])]
    separator = "" if any(word.text.startswith(" ") for word in words) else " "
    return [part for word in words for part in (_Fragment(separator + word.text, word.start), _Fragment("", word.end))]


# Words


def _words(cue: _RawCue) -> list[SpokenWord]:
    """Splits a cue into words. Between two known times, each word lasts in proportion to its number of letters."""
    text, known = _text_and_times(cue)
    if control := CONTROL.search(text):
        raise InputError(f"{cue.place}: the cue has the control character U+{ord(control[0]):04X}")
    if all(character.isspace() or unicodedata.category(character) == "Cf" for character in text):
        return []
    letters = list(accumulate(map(_is_letter, text), initial=0))
    spans = list(pairwise([*_word_cuts(text, letters, [position for position, _ in known]), len(text)]))
    if any(end - start > MAX_WORD_CHARACTERS for start, end in spans):
        raise InputError(f"{cue.place}: the cue has a word longer than the limit of {MAX_WORD_CHARACTERS} characters")
    counts = [letters[position] for position, _ in known]

    def time_at(count: int) -> float:
        index = min(bisect_right(counts, count), len(counts) - 1)
        share = (count - counts[index - 1]) / (counts[index] - counts[index - 1] or 1)
        return known[index - 1][1] + share * (known[index][1] - known[index - 1][1])

    times = [*(time_at(letters[start]) for start, _ in spans), cue.end]
    words = []
    for (start, end), (begin, following) in zip(spans, pairwise(times), strict=True):
        pause = known[bisect_left(counts, letters[end])][1]  # the first time that is given after the word
        is_pause = begin < pause < following - HELD_PAUSE_SECONDS
        words.append(SpokenWord(text[start:end], begin, pause if is_pause else following))
    return words


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _word_cuts(text: str, letters: Sequence[int], timed: Sequence[int]) -> list[int]:
    """The position at which each word starts. `letters` counts the letters before each position."""

    def is_between_letters(position: int) -> bool:
        return 0 < position < len(text) and letters[position + 1] - letters[position - 1] == 2

    def is_inside_timed_word(position: int) -> bool:
        index = bisect_left(timed, position)
        return (
            len(timed) > 2
            and is_between_letters(position)
            and timed[index] - timed[index - 1] <= MAX_TIMED_WORD_CHARACTERS
        )

    # In scripts without spaces, the file's own times say best where the words are.
    starts = {start for start in word_starts(text) if not is_inside_timed_word(start)}
    starts |= {start for start in timed if is_between_letters(start) and text[start].isalnum()}
    # Lone punctuation and emoji join the previous word, unless they open a line or a quotation.
    cuts = {0: 0}
    for start in sorted(starts, reverse=True):
        if 0 < letters[start] < letters[-1]:
            opens = text[start - 1] == "\n" or unicodedata.category(text[start]) in ("Pi", "Ps")
            cuts[letters[start]] = start if opens else cuts.get(letters[start], start)
    return sorted(cuts.values())


def _text_and_times(cue: _RawCue) -> tuple[str, list[tuple[int, float]]]:
    """The cue's text, and the positions in it whose times are known. Only a change of speaker keeps its line break."""
    text, known = "", [(0, cue.start)]
    for line, plain in zip(cue.lines, cue.plain_lines, strict=True):
        if text:
            text = text.rstrip() + ("\n" if plain and plain[0].startswith(SPEAKER_DASHES) else " ")
        for fragment in line:
            if fragment.start is not None:
                known.append((len(text), min(max(fragment.start, known[-1][1]), cue.end)))
            own = re.sub(r"\s+", " ", unicodedata.normalize("NFC", fragment.text).translate(IGNORED))
            text += own if text[-1:].strip() else own.lstrip()
    text = text.rstrip()
    return text, [(min(position, len(text)), time) for position, time in (*known, (len(text), cue.end))]
