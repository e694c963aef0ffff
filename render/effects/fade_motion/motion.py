"""Computes how the word and its trail respond to the pointer.

Positions are in frame heights from the word's centre, with y pointing down.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...scene.ghost import Ghost, Sine, Wave, WavePath
from ...scene.input import InputSource
from ...scene.layer import Layer
from ...scene.smooth import smoothstep

CENTRE = (0.5, 0.42)  # the word's default position, in fractions of the frame
# The ghost moves in a small box around the word, as the sum of three sines on each axis.
GHOST_AXES = ((0.20, 0.0), (0.0, 0.13))
GHOST_WEIGHTS = (0.55, 0.30, 0.15)
GHOST_RATES = ((2.3, 3.7, 6.1), (1.9, 4.3, 7.3))
SHAKE_RATES = (1.25, -0.71)
LEAN_RATE, REEL_RATE = 16, 12
FAR_DISTANCE, FAR_REEL, NEAR_REEL = 0.62, 1.15, 0.55
# A tap pulls the word as a pointer would. The pull peaks after the first of these times, and ends after the second.
TAP_PEAK_SECONDS, TAP_SECONDS = 0.12, 0.9

# Exponential easing is a weighted mean of the recent past, so it needs no earlier frame. One second of history is
# enough, because the weight of anything older is below e^-12.
AGES = (np.arange(240) + 0.5) / 240


class Pose(NamedTuple):
    pointer: Floats
    strength: float  # 1 with a pointer, and 0 without one
    lean: Floats  # x and y, each from -1 to 1
    reel: float  # multiplies the trail's length
    shake_phases: Floats


class Motion:
    """Gives the word's `Pose` at any time."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self._shake_rates = np.array([layer.clock.fit(rate) for rate in SHAKE_RATES])
        random = np.random.default_rng(layer.seed)
        self._waves = tuple(
            Wave((weight * x, weight * y), (Sine(rate, random.uniform(0, 2 * np.pi)),))
            for (x, y), rates in zip(GHOST_AXES, GHOST_RATES, strict=True)
            for weight, rate in zip(GHOST_WEIGHTS, rates, strict=True)
        )
        self._shake_phases = random.uniform(0, 2 * np.pi, 2)
        self._input_around = lru_cache(maxsize=1)(self._make_input)

    def at(self, time: float, centre: tuple[float, float] = CENTRE) -> Pose:
        """`centre` is the word's position, in fractions of the frame."""
        if self._layer.reduced_motion:
            return Pose(np.zeros(2), 0.0, np.zeros(2), 1.0, self._shake_phases)
        history = _pointer_history(self._input_around(centre), self._layer.clock.wrap(time))
        offset = history[:, :2] - centre
        strength = np.clip(history[:, 2], 0, 1)
        pointer = offset * (self._layer.size.aspect, 1)
        nearness = np.clip(1 - np.hypot(*pointer.T) / FAR_DISTANCE, 0, 1)
        full_reel = FAR_REEL + (NEAR_REEL - FAR_REEL) * nearness
        reel = 1 + strength * (full_reel - 1)
        lean = np.clip(2 * offset, -1, 1) * strength[:, None]
        return Pose(
            _eased(pointer, LEAN_RATE),
            float(_eased(strength, LEAN_RATE)),
            _eased(lean, LEAN_RATE),
            float(_eased(reel, REEL_RATE)),
            self._shake_phases + self._shake_rates * time,
        )

    def _make_input(self, centre: tuple[float, float]) -> InputSource:
        return self._layer.input.with_ghost(Ghost(WavePath(centre, self._waves), rest=centre))


def _pointer_history(source: InputSource, time: float) -> Floats:
    """Returns a row of x, y and presence for each of AGES. A tap briefly moves the pointer to its own position."""
    times = time - AGES
    history = source.pointer(times)
    for at, x, y in source.taps.between(times[-1] - TAP_SECONDS, time):
        pull = np.interp(times - at, [0, TAP_PEAK_SECONDS, TAP_SECONDS], [0, 1, 0])[:, None]
        history += ((x, y, 1) - history) * smoothstep(pull)
    return history


def _eased(history: Floats, rate: float) -> Floats:
    weights = np.exp(-rate * AGES)
    mean: Floats = weights @ history / weights.sum()
    return mean
