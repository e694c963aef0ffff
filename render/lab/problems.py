"""Formats an error for the page: its message, the key that caused it, and an excerpt of the file around the faulty line."""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from ..errors import InputError
from ..scene.files import read_text
from .folder import Folder
from .tables import KeyPath, Table, leaves

LINES_AROUND = 2
LONGEST_LINE = 200
# How strongly each mention in a message points to a key, and the total that is needed to blame it.
AS_LABEL, QUOTED_VALUE, FILE_NAME, BARE_VALUE, BARE_KEY = 5, 3, 3, 2, 1
ENOUGH_EVIDENCE = 3


def problem_of(message: str, folder: Folder, table: Table | None = None) -> dict[str, Any]:
    """`table` is the preset that failed. If one of its keys caused the error, the result has that key's `path`."""
    problem: dict[str, Any] = {"message": folder.shortened(message)}
    if table and (cause := _cause_of(problem["message"].partition("\n")[0], table)):
        problem["path"] = cause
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


def _cause_of(message: str, table: Table) -> KeyPath | None:
    """The key that a message names or whose value it quotes, in the layer that the message names."""
    named = re.search(r"(?:^|: )((?:(?:shot \d+|layer \d+|mask)[,:] )+)", message)
    steps = re.findall(r"(\w+)(?: (\d+))?", named[1]) if named else []
    layer = tuple(key for name, number in steps for key in ([name, int(number) - 1] if number else [name]))

    def mentions(text: str, before: str = r"(?<![\w-])", after: str = r"(?![\w-])") -> bool:
        return bool(text) and text in message and bool(re.search(before + re.escape(text) + after, message))

    def evidence(path: KeyPath, value: Any) -> int:
        total = max(AS_LABEL * mentions(str(path[-1]), after=": "), BARE_KEY * mentions(str(path[-1])))
        # Keyframes repeat a setting's name, so the number of the entry tells them apart.
        entries = [f"{key} entry {index + 1}" for key, index in pairwise(path[len(layer) :]) if isinstance(index, int)]
        total += sum(BARE_KEY if mentions(entry) else -BARE_KEY for entry in entries if total >= AS_LABEL)
        if isinstance(value, str):
            file = PurePath(value)
            total += max(
                QUOTED_VALUE * mentions(value, "['\"]", "['\"]"),
                FILE_NAME * (bool(file.suffix) and mentions(file.name)),
                BARE_VALUE * mentions(value),
            )
        return total

    scores: dict[KeyPath, int] = {}
    for path, value in leaves(table):
        is_in_layer = path[: len(layer)] == layer and not {"shot", "layer", "mask"} & set(path[len(layer) :])
        if is_in_layer or path[0] == "vars":
            setting = path[:-1] if isinstance(path[-1], int) else path  # a list of numbers or names has one control
            scores[setting] = max(scores.get(setting, 0), evidence(setting, value))
    return max((path for path in scores if scores[path] >= ENOUGH_EVIDENCE), key=scores.__getitem__, default=None)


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
