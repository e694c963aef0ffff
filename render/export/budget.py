"""Fitting a clip under a file size: drawn once, then encoded as often as it takes."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..arrays import NV12, Layout
from ..errors import InputError, RenderError
from ..scene.delivery import Delivery
from ..scene.units import Size, show_bytes
from .encoder import Clip, Encoder, Pixels
from .resample import open_playable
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


def check_budget(delivery: Delivery) -> None:
    most_frames = MOST_PIXELS / (delivery.size.width * delivery.size.height)
    if delivery.clock.frames > most_frames:
        seconds = most_frames / delivery.fps
        raise InputError(
            f"max_size keeps a lossless copy on disk, which at this size and rate is limited to {seconds:.0f} s"
        )


class Budgeted(Encoder):
    """Gives up speed first, then quality, then frame rate, and only then size."""

    def __init__(self, kind: type[Encoder], path: Path, clip: Clip, budget: int) -> None:
        super().__init__(path, clip)
        self._kind = kind
        self._budget = budget
        self._layout: Layout = NV12 if kind.takes_nv12(self.delivery) else kind.bits(self.delivery)
        self._spool = path.with_name("spool")
        self._trials: dict[tuple[float, int, Size], Trial] = {}
        self._best: Trial | None = None
        self._aim = (0.6 + 0.4 * kind.enough_of_a_budget) * budget
        self._trial_path = path.with_stem("trial")
        # The first try gives nothing up, and is made while the clip is drawn.
        first = replace(clip, hurried=kind.can_hurry(self.delivery))
        self._writers: list[Encoder] = []
        if self._layout == NV12:
            first = replace(first, spool=self._spool)
        else:
            self._writers.append(self.resources.enter_context(open_spool(self._spool, self.delivery, self._layout)))
        self._first = self.resources.enter_context(open_playable(kind, self._trial_path, first))
        self._writers.append(self._first)

    def write(self, frame: Pixels) -> None:
        for writer in self._writers:
            writer.write(frame)

    def end(self) -> None:
        while self._writers:
            self._writers.pop(0).finish()

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        progress(0)
        self.end()
        if self._trial_path.stat().st_size <= self._budget:
            self._trial_path.replace(self.path)
            self.frames = self._first.frames
            return
        if not self._first.clip.hurried:
            self._record((0, 1, self.delivery.size), self._first)
        self._progress = progress
        self._search()
        if self._best is None:
            least = min(self._trials.values(), key=lambda trial: trial.bytes)
            raise RenderError(
                f"it cannot fit in {show_bytes(self._budget)}. The smallest reached was {show_bytes(least.bytes)}, "
                f"with {self._trade(least.encoder) or 'nothing to trade'}"
            )
        self.traded = self._trade(self._best.encoder)
        self.frames = self._best.encoder.frames

    def _search(self) -> None:
        size = self.delivery.size
        if self._try(0, 1, size) <= self._budget:
            return
        over, under = self._guess_a_squeeze()
        if under < 1:
            self._close_in(partial(self._try, every=1, size=size), over, under)
            return
        hardest = 1.0 if self._kind.squeezes else 0.0
        sparsest = min(int(self.delivery.fps / LOWEST_RATE), self.frames)
        every = 1  # one frame in so many is kept
        while self._try(hardest, every, size) > self._budget and every < sparsest:
            every += 1
        reached = self._try(hardest, every, size)
        if reached > self._budget:
            self._shrink(hardest, every)
        elif self._kind.squeezes:
            self._close_in(partial(self._try, every=every, size=size), over if every == 1 else 0.0)
        elif reached < LEAST_USED * self._budget:
            # A lossless format has no quality to fill the rest with, so it gives a little size instead.
            self._shrink(hardest, every - 1)

    def _guess_a_squeeze(self) -> tuple[float, float]:
        """One that is too little; and one that fits, or else 1. A near miss thus takes one more try."""
        size, over = self.delivery.size, 0.0
        if shrinking := self._kind.usual_shrinking:
            for boldness in (1, 2):
                squeeze = over + boldness * math.log(self._try(over, 1, size) / self._aim, shrinking)
                if squeeze >= 1:
                    break
                if self._try(squeeze, 1, size) <= self._budget:
                    return over, squeeze
                over = squeeze
        return over, 1.0

    def _shrink(self, squeeze: float, every: int) -> None:
        def bytes_at(amount: float) -> int:
            return self._try(squeeze, every, _shrunk(self.delivery.size, amount))

        if bytes_at(1) <= self._budget:
            self._close_in(bytes_at)

    def _close_in(self, bytes_at: Callable[[float], int], over: float = 0.0, under: float = 1.0) -> None:
        """`bytes_at` falls from `over` to `under`, where it fits, and roughly exponentially."""
        enough = self._kind.enough_of_a_budget
        if bytes_at(over) <= self._budget:
            return
        for _ in range(MOST_TRIES):
            if bytes_at(under) >= enough * self._budget:
                return
            guess = math.log(bytes_at(over) / self._aim) / math.log(bytes_at(over) / bytes_at(under))
            amount = over + (under - over) * min(max(guess, 0.1), 0.9)
            if bytes_at(amount) <= self._budget:
                under = amount
            else:
                over = amount

    def _try(self, squeeze: float, every: int, size: Size) -> int:
        """The file's bytes. No setting is encoded twice."""
        key = (squeeze, every, size)
        if key not in self._trials:
            self._record(key, self._encode(squeeze, every, size))
        return self._trials[key].bytes

    def _record(self, key: tuple[float, int, Size], encoder: Encoder) -> None:
        """Keeps the file if it is the largest so far that fits."""
        trial = self._trials[key] = Trial(self._trial_path.stat().st_size, encoder)
        best_bytes = self._best.bytes if self._best else 0
        if best_bytes < trial.bytes <= self._budget:
            self._best = trial
            self._trial_path.replace(self.path)

    def _encode(self, squeeze: float, every: int, size: Size) -> Encoder:
        drawn = self.delivery.clock
        delivery = self.delivery.with_frames(math.ceil(drawn.frames / every))
        clip = replace(self.clip, delivery=replace(delivery, size=size), squeeze=squeeze, nv12=self._layout == NV12)
        frames = replay(self._spool, size, self._layout, resized=size != self.delivery.size)
        with open_playable(self._kind, self._trial_path, clip) as encoder, closing(frames):
            for index, frame in enumerate(frames):
                if index % every == 0:
                    encoder.write(frame)
                # The number of tries is unknown, so each covers a share of what is left.
                self._progress(1 - 0.7 ** (len(self._trials) + index / drawn.frames))
            encoder.finish()
        return encoder

    def _trade(self, encoder: Encoder) -> str:
        usual = self._trials[0, 1, self.delivery.size].encoder
        changes = zip(_in_words(encoder), _in_words(usual), strict=True)
        return ", ".join(f"{after} instead of {before}" for after, before in changes if after != before)


def _shrunk(size: Size, amount: float) -> Size:
    """From the size itself, at 0, to the smallest, at 1. Sides stay even, and large enough for every codec."""
    scale = (SMALLEST_SIDE / max(size)) ** amount
    if scale >= 1:
        return size
    return Size(*(max(2 * round(side * scale / 2), min(side, 16)) for side in size))


def _in_words(encoder: Encoder) -> tuple[str, ...]:
    """All that can be traded."""
    return encoder.setting, f"{float(encoder.delivery.fps):.4g} fps", str(encoder.delivery.size)
