"""An output appears whole under its name, or not at all."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Self

from ..errors import InputError, notice
from .formats import Output
from .stills import numbered

SCRATCH_PREFIX = ".lightrender-"


class Staged:
    """A scratch folder beside the output, on the same disk, so that publishing is a rename. Use in a `with` block."""

    def __init__(self, output: Output) -> None:
        self.output = output
        try:
            # Through a link, to replace the file that it points to.
            self._final = Path(os.path.realpath(output.path))
            self._final.parent.mkdir(parents=True, exist_ok=True)
            if self._final.exists() and not self._final.is_file():
                raise InputError(f"{output.path}: is a folder or a device, not a file")
            self._folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=self._final.parent))
        except (OSError, ValueError) as error:
            reason = "a file is in the way" if isinstance(error, FileExistsError) else getattr(error, "strerror", error)
            raise InputError(f"{output.path}: cannot write there: {reason}") from error
        self.path = self._folder / (output.path.name if output.sequence else f"output{output.path.suffix.lower()}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def publish(self, frames: int) -> int:
        """Gives the bytes written."""
        if not self.output.sequence:
            return _move(self.path, self._final)
        names = (numbered(self.path.name, frame) for frame in range(frames))
        written = sum(_move(self._folder / name, self._final.with_name(name)) for name in names)
        if (stale := self._final.with_name(numbered(self.path.name, frames))).exists():
            notice(f"{stale} and any later frames are left from a longer render")
        return written


def _move(source: Path, destination: Path) -> int:
    if destination.exists():
        shutil.copymode(destination, source)
    return source.replace(destination).stat().st_size
