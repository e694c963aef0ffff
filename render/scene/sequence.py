"""Frame sequences: numbered image files that are named together by a pattern, such as `frames/%04d.png`."""

import os
import re
from pathlib import Path

from .paths import is_readable_file, readable

FRAME_NUMBER = re.compile(r"%(\d{0,2}|0\d\d)d(?![^\W\d_])")  # as in ffmpeg, except that 100%done is an ordinary name


def numbered(name: str, frame: int) -> str:
    """The file name of one frame of a sequence. A name without a pattern is returned unchanged."""
    return FRAME_NUMBER.sub(lambda match: str(frame).zfill(int(match[1] or 0)), name, count=1)


def sequence_files(pattern: Path) -> dict[int, Path]:
    """The existing files that match a pattern, by ascending frame number.

    The result is empty if the path is not a pattern, or if a file has that very name.
    """
    placeholder = FRAME_NUMBER.search(pattern.name)
    if not placeholder or is_readable_file(pattern):
        return {}
    try:
        names = os.listdir(readable(pattern.parent))  # noqa: PTH208
    except OSError:
        return {}
    prefix, suffix = pattern.name[: placeholder.start()], pattern.name[placeholder.end() :]
    digits = {name: name.removeprefix(prefix).removesuffix(suffix) for name in names}
    numbers = [
        int(text) for name, text in digits.items() if text.isdecimal() and numbered(pattern.name, int(text)) == name
    ]
    return {number: pattern.with_name(numbered(pattern.name, number)) for number in sorted(numbers)}
