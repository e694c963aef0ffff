"""Evaluates the expressions in a layer's timeline, for the code that computes with its times and positions."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..scene.problems import Origin
from ..scene.quantities import in_unit
from ..scene.template import is_template
from ..scene.variables import VARS, Scope
from .tables import Change, KeyPath, Table, value_at, with_value
from .take import LISTS

INPUT_UNITS = {"at": "s", "duration": "s", "x": "%", "y": "%"}
KEYFRAME_UNITS = {"at": "s"}  # a keyframe's x and y may be CSS lengths, or change over time


def origin_in(folder: Path) -> Origin:
    """The origin of a preset in this folder that has no file yet."""
    return Origin(folder / "untitled.toml")


def scope_of(table: Table, layer: KeyPath, folder: Path) -> Scope:
    """The variables that a layer of a valid table can read. `folder` holds the preset."""
    origin = origin_in(folder)
    scope = Scope().for_preset(table, origin)
    for length in range(1, len(layer) + 1):
        if isinstance(inner := value_at(table, layer[:length]), dict):
            scope = scope.for_layer(inner, origin)
    return scope


def scope_of_base(base: Table, file: Path, holder: Table, outer: Scope) -> Scope:
    """The variables of the preset that `holder` starts from. `outer` is the holder's scope."""
    return replace(outer, fills_text=VARS in holder).for_preset(base, Origin(file))


def evaluated(value: Any, scope: Scope) -> Any:
    """Raises `InputError` if a file of variables has changed since the table was valid, and an expression now fails."""
    try:
        return scope.rendered(value)
    except ValueError as error:
        raise InputError(str(error)) from None


def as_entries(written: Any, scope: Scope) -> list[Table]:
    """A timeline's list as tables, even if the list or one of its entries is a single expression."""
    entries = evaluated(written, scope) if is_template(written) else written or []
    return [evaluated(entry, scope) if is_template(entry) else entry for entry in entries]


def numbers_by_text(table: Table, layer: KeyPath, folder: Path) -> dict[str, float]:
    """The value of each time or position that a layer's timeline gives as text, such as "1:30", "50%" or an expression."""
    units = {
        str(entry[key]): unit
        for name in (*LISTS, "keyframe")
        if isinstance(entries := value_at(table, (*layer, name)), list)
        for entry in entries
        for key, unit in (KEYFRAME_UNITS if name == "keyframe" else INPUT_UNITS).items()
        if not isinstance(value_at(entry, (key,)), int | float | None)
    }
    try:
        scope = scope_of(table, layer, folder) if units else Scope()
        return {text: in_unit(evaluated(text, scope), unit) for text, unit in units.items()}
    except InputError:  # the scene reports the error
        return {}


class FilledInput:
    """A layer's pointer keys, taps and messages with their expressions evaluated. `table` is the preset that has them."""

    def __init__(self, table: Table, layer: KeyPath, folder: Path) -> None:
        scope = scope_of(table, layer, folder)
        self.table = table
        self._written: dict[KeyPath, dict[object, tuple[Table, Table]]] = {}
        for path in ((*layer, name) for name in LISTS):
            written = as_entries(value_at(table, path), scope)
            filled = evaluated(written, scope)
            if filled != (value_at(table, path) or []):
                self.table = with_value(self.table, path, filled)
                self._written[path] = {_identity(new): (new, old) for new, old in zip(filled, written, strict=True)}

    def with_expressions(self, changes: Iterable[Change]) -> list[Change]:
        """Puts the expressions back into changes that replace whole lists, wherever an entry still has their values."""
        return [
            {**change, "value": [_as_written(entry, known) for entry in change["value"]]}
            if (known := self._written.get(tuple(change["path"]))) and change["value"]
            else change
            for change in changes
        ]


def _identity(entry: Table) -> object:
    return entry["at"], entry.get("x"), entry.get("y")


def _as_written(entry: Table, known: dict[object, tuple[Table, Table]]) -> Table:
    filled, written = known.get(_identity(entry), ({}, {}))
    return {name: written[name] if name in filled and filled[name] == value else value for name, value in entry.items()}
