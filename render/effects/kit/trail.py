"""The pointer's trail: a low-resolution field over the frame, from 0 to 1, which rises under the pointer and then fades.

    trail = kept_trail(workspace, layer, TrailStyle())
    texture = workspace.upload("trail", trail.at(time))    # sample it at pixel / frame_size

The trail advances on a fixed tick. In each tick the field fades, and every recent point of the pointer's path adds a soft,
round stamp. Lengths are in short sides of the frame, measured from its centre.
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

POINTS_PER_WIDTH = 30  # the number of points that the pointer adds while it moves by one frame width
MAX_POINTS = 200
MAX_STAMPS_PER_POINT = 8  # a point is split into several stamps if a small brush would leave gaps
SAMPLES_PER_TICK = 4  # samples of the pointer's path, so that a quick curve is not cut short
TAP_POINTS = 6  # a tap weighs as much as this many points
NEGLIGIBLE = 1e-4
# Old points can raise the field only to a ceiling below 1. A slow stroke piles up so many points that the field would
# otherwise stay at 1 for a while, and then disappear suddenly.
OLD_CEILING, CEILING_RISE = 0.32, 0.78
TICKS_PER_BLOCK = 64  # the points are computed for this many ticks at a time
TICKS_PER_BATCH, BATCHES_AT_ONCE = 4, 12
FIELDS = 4  # see `Trail._step_to`; with more fields, a jump in time replays fewer ticks
RECENT_TICKS = 12  # this many snapshots are kept for `Trail.resume_from`
# For each of the ghost's two wanderers, in radians per second: the rate of its circling, and of its swing in and out.
WANDER_RATES = np.array([[0.83, 1.31], [-0.61, 0.97]])
WANDER_RADIUS, WANDER_SWING = 0.52, 0.36  # as fractions of `TrailStyle.roam`


class TrailStyle(NamedTuple):
    persistence: Signal = Signal(0.85)  # the fraction of the field that remains after 1/60 s
    life_seconds: Signal = Signal(2.0)
    strength: Signal = Signal(0.13)
    brush: Signal = Signal(0.1)
    brush_unit: float = 1.0  # the length of a brush of size 1, in short sides
    rate: float = 44.0  # ticks per second
    columns: int = 216
    wanderers: float = 0.2  # the weight of the wanderers' points; the pointer's have a weight of 1
    roam: tuple[float, float] = (0.4, 0.4)  # how far the wanderers move from the centre, horizontally and vertically
    cutoff: float = (
        NEGLIGIBLE  # history that has faded to this level is dropped, which limits the cost of a jump in time
    )


class TickUpdate(NamedTuple):
    """One tick multiplies the field by `decay`, and then adds `added` without exceeding `ceiling`."""

    decay: float
    added: Field
    ceiling: Field


class TrailSnapshot(NamedTuple):
    """A trail's state after one tick."""

    tick: int
    valid_since: int
    fields: Field


class TrailPoints(NamedTuple):
    """Points of the trail, oldest first."""

    ticks: NDArray[np.int64]
    positions: Floats
    weights: Floats


class Trail:
    """The trail at any time. It repeats exactly in a loop, and is the same in whatever order times are requested."""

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
        slowest = max(NEGLIGIBLE, *style.persistence.values)
        memory_ticks = math.log(style.cutoff, slowest) * self._rate / 60
        self._restart_ticks = math.ceil(memory_ticks / (FIELDS - 1))
        self._fields = np.zeros((FIELDS, rows, style.columns), np.float32)
        self._tick: int | None = None
        self._valid_since = 0  # the fields that began at this tick or later are up to date
        self._recent: deque[TrailSnapshot] = deque(maxlen=RECENT_TICKS)
        self._field_at = lru_cache(16)(self._step_to)  # motion blur looks back a few ticks
        self._points_of = lru_cache(2)(self._block_points)

    def at(self, time: float) -> Field:
        """Returns the field as (rows, columns), top row first.

        It blends from the second latest tick to the latest one, because the next tick would depend on future input.
        """
        tick, part = divmod((self._clock.wrap(time) - self._origin) * self._rate, 1)
        # These matrix products are small, so more BLAS threads would only busy-wait on cores that the renderer needs.
        with _thread_pools().limit(limits=1, user_api="blas"):
            before, after = self._field_at(int(tick) - 1), self._field_at(int(tick))
        return before + np.float32(part) * (after - before)

    def resume_from(self, earlier: "Trail") -> None:
        """Reuses the snapshots of a trail whose script starts like this one's, as happens while the lab records a take."""
        if self._clock.loop:  # the start of a loop depends on its end
            return
        same_until = self._input.same_until(earlier._input)
        self._recent.extend(step for step in earlier._recent if step.tick / self._rate < same_until)
        if self._recent:
            self._tick, self._valid_since, self._fields[:] = self._recent[-1]

    def _step_to(self, tick: int) -> Field:
        """Returns the field after `tick`.

        Several fields are stepped together, and they take turns to restart from zero. The one that is returned started
        at a tick that depends only on `tick`, and so long ago that earlier input no longer matters. The result
        therefore does not depend on which ticks were requested before.
        """
        first = (tick // self._restart_ticks - (FIELDS - 1)) * self._restart_ticks
        reached, self._tick = self._tick, None  # if stepping is interrupted, the fields must not be reused
        if reached is None or not self._valid_since <= first <= reached <= tick:
            self._fields[:] = 0
            reached = first - 1
        self._valid_since = first
        ticks = range(reached + 1, tick + 1)
        for now, (decay, added, ceiling) in zip(ticks, self._updates(ticks), strict=True):
            if now % self._restart_ticks == 0:
                self._fields[:-1] = self._fields[1:]
                self._fields[-1] = 0
            # The fields that started before `first` are never returned, so they are not updated.
            begun = (now - first) // self._restart_ticks + 1
            fields = self._fields[-begun:]
            fields *= decay
            raised = fields + added
            np.minimum(raised, ceiling, out=raised)
            np.maximum(fields, raised, out=fields)
            if now > tick - RECENT_TICKS:
                self._recent.append(TrailSnapshot(now, first, self._fields.copy()))
        self._tick = tick
        return np.array(self._fields[0])

    def _updates(self, ticks: range) -> Iterator[TickUpdate]:
        """The updates do not depend on each other, so after a jump in time they are computed in parallel threads."""
        batches = [ticks[first : first + TICKS_PER_BATCH] for first in range(0, len(ticks), TICKS_PER_BATCH)]
        if len(batches) <= 1:
            yield from chain.from_iterable(map(self._batch_updates, batches))
            return
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
            for first in range(0, len(batches), BATCHES_AT_ONCE):
                yield from chain.from_iterable(
                    threads.map(self._batch_updates, batches[first : first + BATCHES_AT_ONCE])
                )

    def _batch_updates(self, ticks: range) -> list[TickUpdate]:
        """Computes several ticks together, because threads gain nothing on small arrays."""
        times = [self._clock.wrap(self._origin + tick / self._rate) for tick in ticks]
        added, ceilings = self._stamp_sums(list(map(self._stamps, ticks, times))).swapaxes(0, 1)
        # The younger the points are, the higher the ceiling is.
        ceilings /= added + NEGLIGIBLE
        ceilings *= CEILING_RISE
        ceilings += OLD_CEILING
        np.minimum(ceilings, 1, out=ceilings)
        decay = [self._style.persistence.at(time) ** (60 / self._rate) for time in times]
        return list(map(TickUpdate, decay, added, ceilings))

    def _stamps(self, tick: int, time: float) -> Field:
        """Returns a column for each stamp: x, y, radius, opacity, and opacity times the remaining fraction of its life."""
        style = self._style
        life_ticks = style.life_seconds.at(time) * self._rate
        ticks, positions, weights = self._live_points(tick, life_ticks)
        age = (tick - ticks) / life_ticks
        radius = style.brush.at(time) * style.brush_unit * (0.8 + 0.5 * np.sin(np.pi * age))
        opacity = style.strength.at(time) * weights * (1 - age) ** 2
        return np.array([*positions.T, radius, opacity, opacity * (1 - age)], np.float32)

    def _stamp_sums(self, stamps: list[Field]) -> Field:
        """Returns (ticks, 2, rows, columns): the sum of each tick's stamps, for both of their opacities.

        A Gaussian is separable, so each sum is one matrix product.
        """
        table = np.hstack(stamps)
        across, down = (
            _gaussians(cells, positions, table[2]) for cells, positions in zip(self._cells, table[:2], strict=True)
        )
        weighted = down * table[3:, :, None]
        sums = np.empty((len(stamps), 2, *self._fields.shape[1:]), np.float32)
        ends = accumulate((own.shape[1] for own in stamps), initial=0)
        for out, (first, last) in zip(sums, pairwise(ends), strict=True):
            np.matmul(weighted[:, first:last].swapaxes(1, 2), across[first:last], out=out)
        return sums

    def _live_points(self, tick: int, life_ticks: float) -> TrailPoints:
        """Returns the points that are alive at `tick`, limited to the newest MAX_POINTS of each source."""
        live = []
        for points in self._points_of(tick // TICKS_PER_BLOCK):
            first, last = points.ticks.searchsorted([tick - life_ticks, tick], side="right").tolist()
            newer_weights = points.weights[first:last][::-1].cumsum()
            first += np.count_nonzero(newer_weights > MAX_POINTS)
            live.append([column[first:last] for column in points])
        return TrailPoints(*map(np.concatenate, zip(*live, strict=True)))

    def _block_points(self, block: int) -> list[TrailPoints]:
        """Returns the points that are alive during a block of ticks, grouped by source. The list is never empty."""
        ticks = np.arange(block * TICKS_PER_BLOCK - self._life_ticks, (block + 1) * TICKS_PER_BLOCK)
        points = [self._stroke(ticks), self._taps(ticks)]
        weights = np.full(len(ticks), self._style.wanderers)
        for positions in self._source.wanderers(self._origin + ticks / self._rate):
            points.append(TrailPoints(ticks, (positions - 0.5) * self._extent, weights))
        return [source for source in points if len(source.ticks)] or points[:1]

    def _stroke(self, ticks: NDArray[np.int64]) -> TrailPoints:
        """Returns points that are spread evenly along the scripted pointer's movement in each tick."""
        steps = np.arange((ticks[0] - 1) * SAMPLES_PER_TICK, ticks[-1] * SAMPLES_PER_TICK + 1)
        times = self._clock.wrap(self._origin + steps / SAMPLES_PER_TICK / self._rate)
        place, present, _ = self._input.path.at(times)
        place = (place - 0.5) * self._extent
        drawn = present[:-1] & present[1:] & (np.diff(times) > 0)  # the jump at a loop's seam draws nothing
        lengths = np.where(drawn, np.hypot(*np.diff(place, axis=0).T), 0)
        distances = lengths.reshape(-1, SAMPLES_PER_TICK).sum(axis=1)
        points = np.ceil(POINTS_PER_WIDTH * distances / self._extent[0] - 1e-6)
        needed = np.ceil(distances / (0.4 * self._style.brush.at(0) * self._style.brush_unit))
        stamps = np.clip(needed, points, MAX_STAMPS_PER_POINT * points).astype(np.intp)

        owner = np.repeat(np.arange(len(ticks)), stamps)
        share = (np.arange(len(owner)) - (np.cumsum(stamps) - stamps)[owner] + 0.5) / stamps[owner]
        ends = np.cumsum(lengths)
        travelled = ends[SAMPLES_PER_TICK - 1 :: SAMPLES_PER_TICK][owner] - (1 - share) * distances[owner]
        step = np.searchsorted(ends, travelled)
        back = (ends[step] - travelled) / lengths[step]
        positions = place[step + 1] + back[:, None] * (place[step] - place[step + 1])
        return TrailPoints(ticks[owner], positions, points[owner] / stamps[owner])

    def _taps(self, ticks: NDArray[np.int64]) -> TrailPoints:
        taps = self._source.taps.between(*self._origin + (ticks[[0, -1]] + (-1, 1)) / self._rate)
        # The margin keeps a tap that falls exactly on a tick from being rounded up to the next one.
        tap_ticks = np.ceil((taps[:, 0] - self._origin) * self._rate - 1e-6).astype(np.int64)
        return TrailPoints(tap_ticks, (taps[:, 1:] - 0.5) * self._extent, np.full(len(taps), float(TAP_POINTS)))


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
    """Returns the layer's trail from the workspace. After a change to the script, it resumes from the previous trail."""
    latest = workspace.keep(_latest_trail_holder, layer.clock, layer.input.ghost, layer.size, layer.seed, style)
    trail = workspace.keep(Trail, layer.input, layer.size, layer.seed, style)
    if latest and latest[0] is not trail:
        trail.resume_from(latest[0])
    latest[:] = [trail]
    return trail


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _latest_trail_holder(*_: object) -> list[Trail]:
    """Returns an empty list. The workspace keeps the list for as long as the arguments stay the same."""
    return []


def _gaussians(cells: Field, centres: Field, radii: Field) -> Field:
    """Returns a row for each Gaussian. The tails are cut to 0, because denormal floats slow the product a hundredfold."""
    rows = cells - centres[:, None]
    rows *= rows
    rows *= -1 / (radii * radii)[:, None]
    np.maximum(rows, -10, out=rows)
    np.exp(rows, out=rows)
    rows -= NEGLIGIBLE
    np.maximum(rows, 0, out=rows)
    return rows
