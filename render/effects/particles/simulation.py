"""Steps the dots on a fixed tick, and gives their positions at times that may be requested in any order.

Time is cut into episodes. Each begins from the same known state and is eased back to it at its end, so no frame needs
more history than its own episode, however late it is, and a loop closes exactly.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import smoothstep
from .pointer import ParticlePointer, PointerState
from .space import Array

# The state is saved at this interval. Motion blur and tiles request slightly earlier times, which then restart from
# one of the last two checkpoints.
CHECKPOINT_TICKS = 32
TICKS_PER_REPORT = 256  # between two progress reports


class DotState(NamedTuple):
    """The state of all dots after a tick. Its arrays are never modified."""

    position: Array
    velocity: Array
    grip: tuple[Array, Array] | None = None  # how firmly the pointer holds each dot, and where it took hold


class Episode(NamedTuple):
    """A period of motion. If it has an `end`, the dots glide back to their initial state in its last `reset_seconds`."""

    begin: float
    end: float = np.inf
    reset_seconds: float = 1.0


Step = Callable[[DotState, float, PointerState], DotState]


class Simulation:
    def __init__(self, first: DotState, step: Step, pointer: ParticlePointer, tick_seconds: float) -> None:
        self._first = first
        self._step = step
        self._pointer = pointer
        self._tick_seconds = tick_seconds
        # Receives the progress, from 0 to 1, when many ticks have to be stepped at once.
        self.progress: Callable[[float], None] = lambda _: None
        self._begin: float | None = None
        self._known: dict[int, DotState] = {}

    def positions(self, time: float, episode: Episode | None) -> Array:
        if episode is None:
            return self._first.position
        if episode.begin != self._begin:
            self._begin = episode.begin
            self._known = {0: self._first}
        ticks = max(time - episode.begin, 0.0) / self._tick_seconds
        tick = int(ticks)
        self._advance(episode.begin, tick + 1)
        before, after = self._known[tick].position, self._known[tick + 1].position
        positions: Array = before + (after - before) * (ticks - tick)
        if reset := float(smoothstep(1 - (episode.end - time) / episode.reset_seconds)):
            positions += (self._first.position - positions) * reset
        return positions

    def _advance(self, begin: float, goal: int) -> None:
        """Steps until the states at the tick `goal` and at the tick before it are both known."""
        if goal - 1 in self._known and goal in self._known:
            return
        reached = max(tick for tick in self._known if tick < goal)
        for start in range(reached, goal, TICKS_PER_REPORT):
            if start > reached:
                self.progress((start - reached) / (goal - reached))
            self._step_through(begin, start, min(start + TICKS_PER_REPORT, goal))

    def _step_through(self, begin: float, reached: int, goal: int) -> None:
        times = begin + np.arange(reached, goal) * self._tick_seconds
        pointer_states = self._pointer.pointer_states(times, self._tick_seconds)
        for tick, time, pointer in zip(range(reached + 1, goal + 1), times.tolist(), pointer_states, strict=True):
            self._known[tick] = self._step(self._known[tick - 1], time, pointer)
            latest = tick - tick % CHECKPOINT_TICKS
            kept = (0, latest - CHECKPOINT_TICKS, latest, tick - 1, tick)
            self._known = {key: self._known[key] for key in kept if key in self._known}
