"""What a shader is told about a moment. Each host has names of its own for these, and so has shaders/lib."""

import math
from collections.abc import Collection, Mapping
from datetime import timedelta
from functools import cached_property
from typing import Any

import numpy as np

from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.fronts import MAX_FRONTS, Fronts
from ..kit.noise import noise_uniforms, slide_uniforms
from ..kit.trail import Trail, TrailStyle, kept_trail
from .controls import Control
from .inputs.analyser import SAMPLE_RATE
from .mouse import CLICK_SECONDS, Mouse
from .params import POINTER, TAPS, ShaderParams, Value

NOISE_DRIFT = 0.2  # blobs a second
# Those that may differ between a clip's end and its beginning.
CHANGING = {"time", "step", "date", "calendar_date", "progress", "mouse", "pointer", "pointer_share"}


def step_of(time: float, rate: float) -> int:
    """The margin keeps 0.1 s at 60 a second from rounding down to step 5."""
    return math.floor(time * rate + 1e-6)


class Supplied:
    def __init__(self, layer: Layer, workspace: Workspace, trail_style: TrailStyle) -> None:
        self._layer = layer
        self._params = layer.params_of(ShaderParams)
        self._workspace = workspace
        self._gpu = workspace.gpu
        self._trail_style = trail_style

    def for_theirs(self, quantity: str, time: float, size: Size) -> Any:
        """`size` is that of the pass."""
        rate = self._params.buffer_rate
        match quantity:
            case "size":
                return size.width, size.height, 1
            case "aspect":
                return size.aspect
            case "surface_size":
                return size.aspect, 1
            case "time":
                return time
            case "progress":
                return self.progress(time)
            case "step":
                return step_of(time, rate)
            case "step_seconds":
                return 1 / rate
            case "since_last_step":
                return 1 / rate if step_of(time, rate) > 0 else 0
            case "step_rate":
                return rate
            case "sample_rate":
                return SAMPLE_RATE
            case "calendar_date":
                return self._date(time)
            case "date":
                return np.subtract(self._date(time), (0, 1, 0, 0))  # JavaScript counts months from 0
            case "mouse" if self._params.hover:
                return self._mouse.followed(time, 1 / rate)
            case "mouse":
                return self._mouse.dragged(time, 1 / rate)
            case "pointer":
                return self._mouse.hovering(time)
            case "pointer_share":
                return np.divide(self._mouse.hovering(time), self._layer.size)
        return 0

    def progress(self, time: float) -> float:
        """A transition's, from 0 at time 0 to 1 at the end."""
        return min(max(time / self._layer.clock.end, 0), 1)

    def followed(self, control: Control, value: Value, time: float, *, in_steps: bool) -> Value:
        """The value, or what it says to follow. Feedback sees a tap in one step, and a picture for a click's length."""
        if value == TAPS:
            seconds = 1 / self._params.buffer_rate if in_steps else CLICK_SECONDS
            return self._mouse.was_pressed_within(time, seconds)
        if value != POINTER:
            return value
        pixels = self._mouse.hovering(time)
        if not (control.least and control.most):
            return pixels
        share = np.divide(pixels, self._layer.size)
        return tuple(control.least + share * np.subtract(control.most, control.least))

    def for_ours(self, time: float, wanted: Collection[str]) -> Mapping[str, Any]:
        """The uniforms of shaders/lib. What the shader does not read costs nothing."""
        clock = self._layer.clock
        loop_seconds = clock.span if clock.loop else 0.0
        values: dict[str, Any] = {"output_size": self._layer.size, "loop_seconds": loop_seconds}
        if "trail_field" in wanted:
            values["trail_field"] = self._gpu.texture(self._trail.at(time))
        if "message_strip" in wanted or "front_places" in wanted:
            crossings = self._fronts.at(time)
            places = crossings.on_card.places
            values["message_strip"] = self._gpu.texture(crossings.strip[None].astype(np.float32), smooth=False)
            values["front_places"] = np.pad(places, (0, MAX_FRONTS - len(places)), constant_values=1e3)
        if any(name in wanted for name in ("noise_cells", "curl_cells")):
            values |= self._noise | slide_uniforms(NOISE_DRIFT * time, NOISE_DRIFT * loop_seconds)
        return values

    @cached_property
    def _mouse(self) -> Mouse:
        return Mouse(self._layer.input, self._layer.size)

    @cached_property
    def _noise(self) -> dict[str, Any]:
        return self._workspace.bake(noise_uniforms, self._gpu, self._layer.seed)

    @cached_property
    def _trail(self) -> Trail:
        return kept_trail(self._workspace, self._layer, self._trail_style)

    @cached_property
    def _fronts(self) -> Fronts:
        return self._workspace.keep(Fronts, self._layer.input)

    def _date(self, time: float) -> tuple[float, float, float, float]:
        start = self._params.date
        since_midnight = start.hour * 3600 + start.minute * 60 + start.second
        days, seconds = divmod(since_midnight + time, 86400)
        day = start + timedelta(days)
        return day.year, day.month, day.day, seconds
