"""Formats an error for the page: its message, and an excerpt of the file around the faulty line."""

import re
from contextlib import suppress
from typing import Any

from ..errors import InputError
from ..scene.files import read_text
from .folder import Folder

LINES_AROUND = 2
LONGEST_LINE = 200


def problem_of(message: str, folder: Folder) -> dict[str, Any]:
    problem: dict[str, Any] = {"message": folder.shortened(message)}
    if named := re.match(r"(.+?)(?::(\d+))?: (.*)", message):
        file, number, rest = named.groups()
        with suppress(InputError), folder.confined():
            lines = read_text(folder.path / file).split("\n")
            if line := int(number) if number else _line_of(rest, lines):
                first = max(line - LINES_AROUND, 1)
                excerpt = [text[:LONGEST_LINE] for text in lines[first - 1 : line + LINES_AROUND]]
                # The excerpt replaces the source lines that a compiler's message quotes.
                problem["message"] = folder.shortened(rest)
                problem |= {"file": folder.shortened(file), "line": line, "first": first, "lines": excerpt}
    return problem


def _line_of(message: str, lines: list[str]) -> int | None:
    """Finds the line of an error.

    A parse error states its line. A validation error names keys instead, as in `shot 2, layer 1: params.word: ...`.
    """
    if parsed := re.search(r"\bline (\d+),? column", message):
        return int(parsed[1])
    keys = re.match(r"(?:\w+(?: entry)? \d+[,:] )*[\w.]*(?=:)|(?:\w+(?: entry)? \d+[,:] )+", message)
    line = 0
    for key, count in re.findall(r"([A-Za-z_]\w*)(?:(?: entry)? (\d+))?", keys[0] if keys else ""):
        line = _line_of_key(key, int(count or 0), lines, line)
    return line or None


def _line_of_key(key: str, count: int, lines: list[str], since: int) -> int:
    """The line of a key or, with `count`, of that entry of its list. `since` is the line of the parent table, or 0."""
    later = list(enumerate(lines[since:], since + 1))
    if since and re.search(rf'\b{key}"?\s*[=:]', lines[since - 1]):  # in an inline table
        found = [since]
    else:
        found = [number for number, text in later if re.match(rf'\s*("?{key}"?\s*[=:]|\[[\w.[]*\b{key}\])', text)]
    if count and found and "[[" not in lines[found[0] - 1]:  # an inline list, which may have an entry on each line
        first = found[0]
        entries = [number for number, text in later if number > first and text.lstrip().startswith("{")]
        found = [first] if "{" in lines[first - 1] else entries
    return found[min(max(count, 1), len(found)) - 1] if found else since
