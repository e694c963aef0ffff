"""The gradient effect. The mesh is smooth, so it is computed on a small target, and then enlarged and given its grain."""

import math
from functools import partial
from typing import Any

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.recorder import ramp
from ...gpu.workspace import Workspace
from ...scene.color import Color
from ...scene.ghost import Ghost
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.drift import Drift
from ..kit.effect import Effect
from ..kit.input_history import HistorySpec, kept_history
from .params import GradientParams

MESH_TEXELS = 400 * 225  # the area of the small target, unless the frame is smaller or very large
MAX_ENLARGEMENT = 6
MIN_POINTS = 4  # a shorter list of colours is repeated
RADIANS_PER_SECOND = 0.3  # of a typical wave, at a flow of 1
TRAVEL_PERIOD = 16 * math.tau  # every wave in mesh.glsl completes whole cycles over this distance
LEAN_SECONDS, LEAN_RATE = 1.6, 60  # the mesh follows the pointer's average over this time, sampled at this rate

State = dict[str, Any]


class Gradient(Effect[GradientParams, State]):
    reads = ("pointer",)

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._drift = Drift(self.signal("flow"), self.clock)
        self._history = kept_history(workspace, layer, HistorySpec(Ghost(), LEAN_RATE, LEAN_SECONDS, LEAN_SECONDS))
        scale = math.sqrt(MESH_TEXELS / (size.width * size.height))
        self._mesh_size = size.scaled(min(max(scale, 1 / MAX_ENLARGEMENT), 1, 2048 / max(size)))
        points = max(len(_repeated(colors)) for colors in self.signal("colors").values)
        self._colors = self.signal("colors").map(partial(_at_points, points))
        self._program = self.gpu.program("gradient/mesh.frag", "gradient/mesh.vert", POINTS=points)
        # The pattern is stretched halfway to the frame's shape, so that a banner still shows every colour.
        stretch = layer.size.aspect**0.25
        self._constants = {"extent": (stretch, 1 / stretch), "seed": layer.seed}

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock) and layer.signals["flow"].is_constant

    def picture_key(self, time: float) -> object:
        stands_still = self.signal("flow").range == (0, 0) and not self.input.pointer
        return None if stands_still or self.layer.reduced_motion else time

    def state(self, time: float) -> State:
        params = self.params_at(time)
        distances = (0.0, 0.0) if self.layer.reduced_motion else self._drift.distances(self.clock.wrap(time))
        distance, lap = (RADIANS_PER_SECOND * one for one in distances)
        # In a loop, the waves' phases go round a small circle, so that a short loop is as calm as a long one.
        radius = lap / math.tau
        travel = (0.0, radius, ramp(distance / radius, math.tau)) if lap else (ramp(distance, TRAVEL_PERIOD), 0.0, 0.0)
        mesh = self.workspace.scratch("mesh", self._mesh_size, dtype="nu2", smooth=True)
        self._program.draw(
            mesh,
            shared=self._constants,
            **{name: getattr(params, name) for name in ("warp", "folds", "softness", "zoom")},
            colors=np.array(self._colors.at(self.clock.wrap(time))),
            travel=travel,
            lean=0.0 if self.layer.reduced_motion else params.lean,
            lean_seconds=LEAN_SECONDS,
            input_history=self._history.at(time),
            ground=self.ground(params.ground),
        )
        return {"mesh": mesh, "grain": params.grain}

    def draw(self, state: State, canvas: Canvas) -> None:
        canvas.draw(self.gpu.program("gradient/show.frag"), **state)


def _repeated(colors: tuple[Color, ...]) -> tuple[Color, ...]:
    return colors * math.ceil(MIN_POINTS / len(colors))


def _at_points(points: int, colors: tuple[Color, ...]) -> tuple[Color, ...]:
    """A colour for each point. Keyframes' lists are stretched to one length, so that they can be blended."""
    colors = _repeated(colors)
    return tuple(colors[index * len(colors) // points] for index in range(points))
