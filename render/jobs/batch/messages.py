"""A job's notices and errors are published, so they must not tell where this machine keeps its files."""

import os
import re
from contextlib import suppress
from pathlib import Path

from ...scene.paths import real
from .plan import Job


def with_relative_paths(text: str, job: Job) -> str:
    """Inputs are named from the working folder or, if they lie outside it, from their preset's."""
    here = Path.cwd()
    folders = {here, job.preset.absolute().parent}
    for path in job.inputs.all:
        folders |= {path.absolute().parent, real(path).parent}
    shorter = {}
    for folder in folders - {Path(here.anchor)}:
        start = here if Path(os.path.normpath(folder)).is_relative_to(here) else job.preset.parent
        relative = "."
        with suppress(ValueError):  # on another drive
            relative = os.path.relpath(folder, start)
        shorter[f"{folder}{os.sep}"] = "" if relative == "." else f"{relative}{os.sep}"
    if not shorter:
        return text
    longest_first = "|".join(map(re.escape, sorted(shorter, key=len, reverse=True)))
    return re.sub(rf"(?<![\w./\\-])({longest_first})", lambda match: shorter[match[0]], text)
