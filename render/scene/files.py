"""Reads the text files that users write: plain text, TOML and JSON."""

import json
import re
import stat
import tomllib
from itertools import islice
from pathlib import Path
from typing import Any

import webencodings

from ..errors import InputError
from .paths import readable

MAX_FILE_BYTES = 50_000_000
MAX_TOML_CHARACTERS = 3_000_000  # TOML is parsed in Python, at a few megabytes a second
MAX_VALUES = 1_000_000
MAX_LEVELS = 64
MAX_STRING_CHARACTERS = 4_000_000
MAX_DIGITS = 200
# A longer document is parsed in a worker process, which is killed if the parser takes too much memory.
MAX_CHARACTERS_IN_PROCESS = 100_000
PARSER_BYTES, PARSER_BYTES_PER_CHARACTER = 150_000_000, 8
# Only the size of its file limits a timeline, so each of its entries raises the other limits by these amounts.
CHARACTERS_PER_ENTRY, VALUES_PER_ENTRY, PARSER_BYTES_PER_ENTRY = 2000, 50, 2000
ENTRY_TIME = re.compile(r"""at(?<!\wat)["']?[ \t]*+[=:][ \t]*+["']?\d""")
# The time and the memory that the TOML parser takes grow with the square of the number of parts in a dotted key.
DEEP_KEY = re.compile(rf"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{MAX_LEVELS - 1}}}""")
TOO_DEEP = f"is nested deeper than the limit of {MAX_LEVELS} levels"
EXCERPT_CHARACTERS = 60


def decode_text(content: bytes) -> str:
    """Decodes UTF-8, or the UTF-16 that PowerShell and Excel write. Every line of the result ends in `\\n`."""
    text: str = webencodings.decode(content, "utf-8", errors="strict")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    readable(path)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
            raise InputError(f"{path}: is a folder, a pipe or a device, not a file")
        with path.open("rb") as file:
            # The read is limited too, because the files in /proc all claim to be empty.
            content = None if status.st_size > MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)
        if content is None or len(content) > MAX_FILE_BYTES:
            raise InputError(f"{path}: is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
        return decode_text(content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        in_excel = ". In Excel, choose the file type CSV UTF-8" if path.suffix.lower() == ".csv" else ""
        raise InputError(f"{path}: is not UTF-8 text (at byte {error.start}). Save it as UTF-8{in_excel}") from error


def read_table(path: Path) -> dict[str, Any]:
    """The top-level table of a file, which is read as JSON if its name ends in .json, and otherwise as TOML."""
    table = read_document(path, is_json=path.suffix.lower() == ".json")
    if not isinstance(table, dict):
        raise InputError(f"{path}: must hold a JSON object, not {type(table).__name__}")
    table.pop("$schema", None)  # only editors use it
    return table


def read_json_list(path: Path) -> list[Any]:
    """The items of a JSON array or, unless the name ends in .json, the values of a JSON Lines file."""
    if path.suffix.lower() == ".json":
        if not isinstance(items := read_document(path, is_json=True), list):
            raise InputError(f"{path}: must hold a JSON array, not {type(items).__name__}")
        return items
    # Joined into an array that has the same line numbers, the lines get a document's limits and error messages.
    text, count = re.subn(r"(?m)(?<=\S)[ \t]*+$", ",", read_text(path).rstrip())
    items = _parse_document(path, f"[{text.removesuffix(',')}]", is_json=True)
    if len(items) != count:
        raise InputError(f"{path}: must have one JSON value on each line")
    return list(items)


def read_document(path: Path, *, is_json: bool) -> Any:
    """The value that a JSON or TOML file holds, of whatever type."""
    return _parse_document(path, read_text(path), is_json=is_json)


def _parse_document(path: Path, text: str, *, is_json: bool) -> Any:
    entries = sum(1 for _ in islice(ENTRY_TIME.finditer(text), len(text) // VALUES_PER_ENTRY))
    max_values = MAX_VALUES + entries * VALUES_PER_ENTRY
    try:
        if not is_json and len(text) > MAX_TOML_CHARACTERS + entries * CHARACTERS_PER_ENTRY:
            raise InputError(f"is longer than the limit of {MAX_TOML_CHARACTERS:,} characters")
        if not is_json and DEEP_KEY.search(text):
            raise InputError(TOO_DEEP)
        if len(text) <= MAX_CHARACTERS_IN_PROCESS:
            return _parse(text, is_json, max_values)
        max_bytes = PARSER_BYTES + len(text) * PARSER_BYTES_PER_CHARACTER + entries * PARSER_BYTES_PER_ENTRY
        return _parse_in_worker(text, is_json, max_values, max_bytes)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse_in_worker(text: str, is_json: bool, max_values: int, max_bytes: int) -> Any:
    from ..processes.worker import Worker, stop_workers  # imported here, to keep start-up quick

    worker = Worker()
    try:
        worker.submit(_parse, text, is_json, max_values)
        return worker.result(max_bytes)
    except MemoryError:
        raise InputError(f"needs more than the limit of {max_bytes // 1_000_000} MB of memory to be read") from None
    finally:
        stop_workers([worker])


def _parse(text: str, is_json: bool, max_values: int, _progress: object = None) -> Any:
    try:
        parsed = json.loads(text, object_pairs_hook=_refuse_repeated_keys) if is_json else tomllib.loads(text)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        kind = "JSON" if is_json else "TOML"
        raise InputError(f"is not valid {kind}: {error}{_excerpt(text, str(error))}") from error
    _check_size(parsed, max_values)
    return parsed


def _check_size(parsed: Any, max_values: int) -> None:
    """Refuses a document so large or deep that validating it could run out of stack, memory or time."""
    level, count = [parsed], 0
    for _ in range(MAX_LEVELS + 1):
        containers = []
        for value in level:
            if isinstance(value, dict | list):
                containers.append(value.values() if isinstance(value, dict) else value)
            elif isinstance(value, str) and len(value) > MAX_STRING_CHARACTERS:
                raise InputError(f"has a string longer than the limit of {MAX_STRING_CHARACTERS:,} characters")
            elif isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
                raise InputError(f"has a number longer than the limit of {MAX_DIGITS} digits")
        if not containers:
            return
        if (count := count + sum(map(len, containers))) > max_values:
            raise InputError(f"has more than the limit of {MAX_VALUES:,} values")
        level = [item for items in containers for item in items]
    raise InputError(TOO_DEEP)


def _excerpt(text: str, message: str) -> str:
    """The text at the position in a parser's message. It shows the cause, even an invisible one like a no-break space."""
    if (position := re.search(r"line (\d+),? column (\d+)\W*(char \d+\))?$", message)) is None:
        return ""
    line = text.split("\n")[int(position[1]) - 1]
    start = max(0, int(position[2]) - EXCERPT_CHARACTERS // 2)
    return f": {line[start : start + EXCERPT_CHARACTERS]!r}" if line else ""


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table
