"""The lab's folder, which is the only place that the page may read and write."""

import filecmp
import glob
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..export.scratch import Scratch
from ..export.staging import Move, publish, writing
from ..scene.paths import also_reading, confined_to, readable, real, writable


@dataclass(frozen=True)
class Folder:
    path: Path
    inputs: tuple[Path, ...] = ()  # files outside the folder that the preset on disk or the command line names

    @contextmanager
    def confined(self) -> Iterator[None]:
        try:
            with confined_to(self.path), also_reading(self.inputs):
                yield
        except InputError as error:
            raise InputError(str(error).replace("the folder given as --root", "the lab's folder")) from None

    def file(self, name: str) -> Path:
        """The path of a file directly inside the folder. Any other name is refused."""
        if not name.strip() or name.startswith(".") or re.search(r"[/\\\x00-\x1f]", name):
            raise InputError(f"{name!r} is not a plain file name. The lab writes only in {self.path}")
        with self.confined():
            return writable(self.path / name)

    def unused(self, name: str) -> Path:
        """A path that does not exist yet: logo.svg, or else logo-2.svg, and so on."""
        path = self.file(name)
        numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        with writing(Path(name)):
            return next(one for one in itertools.chain([path], numbered) if not (one.exists() or one.is_symlink()))

    def find_identical(self, copy: Path, name: str) -> Path | None:
        """Another file with the content of `copy`: one called `name` up to two folders down, or a numbered copy of it."""
        exact, numbered = glob.escape(name), f"{glob.escape(Path(name).stem)}-[0-9]*{glob.escape(Path(name).suffix)}"
        for pattern in (exact, f"[!.]*/{exact}", f"[!.]*/[!.]*/{exact}", numbered):
            for path in sorted(self.path.glob(pattern)):
                with suppress(InputError, OSError), self.confined():
                    if path != copy and readable(path).is_file() and filecmp.cmp(path, copy, shallow=False):
                        return path
        return None

    def shortened(self, text: str) -> str:
        """Removes the folder's path from the file names in a message."""
        return text.replace(str(self.path / "_")[:-1], "")


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Opens a new file for writing. It never replaces an existing file, and is deleted if writing fails."""
    with writing(Path(path.name)):
        file = path.open("xb")
        try:
            with file:
                yield file
        except BaseException:
            path.unlink()
            raise


def replace_file(path: Path, content: bytes) -> None:
    """Replaces a file atomically, so that a full disk leaves the old file intact."""
    name, final = Path(path.name), real(path)
    with Scratch(final.parent, name) as scratch:
        staged = scratch.folder / "preset"
        with writing(name):
            staged.write_bytes(content)
        publish([Move(staged, final, name)])
