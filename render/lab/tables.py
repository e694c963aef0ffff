"""A preset as plain data, and changes to it. Tables are never mutated, so the undo history can share their parts."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import InputError

Table = dict[str, Any]
KeyPath = tuple[str | int, ...]  # such as ("shot", 0, "params", "word")


class Conflict(NamedTuple):
    """A value that was changed both in the lab and in the file. None means that the value was removed."""

    path: KeyPath
    mine: Any
    theirs: Any


def value_at(table: Any, path: KeyPath) -> Any:
    """The value at `path`, or None if there is none."""
    for key in path:
        try:
            table = table[key]
        except (KeyError, IndexError, TypeError):
            return None
    return table


def changed(table: Table, changes: Iterable[Mapping[str, Any]]) -> Table:
    """Applies changes, each with a `path` and a `value`. None removes a value, and `insert` adds an entry to a list."""
    for change in changes:
        if not change["path"]:
            raise InputError("a change needs a path")
        table = with_value(table, tuple(change["path"]), change.get("value"), insert=change.get("insert", False))
    return table


def nulls_in(value: Any, path: KeyPath) -> Iterator[KeyPath]:
    """The paths of all the nulls inside `value`, which is at `path`."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if item is None:
                yield (*path, key)
            yield from nulls_in(item, (*path, key))


def without_matrix(table: Table) -> Table:
    """The table that a batch's variants start from. The lab shows this one."""
    return {key: value for key, value in table.items() if key != "matrix"}


def with_value(holder: Any, path: KeyPath, value: Any, *, insert: bool = False) -> Any:
    """A copy with another value at `path`. Parent tables and lists are created as needed, and removed when empty."""
    key, rest = path[0], path[1:]
    if rest:
        inner = with_value(value_at(holder, (key,)), rest, value, insert=insert)
        is_entry = isinstance(key, int)
        value = inner if inner or is_entry else None
    if isinstance(key, str):
        table = dict(holder) if isinstance(holder, dict) else {}
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
        return table

    entries = list(holder) if isinstance(holder, list) else []
    if insert and not rest:
        entries.insert(key, value)
    elif not 0 <= key < len(entries):
        raise InputError("that entry no longer exists")
    elif value is None:
        del entries[key]
    else:
        entries[key] = value
    return entries


def merged(base: Any, mine: Any, theirs: Any, conflicts: list[Conflict], path: KeyPath = ()) -> Any:
    """A three-way merge. Where both sides changed a value, theirs is used and the clash is added to `conflicts`."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    sides = (base, mine, theirs)

    def merged_at(key: str | int) -> Any:
        base_part, my_part, their_part = (value_at(side, (key,)) for side in sides)
        return merged(base_part, my_part, their_part, conflicts, (*path, key))

    if all(isinstance(side, dict | None) for side in sides):
        values = {key: merged_at(key) for key in (theirs or {}) | (mine or {})}
        return {key: value for key, value in values.items() if value is not None}
    if (
        all(isinstance(side, list) for side in sides)
        and _keeps_its_order(base, mine)
        and _keeps_its_order(base, theirs)
    ):
        return [merged_at(index) for index in range(len(base))]
    conflicts.append(Conflict(path, mine, theirs))
    return theirs


def _keeps_its_order(before: list[Any], after: list[Any]) -> bool:
    """Whether every entry has kept its index, although its values may have changed."""
    if len(before) != len(after):
        return False
    return all(new == old or new not in before for old, new in zip(before, after, strict=True))


def shown_path(path: KeyPath) -> str:
    """Formats a path as `shot 2, params.word`, counting from 1."""
    text = "".join(f" {key + 1}, " if isinstance(key, int) else f".{key}" for key in path)
    return text.replace(", .", ", ").strip("., ")
