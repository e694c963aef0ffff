"""The user's files that a scene names. No output may overwrite them, and they must not change during a render."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from ..compose.validation import input_files
from ..errors import InputError, RenderError, gathered_notices
from ..scene.fields import FILM, files_in
from ..scene.film import Content
from ..scene.paths import file_version_or_none, recording_files
from ..scene.scene import Scene

C = TypeVar("C", bound=Content)

MAX_SHARE_OF_TIME_CHECKING = 0.01


@dataclass(frozen=True)
class SceneInputs:
    """A scene's files, and the versions that they had when they were collected."""

    # The files that are read while drawing, with their versions: images, footage, sounds, fonts, shaders and includes.
    versions: dict[Path, tuple[int, ...] | None]
    # The presets and timelines, which were read when the scene was built, and the files of the parts that are not drawn.
    others: tuple[Path, ...]

    @classmethod
    def of(cls, scene: Scene) -> Self:
        drawn = [*input_files(scene.tree(laid_out=False)), *filter(None, [scene.profile])]
        versions = {path: file_version_or_none(path) for path in drawn}
        others = dict.fromkeys([*files_in(scene), *_files_of_hidden_parts(scene)])
        return cls(versions, tuple(path for path in others if path not in versions and not path.is_dir()))

    @property
    def drawn(self) -> list[Path]:
        """The files that the pixels and the sound depend on."""
        return list(self.versions)

    @property
    def all(self) -> list[Path]:
        return [*self.versions, *self.others]

    def check_unchanged(self, *, allow_deleted: bool = False) -> None:
        """Raises `RenderError` if a file that is drawn has changed, since the result could mix two versions of it.

        `allow_deleted` is for programs that delete their temporary files once a renderer has loaded them.
        """
        for path, version in self.versions.items():
            current = file_version_or_none(path)
            if current != version and not (current is None and allow_deleted):
                raise RenderError(f"{path}: changed while it was being rendered. Render the scene again")

    def frequent_check(self, *, allow_deleted: bool = False) -> Callable[[], None]:
        """A `check_unchanged` to call for every frame. It skips calls if there are many files, as in a frame sequence."""
        due = 0.0

        def check() -> None:
            nonlocal due
            if (began := time.perf_counter()) >= due:
                self.check_unchanged(allow_deleted=allow_deleted)
                due = began + (time.perf_counter() - began) / MAX_SHARE_OF_TIME_CHECKING

        return check

    @contextmanager
    def watching(self, progress: Callable[[str, float], None] | None) -> Iterator[Callable[[str, float], None]]:
        """Wraps a progress callback so that it also checks the files, which ends a spoilt render early.

        If the block fails after a file has changed, the change is reported as the cause.
        """
        check = self.frequent_check()

        def report_and_check(stage: str, done: float) -> None:
            if progress:
                progress(stage, done)
            check()

        try:
            yield report_and_check
        except Exception:
            self.check_unchanged()
            raise


def _files_of_hidden_parts(scene: Scene) -> list[Path]:
    """The files that the scene would read if nothing were hidden, such as the includes of a hidden shader."""
    revealed = _revealed(scene)
    if revealed == scene:
        return []
    files: list[Path] = []
    with gathered_notices():
        for layer in revealed.tree(laid_out=False).walk():
            # A hidden layer may be broken. The files that were found before the error still count.
            with recording_files(files), suppress(InputError):
                files += input_files(layer)
    return files


def _revealed(content: C) -> C:
    """A copy in which nothing is hidden. Reduced motion is switched off too, because it leaves out transitions."""
    changes: dict[str, Any] = {key: tuple(map(_revealed, getattr(content, key))) for key in ("shot", "layer")}
    if mask := getattr(content, "mask", None):
        changes["mask"] = _revealed(mask)
    if getattr(content, "hidden", False) and (content.effect != FILM or content.children):
        changes |= {"hidden": False, "seconds": 1.0}  # a visible shot needs a length, and any will do
    return content.model_copy(update=changes | {"reduced_motion": False})
