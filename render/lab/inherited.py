"""Keeps inherited entries when the first entry is added to a list, and keeps them out when the last is removed.

A layer's own list replaces the list of the preset that it starts from, and its own input replaces its parent's. The
inherited entries must therefore be copied in.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..scene.build import INHERITED
from ..scene.files import read_table
from ..scene.film import MAX_DEPTH
from ..scene.presets import find_preset
from .tables import Change, KeyPath, Table, value_at
from .take import LISTS


def keeping_inherited(
    changes: Iterable[Change],
    table: Table,
    folder: Path,
    parent_input: Callable[[KeyPath], Mapping[str, Sequence[Table]]],
) -> Iterator[Change]:
    for change in changes:
        list_path = tuple(change["path"][:-1])
        if change.get("insert") and list_path[-1] in INHERITED and value_at(table, list_path) is None:
            layer, name = list_path[:-1], list_path[-1]
            if entries := _inherited(value_at(table, layer) or {}, name, folder) or parent_input(layer).get(name):
                # New input keeps its index, because the page has selected it. Anything else must come last to show.
                is_input = name in LISTS
                yield {"path": list_path, "value": entries}
                change = change if is_input else {**change, "path": [*list_path, len(entries)]}
        elif change.get("value") is None and _is_only_entry(table, tuple(change["path"])):
            layer, name = list_path[:-1], str(list_path[-1])
            if name in INHERITED and _inherited(value_at(table, layer) | {name: None}, name, folder):
                change = {"path": list_path, "value": []}
        yield change


def _is_only_entry(table: Table, path: KeyPath) -> bool:
    return path[-1:] == (0,) and len(value_at(table, path[:-1]) or []) == 1


def _inherited(table: Table, name: str, folder: Path) -> Any:
    for _ in range(MAX_DEPTH):
        if table.get(name) is not None or not isinstance(table.get("preset"), str):
            break
        path = find_preset(table["preset"], folder)
        table, folder = read_table(path), path.parent
    return table.get(name)
