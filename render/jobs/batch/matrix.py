"""A preset's `[matrix]`: one job for each combination of its lists and its rows."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ...errors import InputError, suggestion
from ...scene.problems import Origin
from .addresses import TablePath, address_of, dotted, with_value
from .names import labels, shown
from .rows import NAME, ROWS, MatrixRow, are_rows, read_rows

MOST_JOBS = 10_000
PLACEHOLDER = re.compile(r"\{([\w.]+)\}")


class Choice(NamedTuple):
    """One value of a list, or one row."""

    values: dict[str, Any]
    settings: dict[TablePath, Any]
    label: str  # as it appears in files' names
    placeholders: dict[str, str]  # those that place it in `outputs`, and what each becomes
    row: MatrixRow | None = None


class Variant(NamedTuple):
    table: dict[str, Any]  # a preset with no matrix
    choices: tuple[Choice, ...]

    @property
    def values(self) -> dict[str, Any]:
        return {key: value for choice in self.choices for key, value in choice.values.items()}

    @property
    def row(self) -> MatrixRow | None:
        return next((choice.row for choice in self.choices if choice.row), None)

    @property
    def suffix(self) -> str:
        return "".join(f"-{choice.label}" for choice in self.choices)

    def output(self, name: str, origin: Origin) -> str:
        """`{key}` becomes that key's label. The labels that the name does not place go before its extension."""
        if not self.choices:
            return name
        known = {key: label for choice in self.choices for key, label in choice.placeholders.items()}
        placed = set(PLACEHOLDER.findall(name))
        for key in placed - known.keys():
            where = "the matrix or this row" if self.row else "the matrix"
            raise InputError(f"{origin.file}: outputs: {{{key}}} is not in {where}. {suggestion(key, known)}")
        extension = PurePosixPath(name).suffix
        stem = PLACEHOLDER.sub(lambda match: known[match[1]], name.removesuffix(extension))
        others = [choice.label for choice in self.choices if placed.isdisjoint(choice.placeholders)]
        return "-".join([stem, *others]) + extension


def expand(table: Mapping[str, Any], origin: Origin) -> list[Variant]:
    base = dict(table)
    axes = _axes(base.pop("matrix", {}), base, origin)
    variants = []
    for choices in itertools.product(*axes):
        preset = base
        for choice in choices:
            for path, value in choice.settings.items():
                preset = with_value(preset, path, value)
        variants.append(Variant(preset, choices))
    return variants


def _axes(matrix: Any, table: Mapping[str, Any], origin: Origin) -> list[list[Choice]]:
    """In the order in which they are written."""
    if not isinstance(matrix, dict):
        raise InputError(f'{origin.file}: matrix: must be a table of lists: [matrix], then word = ["one", "two"]')
    matrix = dotted(matrix)
    if isinstance(matrix.get(ROWS), dict) or matrix.get(ROWS) == []:
        raise InputError(
            f"{origin.file}: matrix.rows: must be a CSV file, or tables that are each headed [[matrix.rows]]"
        )
    has_rows = are_rows(matrix.get(ROWS))
    lists = {key: values for key, values in matrix.items() if key != ROWS or not has_rows}
    paths = {key: _checked_path(key, values, table, origin) for key, values in lists.items()}
    rows = list(itertools.islice(read_rows(matrix[ROWS], table, origin), MOST_JOBS + 1)) if has_rows else []
    if len(rows) > MOST_JOBS:
        raise InputError(f"{rows[-1].place}: is past the limit of {MOST_JOBS:,} jobs for one preset")
    if (count := math.prod(map(len, lists.values())) * max(1, len(rows))) > MOST_JOBS:
        raise InputError(f"{origin.file}: matrix: makes {count:,} jobs; the limit for one preset is {MOST_JOBS:,}")
    _check_rows(rows, paths)
    return [_list_axis(key, paths[key], lists[key]) if key in lists else _row_axis(rows) for key in matrix]


def _checked_path(key: str, values: Any, table: Mapping[str, Any], origin: Origin) -> TablePath:
    place = f"{origin.file}: matrix.{key}"
    address = address_of(key, table, origin, place)
    if not isinstance(values, list) or not values:
        raise InputError(f"{place}: must be a list of at least one value, not {shown(values):.60}")
    [(value, times)] = Counter(map(shown, values)).most_common(1)
    if times > 1:
        raise InputError(f"{place}: has {value:.60} more than once")
    return address.path


def _check_rows(rows: list[MatrixRow], listed: Mapping[str, TablePath]) -> None:
    seen: dict[tuple[str, ...], MatrixRow] = {}
    for row in rows:
        setters = {path: f"the list matrix.{key}" for key, path in listed.items()}
        for key, address in row.addresses.items():
            if setters.setdefault(address.path, key) != key:
                raise InputError(f"{row.place_of(key)}: is also set by {setters[address.path]}. Keep one of the two")
        # Letter case is ignored, as it is on the disks of macOS and Windows.
        identity = (NAME, row.name.casefold()) if row.name else tuple(sorted(map(shown, row.values.items())))
        if (other := seen.setdefault(identity, row)) is row:
            continue
        if row.name:
            raise InputError(f"{row.place_of(NAME)}: {row.name!r} is the name of row {other.number} too")
        raise InputError(f"{row.place}: is the same as row {other.number}")


def _list_axis(key: str, path: TablePath, values: list[Any]) -> list[Choice]:
    return [
        Choice({key: value}, {path: value}, label, {key: label})
        for value, label in zip(values, labels(values), strict=True)
    ]


def _row_axis(rows: list[MatrixRow]) -> list[Choice]:
    """A row without a name goes by its first value, and not by its number, so that other rows may come and go."""
    firsts = [row.name or next(iter(row.values.values()), "") for row in rows]
    choices = []
    for row, made_up in zip(rows, labels(firsts, [row.values for row in rows]), strict=True):
        label = row.name or made_up
        values = {NAME: row.name} | row.values if row.name else row.values
        settings = {row.addresses[key].path: value for key, value in row.values.items()}
        placeholders = {key: labels([value])[0] for key, value in row.values.items()} | {NAME: label}
        choices.append(Choice(values, settings, label, placeholders, row))
    return choices
