"""Which deal shows at a time. Each tap brings the next, and a deal depends only on its number and the seed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...scene.pointer import PointerPath
from ...scene.scene import Scene

GHOST_PHASE = 0.4  # how far into each of its turns the ghost taps
MOST_AT_ONCE = 16


class Change(NamedTuple):
    deal: int  # the one that this tap brings
    age: float
    place: tuple[float, float]


def scripted_taps(scene: Scene) -> list[tuple[float, float, float]]:
    """Time, x and y of the timeline's taps and presses; in a loop, of those inside it."""
    path = PointerPath(scene.pointer)
    presses = path.presses[::2]
    taps = [(tap.at, tap.x, tap.y) for tap in scene.tap] + [
        (at, x, y) for at, (x, y) in zip(presses.tolist(), path.at(presses).place.tolist(), strict=True)
    ]
    inside = [tap for tap in taps if not scene.loop or 0 <= tap[0] - scene.start < scene.clock.span]
    # A press and a tap at one moment are one click.
    return sorted({tap[0]: tap for tap in inside}.values())


class Taps:
    """The timeline's taps or, if it has none, the ghost's. In a loop, the last tap deals the first deal again."""

    def __init__(self, scene: Scene, ghost_seconds: float) -> None:
        self._clock, self._seed = scene.clock, scene.seed
        self._start = scene.start if scene.loop else 0.0
        self._script = [] if scene.reduced_motion else scripted_taps(scene)
        self._times = np.array([tap[0] for tap in self._script])
        self._ghost = scene.ghost and not scene.reduced_motion and not self._script
        ghost_taps = max(2, round(self._clock.span / ghost_seconds)) * self._ghost
        # How many deals there are before they repeat, or 0 if they never do.
        self.cycle = (len(self._script) or ghost_taps or 1) if scene.loop else 0
        self._ghost_seconds = self._clock.span / self.cycle if scene.loop else ghost_seconds

    def random(self, deal: int, purpose: int = 0) -> np.random.Generator:
        return np.random.default_rng([self._seed, purpose, self.number(deal) % 2**32])

    def number(self, deal: int) -> int:
        return deal % self.cycle if self.cycle else deal

    def at(self, time: float, within: float) -> tuple[int, list[Change]]:
        """The deal that showed `within` seconds ago, and the taps since then, oldest first."""
        time = self._clock.wrap(time)
        latest = self._count(time)
        changes = list(self._back_from(latest, time, within))[::-1]
        return latest - len(changes), changes

    def _count(self, time: float) -> int:
        if self._ghost:
            return int((time - self._start) / self._ghost_seconds + 1 - GHOST_PHASE)
        return int(np.searchsorted(self._times, time, side="right"))

    def _back_from(self, latest: int, time: float, within: float) -> Iterator[Change]:
        for deal in range(latest, latest - MOST_AT_ONCE, -1):
            if not (self._ghost or self._script) or (deal < 1 and not self.cycle):
                return
            if self._ghost:
                at = self._start + (deal - 1 + GHOST_PHASE) * self._ghost_seconds
                x, y = self.random(deal, purpose=1).uniform(0.2, 0.8, 2).tolist()
            else:
                laps, index = divmod(deal - 1, len(self._script))
                at, x, y = self._script[index]
                at += laps * self._clock.span
            if time - at >= within:
                return
            yield Change(deal, max(time - at, 0.0), (x, y))
