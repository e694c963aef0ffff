"""Expands a preset's `[matrix]` into one variant for each combination of its lists and its rows."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ...errors import InputError, suggestion
from ...scene.problems import Origin
from ...scene.variables import VARS, as_sources, nested_table
from .addresses import Addresses, TablePath, flatten_dotted_keys, with_value
from .names import labels, show_value
from .rows import NAME, ROWS, MatrixRow, are_rows, read_rows

MAX_JOBS = 10_000
PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
VARIABLE = re.compile(r"\{\{ *([\w.]+) *\}\}")


class AxisValue(NamedTuple):
    """One value of a matrix list, or one row."""

    values: dict[str, Any]
    settings: dict[TablePath, Any]
    label: str  # the text that it adds to file names
    placeholders: dict[str, str]  # the names that can stand for it in `outputs`, with their replacements
    row: MatrixRow | None = None


class Variant(NamedTuple):
    """One combination of a matrix's values, which becomes one job."""

    table: dict[str, Any]  # the preset with the values applied and the matrix removed
    choices: tuple[AxisValue, ...]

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
        """The variant's version of a name in `outputs`.

        `{key}` is replaced by the label of that key's value. Labels that have no placeholder are added before the
        extension.
        """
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
        preset, variables = base, {}
        for choice in choices:
            for path, value in choice.settings.items():
                if path[0] == VARS:
                    variables[str(path[1])] = value
                else:
                    preset = with_value(preset, path, value)
        variants.append(Variant(_with_variables(preset, variables) if variables else preset, choices))
    return variants


def _with_variables(preset: dict[str, Any], variables: dict[str, Any]) -> dict[str, Any]:
    """Rewrites `{{ key }}` in `outputs` as `{key}`, so that a cell's text becomes a safe file name."""

    def as_placeholder(match: re.Match[str]) -> str:
        return f"{{{match[1]}}}" if match[1] in variables else match[0]

    added = [nested_table(name, value) for name, value in variables.items() if "." in name]
    plain = {name: value for name, value in variables.items() if "." not in name}
    preset = preset | {VARS: [*as_sources(preset.get(VARS, [])), plain, *added]}
    if isinstance(outputs := preset.get("outputs"), list):
        preset["outputs"] = [VARIABLE.sub(as_placeholder, one) if type(one) is str else one for one in outputs]
    return preset


def _axes(matrix: Any, table: Mapping[str, Any], origin: Origin) -> list[list[AxisValue]]:
    """The values of each list and the rows, in the order in which the preset has them."""
    if not isinstance(matrix, dict):
        raise InputError(f'{origin.file}: matrix: must be a table of lists: [matrix], then word = ["one", "two"]')
    matrix = flatten_dotted_keys(matrix)
    if isinstance(matrix.get(ROWS), dict) or matrix.get(ROWS) == []:
        raise InputError(
            f"{origin.file}: matrix.rows: must be a CSV or JSON file, or tables that are each headed [[matrix.rows]]"
        )
    if not matrix:
        return []
    addresses = Addresses(table, origin)
    has_rows = are_rows(matrix.get(ROWS))
    lists = {key: values for key, values in matrix.items() if key != ROWS or not has_rows}
    paths = {key: _validated_path(key, values, addresses) for key, values in lists.items()}
    rows = list(itertools.islice(read_rows(matrix[ROWS], addresses), MAX_JOBS + 1)) if has_rows else []
    if len(rows) > MAX_JOBS:
        raise InputError(f"{rows[-1].place}: is past the limit of {MAX_JOBS:,} jobs for one preset")
    if (count := math.prod(map(len, lists.values())) * max(1, len(rows))) > MAX_JOBS:
        raise InputError(f"{origin.file}: matrix: makes {count:,} jobs; the limit for one preset is {MAX_JOBS:,}")
    _check_rows(rows, paths)
    return [_list_axis(key, paths[key], lists[key]) if key in lists else _row_axis(rows) for key in matrix]


def _validated_path(key: str, values: Any, addresses: Addresses) -> TablePath:
    place = f"{addresses.origin.file}: matrix.{key}"
    address = addresses.of(key, place)
    if not isinstance(values, list) or not values:
        raise InputError(f"{place}: must be a list of at least one value, not {show_value(values):.60}")
    [(value, times)] = Counter(map(show_value, values)).most_common(1)
    if times > 1:
        raise InputError(f"{place}: has {value:.60} more than once")
    return address.path


def _check_rows(rows: list[MatrixRow], listed: Mapping[str, TablePath]) -> None:
    """Refuses duplicate rows, and settings that are given by two columns, or by a column and a list."""
    seen: dict[tuple[str, ...], MatrixRow] = {}
    for row in rows:
        setters = {path: f"the list matrix.{key}" for key, path in listed.items()}
        for key, address in row.addresses.items():
            if setters.setdefault(address.path, key) != key:
                raise InputError(f"{row.place_of(key)}: is also set by {setters[address.path]}. Keep one of the two")
        # Letter case is ignored, as it is on the disks of macOS and Windows.
        identity = (NAME, row.name.casefold()) if row.name else tuple(sorted(map(show_value, row.values.items())))
        if (earlier := seen.setdefault(identity, row)) is row:
            continue
        if row.name:
            raise InputError(f"{row.place_of(NAME)}: {row.name!r} is the name of row {earlier.number} too")
        raise InputError(f"{row.place}: is the same as row {earlier.number}")


def _list_axis(key: str, path: TablePath, values: list[Any]) -> list[AxisValue]:
    return [
        AxisValue({key: value}, {path: value}, label, {key: label})
        for value, label in zip(values, labels(values), strict=True)
    ]


def _row_axis(rows: list[MatrixRow]) -> list[AxisValue]:
    """The rows as values of the matrix.

    A row without a name is labelled by its first value, not its number, so that adding a row renames no other.
    """
    first_values = [
        row.name or row.values.get(NAME) or next((one for one in row.values.values() if one != ""), "") for row in rows
    ]
    choices = []
    for row, generated in zip(rows, labels(first_values, [row.values for row in rows]), strict=True):
        label = row.name or generated
        values = {NAME: row.name} | row.values if row.name else row.values
        settings = {row.addresses[key].path: value for key, value in row.values.items()}
        placeholders = {key: labels([value])[0] for key, value in row.values.items()} | {NAME: label}
        choices.append(AxisValue(values, settings, label, placeholders, row))
    return choices
