"""Loads GLSL source and expands its includes. Every line keeps its original file and number, for error messages."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..scene.files import read_text
from ..scene.paths import is_readable_file

# Marks a line break inside a comment or after a backslash, which does not end the logical line. Text that was read from
# a file never contains this character.
JOINT = "\r"
COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z))", re.DOTALL)
SPLIT_WORD = re.compile(rf"\S{JOINT}+\S")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]\s*')
CONDITION = re.compile(r"\s*#\s*(if|endif)")
# Mesa writes `0:12(5): error`, NVIDIA `0(12) : error`, Apple and AMD `ERROR: 0:12:`.
LOG_ENTRY = re.compile(r"(?:ERROR: )?\d+(?::(\d+)(?:\(\d+\))?|\((\d+)\)) ?: *(.*)")
NOT_AN_ERROR = re.compile(r"(preprocessor )?warning|error:  ")  # the second form lists a function's overloads

# Limits for one shader pass, including all the files that it includes.
MAX_CHARACTERS = 2_000_000
MAX_LINES = 100_000
MAX_INCLUDES = 5000
MAX_INCLUDE_DEPTH = 32
MAX_ERRORS_SHOWN = 3


class Line(NamedTuple):
    code: str  # without comments
    file: str = "<generated>"
    number: int = 0
    written: str = ""  # the original text


@cache
def shader_folder() -> Path:
    return Path(str(resources.files("lightrender.shaders")))


def load(path: Path, included: set[Path] | None = None) -> list[Line]:
    included = set() if included is None else included
    included.add(path.resolve())
    return expand(read_text(path), str(path), path.parent, included)


def expand(text: str, file: str, folder: Path, included: set[Path]) -> list[Line]:
    """Expands includes from `folder`, or else from shaders/. Each file is included once, and is added to `included`."""
    return list(_Includer(included).lines(text, file, folder, depth=0))


def check_length(file: str, characters: int, lines: int) -> None:
    if characters > MAX_CHARACTERS or lines > MAX_LINES:
        limit = f"{MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines"
        raise InputError(f"{file}: makes the shader too long. The limit is {limit}")


class _Includer:
    def __init__(self, included: set[Path]) -> None:
        self._included = included
        self._characters = 0
        self._lines = 0
        self._includes = 0
        self._open_conditions = 0

    def lines(self, text: str, file: str, folder: Path, depth: int) -> Iterator[Line]:
        self._characters += len(text)
        self._lines += text.count("\n")
        check_length(file, self._characters, self._lines)
        pairs = zip(_code_lines(text), text.split("\n"), strict=True)
        for number, (code, written) in enumerate(pairs, 1):
            line = Line(code, file, number, written)
            if include := INCLUDE.fullmatch(code):
                yield from self._include(include[1], line, folder, depth + 1)
                continue
            if condition := CONDITION.match(code):
                self._open_conditions += 1 if condition[1] == "if" else -1
            yield line

    def _include(self, name: str, line: Line, folder: Path, depth: int) -> Iterator[Line]:
        where = f"{line.file}:{line.number}"
        self._includes += 1
        if self._includes > MAX_INCLUDES or depth > MAX_INCLUDE_DEPTH:
            raise InputError(f"{where}: the limit is {MAX_INCLUDES} includes, nested {MAX_INCLUDE_DEPTH} deep")
        try:
            found = next(filter(is_readable_file, (folder / name, shader_folder() / name)), None)
        except InputError as error:
            raise InputError(f"{where}: cannot include {error}") from None
        if not found:
            problem = f"cannot include {name!r}: no such file"
            if not self._open_conditions:
                raise InputError(f"{where}: {problem}")
            yield line._replace(code=f"#error {problem}")  # only the compiler knows whether this branch is active
        elif found.resolve() not in self._included:
            self._included.add(found.resolve())
            yield from self.lines(read_text(found), str(found), found.parent, depth)


def without_comments(text: str) -> str:
    """Replaces each comment with a space and one `JOINT` per line break. An unclosed comment is left for the compiler."""

    def blank(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            return comment[0]
        breaks = comment[0].count("\n") + comment[0].count(JOINT)
        return f" {JOINT}" * breaks + " "

    return COMMENT.sub(blank, text)


def _code_lines(text: str) -> Iterator[str]:
    """Yields one line per source line, without comments or backslash continuations, which GLSL 3.30 lacks.

    A backslash or a comment can continue a directive over several lines. The whole directive then moves to its first line.
    """
    code = text.replace("\\\n", JOINT)
    code = code.replace("\N{NO-BREAK SPACE}", " ")  # common in code that was copied from a web page
    for line in without_comments(code).split("\n"):
        is_directive = line.lstrip().startswith("#")
        if is_directive or SPLIT_WORD.search(line):
            line = line.replace(JOINT, "") + JOINT * line.count(JOINT)
        yield from line.split(JOINT)


def declared(constants: Mapping[str, bool | int | float]) -> list[str]:
    return [f"const {type(value).__name__} {name} = {str(value).lower()};" for name, value in constants.items()]


def generated(code: Iterable[str]) -> list[Line]:
    return [Line(line, written=line) for line in code]


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(line.code for line in lines)


def explain(log: str, lines: Sequence[Line]) -> str:
    """Rewrites a compiler's log so that each error names the original file and line."""
    errors = []
    for entry in log.splitlines():
        parsed = LOG_ENTRY.match(entry)
        if not parsed or NOT_AN_ERROR.match(parsed[3]):
            continue
        number = int(parsed[1] or parsed[2])
        line = lines[min(max(number, 1), len(lines)) - 1]
        message = parsed[3].removeprefix("error: ").removesuffix("; candidates are:")
        errors.append(f"{line.file}:{line.number}: {message}\n    {line.written.strip()}")
    if errors:
        distinct = list(dict.fromkeys(errors))
        return "\n".join(distinct[:MAX_ERRORS_SHOWN])
    # Linker errors have no line number. moderngl starts the log with an underlined title, which is removed.
    _, _, message = log.rpartition("=====\n")
    return " ".join(message.split()).removeprefix("error: ")
