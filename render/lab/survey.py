"""Finds the facts that require opening a scene's files. This can be slow, so the server runs it in a thread."""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

from ..compose.sound import tracks_of
from ..errors import LightrenderError
from ..jobs.outputs import inputs_of
from ..scene.fields import files_in
from ..scene.layer import Layer
from ..scene.scene import Scene
from .outline import LayerOutline
from .uniforms import uniform_controls


class SceneFiles(NamedTuple):
    inputs: tuple[Path, ...] = ()
    complete: bool = True
    uniforms: tuple[dict[str, Any], ...] = ()  # the path and the controls of each shader layer
    sound: str | None = None  # a hash that changes whenever the sound does


def survey(scene: Scene, outline: LayerOutline) -> SceneFiles:
    try:
        inputs = tuple(inputs_of(scene))
        return SceneFiles(inputs, uniforms=tuple(uniform_controls(outline)), sound=_sound_version(scene, inputs))
    except Exception:  # the error is reported when the scene is drawn
        return SceneFiles(files_of(scene), complete=False)


def files_of(scene: Scene) -> tuple[Path, ...]:
    try:
        return tuple(inputs_of(scene))
    except LightrenderError:
        return tuple(files_in(scene))


def _sound_version(scene: Scene, inputs: tuple[Path, ...]) -> str | None:
    made_from: list[object] = [scene.seconds]

    def soundtrack(layer: Layer) -> Path:
        """Records the inputs of a shader's soundtrack instead of generating it, which would need GL."""
        made_from.append([path.stat().st_mtime_ns for path in files_in(layer.params)])
        made_from.append([list(files_in(layer.params)), getattr(layer.params, "uniform", None)])
        return Path(layer.name)

    tracks = tracks_of(scene.tree(), scene.frame, soundtrack)
    made_from += [tracks, [track.file.stat().st_mtime_ns for track in tracks if track.file in inputs]]
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:16] if tracks else None
