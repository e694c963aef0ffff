"""The text that a matrix adds to file names: labels generated from values, and the names that rows are given."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from ...errors import InputError
from ...export.formats import FORMATS

MAX_LABEL_BYTES = 40
MAX_NAME_BYTES = 120
# The last two characters are part of Persian and Japanese words.
NAME_PUNCTUATION = " -_.\N{ZERO WIDTH NON-JOINER}\N{KATAKANA MIDDLE DOT}"
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


def show_value(value: Any) -> str:
    """A value as it appears in messages and in the gallery."""
    return json.dumps(value, ensure_ascii=False, default=str)


def labels(values: Sequence[Any], sources: Sequence[Any] | None = None) -> list[str]:
    """A label for each value that is safe in any file system and URL.

    Values that would get the same label, such as `Hi` and `hi!`, also get a hash. If the values stand for something
    larger, such as rows, pass those as `sources` to be hashed instead.
    """
    plain = list(map(_label, values))
    uses = Counter(plain)
    return [
        label if label and uses[label] == 1 else f"{label}-{_short_hash(source)}".removeprefix("-")
        for label, source in zip(plain, sources or values, strict=True)
    ]


def validated_name(given: Any, place: str) -> str | None:
    """Checks that a row's name is a valid file name on every system, because it is used exactly as typed."""
    if given is None:
        return None
    if isinstance(given, bool) or not isinstance(given, str | int):
        raise InputError(f"{place}: must be text, not {show_value(given):.60}")
    name = unicodedata.normalize("NFC", str(given)).strip()
    if problem := _problem_with(name):
        raise InputError(f"{place}: {name!r:.60} {problem}")
    return name


def _problem_with(name: str) -> str | None:
    if len(name.encode(errors="replace")) > MAX_NAME_BYTES:
        return f"is longer than the limit of {MAX_NAME_BYTES} bytes"
    for character in name:
        if not _is_letter(character) and character not in NAME_PUNCTUATION:
            return (
                f"contains {character!r}. Use only letters, digits, spaces and - _ . here, and set a folder in outputs"
            )
    if not name[:1].isalnum() or name.endswith("."):
        return "must begin with a letter or a digit, and not end with a dot"
    if WINDOWS_DEVICE.fullmatch(name):
        return "is the name of a device on Windows. Choose another name"
    if (extension := PurePosixPath(name).suffix.lower()) in FORMATS:
        return f'has an extension. Leave it out, and give the preset outputs = ["{{name}}{extension}"]'
    return None


def _is_letter(character: str) -> bool:
    """Whether this is a letter, a combining mark or a digit, in any script."""
    return unicodedata.category(character)[0] in "LMN"


def _label(value: Any) -> str:
    if isinstance(value, int | float):
        return show_value(value)
    text = unicodedata.normalize("NFC", value if isinstance(value, str) else show_value(value)).lower()
    words = "".join(character if _is_letter(character) else " " for character in text).split()
    shortened = "-".join(words).encode()[:MAX_LABEL_BYTES]
    return shortened.decode(errors="ignore").rstrip("-")  # the cut may split a character's bytes


def _short_hash(value: Any) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:6]
