"""What only opening a scene's files shows. It can be slow, so the server does it in a thread."""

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
    uniforms: tuple[dict[str, Any], ...] = ()  # for each layer with a shader: its path, and controls
    sound: str | None = None  # changes whenever the sound does


def survey(scene: Scene, outline: LayerOutline) -> SceneFiles:
    try:
        inputs = tuple(inputs_of(scene))
        return SceneFiles(inputs, uniforms=tuple(uniform_controls(outline)), sound=_sound_version(scene, inputs))
    except Exception:  # drawing it will say why
        return SceneFiles(files_of(scene), complete=False)


def files_of(scene: Scene) -> tuple[Path, ...]:
    try:
        return tuple(inputs_of(scene))
    except LightrenderError:
        return tuple(files_in(scene))


def _sound_version(scene: Scene, inputs: tuple[Path, ...]) -> str | None:
    made_from: list[object] = [scene.seconds]

    def soundtrack(layer: Layer) -> Path:
        """Making it can take GL, and here it is enough to know what it would be made from."""
        made_from.append([path.stat().st_mtime_ns for path in files_in(layer.params)])
        made_from.append([list(files_in(layer.params)), getattr(layer.params, "uniform", None)])
        return Path(layer.name)

    tracks = tracks_of(scene.tree(), scene.frame, soundtrack)
    made_from += [tracks, [track.file.stat().st_mtime_ns for track in tracks if track.file in inputs]]
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:16] if tracks else None
