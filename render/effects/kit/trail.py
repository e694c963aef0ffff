"""The pointer's trail: a small field over the frame, from 0 to 1, that a stroke wakes and time puts back to sleep.

    trail = kept_trail(workspace, layer, TrailStyle())
    texture = workspace.upload("trail", trail.at(time))    # read it at pixel / frame_size

On each tick of its own the field fades, and every recent point adds a soft round stamp. Lengths are in the frame's short
sides, from its centre.
"""

import math
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from ...arrays import Floats
from ...gpu.workspace import Workspace
from ...scene.ghost import Ghost, Sine, Wave, WavePath
from ...scene.input import Input
from ...scene.layer import Layer
from ...scene.signal import Signal
from ...scene.units import Size

Field = NDArray[np.float32]

POINTS_A_WIDTH = 30  # that a moving pointer adds
MOST_POINTS = 200
MOST_STAMPS_A_POINT = 8  # a point is split up where a small brush would leave gaps
SAMPLES_A_TICK = 4  # of the pointer's path, so that a quick curve stays a curve
TAP_POINTS = 6
FORGOTTEN = 1e-4
# Old points fill the field to less than 1. A slow stroke heaps up so many that it would hold still and then go out at once.
OLD_CEILING, CEILING_RISE = 0.32, 0.78
TICKS_A_BLOCK = 64
TICKS_A_BATCH, BATCHES_AT_ONCE = 4, 12
FIELDS = 4  # that run side by side. The more there are, the fewer ticks a jump in time replays
RECENT_TICKS = 12  # that are kept for a successor to go on from
# For each of the two wanderers: radians a second round the centre, and in and out.
WANDER_RATES = np.array([[0.83, 1.31], [-0.61, 0.97]])
WANDER_RADIUS, WANDER_SWING = 0.52, 0.36  # as fractions of `TrailStyle.roam`


class TrailStyle(NamedTuple):
    persistence: Signal = Signal(0.85)  # what is left after 1/60 s
    life_seconds: Signal = Signal(2.0)
    strength: Signal = Signal(0.13)
    brush: Signal = Signal(0.1)
    brush_unit: float = 1.0  # in short sides
    rate: float = 44.0  # ticks a second
    columns: int = 216
    wanderers: float = 0.2  # the weight of their points, beside the pointer's 1
    roam: tuple[float, float] = (0.4, 0.4)  # how far they go, across and down
    forgotten: float = FORGOTTEN  # what has faded to this is dropped, which bounds the work of a jump in time


class Change(NamedTuple):
    """What one tick does to the field."""

    kept: float
    added: Field
    ceiling: Field


class Step(NamedTuple):
    """A trail's state after one tick."""

    tick: int
    since: int
    fields: Field


class Points(NamedTuple):
    """In the order they were made."""

    ticks: NDArray[np.int64]
    places: Floats
    weights: Floats


class Trail:
    """Repeats exactly in a loop, and gives the same bits in whatever order times are asked for."""

    def __init__(self, input: Input, size: Size, seed: int, style: TrailStyle) -> None:
        self._input = input
        self._clock = clock = input.clock
        self._style = style
        self._extent = np.array(size) / min(size)
        rows = int(np.clip(round(style.columns / size.aspect), 2, 4 * style.columns))
        self._cells = [
            np.asarray(((np.arange(count, dtype=np.float32) + 0.5) / count - 0.5) * float(extent), np.float32)
            for count, extent in zip((style.columns, rows), self._extent, strict=True)
        ]
        self._rate = min(clock.fit(style.rate, cycle=1), 2 * style.rate)  # a loop may be shorter than a tick
        self._origin = clock.start if clock.loop else 0.0
        roam_x, roam_y = style.roam / self._extent
        self._source = input.with_ghost(_ghost(roam_x, roam_y, seed))

        self._life_ticks = math.ceil(style.life_seconds.range[1] * self._rate)
        slowest = max(FORGOTTEN, *style.persistence.values)
        memory_ticks = math.log(style.forgotten, slowest) * self._rate / 60
        self._turn_ticks = math.ceil(memory_ticks / (FIELDS - 1))
        self._fields = np.zeros((FIELDS, rows, style.columns), np.float32)
        self._tick: int | None = None
        self._since = 0  # the fields that began at this tick or later are up to date
        self._recent: deque[Step] = deque(maxlen=RECENT_TICKS)
        self._field_at = lru_cache(16)(self._step_to)  # motion blur looks back a few ticks
        self._points_of = lru_cache(2)(self._block_points)

    def at(self, time: float) -> Field:
        """Returns the field as (rows, columns), top row first.

        It blends from the second latest tick to the latest one, because the next tick would depend on future input.
        """
        tick, part = divmod((self._clock.wrap(time) - self._origin) * self._rate, 1)
        # More threads for such small products would only spin, on cores that the renderer needs.
        with _thread_pools().limit(limits=1, user_api="blas"):
            before, after = self._field_at(int(tick) - 1), self._field_at(int(tick))
        return before + np.float32(part) * (after - before)

    def go_on_from(self, earlier: "Trail") -> None:
        """Takes over the steps that another script has in common with this one, as when a take in the lab grows."""
        if self._clock.loop:  # its beginning depends on its end
            return
        same_until = self._input.same_until(earlier._input)
        self._recent.extend(step for step in earlier._recent if step.tick / self._rate < same_until)
        if self._recent:
            self._tick, self._since, self._fields[:] = self._recent[-1]

    def _step_to(self, tick: int) -> Field:
        """Several fields run side by side, and take turns to start again from nothing.

        The one that is shown began at a tick that depends only on this one, and long enough ago not to matter.
        """
        first = (tick // self._turn_ticks - (FIELDS - 1)) * self._turn_ticks
        reached, self._tick = self._tick, None  # in case it is interrupted
        if reached is None or not self._since <= first <= reached <= tick:
            self._fields[:] = 0
            reached = first - 1
        self._since = first
        ticks = range(reached + 1, tick + 1)
        for now, (kept, added, ceiling) in zip(ticks, self._changes(ticks), strict=True):
            if now % self._turn_ticks == 0:
                self._fields[:-1] = self._fields[1:]
                self._fields[-1] = 0
            # Those that began before `first` are never shown.
            begun = (now - first) // self._turn_ticks + 1
            fields = self._fields[-begun:]
            fields *= kept
            raised = fields + added
            np.minimum(raised, ceiling, out=raised)
            np.maximum(fields, raised, out=fields)
            if now > tick - RECENT_TICKS:
                self._recent.append(Step(now, first, self._fields.copy()))
        self._tick = tick
        return np.array(self._fields[0])

    def _changes(self, ticks: range) -> Iterator[Change]:
        """No tick's depends on another's, so those of a jump in time are worked out side by side."""
        batches = [ticks[first : first + TICKS_A_BATCH] for first in range(0, len(ticks), TICKS_A_BATCH)]
        if len(batches) <= 1:
            yield from chain.from_iterable(map(self._changes_in, batches))
            return
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
            for first in range(0, len(batches), BATCHES_AT_ONCE):
                yield from chain.from_iterable(threads.map(self._changes_in, batches[first : first + BATCHES_AT_ONCE]))

    def _changes_in(self, ticks: range) -> list[Change]:
        """Several at once, since threads gain nothing on small arrays."""
        times = [self._clock.wrap(self._origin + tick / self._rate) for tick in ticks]
        added, ceilings = self._stamped(list(map(self._stamps, ticks, times))).swapaxes(0, 1)
        # It is the higher, the younger the points are.
        ceilings /= added + FORGOTTEN
        ceilings *= CEILING_RISE
        ceilings += OLD_CEILING
        np.minimum(ceilings, 1, out=ceilings)
        kept = [self._style.persistence.at(time) ** (60 / self._rate) for time in times]
        return list(map(Change, kept, added, ceilings))

    def _stamps(self, tick: int, time: float) -> Field:
        """A column for each: x, y, radius, opacity, and opacity weighted by the part of its life that is left."""
        style = self._style
        life_ticks = style.life_seconds.at(time) * self._rate
        ticks, places, weights = self._living(tick, life_ticks)
        age = (tick - ticks) / life_ticks
        radius = style.brush.at(time) * style.brush_unit * (0.8 + 0.5 * np.sin(np.pi * age))
        opacity = style.strength.at(time) * weights * (1 - age) ** 2
        return np.array([*places.T, radius, opacity, opacity * (1 - age)], np.float32)

    def _stamped(self, stamps: list[Field]) -> Field:
        """(ticks, 2, rows, columns): the sum of each tick's stamps, at both of their opacities.

        A Gaussian is a column times a row, so each sum is one matrix product.
        """
        table = np.hstack(stamps)
        across, down = (_bells(cells, places, table[2]) for cells, places in zip(self._cells, table[:2], strict=True))
        weighted = down * table[3:, :, None]
        sums = np.empty((len(stamps), 2, *self._fields.shape[1:]), np.float32)
        ends = accumulate((own.shape[1] for own in stamps), initial=0)
        for out, (first, last) in zip(sums, pairwise(ends), strict=True):
            np.matmul(weighted[:, first:last].swapaxes(1, 2), across[first:last], out=out)
        return sums

    def _living(self, tick: int, life_ticks: float) -> Points:
        """Of each source, only the newest MOST_POINTS."""
        living = []
        for points in self._points_of(tick // TICKS_A_BLOCK):
            first, last = points.ticks.searchsorted([tick - life_ticks, tick], side="right").tolist()
            newer_weights = points.weights[first:last][::-1].cumsum()
            first += np.count_nonzero(newer_weights > MOST_POINTS)
            living.append([column[first:last] for column in points])
        return Points(*map(np.concatenate, zip(*living, strict=True)))

    def _block_points(self, block: int) -> list[Points]:
        """All that are alive during one block of ticks, by their source. There is at least one source."""
        ticks = np.arange(block * TICKS_A_BLOCK - self._life_ticks, (block + 1) * TICKS_A_BLOCK)
        points = [self._stroke(ticks), self._taps(ticks)]
        weights = np.full(len(ticks), self._style.wanderers)
        for places in self._source.wanderers(self._origin + ticks / self._rate):
            points.append(Points(ticks, (places - 0.5) * self._extent, weights))
        return [source for source in points if len(source.ticks)] or points[:1]

    def _stroke(self, ticks: NDArray[np.int64]) -> Points:
        steps = np.arange((ticks[0] - 1) * SAMPLES_A_TICK, ticks[-1] * SAMPLES_A_TICK + 1)
        times = self._clock.wrap(self._origin + steps / SAMPLES_A_TICK / self._rate)
        place, present, _ = self._input.path.at(times)
        place = (place - 0.5) * self._extent
        drawn = present[:-1] & present[1:] & (np.diff(times) > 0)  # a loop's jump back is no stroke
        lengths = np.where(drawn, np.hypot(*np.diff(place, axis=0).T), 0)
        distances = lengths.reshape(-1, SAMPLES_A_TICK).sum(axis=1)
        points = np.ceil(POINTS_A_WIDTH * distances / self._extent[0] - 1e-6)
        needed = np.ceil(distances / (0.4 * self._style.brush.at(0) * self._style.brush_unit))
        stamps = np.clip(needed, points, MOST_STAMPS_A_POINT * points).astype(np.intp)

        owner = np.repeat(np.arange(len(ticks)), stamps)
        share = (np.arange(len(owner)) - (np.cumsum(stamps) - stamps)[owner] + 0.5) / stamps[owner]
        ends = np.cumsum(lengths)
        travelled = ends[SAMPLES_A_TICK - 1 :: SAMPLES_A_TICK][owner] - (1 - share) * distances[owner]
        step = np.searchsorted(ends, travelled)
        back = (ends[step] - travelled) / lengths[step]
        places = place[step + 1] + back[:, None] * (place[step] - place[step + 1])
        return Points(ticks[owner], places, points[owner] / stamps[owner])

    def _taps(self, ticks: NDArray[np.int64]) -> Points:
        taps = self._source.taps.between(*self._origin + (ticks[[0, -1]] + (-1, 1)) / self._rate)
        # The margin keeps a tap that falls exactly on a tick from being rounded up to the next one.
        tap_ticks = np.ceil((taps[:, 0] - self._origin) * self._rate - 1e-6).astype(np.int64)
        return Points(tap_ticks, (taps[:, 1:] - 0.5) * self._extent, np.full(len(taps), float(TAP_POINTS)))


def _ghost(roam_x: float, roam_y: float, seed: int) -> Ghost:
    """Two wanderers circle the centre in opposite directions, and each swings in towards it and out again."""
    phases = np.random.default_rng(seed).uniform(0, math.tau, WANDER_RATES.shape)
    wanderers = []
    for rates, own_phases in zip(WANDER_RATES.tolist(), phases.tolist(), strict=True):
        angle, swing = map(Sine, rates, own_phases)
        waves = tuple(
            Wave((radius * x, radius * y), (circling, *swinging))
            for x, y, circling in ((roam_x, 0, angle.cosine), (0, roam_y, angle))
            for radius, swinging in ((WANDER_RADIUS, ()), (WANDER_SWING, (swing,)))
        )
        wanderers.append(WavePath((0.5, 0.5), waves))
    return Ghost(wanderers=tuple(wanderers))


def kept_trail(workspace: Workspace, layer: Layer, style: TrailStyle) -> Trail:
    """The layer's trail, which outlives a change of the scene as far as it can."""
    latest = workspace.keep(_holder, layer.clock, layer.input.ghost, layer.size, layer.seed, style)
    trail = workspace.keep(Trail, layer.input, layer.size, layer.seed, style)
    if latest and latest[0] is not trail:
        trail.go_on_from(latest[0])
    latest[:] = [trail]
    return trail


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _holder(*_: object) -> list[Trail]:
    return []


def _bells(cells: Field, centres: Field, radii: Field) -> Field:
    """A row for each Gaussian. It ends at 0, since tails too small for a float would slow the product a hundredfold."""
    rows = cells - centres[:, None]
    rows *= rows
    rows *= -1 / (radii * radii)[:, None]
    np.maximum(rows, -10, out=rows)
    np.exp(rows, out=rows)
    rows -= FORGOTTEN
    np.maximum(rows, 0, out=rows)
    return rows
