"""State on the GPU that advances on a fixed tick of its own, such as a trail or a feedback buffer."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...gpu.context import Gpu
from ...gpu.recorder import is_intercepted
from ...gpu.target import Target
from ...scene.clock import LayerClock
from ...scene.units import Size
from .input_history import TICK_MARGIN

# Draws one tick. It reads the `latest` target of each `PingPong`, draws on the `previous` one, and calls `swap`.
Step = Callable[[int], None]


class PingPong:
    """Two targets that take turns to hold the latest state. After a swap, `previous` holds the state before it."""

    def __init__(self, gpu: Gpu, size: Size, components: int = 4, dtype: str = "f2", smooth: bool = False) -> None:
        self._context = gpu.context
        self.latest, self.previous = (gpu.target(size, components, dtype, smooth=smooth) for _ in range(2))

    @property
    def targets(self) -> tuple[Target, Target]:
        return self.latest, self.previous

    def swap(self) -> None:
        if not is_intercepted(self._context, Swap(self)):
            self.latest, self.previous = self.previous, self.latest


class Swap(NamedTuple):
    """The recorded command for `PingPong.swap`."""

    pair: PingPong


class Advance(NamedTuple):
    """The recorded command for `Stepper.advance`."""

    stepper: "Stepper"
    time: float
    step: Step
    breakpoints: Sequence[float]


class Stepper:
    """Runs the ticks that are needed to reach a time, in whatever order times are asked for.

    With `memory_ticks`, the state must depend only on that many of the latest ticks, bit for bit. A jump in time then
    replays only those, ticks before 0 exist too, and a loop repeats exactly. Without it, the state starts at tick 0.
    """

    def __init__(
        self, gpu: Gpu, clock: LayerClock, rate: float, state: Sequence[PingPong], memory_ticks: int | None = None
    ) -> None:
        """`rate` is in ticks per second. In a loop, it must fit the loop: see `LayerClock.fit`."""
        self.clock, self.rate, self.state, self.memory_ticks = clock, rate, state, memory_ticks
        self.origin = 0.0 if memory_ticks is None else clock.origin
        self._context = gpu.context
        self._next_tick: int | None = None

    def ticks_at(self, time: float) -> float:
        """The time in ticks. The whole part is the latest tick, and the fraction is the progress towards the next one."""
        return (time - self.origin) * self.rate + TICK_MARGIN

    def time_of(self, tick: int) -> float:
        return self.origin + tick / self.rate

    def resume_after(self, tick: int | None) -> None:
        """Declares that the caller has restored the state that followed `tick`, or with None that the state is stale."""
        self._next_tick = None if tick is None else tick + 1

    def advance(self, time: float, step: Step, breakpoints: Sequence[float] = ()) -> None:
        """Brings the state to the latest tick. `breakpoints` are those of the signals that `step` reads."""
        if is_intercepted(self._context, Advance(self, time, step, breakpoints)):
            return
        last = math.floor(self.ticks_at(time))
        earliest = 0 if self.memory_ticks is None else last - self.memory_ticks
        first, self._next_tick = self._next_tick, None  # a step may be interrupted
        if first is None or not earliest <= first <= last + 1:
            first = earliest
            for pair in self.state:
                for target in pair.targets:
                    target.clear()
        for tick in range(first, last + 1):
            step(tick)
        self._next_tick = last + 1
