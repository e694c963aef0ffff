"""Works out which random arrangement, or shuffle, is shown at a time.

Each click or tap brings the next shuffle. A shuffle depends only on its number and the layer's seed.
"""

from typing import NamedTuple

import numpy as np

from ...scene.ghost import Ghost
from ...scene.input import Input
from ...scene.layer import Layer

MAX_CHANGES = 16  # that are animated at the same time


class ShuffleChange(NamedTuple):
    """A tap that is still being animated."""

    shuffle: int  # the number of the shuffle that the tap brings
    age: float
    place: tuple[float, float]


class Shuffles:
    """The sequence of shuffles. In a loop, the last tap brings the first shuffle again."""

    def __init__(self, layer: Layer, tap_seconds: float) -> None:
        self._clock, self._seed = layer.clock, layer.seed
        script = Input(layer.clock, ghost=False) if layer.reduced_motion else layer.input
        self._clicks = script.with_ghost(Ghost(tap_seconds=tap_seconds, seed=layer.seed)).clicks
        # The number of shuffles in a loop, or None if the clip does not loop.
        self.cycle = max(1, self._clicks.per_loop or 0) if layer.clock.loop else None

    def random(self, shuffle: int, purpose: int = 0) -> np.random.Generator:
        return np.random.default_rng([self._seed, purpose, self.number(shuffle) % 2**32])

    def number(self, shuffle: int) -> int:
        return shuffle % self.cycle if self.cycle else shuffle

    def at(self, time: float, within: float) -> tuple[int, list[ShuffleChange]]:
        """Returns the shuffle that was shown `within` seconds before `time`, and the taps since then, oldest first."""
        time = self._clock.wrap(time)
        latest = self._clicks.count(time)
        settled = max(self._clicks.count(time - within), latest - MAX_CHANGES)
        taps = enumerate(self._clicks.numbered(settled, latest).tolist(), settled + 1)
        return settled, [ShuffleChange(shuffle, time - at, (x, y)) for shuffle, (at, x, y) in taps]
