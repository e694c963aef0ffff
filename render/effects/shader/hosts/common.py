"""Helpers that several hosts share."""

from collections.abc import Mapping
from pathlib import Path

from ....errors import InputError
from ....gpu.source import Line, load, shader_folder
from ...kit.feed import FROM, TO
from ..bindings import Binding, Kind, StandIn, bind
from ..glsl.dialect import UserSource
from ..params import CHANNELS, ShaderParams
from ..plan import Pass

# A picture that fills the frame is sampled like a buffer.
FULL_FRAME_SAMPLING = {"filter": "linear", "wrap": "clamp", "fitted": True}


def host_code(name: str) -> list[Line]:
    """Our equivalent of the GLSL that a host adds to a shader. It is translated together with the user's code."""
    return load(shader_folder() / "shader" / "hosts" / name)


def host_epilogue(name: str, lines: list[Line]) -> list[Line]:
    """Host code that follows the user's `lines`. An error in it is caused by those, so it is reported at their end."""
    last = next((line for line in reversed(lines) if line.code.strip()), lines[-1])
    return [last._replace(code=line.code) for line in host_code(name)]


def pass_showing(buffer: str) -> Pass:
    """An image pass that only displays a buffer."""
    return Pass(UserSource(host_code("show.glsl"), "show.glsl"), {"shown": Binding(buffer)})


def transition_images(path: Path, params: ShaderParams, between_shots: bool) -> tuple[Binding, Binding]:
    if between_shots:
        return Binding(FROM), Binding(TO)
    if params.channel0 and params.channel1:
        return bind(params.channel0, defaults=FULL_FRAME_SAMPLING), bind(params.channel1, defaults=FULL_FRAME_SAMPLING)
    if params.stand_ins and not (params.channel0 or params.channel1):
        return Binding(StandIn("photo"), fitted=True), Binding(StandIn("sunset"), fitted=True)
    raise InputError(f"{path}: is a transition. Give its two pictures with --channel0 and --channel1")


def bind_channels(params: ShaderParams, samplers: Mapping[str, Kind], first: int = 0) -> dict[str, Binding]:
    """Assigns the channels from number `first` onwards to the samplers, in order."""
    channels = [getattr(params, f"channel{index}") for index in CHANNELS[first:]]
    pairs = zip(samplers.items(), channels, strict=False)
    return {
        name: bind(channel, kind, {"filter": "linear", "wrap": "clamp"}) for (name, kind), channel in pairs if channel
    }


def unread_channels(path: Path, params: ShaderParams, read: int) -> list[str]:
    """A notice for each channel that is set although the shader reads only the first `read` channels."""
    unread = [index for index in CHANNELS[read:] if getattr(params, f"channel{index}")]
    return [f"{path}: channel{index} is set, but no pass reads it" for index in unread]
