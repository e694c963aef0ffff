"""Converts pointer samples to a few keys, and cuts a list of keys without changing the path on the side that is kept."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ..scene.pointer import PointerPath
from ..scene.quantities import in_unit
from ..scene.timeline import PointerKey
from .tables import Table

TOLERANCE = 0.008  # how far the keys' path may be from the samples, in fractions of the frame
CUT_TOLERANCE = 0.0005  # the same, for the one curved segment that a cut passes through
DECIMALS = 3
SAMPLES_AT_ONCE = 90
# Between two pieces of a path the pointer is away for this long, so that no effect draws a stroke from one to the other.
GAP_SECONDS = 0.02
# The time from a spline key to the key that fixes its tangent.
TANGENT_SECONDS = 0.0001


def time_of(entry: Table) -> float:
    return float(in_unit(entry["at"], "s"))


def rounded(entry: Table, decimals: int = DECIMALS) -> Table:
    return {key: round(value, decimals) if isinstance(value, float) else value for key, value in entry.items()}


# From samples to keys


def recording_as_keys(samples: Sequence[Table]) -> list[Table]:
    """Like `few_keys`, but in linear time, for a long recording."""
    starts = range(0, len(samples), SAMPLES_AT_ONCE)
    return [rounded(key) for first in starts for key in few_keys(samples[first : first + SAMPLES_AT_ONCE])]


def few_keys(samples: Sequence[Table]) -> list[Table]:
    """Starts with the samples that must stay, and adds the worst-fitted sample until the path is close to all."""
    placed = [index for index, sample in enumerate(samples) if "x" in sample]
    if not placed:
        return list(samples)
    times = np.array([samples[index]["at"] for index in placed])
    positions = np.array([_position(samples[index]) for index in placed])
    chosen = set(_required_samples(samples))
    while True:
        keys = _as_keys(samples, sorted(chosen))
        errors = np.hypot(*(_path_of(keys).at(times).place - positions).T)
        errors[np.isin(placed, list(chosen))] = 0
        if errors.max() <= TOLERANCE:
            return keys
        chosen.add(placed[int(errors.argmax())])


def _required_samples(samples: Sequence[Table]) -> Iterable[int]:
    """The samples at which the pointer arrives, is pressed or released, is last seen, or leaves."""
    for index, sample in enumerate(samples):
        is_first = index == 0 or "x" not in samples[index - 1]
        is_last = index == len(samples) - 1 or "x" not in samples[index + 1]
        if "down" in sample or "x" not in sample or is_first or is_last:
            yield index


def _as_keys(samples: Sequence[Table], chosen: Sequence[int]) -> list[Table]:
    """A spline would overshoot where the pointer rests or jumps, so those segments are straight."""
    keys = [samples[chosen[0]]]
    for earlier, index in pairwise(chosen):
        before, sample = samples[earlier], samples[index]
        moves = "x" in before and "x" in sample and math.dist(_position(before), _position(sample)) > TOLERANCE
        keys.append({**sample, "ease": "spline"} if moves and index > earlier + 1 else sample)
    return keys


# Cutting and joining


def spliced(old: Sequence[Table], take: Sequence[Table], since: float, until: float) -> list[Table]:
    """Replaces the path from `since` to `until` with a take. Outside that span, the pointer moves and presses as before."""
    original = _path_of(old)
    until = max(until, round(since + 3 * GAP_SECONDS, DECIMALS))
    first = round(since + GAP_SECONDS * _state(original, math.nextafter(since, -math.inf))[0], DECIMALS)
    last = round(until - GAP_SECONDS * _state(original, until)[0], DECIMALS)
    during = [key | {"at": min(max(key["at"], first), last)} for key in take]
    return [*keys_before(old, since), *during, *_leaving(_path_of(during), last, last), *keys_from(old, until)]


def _leaving(path: PointerPath, last_moment: float, time: float) -> list[Table]:
    """The key, if one is needed, that releases the pointer at `time` and takes it away."""
    is_present, is_pressed = _state(path, last_moment)
    ending = ({"down": False} if is_pressed else {}) | ({"away": True} if is_present else {})
    return [{"at": time, **ending}] if ending else []


def keys_before(keys: Sequence[Table], time: float) -> list[Table]:
    """Keys for the same path up to `time`, at which the pointer is released and leaves."""
    path, last_moment = _path_of(keys), math.nextafter(time, -math.inf)
    kept = [key for key in sorted(keys, key=time_of) if time_of(key) < time]
    added: list[Table] = []
    if _state(path, last_moment)[0]:
        *earlier, last = _placed(kept)
        last_at = time_of(last)
        if earlier and last.get("ease") == "spline":
            added = _tangent_keys(path, last_at, earlier[-1])
        line = _straight_keys(path, last_at, last_moment)
        added += line[1:] if any(_position(key) != _position(line[0]) for key in line) else []
    return sorted([*kept, *added, *_leaving(path, last_moment, time)], key=time_of)


def keys_from(keys: Sequence[Table], time: float) -> list[Table]:
    """Keys for the same path from `time` on. The pointer arrives at its position at that time."""
    path = _path_of(keys)
    kept = [key for key in sorted(keys, key=time_of) if time_of(key) > time]
    is_present, is_pressed = _state(path, time)
    press = {"down": True} if is_pressed else {}
    if not is_present:
        return [{"at": time, **press}, *kept] if press else kept

    added = [_key_at(path, time) | press]
    first, second = [*_placed(kept), None, None][:2]
    if first and first.get("ease") != "hold":
        first_at = time_of(first)
        tangent = _tangent_keys(path, first_at, second) if second and second.get("ease") == "spline" else []
        added += [*_straight_keys(path, time, first_at)[1:-1], *tangent]
        straight = {name: value for name, value in first.items() if name != "ease"}
        kept[kept.index(first)] = straight | {"ease": "step-start"} if tangent else straight
    return sorted([*added, *kept], key=time_of)


def _tangent_keys(path: PointerPath, at: float, neighbour: Table) -> list[Table]:
    """Two keys that preserve the tangent of the spline key at `at`, when the keys on one side of it are replaced.

    A tangent is parallel to the line between the key's two neighbours, and `neighbour` is the one that stays. The other
    is replaced by a key on the same line, which the pointer steps over instead of visiting.
    """
    seconds = math.copysign(TANGENT_SECONDS, at - time_of(neighbour))
    here, near = path.at([at - seconds * 1e-5, at - seconds * 1e-3]).place
    velocity = (here - near) / (seconds * (1e-3 - 1e-5))
    if np.abs(velocity).max() < 1e-4:
        return []
    x, y = (_position(neighbour) + velocity * (at + seconds - time_of(neighbour))).tolist()
    unvisited = rounded({"at": at + seconds, "x": x, "y": y}, 5)
    visited = _key_at(path, at + seconds)
    return [unvisited | {"ease": "step-end"}, visited] if seconds > 0 else [visited, unvisited]


def _straight_keys(path: PointerPath, start: float, end: float) -> list[Table]:
    """Linear keys that follow the path from `start` to `end`, including a key at each end."""
    times = np.unique([start, *np.linspace(start, end, 500).round(DECIMALS).clip(start, end), end])
    positions = path.at(times).place
    chosen = [0, len(times) - 1]
    while True:
        line = np.c_[tuple(np.interp(times, times[chosen], axis[chosen]) for axis in positions.T)]
        errors = np.hypot(*(line - positions).T)
        if errors.max() <= CUT_TOLERANCE:
            return [_key_at(path, float(times[index])) for index in chosen]
        chosen = sorted([*chosen, int(errors.argmax())])


def _key_at(path: PointerPath, time: float) -> Table:
    x, y = path.at(time).place[0].tolist()
    return rounded({"at": time, "x": x, "y": y}, 4)


def _state(path: PointerPath, time: float) -> tuple[bool, bool]:
    """Whether the pointer is present, and whether it is pressed. A press lasts through an absence."""
    visits, presses = (int(changes.searchsorted(time, side="right")) for changes in (path.visits, path.presses))
    return visits % 2 == 1, presses % 2 == 1


def _path_of(keys: Iterable[Table]) -> PointerPath:
    def parsed(key: Table) -> PointerKey:
        position: Table = dict(zip("xy", _position(key), strict=True)) if "x" in key else {}
        return PointerKey.model_construct(None, **key | position | {"at": time_of(key)})

    return PointerPath(sorted(map(parsed, keys), key=lambda key: key.at))


def _placed(keys: Iterable[Table]) -> list[Table]:
    return [key for key in keys if "x" in key]


def _position(key: Table) -> tuple[float, float]:
    return float(in_unit(key["x"], "%")), float(in_unit(key["y"], "%"))
