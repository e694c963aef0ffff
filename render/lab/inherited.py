"""Keeps inherited entries when the first entry is added to a list.

A table's own list replaces the list of the preset that it starts from, so the inherited entries must be copied in.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..scene.build import INHERITED
from ..scene.files import read_table
from ..scene.film import MAX_DEPTH
from ..scene.presets import find_preset
from .tables import Table, value_at

Change = Mapping[str, Any]


def keeping_inherited(changes: Iterable[Change], table: Table, folder: Path) -> Iterator[Change]:
    for change in changes:
        *list_path, _ = change["path"]
        if change.get("insert") and list_path[-1] in INHERITED and value_at(table, tuple(list_path)) is None:
            holder = value_at(table, tuple(list_path[:-1])) or {}
            if entries := _inherited(holder, list_path[-1], folder):
                yield {"path": list_path, "value": entries}
                change = {**change, "path": [*list_path, len(entries)]}
        yield change


def _inherited(table: Table, name: str, folder: Path) -> Any:
    for _ in range(MAX_DEPTH):
        if name in table or not isinstance(table.get("preset"), str):
            break
        path = find_preset(table["preset"], folder)
        table, folder = read_table(path), path.parent
    return table.get(name)
