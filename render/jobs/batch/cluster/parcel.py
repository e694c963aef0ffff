"""A job together with the files that it reads, in a form that any system can open."""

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
    """Holds no `Path`: one from Windows cannot be unpickled on Linux, nor the other way round."""

    job: bytes
    files: dict[str, bytes]
    names: dict[str, str]  # of those files, on the caller's system
    installed_fonts: list[str]  # among those files. They stand in for the worker's own, which may be others
    confined: bool  # whether the caller has a root
    key: str

    @classmethod
    def pack(cls, job: Job) -> Self:
        """The files keep their places among each other, so that a shader still finds what it includes."""
        inputs = [path for path in (*job.inputs.drawn, job.scene.timeline) if path]
        places = {path: "/".join([*real(path.parent).parts[1:], path.name]) for path in inputs}
        packed = io.BytesIO()
        _Packer(packed, places | _folder_places(job)).dump(job)
        files = {place: path.read_bytes() for path, place in places.items()}
        names = {place: str(path) for path, place in places.items()}
        fonts = [places[path] for path in job.inputs.drawn if is_installed(path)]
        return cls(packed.getvalue(), files, names, fonts, current_root() is not None, uuid.uuid4().hex)

    def unpack(self, folder: Path) -> Job:
        for place, content in self.files.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(content)
        fonts = tuple(folder / place for place in self.installed_fonts)
        job: Job = _Unpacker(io.BytesIO(self.job), folder).load()
        return replace(job, scene=_with_fonts(job.scene, fonts))

    def with_callers_paths(self, text: str, folder: Path) -> str:
        """A message about the files that were unpacked into `folder`, as the caller would have told it."""
        for place, name in self.names.items():
            text = text.replace(str(folder / place), name)
        return without_folder(folder, text)

    @contextmanager
    def inside(self, folder: Path) -> Iterator[None]:
        """On a worker, this folder stands in for the caller's root."""
        with confined_to(folder if self.confined else None):
            yield


def _folder_places(job: Job) -> dict[Path, str]:
    """Of the folders that parameters name, such as a shader's `media`. Only the inputs in them travel."""
    named = (path for layer in job.scene.tree().walk() for path in paths_in(layer.params))
    return {path: "/".join(real(path).parts[1:]) for path in named if path.is_dir() or sequence_files(path)}


def _with_fonts(content: C, fonts: tuple[Path, ...]) -> C:
    """With these files in place of the installed fonts, in each of its shots and layers too."""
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
    """Writes each path as text: an input's place in the parcel, or any other's own name."""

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
