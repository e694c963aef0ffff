"""The exceptions that users see, and helpers for writing error messages and notices."""

import logging
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# Reports something that the user should know but that does not stop a render. The command line prints notices, and
# other programs receive them by configuring the logger.
notice = logging.getLogger("lightrender").warning

# Text that a terminal or a CI service would interpret instead of displaying.
CONTROL_TEXT = re.compile(
    r"""
    [\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]       # escapes, carriage returns and other control characters
    | [\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]  # marks that change the direction of text
    | [\ud800-\udfff\ufffe\uffff]                   # surrogates and non-characters
    | \#(?=\#[a-z]{0,10}\[)                         # ##[error] and ##vso[...], anywhere in a line
    """,
    re.VERBOSE,
)
WORKFLOW_COMMAND = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)  # GitHub's ::error::, at the start of a line
WHY_PROCESSES_DIE = "the GL driver crashed, or memory ran out"
# With more edits than these, a short word usually turns into a different word, as `shadow` does into `shader`.
MIN_LETTERS_FOR_ONE_TYPO, MIN_LETTERS_FOR_TWO_TYPOS = 3, 8


class LightrenderError(Exception):
    """A failure whose message is meant for the user."""

    exit_status = 1


class InputError(LightrenderError, ValueError):
    """A flag, key or file is wrong. Nothing has been drawn or written."""

    exit_status = 2


class RenderError(LightrenderError):
    """Drawing, encoding or writing failed."""


@contextmanager
def gathered_notices() -> Iterator[list[str]]:
    """Collects this thread's notices in a list instead of logging them, so that the caller can report them later."""
    notices: list[str] = []
    thread = threading.get_ident()

    def intercept(record: logging.LogRecord) -> bool:
        if record.thread != thread:
            return True
        if (text := record.getMessage()) not in notices:
            notices.append(text)
        return False

    logger = logging.getLogger("lightrender")
    logger.addFilter(intercept)
    try:
        yield notices
    finally:
        logger.removeFilter(intercept)


def damaged(path: object, cause: object) -> InputError:
    """The error for a media file that cannot be decoded."""
    reason = getattr(cause, "strerror", None) or cause
    return InputError(f"{path}: is damaged or cut short ({reason}). Copy or export it again")


def message_of(error: Exception) -> str:
    """The message to show for any exception. An unexpected one is prefixed with the name of its class."""
    return str(error) if isinstance(error, LightrenderError) else f"{type(error).__name__}: {error}"


def suggestion(typed: str, valid: Iterable[str]) -> str:
    """A sentence that offers the name that the user misspelt, or else lists all the valid names."""
    names = list(valid)
    if nearest := nearest_name(typed, names):
        return f"Did you mean '{nearest}'?"
    return f"Choose from: {', '.join(names)}."


def nearest_name(typed: str, names: Iterable[str]) -> str | None:
    """The name of which `typed` is a misspelling, if there is one. Letter case and word separators are ignored.

    A name that only looks similar is not offered, because a wrong suggestion is worse than none.
    """
    wrong = _letters(typed)
    # People rarely mistype the first letter, while a prefix changes the meaning: `valign` is not `align`.
    candidates = [(name, right) for name in names if (right := _letters(name)).startswith((wrong[:1], wrong[1::-1]))]
    max_typos = (len(wrong) >= MIN_LETTERS_FOR_ONE_TYPO) + (len(wrong) >= MIN_LETTERS_FOR_TWO_TYPOS)
    matches = (name for typos in range(max_typos + 1) for name, right in candidates if _is_within(typos, wrong, right))
    return next(matches, None)


def _letters(name: str) -> str:
    return re.sub(r"[-_ .]", "", name.casefold())


def _is_within(typos: int, wrong: str, right: str) -> bool:
    """Whether at most this many insertions, deletions, substitutions or swaps of neighbours make the words equal."""
    if wrong == right:
        return True
    if typos < max(1, abs(len(wrong) - len(right))):
        return False
    while wrong[:1] == right[:1]:
        wrong, right = wrong[1:], right[1:]
    corrections = (wrong[1:], right[:1] + wrong, right[:1] + wrong[1:], wrong[1::-1] + wrong[2:])
    return any(_is_within(typos - 1, corrected, right) for corrected in corrections)


def counted(count: int, noun: str) -> str:
    """The count with its noun: `1 frame`, or `2 frames`."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def first_and_more(names: Iterable[str]) -> str:
    """Shortens a list for a message: `a`, or `a and 2 more`."""
    first, *others = names
    return f"{first} and {len(others)} more" if others else first


def as_text(text: str) -> str:
    """Escapes control text as `\\u001b`. JSON uses the same escapes, so a JSON document keeps its meaning."""
    text = CONTROL_TEXT.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return WORKFLOW_COMMAND.sub(r"\1\\u003a", text)
