"""Copies a layer's timeline into its own table, so that it can be edited. The source files are not changed."""

from pathlib import Path

from ..scene.files import read_table
from ..scene.film import Content
from ..scene.options import Options
from ..scene.paths import user_path
from ..scene.presets import find_preset
from ..scene.problems import validate
from ..scene.timeline import MAX_POSITION, MIN_POSITION, PointerKey, Timeline, TimelineEntry
from ..scene.trace import TRACE_SUFFIXES, read_trace
from ..scene.variables import Scope
from .expressions import as_entries, evaluated, origin_in, scope_of, scope_of_base
from .outline import OutlineEntry
from .pointer_keys import keys_from, recording_as_keys, rounded, time_of
from .tables import Change, KeyPath, Table, value_at
from .take import LISTS

FILE_KEYS = ("preset", "timeline", "trace_size")  # the keys that bring in entries from other files


def own_script(table: Table, layer: KeyPath, folder: Path) -> list[Change]:
    """The changes that copy in the entries of the layer's `timeline` file and the input of the preset it starts from."""
    holder = value_at(table, layer) or {}
    dropped = holder.keys() & {"timeline", "trace_size"}
    changes: list[Change] = [{"path": (*layer, key), "value": None} for key in dropped]
    scope = scope_of(table, layer, folder)
    for key, entries in _whole_script(holder, folder, scope).items():
        if (key in LISTS or "timeline" in holder) and entries != as_entries(holder.get(key), scope):
            in_order = sorted(entries, key=lambda entry: time_of(evaluated({"at": entry["at"]}, scope)))
            changes.append({"path": (*layer, key), "value": in_order})
    return changes


def input_from_parent(entry: OutlineEntry) -> dict[str, list[Table]]:
    """The input that a layer receives from its parent, as entries that the layer's own table could hold."""
    if not entry.layer:
        return {}
    received = entry.layer.input
    lists = {}
    for name, entries in zip(LISTS, (received.pointer, received.taps, received.messages), strict=True):
        if entries and not getattr(entry.content, name):
            tables = list(map(_as_table, entries))
            is_cut = name == "pointer" and entries[0].at < 0
            lists[name] = keys_from(tables, 0.0) if is_cut else [one for one in tables if one["at"] >= 0]
    return lists


def _as_table(entry: TimelineEntry) -> Table:
    table = rounded(entry.model_dump(exclude_defaults=True), 6)
    return table | {axis: min(max(table[axis], MIN_POSITION), MAX_POSITION) for axis in "xy" if axis in table}


def _whole_script(table: Table, folder: Path, scope: Scope) -> dict[str, list[Table]]:
    """All the timeline entries of a valid table. Its own lists replace inherited ones, and a timeline file adds more."""
    files = scope.fill({key: table[key] for key in FILE_KEYS if key in table}, Content, origin_in(folder))
    inherited = {}
    if "preset" in files:
        file = find_preset(files["preset"], folder)
        base = read_table(file)
        base_scope = scope_of_base(base, file, table, scope)
        inherited = _whole_script(base, file.parent, base_scope)
        # The expressions are evaluated, because a copy could not read that preset's variables.
        inherited |= {name: evaluated(inherited[name], base_scope) for name in LISTS}
    from_file = _timeline_of(files, folder, scope) if "timeline" in files else {}
    return {
        key: as_entries(table.get(key, inherited.get(key)), scope) + from_file.get(key, [])
        for key in Timeline.model_fields
    }


def _timeline_of(table: Table, folder: Path, scope: Scope) -> dict[str, list[Table]]:
    file = folder / user_path(table["timeline"])
    if file.suffix.lower() not in TRACE_SUFFIXES:
        return {key: list(map(_without_nulls, as_entries(entries, scope))) for key, entries in read_table(file).items()}
    size = validate(Options, {"trace_size": table.get("trace_size")}).trace_size
    return {"pointer": recording_as_keys(_samples(read_trace(file, size)))}


def _without_nulls(entry: Table) -> Table:
    """In JSON, null is the same as a missing key. TOML has no null."""
    return {key: value for key, value in entry.items() if value is not None}


def _samples(keys: tuple[PointerKey, ...]) -> list[Table]:
    """Converts a trace to samples. A trace has `down` in every row, but a sample has it only when it changes."""
    samples, was_down = [], False
    for key in keys:
        sample: Table = {"at": key.at, "x": key.x, "y": key.y}
        if bool(key.down) != was_down:
            was_down = sample["down"] = not was_down
        samples.append(sample)
    return samples
