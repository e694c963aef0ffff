"""The ghost: automatic input that keeps an effect moving while nobody interacts with it.

An effect describes its ghost as plain data, a `Ghost`. `GhostTrack` turns that description into positions, presses,
taps and messages over time, and fits all of them to a loop. `scene/input.py` then combines them with the script.

Positions are fractions of the frame from its top left, and times are seconds of the layer's own clock.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, smoothstep
from .clock import LATEST_SECONDS, LayerClock
from .timeline import Message

Point = tuple[float, float]

# No clip reaches this time, even from the latest start and at the highest speed.
HORIZON_SECONDS = 10 * LATEST_SECONDS + 1.0
# Outside a loop, the ghost's random strokes and tap positions repeat after this many.
STROKE_COUNT, TAP_COUNT = 12, 64
# The pause after a stroke is this much longer than the effect asks for. A loop may shorten that by up to a second.
EXTRA_PAUSE_SECONDS, MIN_EXTRA_PAUSE_SECONDS = 1.2, 0.05
TAP_PHASE = 0.4  # the fraction of each interval that has passed when the ghost taps
TAP_MARGIN = 0.2  # taps stay this far inside the frame


class Sine(NamedTuple):
    rate: float  # radians per second
    phase: float = 0.0

    @property
    def cosine(self) -> "Sine":
        return Sine(self.rate, self.phase + math.pi / 2)


class Wave(NamedTuple):
    """A displacement of `amplitude` times the product of the sines."""

    amplitude: Point
    sines: tuple[Sine, ...]


class WavePath(NamedTuple):
    """A smooth path: `centre` plus the sum of the waves. In a loop, each sine is adjusted to complete whole cycles."""

    centre: Point
    waves: tuple[Wave, ...] = ()
    drift: float = 0.0  # a steady movement to the right, in frame widths per second
    drift_period: float = 1.0  # a drift of this distance changes nothing, so a loop covers a whole number of them
    # With `step_seconds`, the ghost advances along the path in steps. It rests, then moves for `step_share` of a step.
    step_seconds: float | None = None
    step_share: float = 1.0


class StrokePath(NamedTuple):
    """Repeated drags. Each presses, follows a curve near the frame's centre, releases, and travels to the next one."""

    begin: float  # where the drag starts on a line through the centre, as a fraction of `extent`
    end: float
    bow: float  # how far the drag bends to one side of that line
    extent: Point  # the horizontal and vertical distance from the centre that a fraction of 1 stands for
    seconds: float = 1.2
    delay_seconds: float = 0.45  # before the first drag
    pause_seconds: float = 0.0  # the shortest time between two drags
    heading: float = 0.0  # the direction of the line, in radians; each drag deviates from it at random
    alternates: bool = True  # whether every second drag runs in the opposite direction


class Ghost(NamedTuple):
    """An effect's automatic input. Every part is optional."""

    path: WavePath | StrokePath | None = None  # the pointer, while the script's pointer is absent
    rest: Point | None = None  # the pointer's position when there is no path, or the user has turned the ghost off
    waits: bool = False  # whether the path pauses while the script's pointer is present, instead of running on
    wanderers: tuple[WavePath, ...] = ()  # additional pointers, which keep moving beside the script's
    tap_seconds: float | None = None  # the interval between taps at random positions
    messages: tuple[Message, ...] = ()
    message_seconds: float = HORIZON_SECONDS  # the messages repeat with this period
    seed: int = 0


class Pattern(NamedTuple):
    """Events that repeat. Each row starts with its time; the rows are sorted, and span less than one period."""

    rows: Floats
    period: float


def message_rows(messages: Sequence[Message]) -> Floats:
    """Returns sorted rows of time, duration, direction (1 for right or down, otherwise -1) and vertical (1 or 0)."""
    rows = [
        (one.at, one.duration, 1 if one.direction in ("right", "down") else -1, one.direction in ("down", "up"))
        for one in messages
    ]
    return np.array(sorted(rows), np.float64).reshape(-1, 4)


class GhostTrack:
    """A ghost's input over time. In a loop, all of it repeats with exactly the loop's period."""

    def __init__(self, ghost: Ghost, clock: LayerClock) -> None:
        self._ghost, self._clock = ghost, clock
        self.path: WaveTrack | _StrokeTrack | None = None
        if isinstance(ghost.path, WavePath):
            self.path = WaveTrack(ghost.path, clock)
        elif ghost.path:
            self.path = _StrokeTrack(ghost.path, clock, ghost.seed)
        self.wanderers = [WaveTrack(path, clock) for path in ghost.wanderers]

    def presses(self) -> Floats:
        """Returns a row of press time and release time for each drag, up to the end of the loop or the horizon."""
        return self.path.presses() if isinstance(self.path, _StrokeTrack) else np.empty((0, 2))

    def taps(self) -> Pattern:
        """Returns rows of time, x and y."""
        interval, count = self._ghost.tap_seconds, TAP_COUNT
        if not interval:
            return Pattern(np.empty((0, 3)), math.inf)
        if self._clock.loop:
            count = max(2, round(self._clock.span / interval))
            interval = self._clock.span / count
        times = self._clock.origin + (np.arange(count) + TAP_PHASE) * interval
        positions = np.random.default_rng([self._ghost.seed, 1]).uniform(TAP_MARGIN, 1 - TAP_MARGIN, (count, 2))
        return Pattern(np.c_[times, positions], self._clock.span if self._clock.loop else count * interval)

    def messages(self) -> Pattern:
        """Returns `message_rows`. In a loop the messages start with the clip, so that a short loop is never empty."""
        rows, period = message_rows(self._ghost.messages), self._ghost.message_seconds
        if not self._clock.loop or not len(rows):
            return Pattern(rows, period)
        delays = np.arange(0, self._clock.span, period)
        repeated = np.tile(rows, (len(delays), 1))
        repeated[:, 0] += self._clock.start + np.repeat(delays, len(rows))
        return Pattern(repeated[repeated[:, 0] < self._clock.end], self._clock.span)


class WaveTrack:
    def __init__(self, path: WavePath, clock: LayerClock) -> None:
        self._path = path
        # A wave with fewer sines than the others is padded with factors of 1.
        width = max((len(wave.sines) for wave in path.waves), default=1)
        padded = [(*wave.sines, *[Sine(0).cosine] * (width - len(wave.sines))) for wave in path.waves]
        self._rates = np.array([[clock.fit(sine.rate) for sine in sines] for sines in padded]).reshape(-1, width)
        self._phases = np.array([[sine.phase for sine in sines] for sines in padded]).reshape(-1, width)
        self._amplitudes = np.array([wave.amplitude for wave in path.waves]).reshape(-1, 2)
        self._drift = clock.fit(path.drift, path.drift_period)
        self._step_seconds = path.step_seconds and 1 / clock.fit(1 / path.step_seconds, 1)

    def at(self, times: Floats) -> Floats:
        """Returns a row of x and y for each time."""
        if self._step_seconds:
            steps, fraction = np.divmod(times / self._step_seconds, 1)
            times = (steps + smoothstep(1 - (1 - fraction) / self._path.step_share)) * self._step_seconds
        waves = np.sin(times[:, None, None] * self._rates + self._phases).prod(axis=2)
        positions: Floats = waves @ self._amplitudes + self._path.centre
        positions[:, 0] += self._drift * times
        return positions

    def as_json(self) -> dict[str, Any]:
        """The path as a live page's player evaluates it."""
        if self._drift or self._step_seconds:
            raise NotImplementedError("the player knows only plain waves")
        sines = np.dstack([self._rates, self._phases]).tolist()
        waves = [{"amplitude": one, "sines": own} for one, own in zip(self._amplitudes.tolist(), sines, strict=True)]
        return {"centre": self._path.centre, "waves": waves}


class _StrokeTrack:
    def __init__(self, path: StrokePath, clock: LayerClock, seed: int) -> None:
        self._extent = path.extent
        self._period = path.seconds + path.pause_seconds + EXTRA_PAUSE_SECONDS
        self._first, self._seconds, self._end = path.delay_seconds, path.seconds, HORIZON_SECONDS
        count = STROKE_COUNT
        if clock.loop:
            count = max(1, int(clock.span / (self._period - 1)))
            self._period = clock.span / count
            available = self._period - path.pause_seconds - MIN_EXTRA_PAUSE_SECONDS
            self._seconds = min(path.seconds, available if available > path.seconds / 3 else self._period / 3)
            self._first, self._end = clock.start + min(path.delay_seconds, self._period / 3), clock.end
        # Each angle is about half a turn from the previous one, so that the strokes come from both sides.
        angles = -0.3 + np.pi * np.arange(count) + np.cumsum(np.random.default_rng(seed).uniform(-0.5, 0.5, count))
        headings = path.heading + (angles if path.alternates else 0.45 * np.sin(angles + 1.2))
        bows = 1j * path.bow * (-1) ** np.arange(count)
        # A row of begin, bow and end for each stroke, as complex numbers.
        strokes = np.c_[np.full(count, path.begin), bows, np.full(count, path.end)]
        self._strokes = np.exp(1j * headings)[:, None] * strokes

    def at(self, times: Floats) -> Floats:
        """Returns a row of x and y for each time."""
        periods, elapsed = np.divmod(times - self._first, self._period)
        index = periods.astype(int) % len(self._strokes)
        begin, bow, end = self._strokes[index].T
        next_begin = self._strokes[(index + 1) % len(self._strokes), 0]
        progress = np.clip(elapsed / self._seconds, 0, 1)
        # The stroke is only partly eased, so the pointer is still moving at the release and throws what it holds.
        progress = (progress + 2 * smoothstep(progress)) / 3
        travel = smoothstep((elapsed - self._seconds) / (self._period - self._seconds))
        offset = begin + (end - begin) * progress + bow * np.sin(np.pi * progress) + (next_begin - end) * travel
        positions: Floats = 0.5 + np.c_[offset.real, offset.imag] * self._extent
        return positions

    def presses(self) -> Floats:
        downs = np.arange(self._first, self._end, self._period)
        return np.column_stack([downs, downs + self._seconds])
