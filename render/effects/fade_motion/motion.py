"""Gives shaders/fade_motion/state.frag the input and the phases from which it computes the word's pose."""

import math
from typing import Any

import numpy as np

from ...gpu.recorder import ramp
from ...gpu.workspace import Workspace
from ...scene.ghost import Ghost, Point, Sine, Wave, WavePath
from ...scene.layer import Layer
from ..kit.input_history import HistorySpec, kept_history

# The ghost moves in a small box around the word, as the sum of three sines on each axis.
GHOST_AXES = ((0.20, 0.0), (0.0, 0.13))
GHOST_WEIGHTS = (0.55, 0.30, 0.15)
GHOST_RATES = ((2.3, 3.7, 6.1), (1.9, 4.3, 7.3))
SHAKE_RATES = (1.25, -0.71)
TAP_SECONDS = 0.9  # how long a tap pulls the word
SAMPLE_RATE, HISTORY_SECONDS = 120, 0.75  # older input weighs less than e^-9 in the easing


class Motion:
    def __init__(self, layer: Layer, workspace: Workspace, first_centre: Point) -> None:
        """Positions are fractions of the frame."""
        self._first_centre = first_centre
        random = np.random.default_rng(layer.seed)
        waves = tuple(
            Wave((weight * x, weight * y), (Sine(rate, random.uniform(0, math.tau)),))
            for (x, y), rates in zip(GHOST_AXES, GHOST_RATES, strict=True)
            for weight, rate in zip(GHOST_WEIGHTS, rates, strict=True)
        )
        rates = (0.0 if layer.reduced_motion else layer.clock.fit(rate) for rate in SHAKE_RATES)
        self._shakes = [Sine(rate, random.uniform(0, math.tau)) for rate in rates]
        ghost = Ghost(WavePath(first_centre, waves), rest=first_centre)
        spec = HistorySpec(ghost, SAMPLE_RATE, HISTORY_SECONDS, memory_seconds=TAP_SECONDS + HISTORY_SECONDS)
        self._history = None if layer.reduced_motion else kept_history(workspace, layer, spec)

    def uniforms(self, time: float, centre: Point) -> dict[str, Any]:
        """The uniforms of state.frag at a time. If the word has moved, the automatic pointer is shifted with it."""
        history = self._history
        return {
            "input_history": history and history.at(time),
            "sample_count": history.sample_count if history else 0,
            "centre": centre,
            "ghost_shift": (centre[0] - self._first_centre[0], centre[1] - self._first_centre[1]),
            "shake_phases": tuple(ramp(phase + rate * time, math.tau) for rate, phase in self._shakes),
        }
