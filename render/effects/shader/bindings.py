"""A binding says which texture a sampler reads and how it is sampled, with every default resolved."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...errors import InputError
from ...media.identify import identify
from .params import CUBE_BUFFER, IMAGE, LOGO, MARK_SOURCES, WORD, ChannelParams, ShaderParams

# A "sound" texture has two rows. "wave" and "spectrum" each hold only one of them.
Kind = Literal["picture", "cube", "volume", "sound", "wave", "spectrum"]
SOUND_KINDS = ("sound", "wave", "spectrum")
SAMPLER_KINDS: dict[str, Kind] = {
    "samplerCube": "cube",
    "sampler3D": "volume",
}  # all other kinds are read by a sampler2D
SAMPLER_TYPES = {kind: name for name, kind in SAMPLER_KINDS.items()}

MARK = "mark"  # the word and the logo together
CLEAR = "clear"  # a transparent texture, such as a buffer that has not been drawn yet
SOUND_SUFFIXES = (".wav", ".mp3", ".flac", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".aif", ".aiff")
VOLUME_SUFFIX = ".bin"


class StandIn(NamedTuple):
    """Generated placeholder media, used in place of a file that the user does not have."""

    look: str  # which placeholder, such as "wood" or "music"
    side: int = 512  # its size in texels


class Binding(NamedTuple):
    source: str | Path | StandIn  # a string names a buffer, a feed, a parameter or the keyboard
    kind: Kind = "picture"
    filter: Literal["nearest", "linear", "mipmap"] = "linear"
    wrap: Literal["clamp", "repeat"] = "clamp"
    flip: bool = True
    srgb: bool = False
    fitted: bool = False  # whether a file is fitted to the frame, like the parameter `image`
    columns: int = 512  # the width of a sound's texture
    other_faces: tuple[Path, ...] = ()  # a cube map's other files, if their names do not follow from the first one's
    sized_as: str = ""  # for CLEAR, the buffer whose size the texture has. Without one, it has a single texel


def bind(channel: ChannelParams, expected: Kind = "picture", defaults: Mapping[str, Any] | None = None) -> Binding:
    """Resolves one sampler's binding.

    `expected` is the kind of texture that the code reads. The user's settings override the host's `defaults`.
    """
    source = channel.source
    chosen = [(key, getattr(channel, key)) for key in ("filter", "wrap", "flip", "srgb")]
    settings = {key: value for key, value in (*(defaults or {}).items(), *chosen) if value is not None}
    if source == CUBE_BUFFER:
        return Binding(source, "cube", **settings)
    if not isinstance(source, Path):
        return Binding(source, **settings)

    kind = _kind_of(source, channel.kind, expected)
    if kind in SOUND_KINDS:
        return Binding(source, kind, **settings)
    usual: dict[str, Any] = {"filter": "mipmap", "wrap": "repeat"}
    if kind == "cube":
        # Only an export flips the faces, to suit the site's own files.
        settings["flip"] = (defaults or {}).get("flip", False)
    return Binding(source, kind, **usual | settings)


def artwork_bindings(params: ShaderParams) -> list[Binding]:
    """Bindings for the user's artwork: the image, and then the word and logo combined into one mark."""
    artwork = []
    if params.image:
        artwork.append(Binding(IMAGE))
    if params.word or params.logo:
        artwork.append(Binding(MARK))
    return artwork


def check_artwork(binding: Binding, params: ShaderParams) -> None:
    if binding.source in (IMAGE, WORD, LOGO) and not getattr(params, str(binding.source)):
        raise InputError(f"a channel is set to {binding.source}, but there is none. Give it with --{binding.source}")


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
        # A still picture may stand in for a sound's texture.
        return "picture" if media_kind in ("still", "vector") else expected
    return "sound" if media_kind == "sound" else expected
