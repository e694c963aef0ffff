"""Draws the wakefulness of the plaster, and the moments of the trail that the wall leans towards.

Wakefulness is a field over the frame. At 0 the relief is flat under a straight light, and at 1 it is deep under a raking light.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.ghost import Ghost
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.input_history import HistorySpec, InputHistory
from ..kit.trail import Trail, TrailStyle
from .params import RakingLightParams

SWITCH_SECONDS = 0.6  # with reduced motion, the duration of each tap's change
TRAIL_CUTOFF = 1e-3  # a trail this faint has no visible effect on the plaster
MOMENT_BLOCKS = 8


class Wakefulness(NamedTuple):
    corners: Target  # as wake.frag describes them
    moments: Target  # as moments.frag describes them


class TrailWakefulness:
    """Wakefulness from the pointer's trail."""

    def __init__(self, workspace: Workspace, layer: Layer, side: float, relief_size: Floats) -> None:
        """`side` is the relief's nominal side in short sides of the frame. `relief_size` is measured in those sides."""
        params, signals = layer.params_of(RakingLightParams), layer.signals
        across, down = np.minimum(relief_size * side, np.array(layer.size) / min(layer.size)) / 2
        style = TrailStyle(
            persistence=signals["persistence"],
            life_seconds=signals["life_seconds"],
            strength=signals["strength"],
            brush=signals["brush"],
            brush_unit=side * max(1.0, *relief_size),
            roam=(across, down),
            cutoff=TRAIL_CUTOFF,
        )
        if params.touch:
            style = style._replace(rate=36.0, columns=128, wanderers=0.45)
        self.trail_rate = params.trail_rate or style.rate
        self._trail = Trail(workspace, layer, style._replace(rate=self.trail_rate))
        self._workspace, self._input = workspace, layer.input

    def at(self, time: float, awake: float) -> Wakefulness:
        workspace, trail = self._workspace, self._trail.at(time)
        corners = workspace.scratch("corners", Size(trail.size.width + 1, trail.size.height + 1), dtype="nu2")
        moments = workspace.scratch("moments", Size(MOMENT_BLOCKS, MOMENT_BLOCKS))
        workspace.gpu.program("raking_light/wake.frag").draw(corners, trail=trail, awake=awake)
        workspace.gpu.program("raking_light/moments.frag", BLOCKS=MOMENT_BLOCKS).draw(moments, trail=trail)
        return Wakefulness(corners, moments)

    def key(self, time: float) -> object:
        return None if self._trail.is_empty(time) else time

    def best_moment(self) -> float:
        """Returns the time at which the centre is most awake, in the first four seconds of the script or of the clip."""
        entries = [*self._input.pointer[:1], *self._input.taps[:1]]
        begin = min((entry.at for entry in entries), default=self._input.clock.start)
        return float(max(begin + np.arange(1, 17) / 4, key=self._central_wakefulness))

    def _central_wakefulness(self, time: float) -> float:
        trail = self._trail.at(time).read()[..., 0]
        down, across = (np.hanning(count + 2)[1:-1] ** 2 for count in trail.shape)
        return float(down @ trail @ across)


class TapWakefulness:
    """Even wakefulness, for reduced motion. The first tap lowers the light, the next straightens it, and so on."""

    def __init__(self, workspace: Workspace, layer: Layer) -> None:
        # The taps do not repeat in a loop, where an odd number of them would not bring the light back.
        input = replace(layer.input, clock=replace(layer.input.clock, loop=False))
        self._history = workspace.keep(InputHistory, workspace.gpu, input, HistorySpec(Ghost()), layer.name)
        self._workspace, self._taps = workspace, self._history.source.taps
        self._first_tap = next((tap.at for tap in input.taps), None)

    def at(self, time: float, awake: float) -> Wakefulness:
        workspace = self._workspace
        corners = workspace.scratch("corners", Size(2, 2), dtype="nu2")
        moments = workspace.scratch("moments", Size(1, 1))
        program = workspace.gpu.program("raking_light/switch.frag", SWITCH_SECONDS=SWITCH_SECONDS)
        program.draw(corners, input_history=self._history.at(time), awake=awake)
        moments.clear()
        return Wakefulness(corners, moments)

    def key(self, time: float) -> object:
        count = self._taps.count(time)
        return count, time if count > self._taps.count(time - SWITCH_SECONDS) else None

    def best_moment(self) -> float:
        return 0.0 if self._first_tap is None else self._first_tap + SWITCH_SECONDS
