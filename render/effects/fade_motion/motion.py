"""How the word and its trail answer the pointer. Places are in frame heights from the word's centre, with y down."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...scene.layer import Layer
from ...scene.smooth import smoothstep

CENTRE = (0.5, 0.42)  # of the usual word, in parts of the frame
GHOST_BOX = np.array([0.20, 0.13])
GHOST_WEIGHTS = np.array([0.55, 0.30, 0.15])
GHOST_RATES = ((2.3, 3.7, 6.1), (1.9, 4.3, 7.3))
SHAKE_RATES = (1.25, -0.71)
LEAN_RATE, REEL_RATE = 16, 12
FAR_DISTANCE, FAR_REEL, NEAR_REEL = 0.62, 1.15, 0.55
# A tap tugs the word: how long it takes to take hold, and to have let go.
TUG_ATTACK_SECONDS, TUG_SECONDS = 0.12, 0.9

# Easing at a rate is a weighted mean of the recent past, which needs no earlier frame. After a second, e^-12 is left.
AGES = (np.arange(240) + 0.5) / 240


class Pose(NamedTuple):
    pointer: Floats
    strength: float  # 0 with no pointer at all
    lean: Floats  # each from -1 to 1
    reel: float  # times the trail's length
    shake_phases: Floats


class Motion:
    def __init__(self, layer: Layer) -> None:
        self._clock = layer.clock
        self._aspect = layer.size.aspect
        self._still = layer.reduced_motion
        self._has_ghost = layer.input.ghost
        self._ghost_rates = np.array([[self._clock.fit(rate) for rate in axis] for axis in GHOST_RATES])
        self._shake_rates = np.array([self._clock.fit(rate) for rate in SHAKE_RATES])
        random = np.random.default_rng(layer.seed)
        self._ghost_phases = random.uniform(0, 2 * np.pi, (2, 3))
        self._shake_phases = random.uniform(0, 2 * np.pi, 2)
        self._input = layer.input
        self._steering = lru_cache(maxsize=1)(self._steering_round)
        self._taps = layer.input.tap_table

    def at(self, time: float, centre: tuple[float, float] = CENTRE) -> Pose:
        """`centre` is the word's, in parts of the frame."""
        if self._still:
            return Pose(np.zeros(2), 0.0, np.zeros(2), 1.0, self._shake_phases)
        times = time - AGES
        steered = self._with_taps(times, self._steering(centre)(times))
        offset = steered[:, :2] - centre
        strength = np.clip(steered[:, 2], 0, 1)
        pointer = offset * (self._aspect, 1)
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

    def _steering_round(self, centre: tuple[float, float]) -> Callable[[Floats], Floats]:
        """The pointer at any times, with a ghost round this centre."""
        return self._input.steered(partial(self._ghost, centre)).at

    def _ghost(self, centre: tuple[float, float], times: Floats) -> Floats:
        if not self._has_ghost:
            return np.tile((*centre, 0.0), (len(times), 1))
        waves = np.sin(self._ghost_rates * times[:, None, None] + self._ghost_phases) @ GHOST_WEIGHTS
        return np.column_stack([centre + GHOST_BOX * waves, np.ones(len(times))])

    def _with_taps(self, times: Floats, steered: Floats) -> Floats:
        """A tap tugs as a pointer would, and lets go."""
        if not len(self._taps):
            return steered
        times = self._clock.wrap(times)
        ages = times[:, None] - self._taps[:, 0]
        if self._clock.loop:
            ages %= self._clock.span
        for tap in np.flatnonzero(((ages > 0) & (ages < TUG_SECONDS)).any(axis=0)):
            hold = np.interp(ages[:, tap], [0, TUG_ATTACK_SECONDS, TUG_SECONDS], [0, 1, 0])[:, None]
            steered = steered + (np.r_[self._taps[tap, 1:], 1] - steered) * smoothstep(hold)
        return steered


def _eased(history: Floats, rate: float) -> Floats:
    weights = np.exp(-rate * AGES)
    mean: Floats = weights @ history / weights.sum()
    return mean
