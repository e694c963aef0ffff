"""A take: input that is performed on the stage. It is previewed as it arrives, and can then be kept as a few keys."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from ..scene.film import Content
from ..scene.problems import validate
from ..scene.scene import Scene
from ..scene.timeline import Timeline, TimelineEntry
from .pointer_keys import DECIMALS, GAP_SECONDS, SAMPLES_AT_ONCE, few_keys, keys_before, rounded, spliced, time_of
from .tables import Change, KeyPath, Table, changed, value_at

LISTS = ("pointer", "tap", "message")
# During a take, older samples are reduced to keys, or each frame would take longer than the last.
MAX_UNREDUCED_SAMPLES = 120

# Entries for some of the timeline's lists, by the list's name.
Events = Mapping[str, Sequence[Table]]
C = TypeVar("C", bound=Content)


class Take:
    """Times and positions are those of the layer that the take is performed on.

    A recording replaces all the input that was scripted during it. A `rehearsal` replaces only the pointer's path, and
    adds its taps and messages to the scripted ones. Methods take the input that the layer `inherited` from its parent.
    """

    def __init__(self, layer: KeyPath, since: float, *, rehearsal: bool = False) -> None:
        self.count = 0
        self.layer = layer
        self._since = round(since, DECIMALS)
        self._is_rehearsal = rehearsal
        self._events: dict[str, list[Table]] = {name: [] for name in LISTS}
        # The same events after validation, with the older pointer samples reduced to keys.
        self._checked: dict[str, list[TimelineEntry]] = {name: [] for name in LISTS}
        self._reduced_samples = 0

    def add(self, events: Events) -> None:
        checked = validate(Timeline, events)
        for name, entries in events.items():
            self._events[name] += entries
            self._checked[name] += getattr(checked, name)
            self.count += len(entries)
        self._reduce()

    @property
    def has_pointer(self) -> bool:
        return bool(self._events["pointer"])

    def cleared(self, table: Table, inherited: Events | None = None) -> Table:
        """The table that the take is previewed over. It does not loop, since the take has no end to join to its start."""
        lists = {}
        for name in LISTS:
            old = self._scripted(table, inherited, name)
            if name != "pointer":
                lists[name] = self._outside(old, math.inf)
            elif self.has_pointer or not self._is_rehearsal:
                lists[name] = keys_before(old, max(self._since - GAP_SECONDS, 0))
        return changed(table, self._changes(table, lists)) | {"loop": False}

    def played_over(self, cleared: Scene) -> Scene:
        """Adds the take to the scene of the `cleared` table. It runs for every frame, so it validates nothing."""
        return _with_entries(cleared, self.layer, self._checked)

    def changes_that_keep(self, table: Table, until: float, inherited: Events | None = None) -> list[Change]:
        lists = {}
        until = round(until, DECIMALS)
        for name in LISTS:
            old = new = self._scripted(table, inherited, name)
            if name != "pointer":
                new = sorted([*self._outside(old, until), *map(rounded, self._events[name])], key=time_of)
            elif self.has_pointer or not self._is_rehearsal:
                new = spliced(old, [*map(rounded, few_keys(self._events[name]))], self._since, until)
            if new != old:
                lists[name] = new
        return self._changes(table, lists)

    def _scripted(self, table: Table, inherited: Events | None, name: str) -> list[Table]:
        return list(value_at(table, (*self.layer, name)) or (inherited or {}).get(name, []))

    def _outside(self, entries: list[Table], until: float) -> list[Table]:
        return [one for one in entries if self._is_rehearsal or not self._since <= time_of(one) <= until]

    def _reduce(self) -> None:
        samples, keys = self._events["pointer"], self._checked["pointer"]
        while (unreduced := len(samples) - self._reduced_samples) > MAX_UNREDUCED_SAMPLES:
            first, end = self._reduced_samples, self._reduced_samples + SAMPLES_AT_ONCE
            reduced = validate(Timeline, {"pointer": few_keys(samples[first:end])}).pointer
            keys[-unreduced : SAMPLES_AT_ONCE - unreduced] = reduced
            self._reduced_samples = end

    def _changes(self, table: Table, lists: Mapping[str, list[Table]]) -> list[Change]:
        # A layer that starts from a preset needs an empty list, or it would inherit that preset's.
        if_empty: list[Table] | None = [] if value_at(table, (*self.layer, "preset")) else None
        # The ghost is turned off, so that both the performance and its replay show only the performer.
        values = {"ghost": False} | {name: entries or if_empty for name, entries in lists.items()}
        return [{"path": (*self.layer, name), "value": value} for name, value in values.items()]


def _with_entries(content: C, path: KeyPath, lists: Mapping[str, Sequence[TimelineEntry]]) -> C:
    """A copy in which these entries are added to the timeline of the shot, layer or mask at `path`."""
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
