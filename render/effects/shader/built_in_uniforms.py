"""The values of built-in uniforms, such as the time, the size and the mouse.

Each host has its own names for these. `Plan.built_ins` maps those names to the quantities that are computed here.
"""

from collections.abc import Collection, Mapping
from datetime import timedelta
from functools import cached_property
from typing import Any

from ...gpu.recorder import ramp
from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.fronts import Fronts
from ..kit.input_history import TICK_MARGIN
from ..kit.noise import noise_uniforms, slide_uniforms
from ..kit.trail import Trail, TrailStyle
from .inputs.analyser import SAMPLE_RATE
from .mouse import draw_mouse
from .params import ShaderParams

NOISE_DRIFT = 0.2  # noise cells per second
CLOCK_QUANTITIES = {"time", "step", "since_last_step", "date", "calendar_date", "progress"}
# The quantities that may differ between the start and the end of a clip.
TIME_DEPENDENT = {*CLOCK_QUANTITIES, "mouse", "pointer", "pointer_fraction"} - {"since_last_step"}
MOVING_LIBRARY_UNIFORMS = {"trail_field", "message_strip", "noise_cells", "curl_cells"}


class BuiltInUniforms:
    def __init__(self, layer: Layer, workspace: Workspace, trail_style: TrailStyle) -> None:
        self._layer = layer
        self._params = layer.params_of(ShaderParams)
        self._workspace = workspace
        self._gpu = workspace.gpu
        self._trail_style = trail_style

    def value(self, quantity: str, time: float, size: Size) -> Any:
        """The value of one quantity, for a pass that draws a target of this size. mouse.py has the pointer's."""
        rate = self._params.step_rate
        match quantity:
            case "size":
                return size.width, size.height, 1
            case "aspect":
                return size.aspect
            case "surface_size":
                return size.aspect, 1
            case "time":
                return ramp(time)
            case "progress":
                return self.progress(time)
            case "step":
                return ramp(time * rate + TICK_MARGIN, whole=True)
            case "step_seconds":
                return 1 / rate
            case "since_last_step":
                return 1 / rate if time * rate + TICK_MARGIN >= 1 else 0
            case "step_rate":
                return rate
            case "sample_rate":
                return SAMPLE_RATE
            case "calendar_date":
                return self._date(time)
            case "date":
                year, month, day, seconds = self._date(time)
                return year, month - 1, day, seconds  # JavaScript counts months from 0
        return 0

    def progress(self, time: float) -> float:
        """A transition's progress, from 0 at time 0 to 1 at the end of the layer."""
        return min(max(time / self._layer.clock.end, 0), 1)

    def library_uniforms(self, time: float, wanted: Collection[str], *, is_stepped: bool) -> Mapping[str, Any]:
        """The uniforms of shaders/lib and of mouse.glsl. The expensive ones are computed only if they are `wanted`."""
        clock = self._layer.clock
        loop_seconds = clock.span if clock.loop else 0.0
        values: dict[str, Any] = {"output_size": self._layer.size, "loop_seconds": loop_seconds}
        if "mouse_state" in wanted:
            values["mouse_state"] = draw_mouse(self._workspace, self._layer, time, is_stepped=is_stepped)
        if "trail_field" in wanted:
            values["trail_field"] = self._trail.at(time)
        if "message_strip" in wanted:
            values["message_strip"] = self._fronts.strip(self._fronts.crossings(time))
        if any(name in wanted for name in ("noise_cells", "curl_cells")):
            values |= self._noise | slide_uniforms(NOISE_DRIFT * time, NOISE_DRIFT * loop_seconds)
        return values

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
        day = start + timedelta((since_midnight + time) // 86400)
        return day.year, day.month, day.day, ramp(since_midnight + time, 86400)
