"""Opens and validates the user's files for each binding, without using GL.

The readers of pictures and sounds are imported only when used, because they are slow to load and most shaders need none.
"""

from pathlib import Path
from typing import Any, NamedTuple

from ....scene.fields import files_in
from ....scene.layer import Layer
from ....scene.paths import file_version
from ..bindings import MARK, SOUND_KINDS, VOLUME_SUFFIX, Binding, StandIn, is_mark
from ..params import IMAGE, LOGO, WORD, ShaderParams
from .cubes import face_files, read_volume

MOVING_STAND_INS = ("video", "camera", "green screen", "music")


class InputContent(NamedTuple):
    """The content of one input. Two are equal if they come from the same versions of the same files."""

    content: Any = None  # a value from media/material.py, or None for an input that needs no file
    moves: bool = False  # whether the texture changes with time
    heard: Path | None = None  # the file whose sound goes into the output
    period: float | None = None  # in seconds, if the footage or sound repeats


class VolumeFile(NamedTuple):
    path: Path
    version: tuple[int, ...]


def files_of(binding: Binding) -> list[Path]:
    if not isinstance(binding.source, Path):
        return []
    if binding.kind == "cube" and not binding.other_faces:
        return face_files(binding.source)
    return list(files_in([binding.source, *binding.other_faces]))


def material_for(binding: Binding, layer: Layer) -> InputContent:
    params = layer.params_of(ShaderParams)
    source = params.image if binding.source == IMAGE else binding.source
    if isinstance(source, StandIn):
        return InputContent(moves=source.look in MOVING_STAND_INS)
    if is_mark(binding):
        return _mark(binding, params, layer)
    if not isinstance(source, Path):
        return InputContent()
    if binding.kind in SOUND_KINDS:
        return _sound(source, params.repeat)
    if binding.kind == "picture":
        return _still_or_footage(source, params.repeat, layer.sequence_rate)
    return _cube_or_volume(binding, source)


def _mark(binding: Binding, params: ShaderParams, layer: Layer) -> InputContent:
    from ....media.material import read_mark

    word = params.word if binding.source in (WORD, MARK) else None
    logo = params.logo if binding.source in (LOGO, MARK) else None
    return InputContent(read_mark(word, logo, params.type_style, layer.size.aspect))


def _sound(path: Path, repeat: bool) -> InputContent:
    from ....media.material import read_sound

    sound = read_sound(path)
    period = sound.loop[1] / sound.rate if repeat else None
    return InputContent(sound, moves=True, heard=path, period=period)


def _still_or_footage(path: Path, repeat: bool, sequence_rate: float) -> InputContent:
    from ....media.material import Footage, read_still_or_footage

    image = read_still_or_footage(path, sequence_rate)
    if not isinstance(image, Footage):
        return InputContent(image)
    period = image.seconds if repeat else None
    return InputContent(image, moves=True, heard=path if image.has_sound else None, period=period)


def _cube_or_volume(binding: Binding, path: Path) -> InputContent:
    from ....media.material import read_picture

    if binding.kind == "volume" and path.suffix.lower() == VOLUME_SUFFIX:
        read_volume(path)
        return InputContent(VolumeFile(path, file_version(path)))
    return InputContent(tuple(read_picture(file) for file in files_of(binding)))
