"""The values of built-in uniforms, such as the time, the size and the mouse.

Each host has its own names for these. `Plan.built_ins` maps those names to the quantities that are computed here.
"""

import math
from collections.abc import Collection, Mapping
from datetime import timedelta
from functools import cached_property
from typing import Any

import numpy as np

from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.fronts import Fronts
from ..kit.noise import noise_uniforms, slide_uniforms
from ..kit.trail import Trail, TrailStyle
from .inputs.analyser import SAMPLE_RATE
from .mouse import CLICK_SECONDS, Mouse
from .params import POINTER, TAPS, ShaderParams, Value
from .uniform_spec import UniformSpec

NOISE_DRIFT = 0.2  # noise cells per second
# The quantities that may differ between the start and the end of a clip.
TIME_DEPENDENT = {"time", "step", "date", "calendar_date", "progress", "mouse", "pointer", "pointer_fraction"}


def step_at(time: float, rate: float) -> int:
    """The number of the latest step. The margin keeps 0.1 s at 60 steps per second from rounding down to step 5."""
    return math.floor(time * rate + 1e-6)


class BuiltInUniforms:
    def __init__(self, layer: Layer, workspace: Workspace, trail_style: TrailStyle) -> None:
        self._layer = layer
        self._params = layer.params_of(ShaderParams)
        self._workspace = workspace
        self._gpu = workspace.gpu
        self._trail_style = trail_style

    def value(self, quantity: str, time: float, size: Size) -> Any:
        """The value of one quantity, for a pass that draws a target of this size."""
        rate = self._params.step_rate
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
                return step_at(time, rate)
            case "step_seconds":
                return 1 / rate
            case "since_last_step":
                return 1 / rate if step_at(time, rate) > 0 else 0
            case "step_rate":
                return rate
            case "sample_rate":
                return SAMPLE_RATE
            case "calendar_date":
                return self._date(time)
            case "date":
                return np.subtract(self._date(time), (0, 1, 0, 0))  # JavaScript counts months from 0
            case "mouse" if self._params.hover:
                return self._mouse.with_hover(time, 1 / rate)
            case "mouse":
                return self._mouse.dragged(time, 1 / rate)
            case "pointer":
                return self._mouse.position(time)
            case "pointer_fraction":
                return np.divide(self._mouse.position(time), self._layer.size)
        return 0

    def progress(self, time: float) -> float:
        """A transition's progress, from 0 at time 0 to 1 at the end of the layer."""
        return min(max(time / self._layer.clock.end, 0), 1)

    def follow_input(self, uniform: UniformSpec, value: Value, time: float, *, is_stepped: bool) -> Value:
        """Replaces the values `pointer` and `taps` by the state of that input. Other values are returned unchanged.

        A stepped feedback pass sees a tap for exactly one step, and any other pass for the length of a click.
        """
        if value == TAPS:
            seconds = 1 / self._params.step_rate if is_stepped else CLICK_SECONDS
            return self._mouse.was_pressed_within(time, seconds)
        if value != POINTER:
            return value
        pixels = self._mouse.position(time)
        if not (uniform.minimum and uniform.maximum):
            return pixels
        fraction = np.divide(pixels, self._layer.size)
        return tuple(uniform.minimum + fraction * np.subtract(uniform.maximum, uniform.minimum))

    def library_uniforms(self, time: float, wanted: Collection[str]) -> Mapping[str, Any]:
        """The uniforms of the includes in shaders/lib. The expensive ones are computed only if they are `wanted`."""
        clock = self._layer.clock
        loop_seconds = clock.span if clock.loop else 0.0
        values: dict[str, Any] = {"output_size": self._layer.size, "loop_seconds": loop_seconds}
        if "trail_field" in wanted:
            values["trail_field"] = self._trail.at(time)
        if "message_strip" in wanted:
            values["message_strip"] = self._fronts.strip(self._fronts.crossings(time))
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
        return Trail(self._workspace, self._layer, self._trail_style)

    @cached_property
    def _fronts(self) -> Fronts:
        return Fronts(self._workspace, self._layer)

    def _date(self, time: float) -> tuple[float, float, float, float]:
        start = self._params.date
        since_midnight = start.hour * 3600 + start.minute * 60 + start.second
        days, seconds = divmod(since_midnight + time, 86400)
        day = start + timedelta(days)
        return day.year, day.month, day.day, seconds
