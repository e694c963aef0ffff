"""Packs a job together with the files that it reads, so that it can be sent to a worker on any operating system."""

import io
import pickle
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any, Self, TypeVar

from ....media.type.installed import is_installed
from ....scene.fields import paths_in
from ....scene.film import Content, LayerSettings
from ....scene.paths import confined_to, current_root, real
from ....scene.sequence import sequence_files
from ....scene.type import TypeParams
from ..draw import without_folder
from ..plan import Job

C = TypeVar("C", bound=Content)


@dataclass(frozen=True)
class Parcel:
    """A packed job.

    It contains no `Path`, because a Windows path cannot be unpickled on Linux, or the other way round.
    """

    job: bytes
    files: dict[str, bytes]  # by place, which is a relative path inside the parcel
    names: dict[str, str]  # each file's path on the caller's machine, by place
    installed_fonts: list[str]  # the places of the fonts that replace the worker's own, which may differ
    confined: bool  # whether the caller has a root
    key: str  # identifies the parcel, so that a worker can reuse its renderer

    @classmethod
    def pack(cls, job: Job) -> Self:
        """Packs a job and its files. The files keep their relative positions, so that a shader still finds its includes."""
        inputs = [path for path in (*job.inputs.drawn, job.scene.timeline) if path]
        places = {path: "/".join([*real(path.parent).parts[1:], path.name]) for path in inputs}
        packed = io.BytesIO()
        _Packer(packed, places | _folder_places(job)).dump(job)
        files = {place: path.read_bytes() for path, place in places.items()}
        names = {place: str(path) for path, place in places.items()}
        fonts = [places[path] for path in job.inputs.drawn if is_installed(path)]
        return cls(packed.getvalue(), files, names, fonts, current_root() is not None, uuid.uuid4().hex)

    def unpack(self, folder: Path) -> Job:
        """Writes the files into `folder`, and returns the job with its paths pointing there."""
        for place, content in self.files.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(content)
        fonts = tuple(folder / place for place in self.installed_fonts)
        job: Job = _Unpacker(io.BytesIO(self.job), folder).load()
        return replace(job, scene=_with_fonts(job.scene, fonts))

    def with_callers_paths(self, text: str, folder: Path) -> str:
        """Replaces the paths of the files that were unpacked into `folder` with their paths on the caller's machine."""
        for place, name in self.names.items():
            text = text.replace(str(folder / place), name)
        return without_folder(folder, text)

    @contextmanager
    def inside(self, folder: Path) -> Iterator[None]:
        """If the caller has a root, confines the worker to `folder` for this block."""
        with confined_to(folder if self.confined else None):
            yield


def _folder_places(job: Job) -> dict[Path, str]:
    """The place in the parcel of each folder and sequence pattern that a parameter names, such as a shader's `media`.

    Only the files in them that the job reads are packed.
    """
    named = (path for layer in job.scene.tree().walk() for path in paths_in(layer.params))
    return {path: "/".join(real(path).parts[1:]) for path in named if path.is_dir() or sequence_files(path)}


def _with_fonts(content: C, fonts: tuple[Path, ...]) -> C:
    """A copy in which the content and all its descendants use these font files instead of the installed fonts."""
    changes: dict[str, Any] = {
        "shot": tuple(_with_fonts(shot, fonts) for shot in content.shot),
        "layer": tuple(_with_fonts(layer, fonts) for layer in content.layer),
    }
    if isinstance(content, LayerSettings) and content.mask:
        changes["mask"] = _with_fonts(content.mask, fonts)
    if isinstance(content.params, TypeParams):
        changes["params"] = content.params.with_installed(fonts)
    return content.model_copy(update=changes)


class _Packer(pickle.Pickler):
    """Pickles each path as text: an input as its place in the parcel, and any other path as it is."""

    def __init__(self, file: io.BytesIO, places: dict[Path, str]) -> None:
        super().__init__(file)
        self._places = places

    def persistent_id(self, value: Any) -> tuple[str, str] | None:
        if not isinstance(value, PurePath):
            return None
        return ("input", self._places[Path(value)]) if value in self._places else ("name", value.as_posix())


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, folder: Path) -> None:
        super().__init__(file)
        self._folder = folder

    def persistent_load(self, packed: tuple[str, str]) -> Path:
        kind, text = packed
        return self._folder / text if kind == "input" else Path(text)
