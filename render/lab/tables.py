"""A preset as plain data, and changes to it. Tables are never mutated, so the undo history can share their parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import InputError

Table = dict[str, Any]
KeyPath = tuple[str | int, ...]  # such as ("shot", 0, "params", "word")
Change = Mapping[str, Any]  # see `changed`

# The keys that choose what a table draws, and the keys that have a meaning only together with that choice.
EFFECT_KEYS = ("effect", "preset")
KEYS_OF_EFFECT = ("params", "keyframe", "layer")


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


def changed(table: Table, changes: Iterable[Change]) -> Table:
    """Applies changes, each with a `path` and a `value`. None removes a value, and `insert` adds an entry to a list."""
    for change in changes:
        if not change["path"]:
            raise InputError("a change needs a path")
        table = with_value(table, tuple(change["path"]), change.get("value"), insert=change.get("insert", False))
    return table


def leaves(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Every value that is not a table or a list, with its path."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy in which `change` is applied to every string value."""
    if isinstance(value, dict):
        return {key: with_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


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
        tangled = _tangled_keys(base or {}, mine or {}, theirs or {})
        conflicts += [Conflict((*path, key), mine.get(key), theirs.get(key)) for key in tangled]
        values = {key: theirs.get(key) if key in tangled else merged_at(key) for key in (theirs or {}) | (mine or {})}
        return {key: value for key, value in values.items() if value is not None}
    if (
        all(isinstance(side, list) for side in sides)
        and _keeps_its_order(base, mine)
        and _keeps_its_order(base, theirs)
    ):
        return [merged_at(index) for index in range(len(base))]
    conflicts.append(Conflict(path, mine, theirs))
    return theirs


def _tangled_keys(base: Table, mine: Table, theirs: Table) -> list[str]:
    """The keys that clash as a group, because one side replaced the effect while the other changed its settings."""

    def differ(one: Table, other: Table, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if one.get(key) != other.get(key)]

    for replacer, other in ((mine, theirs), (theirs, mine)):
        if replacer and other and differ(base, replacer, EFFECT_KEYS) and differ(base, other, KEYS_OF_EFFECT):
            return differ(mine, theirs, dict.fromkeys([*differ(base, replacer, base | replacer), *KEYS_OF_EFFECT]))
    return []


def comparable_part(path: KeyPath, one: Table, other: Table) -> KeyPath:
    """The start of `path` that means the same in both tables. It ends at any list whose entries have moved."""
    for depth, key in enumerate(path):
        if isinstance(key, int):
            first, second = (value_at(table, path[:depth]) for table in (one, other))
            if not (isinstance(first, list) and isinstance(second, list) and _keeps_its_order(first, second)):
                return path[:depth]
    return path


def _keeps_its_order(before: list[Any], after: list[Any]) -> bool:
    """Whether every entry has kept its index, although its values may have changed."""
    if len(before) != len(after):
        return False
    return all(new == old or new not in before for old, new in zip(before, after, strict=True))


def shown_path(path: KeyPath) -> str:
    """Formats a path as `shot 2, params.word`, counting from 1."""
    text = "".join(f" {key + 1}, " if isinstance(key, int) else f".{key}" for key in path)
    return text.replace(", .", ", ").strip("., ")
