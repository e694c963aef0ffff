"""Which files a render writes."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..effects import effect_class
from ..errors import InputError, notice
from ..export.formats import Output, plan_output
from ..export.video import Compressed
from ..scene.scene import Scene

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def plan_outputs(scene: Scene, outputs: Paths = ()) -> list[Output]:
    """Checks that the scene can go into these files, and touches nothing."""
    paths = [Path(outputs)] if isinstance(outputs, str | os.PathLike) else [Path(path) for path in outputs]
    folder = scene.preset_file.parent if scene.preset_file else Path()
    paths = paths or [folder / Path(name).expanduser() for name in scene.outputs] or [_default_path(scene)]
    inputs = {path.resolve() for path in effect_class(scene.effect).input_files(scene)}
    by_real_path = {}
    for path in paths:
        if "\0" in str(path):
            raise InputError(f"{str(path)!r}: a file's name cannot hold a null character")
        if (real := Path(os.path.realpath(path))) in inputs:
            raise InputError(f"{path}: is an input of this scene, and would be overwritten")
        by_real_path[real] = plan_output(path, scene)
    planned = list(by_real_path.values())

    if scene.sheet and not any(output.still for output in planned):
        raise InputError("a contact sheet is a still: add an output such as sheet.png")
    videos = [kind for output in planned if (kind := output.format.encoder) and issubclass(kind, Compressed)]
    if scene.codec and videos and not any(scene.codec in kind.codecs for kind in videos):
        raise InputError(
            f"codec {scene.codec} fits no output: .mp4 holds h264, h265 or av1, and .webm holds vp9 or av1"
        )
    return planned


def clip_depths(scene: Scene, outputs: Paths = ()) -> set[int]:
    """The bit depths at which the animated outputs need each frame."""
    return {output.bits(scene) for output in plan_outputs(scene, outputs) if output.animated}


def note_unused_settings(scene: Scene, planned: list[Output]) -> None:
    names = {output.format.name for output in planned}
    unused = {
        "max_size": scene.max_size and not any(output.format.animated for output in planned),
        "codec": scene.codec and not names & {"mp4", "webm"},
        "crf": scene.crf is not None and not names & {"mp4", "webm"},
        "bits": scene.bits != 8 and "png" not in names,
    }
    for name in filter(unused.get, unused):
        notice(f"{name} applies to none of these outputs")
    for unread in sorted({"pointer", "tap", "message"} - {*effect_class(scene.effect).reads}):
        if getattr(scene, unread) and not (scene.cursor and unread != "message"):
            notice(f"{scene.effect} does not answer to the timeline's {unread} entries")


def _default_path(scene: Scene) -> Path:
    if scene.sheet:
        return Path("out", f"{scene.effect}-sheet.png")
    return Path("out", scene.effect + (".webm" if scene.transparent or scene.codec == "vp9" else ".mp4"))
