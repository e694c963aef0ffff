"""Decides which files a render writes, and checks that writing them would lose nothing."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from ..errors import InputError
from ..export.formats import Output, plan_output
from ..export.staging import obstacle
from ..export.video import CompressedVideo, ProResEncoder
from ..scene.paths import PathLike, real, user_path, writable
from ..scene.scene import Scene
from ..scene.sequence import numbered
from .inputs import SceneInputs

Paths = PathLike | Iterable[PathLike]


def plan_outputs(scene: Scene, outputs: Paths = (), inputs: SceneInputs | None = None) -> list[Output]:
    """Checks that the scene can be written to these files, without touching them.

    Pass `inputs` if the scene's inputs have been collected already.
    """
    planned = plan_formats(scene, _output_paths(scene, outputs))
    destinations = [path for output in planned for path in output.places(scene.clock.frames)]
    check_places(destinations, (inputs or SceneInputs.of(scene)).all)
    _refuse_overlaps(planned, scene.clock.frames)
    return planned


def plan_formats(scene: Scene, paths: Sequence[Path]) -> list[Output]:
    """Chooses each path's format and checks that it suits the scene. Files that exist already are not considered."""
    for path in paths:
        writable(path)
        writable(path.parent)  # the frames of a sequence go here, even if the pattern's own name is a link
    distinct = {real(path): path for path in paths}.values()
    has_mp4 = any(path.suffix.lower() == ".mp4" for path in paths)
    planned = []
    for path in distinct:
        # With both an .mp4 and a .mov, the codec is meant for the .mp4, and the .mov is the ProRes master.
        is_master = has_mp4 and path.suffix.lower() == ".mov"
        planned.append(plan_output(path, replace(scene.delivery, codec=None) if is_master else scene.delivery))
    if scene.sheet and not any(output.still for output in planned):
        raise InputError("a contact sheet is a still: add an output such as sheet.png")
    if any(output.is_live for output in planned):
        from ..live.script import check_live

        check_live(scene)
    _check_codec(scene, planned)
    _check_profile(scene, planned)
    return planned


def _check_codec(scene: Scene, planned: Sequence[Output]) -> None:
    kinds = [output.format.encoder for output in planned if output.format.encoder]
    has_video = any(issubclass(kind, CompressedVideo | ProResEncoder) for kind in kinds)
    fits = any(issubclass(kind, CompressedVideo) and scene.codec in kind.codecs for kind in kinds)
    if scene.codec and has_video and not fits:
        raise InputError(
            f"codec {scene.codec} fits no output: .mp4 holds h264, h265 or av1, .webm holds vp9 or av1, "
            "and .mov holds h265 or, with no codec given, ProRes"
        )


def _check_profile(scene: Scene, planned: Sequence[Output]) -> None:
    if not scene.profile:
        return
    if not any(output.takes_profile for output in planned):
        names = ", ".join(output.path.name for output in planned)
        raise InputError(f"profile: {names} cannot hold CMYK. Add an output that can: a .pdf, a .tiff or one .jpg")
    # Imported here, so that only renders with a profile load the colour engine.
    from ..export.profiles import PrinterProfile

    PrinterProfile(scene.profile)


def default_suffix(scene: Scene) -> str:
    """The extension for a clip that the user did not name."""
    if scene.transparent and scene.codec == "h265":
        return ".mov"
    return ".webm" if scene.transparent or scene.codec == "vp9" else ".mp4"


def inputs_of(scene: Scene) -> list[Path]:
    """Every file of the user's that the scene names."""
    return SceneInputs.of(scene).all


def check_places(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuses an output path that is outside the root, cannot be a file, or is one of the inputs under any name."""
    protected = {_file_identity(path) for path in inputs if path.exists()}
    for path in paths:
        if problem := obstacle(writable(path)):
            raise InputError(f"{path}: {problem}")
        if path.exists() and _file_identity(path) in protected:
            raise InputError(f"{path}: is an input of this scene, and would be overwritten")


def _file_identity(path: Path) -> object:
    """A value that is equal for all names of one file: links, and other letter cases on macOS and Windows."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else real(path)  # some network disks have no inode numbers


def _refuse_overlaps(planned: Sequence[Output], frames: int) -> None:
    for one, other in permutations(planned, 2):
        if real(one.path) in real(other.path).parents:
            raise InputError(f"{one.path}: cannot be both a file and the folder of {other.path}")
        if not one.sequence:
            continue
        # Two sequences that overlap share their first frame, or the last frame of one of them.
        ends = [other.path.with_name(numbered(other.path.name, frame)) for frame in (0, frames - 1)]
        for path in map(real, ends if other.sequence else [other.path]):
            if path.parent == real(one.path.parent) and one.frame_in(path.name, frames) is not None:
                raise InputError(f"{other.path}: would be overwritten by a frame of {one.path}")


def _output_paths(scene: Scene, outputs: Paths) -> list[Path]:
    """The paths that the caller gave, or else the preset's `outputs`, or else a default in `out/`."""
    given = [outputs] if isinstance(outputs, str | os.PathLike) else list(outputs)
    if given:
        return [user_path(path) for path in given]
    folder = scene.preset_file.parent if scene.preset_file else Path()
    default_name = f"{scene.effect}-sheet.png" if scene.sheet else scene.effect + default_suffix(scene)
    return [folder / user_path(name) for name in scene.outputs] or [Path("out", default_name)]
