"""Keeps inherited entries when the first entry is added to a list, and keeps them out when the last is removed.

A layer's own list replaces the list of the preset that it starts from, and its own input replaces its parent's. The
inherited entries must therefore be copied in, with the variables that they read.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..scene.build import INHERITED
from ..scene.files import read_table
from ..scene.film import MAX_DEPTH
from ..scene.paths import is_readable_file
from ..scene.presets import builtin_presets, find_preset
from ..scene.template import expressions_in
from ..scene.variables import VARS, as_sources
from .expressions import scope_of
from .library import relative_to
from .tables import Change, KeyPath, Table, value_at, with_texts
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
            inherited, variables = _inherited(value_at(table, layer) or {}, name, folder)
            if inherited and variables and any(expressions_in(inherited)):
                yield {"path": (*layer, VARS), "value": _with_own_variables(variables, table, layer, folder)}
            if entries := inherited or parent_input(layer).get(name):
                # New input keeps its index, because the page has selected it. Anything else must come last to show.
                is_input = name in LISTS
                yield {"path": list_path, "value": entries}
                change = change if is_input else {**change, "path": [*list_path, len(entries)]}
        elif change.get("value") is None and _is_only_entry(table, tuple(change["path"])):
            layer, name = list_path[:-1], str(list_path[-1])
            if name in INHERITED and _inherited(value_at(table, layer) | {name: None}, name, folder)[0]:
                change = {"path": list_path, "value": []}
        yield change


def _is_only_entry(table: Table, path: KeyPath) -> bool:
    return path[-1:] == (0,) and len(value_at(table, path[:-1]) or []) == 1


def _inherited(table: Table, name: str, folder: Path) -> tuple[Any, list[Any]]:
    """Follows the chain of presets to the first that has the list `name`. Returns that list and those presets' `vars`."""
    own_folder = folder
    variables: list[Any] = []

    def relocated(text: str) -> str:
        with suppress(InputError):  # the text is not a path that may be read
            if folder != own_folder and is_readable_file(folder / text):
                is_built_in = any(folder == preset.parent for preset in builtin_presets().values())
                return str(folder / text) if is_built_in else relative_to(own_folder, folder / text)
        return text

    for _ in range(MAX_DEPTH):
        if table.get(name) is not None or not isinstance(table.get("preset"), str):
            break
        path = find_preset(table["preset"], folder)
        table, folder = read_table(path), path.parent
        variables[:0] = with_texts(as_sources(table.get(VARS, [])), relocated)
    return with_texts(table.get(name), relocated), variables


def _with_own_variables(inherited: list[Any], table: Table, layer: KeyPath, folder: Path) -> list[Any]:
    """The layer's `vars` after those of its preset. A variable that the layer already receives keeps its value."""
    received = scope_of(table, layer, folder).values
    defaults = [
        {name: value for name, value in source.items() if name not in received} if isinstance(source, dict) else source
        for source in inherited
    ]
    return [*filter(None, defaults), *as_sources(value_at(table, (*layer, VARS)) or [])]
