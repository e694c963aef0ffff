"""Fitting a clip under a file size: drawn once, then encoded as often as it takes."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, RenderError
from ..scene.scene import Scene
from ..scene.units import Size, show_bytes
from .encoder import Clip, Encoder, Pixels
from .spool import open_spool, replay

# The lossless copy takes up to about 2 bytes a pixel, or 3 at 16 bits. This is a minute of 1080p at 30 fps.
MOST_PIXELS = 4_000_000_000
LOWEST_RATE = 12
SMALLEST_SIDE = 96  # of the longer side
LEAST_USED = 0.75  # of the budget
MOST_TRIES = 8


class Trial(NamedTuple):
    bytes: int
    encoder: Encoder


def check_budget(scene: Scene) -> None:
    if scene.clock.frames * scene.size.width * scene.size.height > MOST_PIXELS:
        most = MOST_PIXELS / (scene.size.width * scene.size.height) / scene.fps
        raise InputError(
            f"max_size keeps a lossless copy on disk, which at this size and rate is limited to {most:.0f} s"
        )


class Budgeted(Encoder):
    """Gives up quality first, then frame rate, and only then size."""

    def __init__(self, kind: type[Encoder], path: Path, clip: Clip, budget: int) -> None:
        super().__init__(path, clip)
        self._kind, self._budget, self._bits = kind, budget, kind.bits(self.scene)
        self._spool = self.resources.enter_context(open_spool(path.with_name("spool"), self.scene, self._bits))
        self._trials: dict[tuple[float, int, Size], Trial] = {}
        self._best: Trial | None = None

    def write(self, frame: Pixels) -> None:
        self._spool.write(frame)

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._spool.finish()
        self._progress = progress
        self._search()
        if self._best is None:
            least = min(self._trials.values(), key=lambda trial: trial.bytes)
            raise RenderError(
                f"it cannot fit in {show_bytes(self._budget)}. The smallest reached was {show_bytes(least.bytes)}, "
                f"with {self._trade(least.encoder) or 'nothing to trade'}"
            )
        self.traded, self.frames = self._trade(self._best.encoder), self._best.encoder.frames

    def _search(self) -> None:
        size, every = self.scene.size, 1
        if self._try(0, 1, size) <= self._budget:
            return
        hardest = float(self._kind.squeezes)
        for every in range(1, max(1, min(int(self.scene.fps / LOWEST_RATE), self.frames)) + 1):
            if (reached := self._try(hardest, every, size)) > self._budget:
                continue
            if self._kind.squeezes:
                self._close_in(partial(self._try, every=every, size=size))
            elif reached < LEAST_USED * self._budget:
                every -= 1  # a lossless format has no quality to fill the rest with, so it gives a little size instead
                break
            return
        most = min(1.0, SMALLEST_SIDE / max(size))

        def shrunk(amount: float) -> int:
            sides = (max(min(side, 16), 2 * round(side * most**amount / 2)) for side in size)
            return self._try(hardest, every, Size(*sides) if amount and most < 1 else size)

        if shrunk(1) <= self._budget:
            self._close_in(shrunk)

    def _close_in(self, size_at: Callable[[float], int]) -> None:
        """`size_at` falls from 0 to 1, where it fits, and roughly exponentially."""
        over, under, enough = 0.0, 1.0, self._kind.enough_of_a_budget
        aim = (0.6 + 0.4 * enough) * self._budget
        if size_at(over) <= self._budget:
            return
        for _ in range(MOST_TRIES):
            if size_at(under) >= enough * self._budget:
                return
            guess = math.log(size_at(over) / aim) / math.log(size_at(over) / size_at(under))
            amount = over + (under - over) * min(max(guess, 0.1), 0.9)
            over, under = (over, amount) if size_at(amount) <= self._budget else (amount, under)

    def _try(self, squeeze: float, every: int, size: Size) -> int:
        """Encodes once, and keeps the file if it is the largest so far that fits."""
        if (key := (squeeze, every, size)) in self._trials:
            return self._trials[key].bytes
        drawn = self.scene.clock.frames
        kept = math.ceil(drawn / every)
        seconds = drawn / self.scene.fps
        scene = self.scene.model_copy(update={"size": size, "seconds": float(seconds), "fps": Fraction(kept) / seconds})
        path = self.path.with_stem("trial")
        with self._kind(path, replace(self.clip, scene=scene, squeeze=squeeze)) as encoder:
            for index, frame in enumerate(replay(self._spool.path, size, self._bits, resized=size != self.scene.size)):
                if index % every == 0:
                    encoder.write(frame)
                self._progress(1 - 0.7 ** (len(self._trials) + index / drawn))
            encoder.finish()
        trial = self._trials[key] = Trial(path.stat().st_size, encoder)
        if (self._best.bytes if self._best else 0) < trial.bytes <= self._budget:
            self._best = trial
            path.replace(self.path)
        return trial.bytes

    def _trade(self, encoder: Encoder) -> str:
        first = next(iter(self._trials.values())).encoder
        changes = ((words(encoder), words(first)) for words in _TRADED)
        return ", ".join(f"{after} instead of {before}" for after, before in changes if after != before)


_TRADED: tuple[Callable[[Encoder], str], ...] = (
    lambda encoder: encoder.setting,
    lambda encoder: f"{float(encoder.scene.fps):.4g} fps",
    lambda encoder: str(encoder.scene.size),
)
