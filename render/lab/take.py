"""A performance on the stage: played as it happens, and then kept as a few keys."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ..scene.film import Content
from ..scene.pointer import PointerPath
from ..scene.problems import validate
from ..scene.quantities import in_unit
from ..scene.scene import Scene
from ..scene.timeline import PointerKey, Timeline, TimelineEntry
from .tables import KeyPath, Table, changed, value_at

LISTS = ("pointer", "tap", "message")
TOLERANCE = 0.008  # how far the replay may stray from the take, in fractions of the frame
DECIMALS = 3
# While a take goes on, its older samples are thinned to keys, or each frame would take longer than the last.
MOST_UNTHINNED, THINNED_AT_ONCE = 120, 90

# Entries for each of the timeline's lists, in time order.
Events = Mapping[str, Sequence[Table]]
C = TypeVar("C", bound=Content)


class Take:
    """Its times and places are those of the layer that it is performed on. It replaces what was scripted during it."""

    def __init__(self, layer: KeyPath, since: float) -> None:
        self.count = 0
        self.layer = layer
        self._since = since
        self._events: dict[str, list[Table]] = {name: [] for name in LISTS}
        self._checked: dict[str, list[TimelineEntry]] = {
            name: [] for name in LISTS
        }  # the same, with the pointer thinned
        self._thinned_samples = 0

    def add(self, events: Events) -> None:
        checked = validate(Timeline, events)
        for name, entries in events.items():
            self._events[name] += entries
            self._checked[name] += getattr(checked, name)
            self.count += len(entries)
        self._thin()

    def cleared(self, table: Table) -> Table:
        """What it is played over while it goes on. It has no end yet that a loop could join to its beginning."""
        return changed(table, self._changes(table, {name: [] for name in LISTS}, math.inf)) | {"loop": False}

    def played_over(self, cleared: Scene) -> Scene:
        """This is done for each frame, so nothing is read or checked again."""
        return _with_entries(cleared, self.layer, self._checked)

    def changes_that_keep(self, table: Table, until: float) -> list[dict[str, Any]]:
        events = self._events | {"pointer": few_keys(self._events["pointer"])}
        return self._changes(table, {name: list(map(_rounded, own)) for name, own in events.items()}, until)

    def _thin(self) -> None:
        samples, keys = self._events["pointer"], self._checked["pointer"]
        while (unthinned := len(samples) - self._thinned_samples) > MOST_UNTHINNED:
            first, end = self._thinned_samples, self._thinned_samples + THINNED_AT_ONCE
            thinned = validate(Timeline, {"pointer": few_keys(samples[first:end])}).pointer
            keys[-unthinned : THINNED_AT_ONCE - unthinned] = thinned
            self._thinned_samples = end

    def _changes(self, table: Table, events: Events, until: float) -> list[dict[str, Any]]:
        # A take records only the performer, so the ghost is turned off for both the performance and its replay.
        changes: list[dict[str, Any]] = [{"path": (*self.layer, "ghost"), "value": False}]
        # Without a list of its own, it would have that of the preset that it starts from.
        if_empty: list[Table] | None = [] if value_at(table, (*self.layer, "preset")) else None
        for name in LISTS:
            path = (*self.layer, name)
            old = value_at(table, path) or []
            earlier = [entry for entry in old if time_of(entry) < self._since]
            later = [entry for entry in old if time_of(entry) > until]
            if old or events[name]:
                changes.append({"path": path, "value": [*earlier, *events[name], *later] or if_empty})
        return changes


def _with_entries(content: C, path: KeyPath, lists: Mapping[str, Sequence[TimelineEntry]]) -> C:
    """With these added to the timeline of the shot, layer or mask at that path."""
    changes: dict[str, Any]
    match path:
        case ("shot" | "layer" as key, int(index), *rest):
            inside = list(getattr(content, key))
            inside[index] = _with_entries(inside[index], tuple(rest), lists)
            changes = {key: tuple(inside)}
        case ("mask" as key, *rest):
            changes = {key: _with_entries(getattr(content, key), tuple(rest), lists)}
        case _:
            joined = {name: [*getattr(content, name), *entries] for name, entries in lists.items() if entries}
            changes = {name: tuple(sorted(entries, key=lambda one: one.at)) for name, entries in joined.items()}
    return content.model_copy(update=changes)


def recording_as_keys(samples: Sequence[Table]) -> list[Table]:
    """As `few_keys`, in a time that grows no faster than the recording."""
    starts = range(0, len(samples), THINNED_AT_ONCE)
    return [_rounded(key) for first in starts for key in few_keys(samples[first : first + THINNED_AT_ONCE])]


def few_keys(samples: Sequence[Table]) -> list[Table]:
    """Begins with the samples that must stay, and adds the one that the path misses most until it is close to all."""
    placed = [index for index, sample in enumerate(samples) if "x" in sample]
    if not placed:
        return list(samples)
    times = np.array([samples[index]["at"] for index in placed])
    places = np.array([_place(samples[index]) for index in placed])
    chosen = set(_turning_points(samples))
    while True:
        keys = _as_keys(samples, sorted(chosen))
        path = PointerPath([PointerKey.model_construct(**key) for key in keys])
        misses = np.hypot(*(path.at(times).place - places).T)
        misses[np.isin(placed, list(chosen))] = 0
        if misses.max() <= TOLERANCE:
            return keys
        chosen.add(placed[int(misses.argmax())])


def _turning_points(samples: Sequence[Table]) -> Iterable[int]:
    """Where the pointer arrives, is pressed or let go, is last seen, and leaves."""
    for index, sample in enumerate(samples):
        is_last = index == len(samples) - 1 or "x" not in samples[index + 1]
        if "down" in sample or "x" not in sample or is_last or _arrives(samples, index):
            yield index


def _arrives(samples: Sequence[Table], index: int) -> bool:
    return index == 0 or "x" not in samples[index - 1]


def _as_keys(samples: Sequence[Table], chosen: Sequence[int]) -> list[Table]:
    """A spline would swing about where the pointer rests or jumps, so those stretches are straight."""
    keys = [samples[chosen[0]]]
    for earlier, index in pairwise(chosen):
        before, sample = samples[earlier], samples[index]
        moves = "x" in before and "x" in sample and math.dist(_place(before), _place(sample)) > TOLERANCE
        keys.append({**sample, "ease": "spline"} if moves and index > earlier + 1 else sample)
    return keys


def _place(sample: Table) -> tuple[float, float]:
    return sample["x"], sample["y"]


def _rounded(entry: Table) -> Table:
    return {key: round(value, DECIMALS) if isinstance(value, float) else value for key, value in entry.items()}


def time_of(entry: Table) -> float:
    return float(in_unit(entry["at"], "s"))
