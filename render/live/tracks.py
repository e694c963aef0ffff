"""Turns recorded frames into a track: the commands of a frame, and the numbers in them, as functions of time.

A track is a list of segments. Within a segment, every frame has the same commands, and each number is a constant or a
piecewise linear curve. player/tracks.js evaluates it.
"""

import math
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats

MAX_SAMPLE_GAP = 0.5  # seconds
PROBES = (0.382, 0.73)  # where an interval is tested for being linear. An ease is often linear at its very middle
LINEAR_TOLERANCE = 1e-5  # relative to a number's magnitude
CURVE_TOLERANCE = 3e-5  # relative to a curve's range
FAR_FUTURE = 1000.37  # seconds after its last change, at which a track's extrapolation is tested
LAPS_PROBED = 16  # of a stretch that repeats, in search of a frame with the same commands


class NumberKind(NamedTuple):
    """How a recorded number may be interpolated. The default is an ordinary float."""

    is_edge: bool = False  # the edge of a scissor box, which may be off by a pixel
    period: float | None = None  # set for a `ramp`, whose unwrapped value is recorded
    whole: bool = False

    @property
    def ramp_json(self) -> dict[str, Any]:
        """How the player wraps and rounds a ramp. A period of 0 means that the ramp never wraps."""
        return {"period": self.period if self.period and self.period < math.inf else 0, "whole": self.whole}


class RecordedFrame(NamedTuple):
    commands: tuple[int, ...]  # indexes into the scene's table of commands
    kinds: tuple[NumberKind, ...]
    integers: tuple[int, ...]  # the values that cannot be interpolated, such as sizes. They are among `numbers` too
    numbers: Floats

    @property
    def structure(self) -> object:
        return self.commands, self.kinds, self.integers


Sample = tuple[float, RecordedFrame]


class Sampler(NamedTuple):
    """Records frames along an axis: seconds for the scene, and ticks for a stepper."""

    record: Callable[[float], RecordedFrame]
    units_per_second: float = 1.0
    min_gap: float = 0.012
    whole_units: bool = False

    def sample(self, cuts: Sequence[float]) -> list[Sample]:
        """Samples from the first cut to the last, densely wherever the frames do not change linearly."""
        places = []
        for begin, end in pairwise(sorted(set(cuts))):
            count = math.ceil((end - begin) / (MAX_SAMPLE_GAP * self.units_per_second))
            places += np.linspace(begin, end, count, endpoint=False).tolist()
        places = sorted({self._snapped(place) for place in (*places, max(cuts))})
        samples = [(places[0], self.record(places[0]))]
        for place in places[1:]:
            samples += self._refined(samples[-1], (place, self.record(place)))
        return samples

    def continues_linearly(self, samples: Sequence[Sample]) -> bool:
        """Whether extrapolating the last two samples still gives the right frame much later."""
        place = self._snapped(samples[-1][0] + FAR_FUTURE * self.units_per_second)
        return _is_linear(samples[-2], samples[-1], (place, self.record(place)))

    def repeated_track(self, begin: float, length: float) -> list[dict[str, Any]]:
        """The segments of a stretch that is played again and again. Numbers that follow the clock become ramps."""
        samples = self.sample([begin, begin + length])
        by_structure: dict[object, list[Sample]] = {}
        for sample in samples:
            by_structure.setdefault(sample[1].structure, []).append(sample)
        ramps = {structure: self._ramps(group, length) for structure, group in by_structure.items()}
        track = track_of(samples, is_endless=False)
        for segment, (structure, _) in zip(track, groupby(sample[1].structure for sample in samples), strict=True):
            segment["numbers"] = [ramps[structure].get(index, own) for index, own in enumerate(segment["numbers"])]
        return track

    def _ramps(self, samples: Sequence[Sample], length: float) -> dict[int, Any]:
        """The numbers that are linear in all these samples and many laps later, by their index."""
        (begin, first), (end, last) = samples[0], samples[-1]
        middle = samples[len(samples) // 2][0]
        places = (middle + (FAR_FUTURE // length - lap) * length for lap in range(1, LAPS_PROBED))
        probes = ((place, self.record(place)) for place in places)
        probe = next((one for one in probes if one[1].structure == first.structure), None)
        if probe is None or begin == end:
            return {}
        slopes = (probe[1].numbers - first.numbers) / (probe[0] - begin)
        errors = np.abs([frame.numbers - first.numbers - slopes * (place - begin) for place, frame in samples])
        is_ramp = errors.max(axis=0) < 0.01 * np.abs(last.numbers - first.numbers)
        return {
            index: {"at": [begin], "values": [first.numbers[index]], "slope": slopes[index]} | kind.ramp_json
            for index, kind in enumerate(first.kinds)
            if is_ramp[index] and not kind.is_edge
        }

    def _refined(self, first: Sample, last: Sample) -> list[Sample]:
        """The samples after `first`, up to and including `last`."""
        gap = last[0] - first[0]
        if gap <= self.min_gap:
            return [last]
        places = sorted({self._snapped(first[0] + probe * gap) for probe in PROBES} - {first[0], last[0]})
        probes = [(place, self.record(place)) for place in places]
        if all(_is_linear(first, last, probe) for probe in probes):
            return [last]
        return [sample for pair in pairwise([first, *probes, last]) for sample in self._refined(*pair)]

    def _snapped(self, place: float) -> float:
        return round(place) if self.whole_units else place


def _is_linear(first: Sample, second: Sample, probe: Sample) -> bool:
    if not first[1].structure == second[1].structure == probe[1].structure:
        return False
    start, end, actual = first[1].numbers, second[1].numbers, probe[1].numbers
    expected = start + (end - start) * (probe[0] - first[0]) / (second[0] - first[0])
    tolerance = LINEAR_TOLERANCE * np.abs([start, end, actual]).max(axis=0) + 1e-9
    tolerance[[kind.is_edge for kind in probe[1].kinds]] = 1
    return bool((np.abs(actual - expected) <= tolerance).all())


def track_of(samples: Sequence[Sample], is_endless: bool) -> list[dict[str, Any]]:
    """The segments as JSON. The last segment of an endless track is extrapolated."""
    runs = [list(run) for _, run in groupby(samples, key=lambda sample: sample[1].structure)]
    earlier = [_segment(_extended(run, following[0][0]), is_endless=False) for run, following in pairwise(runs)]
    return [*earlier, _segment(runs[-1], is_endless)]


def _extended(samples: Sequence[Sample], end: float) -> Sequence[Sample]:
    """Adds an extrapolated sample at the next segment's start, so that motion does not stall in the gap before it."""
    if len(samples) < 2:
        return samples
    (before, earlier), (place, last) = samples[-2:]
    numbers = last.numbers + (last.numbers - earlier.numbers) * (end - place) / (place - before)
    return [*samples, (end, last._replace(numbers=numbers))]


def _segment(samples: Sequence[Sample], is_endless: bool) -> dict[str, Any]:
    places = np.array([place for place, _ in samples], np.float64)
    frame = samples[0][1]
    columns = np.array([one.numbers for _, one in samples]).T
    numbers = [_number(places, values, kind, is_endless) for values, kind in zip(columns, frame.kinds, strict=True)]
    return {"at": places[0], "commands": frame.commands, "numbers": numbers}


def _number(places: Floats, values: Floats, kind: NumberKind, is_endless: bool) -> Any:
    slope = 0.0
    if len(places) > 1 and (is_endless or kind.period is not None):
        slope = (values[-1] - values[-2]) / (places[-1] - places[-2])
    if kind.period is None and not slope:
        return curve_of(places, values, 0.5 if kind.is_edge else CURVE_TOLERANCE * np.ptp(values))
    # These are extrapolated for days, and compared with whole ticks, so they keep all their digits.
    kept = _kept_indexes(places, values, 1e-9 * max(np.ptp(values), 1))
    curve = {"at": places[kept].tolist(), "values": values[kept].tolist(), "slope": slope}
    if kind.period is not None:
        curve |= kind.ramp_json
    return curve


def curve_of(places: Floats, values: Floats, tolerance: float) -> Any:
    """A number if the values are all equal, and otherwise the fewest keys that stay within the tolerance."""
    if np.ptp(values) <= 1e-7 * np.abs(values).max():
        return _shortened(values[0])
    kept = _kept_indexes(places, values, tolerance)
    return {"at": [round(place, 7) for place in places[kept].tolist()], "values": list(map(_shortened, values[kept]))}


def _shortened(value: float) -> float:
    """An integer exactly, and any other number with about the precision of the shader's floats."""
    return int(value) if value % 1 == 0 else float(f"{value:.7g}")


def _kept_indexes(places: Floats, values: Floats, tolerance: float) -> list[int]:
    """The indexes that the Ramer-Douglas-Peucker algorithm keeps. A value that rests stays exactly at rest."""
    kept = {0, len(places) - 1, *(np.flatnonzero(np.diff(np.diff(values) == 0)) + 1).tolist()}
    spans = list(pairwise(sorted(kept)))
    while spans:
        first, last = spans.pop()
        inner = slice(first, last + 1)
        errors = np.abs(values[inner] - np.interp(places[inner], places[[first, last]], values[[first, last]]))
        if errors.max() > tolerance:
            worst = first + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)
