"""What a sampler reads and how, with every default settled."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...errors import InputError
from ...media.identify import identify
from .params import CUBE_BUFFER, IMAGE, LOGO, MARK_SOURCES, WORD, Channel, ShaderParams

# "wave" and "spectrum" are the two rows of "sound", each alone.
Kind = Literal["picture", "cube", "volume", "sound", "wave", "spectrum"]
SOUND_KINDS = ("sound", "wave", "spectrum")
SAMPLER_KINDS: dict[str, Kind] = {"samplerCube": "cube", "sampler3D": "volume"}  # the rest are sampler2D
SAMPLER_TYPES = {kind: name for name, kind in SAMPLER_KINDS.items()}

MARK = "mark"  # the word and the logo together
CLEAR = "clear"  # a buffer on which nothing has been drawn yet
SOUND_SUFFIXES = (".wav", ".mp3", ".flac", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".aif", ".aiff")
VOLUME_SUFFIX = ".bin"


class StandIn(NamedTuple):
    """Media that we generate, in place of a file that the user does not have."""

    look: str
    side: int = 512


class Binding(NamedTuple):
    source: str | Path | StandIn  # a name is that of a buffer, a feed, a parameter or the keyboard
    kind: Kind = "picture"
    filter: Literal["nearest", "linear", "mipmap"] = "linear"
    wrap: Literal["clamp", "repeat"] = "clamp"
    flip: bool = True
    srgb: bool = False
    fitted: bool = False  # a file is fitted to the frame, as `image` is
    columns: int = 512  # of a sound
    other_faces: tuple[Path, ...] = ()  # of a cube map, where their names do not follow from the first's
    sized_as: str = ""  # the buffer whose size a clear texture has. Otherwise it is one texel


def bind(channel: Channel, expected: Kind = "picture", defaults: Mapping[str, Any] | None = None) -> Binding:
    """`expected` is what the code reads. `defaults` are the host's settings, which give way to the user's."""
    source = channel.source
    settings = {key: value for key, value in (defaults or {}).items() if value is not None}
    for key in channel.model_fields_set & {"filter", "wrap", "flip", "srgb"}:
        if getattr(channel, key) is not None:
            settings[key] = getattr(channel, key)
    if source == CUBE_BUFFER:
        return Binding(source, "cube", **settings)
    if not isinstance(source, Path):
        return Binding(source, **settings)

    kind = _kind_of(source, channel.kind, expected)
    if kind in SOUND_KINDS:
        return Binding(source, kind, **settings)
    usual: dict[str, Any] = {"filter": "mipmap", "wrap": "repeat"}
    if kind == "cube":
        # Only an export turns the faces over, to suit the site's own files.
        settings["flip"] = (defaults or {}).get("flip", False)
    return Binding(source, kind, **usual | settings)


def material_of(params: ShaderParams) -> list[Binding]:
    """The user's image, and their word and logo as one mark."""
    material = []
    if params.image:
        material.append(Binding(IMAGE))
    if params.word or params.logo:
        material.append(Binding(MARK))
    return material


def check_material(binding: Binding, params: ShaderParams) -> None:
    if binding.source in (IMAGE, WORD, LOGO) and not getattr(params, str(binding.source)):
        raise InputError(f"a channel is {binding.source}, but there is none. Give it with --{binding.source}")


def is_mark(binding: Binding) -> bool:
    return binding.source in (MARK, *MARK_SOURCES)


def _kind_of(file: Path, stated: Kind | None, expected: Kind) -> Kind:
    if stated and stated != "sound":
        return stated
    if not stated and file.suffix.lower() == VOLUME_SUFFIX:
        return "volume"
    media_kind = "sound" if stated else identify(file).kind
    if media_kind == "unknown" and file.suffix.lower() in SOUND_SUFFIXES:
        media_kind = "sound"  # so that the error is about sound
    if expected in SOUND_KINDS:
        return (
            "picture" if media_kind in ("still", "vector") else expected
        )  # a still may stand in for a sound's texture
    return "sound" if media_kind == "sound" else expected
