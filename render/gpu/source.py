"""GLSL text with includes, in which every line remembers where it was written."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..scene.files import read_text

COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]\s*')
# Mesa writes `0:12(5): error`, NVIDIA `0(12) : error`, Apple and AMD `ERROR: 0:12:`.
COMPLAINT = re.compile(r"(?:ERROR: )?\d+(?::(\d+)(?:\(\d+\))?|\((\d+)\)) ?: *(.*)")


class Line(NamedTuple):
    code: str  # without comments
    file: str = "<generated>"
    number: int = 0
    written: str = ""


@cache
def shader_folder() -> Path:
    return Path(str(resources.files("lightrender.shaders")))


def load(path: Path, included: set[Path] | None = None) -> list[Line]:
    included = set() if included is None else included
    included.add(path.resolve())
    return expand(read_text(path), str(path), path.parent, included)


def expand(text: str, file: str, folder: Path, included: set[Path]) -> list[Line]:
    """An include is looked for beside the file, then in shaders/. Each file comes in once, and is added to `included`."""
    code = COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)
    lines = []
    for number, (bare, written) in enumerate(zip(code.split("\n"), text.split("\n"), strict=True), 1):
        if not (include := INCLUDE.fullmatch(bare)):
            lines.append(Line(bare, file, number, written))
            continue
        found = [path for base in (folder, shader_folder()) if (path := base / include[1]).is_file()]
        if not found:
            raise InputError(f"{file}:{number}: cannot include {include[1]!r}: no such file")
        if found[0].resolve() not in included:
            lines += load(found[0], included)
    return lines


def generated(code: Iterable[str]) -> list[Line]:
    return [Line(line, written=line) for line in code]


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(line.code for line in lines)


def explain(log: str, lines: Sequence[Line]) -> str:
    """A compiler's log, with each error at its author's file and line."""
    errors = []
    for entry in log.splitlines():
        if (match := COMPLAINT.match(entry)) and not match[3].startswith("warning"):
            line = lines[min(max(int(match[1] or match[2]), 1), len(lines)) - 1]
            errors.append(f"{line.file}:{line.number}: {match[3]}\n    {line.written.strip()}")
    return "\n".join(errors[:3]) or " ".join(log.split())
