"""A batch's output folder. Files are moved into it only when they are complete."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import InputError
from ...export.scratch import Scratch
from ...export.staging import Move, publish, writing
from ...scene.paths import writable
from .sources import GALLERY, INTERNAL_FOLDER, MANIFEST


def check_output_folder(out: Path) -> None:
    """Checks that the files with a batch's own names really are a batch's, because it replaces them without asking."""
    own = writable(out) / INTERNAL_FOLDER
    for link in _links_in(own):
        raise InputError(f"{link}: is a link, which is not allowed among the batch's own files. Remove it")
    for report in (out / MANIFEST, out / GALLERY):
        if os.path.lexists(report) and not own.is_dir():
            raise InputError(f"{report}: is not from a batch, and would be replaced. Give --out a folder of its own")


def _links_in(folder: Path) -> Iterator[Path]:
    if _is_link(folder):
        yield folder
    for parent, folders, files in os.walk(folder):
        yield from filter(_is_link, (Path(parent, name) for name in folders + files))


def _is_link(path: Path) -> bool:
    """Whether a path is a symbolic link or a Windows junction, which `Path.is_symlink` does not recognise."""
    try:
        path.readlink()
    except (OSError, ValueError):
        return False
    return True


class OutputFolder(Scratch):
    """Files are made in the scratch `folder` and published under `out`, by relative name. Use it in a `with` block."""

    def __init__(self, out: Path) -> None:
        super().__init__(out, out)
        self.out = out

    def publish(self, made_in: Path, names: Iterable[Path]) -> None:
        publish([Move(made_in / name, self.out / name, self.out / name) for name in names])

    def write(self, made_in: Path, name: Path, content: bytes) -> None:
        """Writes a file in a scratch folder, ready to be published."""
        with writing(self.out / name):
            (made_in / name).parent.mkdir(parents=True, exist_ok=True)
            (made_in / name).write_bytes(content)

    def save(self, files: dict[Path, bytes]) -> None:
        """Writes these files and publishes them together."""
        for name, content in files.items():
            self.write(self.folder, name, content)
        self.publish(self.folder, files)
