"""The `rows` of a matrix: variables and settings that belong together, written in the preset or in a CSV or JSON file."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError, first_and_more, nearest_name, notice
from ...scene.csv_table import SPACE_IN_THOUSANDS, CsvTable, read_csv
from ...scene.files import read_json_list
from ...scene.paths import is_readable_file, user_path
from ...scene.template import as_data
from ...scene.variables import paths_from, takes_files
from .addresses import CHILD_LISTS, Address, Addresses, flatten_dotted_keys
from .names import validated_name

ROWS, NAME = "rows", "name"
CSV_SUFFIXES = (".csv", ".tsv", ".txt")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
NOTES = "#"  # a column whose heading starts with this is ignored
CODE_FENCE = "```"  # ends a table that was pasted from Markdown
MAX_TITLE_LINES = 20
MAX_HEADINGS_TRIED = 50  # of each line that might be the header
FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|ERROR|SPILL|CALC)!)|Err:\d{3}")
POINT_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}(?!\d)")


class RowsFile(NamedTuple):
    preset_folder: Path
    given: Path  # as the preset names it

    @property
    def path(self) -> Path:
        return self.preset_folder / self.given

    def as_in_preset(self, value: Any, address: Address) -> Any:
        """Marks a value of this file as data, whose paths count from the file's folder."""
        if address.variable:
            return as_data(value, self.path.parent.absolute())
        is_path = isinstance(value, str) and takes_files(str(address.path[-1]), address.metavar)
        if is_path and self.path.parent != self.preset_folder:
            value = paths_from(value, self.given.parent, self.preset_folder)
        return as_data(value)


@dataclass(frozen=True)
class MatrixRow:
    number: int
    place: str  # how error messages refer to the row
    file: Path | None  # the CSV or JSON file, if the row comes from one
    name: str | None
    values: dict[str, Any]
    addresses: dict[str, Address]

    def place_of(self, key: str) -> str:
        return f"{self.place}, column {key}" if self.file else f"{self.place}, {key}"

    def error_in_cell(self, error: str) -> str | None:
        """If a scene's error is about a setting that this row gives, returns it reworded to name the row's cell."""
        for key, address in self.addresses.items():
            if match := re.match(rf"{re.escape(address.place)}(?=[:. ])", error):
                return self.place_of(key) + error[match.end() :]
        return None


def are_rows(given: Any) -> bool:
    """Whether `matrix.rows` holds rows. A list of plain values would belong to a parameter that is named `rows`."""
    return isinstance(given, str) or (isinstance(given, list) and any(isinstance(item, dict) for item in given))


def read_rows(given: str | list[Any], addresses: Addresses) -> Iterator[MatrixRow]:
    """Yields the rows one by one, so that the caller can stop at its limit."""
    preset = addresses.origin.file
    if not isinstance(given, str):
        return _from_tables(given, f"{preset}: matrix.rows", None, addresses)
    file = RowsFile(preset.parent if preset else Path(), user_path(given))
    if not is_readable_file(file.path):
        raise InputError(f"{preset}: matrix.rows: no such file: {file.path}")
    if file.path.suffix.lower() in CSV_SUFFIXES:
        return _from_csv(file, addresses)
    if file.path.suffix.lower() in JSON_SUFFIXES:
        return _from_tables(_read_json(file.path), str(file.path), file, addresses)
    raise InputError(f"{file.path}: is not a .csv, .tsv, .json or .jsonl file. Save the sheet as CSV UTF-8")


def _take_name(values: dict[str, Any], place: str, addresses: Addresses) -> str | None:
    """Removes and returns the row's name. If the preset has a variable `name`, the column belongs to that instead."""
    return None if NAME in addresses.variables else validated_name(values.pop(NAME, None), place)


def _read_json(file: Path) -> list[Any]:
    rows = read_json_list(file)
    if not rows:
        raise InputError(f"{file}: has no rows")
    return rows


def _from_tables(tables: list[Any], source: str, file: RowsFile | None, addresses: Addresses) -> Iterator[MatrixRow]:
    """Reads rows that are tables. In a file, a variable that only other rows have is empty, as in a spreadsheet."""
    found: dict[str, Address] = {}
    keys = dict.fromkeys(key for table in tables if file and isinstance(table, dict) for key in table)
    blanks = {key: None for key in keys if key in addresses.variables}
    unused = _unused_keys(keys, addresses) if blanks else {}
    if unused:
        notice(f"{source}: ignored keys that the preset does not use: {first_and_more(unused)}")
    for number, given in enumerate(tables, 1):
        place = f"{source}: row {number}"
        if not isinstance(given, dict):
            example = '{"word": "one"}' if file else '{ word = "one" }'
            raise InputError(f"{place}: must be a table, such as {example}, not {given!r:.60}")
        values = flatten_dotted_keys(blanks | {key: value for key, value in given.items() if key not in unused})
        if file:
            values = {
                key: value for key, value in values.items() if _is_read(key) and (value is not None or key in blanks)
            }
        name = _take_name(values, f"{place}, {NAME}", addresses)
        for key in values:
            if key not in found:
                found[key] = addresses.of(key, f"{place}, {key}")
        if file:
            values = {key: file.as_in_preset(value, found[key]) for key, value in values.items()}
        yield MatrixRow(number, place, file and file.path, name, values, {key: found[key] for key in values})


def _unused_keys(keys: Collection[str], addresses: Addresses) -> dict[str, None]:
    """The keys to ignore in a template's JSON rows, which often come from an API that has far more than a design shows.

    A key that looks like a misspelling of a missing variable is not ignored, so that it is reported.
    """
    missing = sorted(addresses.variables.difference(keys))
    unknown = (key for key in filter(_is_read, keys) if key not in (NAME, *CHILD_LISTS) and "." not in key)
    return dict.fromkeys(key for key in unknown if not addresses.has(key) and not nearest_name(key, missing))


def _from_csv(file: RowsFile, addresses: Addresses) -> Iterator[MatrixRow]:
    """Reads the rows of a CSV file. The cells stay text, and each setting parses its own as it would parse a flag."""
    variables = {_key_of(name): name for name in sorted(addresses.variables)}

    def key_of(heading: str) -> str:
        return heading if heading in addresses.variables else variables.get(_key_of(heading), _key_of(heading))

    table = _open_csv(file.path, key_of, addresses)
    keys = list(map(key_of, table.header.cells))
    columns = _column_addresses(f"{file.path}: row {table.header.number}", keys, addresses)
    blanks = {key: "" for key, address in columns.items() if address.variable}

    row = None
    for number, _, all_cells in table.rows:
        place = f"{file.path}: row {number}"
        if all_cells == [CODE_FENCE] or not (cells := _filled_cells(place, keys, all_cells)):
            continue
        cells |= {key: "" for key in blanks if key not in cells}
        name = _take_name(cells, f"{place}, column {NAME}", addresses)
        row = MatrixRow(number, place, file.path, name, {}, {key: columns[key] for key in cells})
        for key, cell in cells.items():
            try:
                text = _plain_number(cell, table.delimiter) if columns[key].metavar == "N" else cell
                row.values[key] = file.as_in_preset(text, columns[key])
            except InputError as error:
                raise InputError(f"{row.place_of(key)}: {error}") from None
        yield row
    if row is None:
        raise InputError(f"{file.path}: has a header but no rows")


def _open_csv(file: Path, key_of: Callable[[str], str], addresses: Addresses) -> CsvTable:
    def share_known(headings: list[str]) -> float:
        keys = sorted(set(filter(_is_read, map(key_of, headings))))[:MAX_HEADINGS_TRIED]
        return sum(key == NAME or addresses.has(key) for key in keys) / max(len(keys), 1)

    if (table := read_csv(file, share_known, max_title_lines=MAX_TITLE_LINES)) is None:
        raise InputError(f"{file}: is empty. Its first row must name settings, such as name,word,font")
    return table


def _column_addresses(place: str, keys: list[str], addresses: Addresses) -> dict[str, Address]:
    columns, seen = {}, set()
    for key in filter(_is_read, keys):
        if key in seen:
            raise InputError(f"{place}: has two columns named {key:.60}")
        seen.add(key)
        try:
            if key != NAME or key in addresses.variables:
                columns[key] = addresses.of(key, f"{place}, column {key:.60}")
        except InputError as error:
            raise InputError(f"{error} (The heading of a column of notes begins with {NOTES})") from None
    return columns


def _key_of(heading: str) -> str:
    """The setting that a column's heading names. Both `Line Height` and `--line-height` become `line_height`."""
    return re.sub(r"[\s-]+", "_", heading.strip().lstrip("-").lower())


def _is_read(key: str) -> bool:
    return key != "" and not key.startswith(NOTES)


def _filled_cells(place: str, keys: list[str], cells: list[str]) -> dict[str, str]:
    filled = {}
    for column, (key, cell) in enumerate(zip_longest(keys[: len(cells)], cells, fillvalue=""), 1):
        if not cell or key.startswith(NOTES):
            continue
        if not key:
            remedy = "Name the column, or put quotes around a cell that contains the delimiter"
            raise InputError(f"{place}, column {column}: {cell!r:.60} has no heading above it. {remedy}")
        if FORMULA_ERROR.fullmatch(cell):
            raise InputError(f"{place}, column {key}: {cell} is a formula error. Fix it in the spreadsheet")
        filled[key] = cell
    return filled


def _plain_number(cell: str, delimiter: str) -> str:
    # Locales that group thousands with points use a decimal comma, so they never separate cells with commas.
    if delimiter != "," and POINT_IN_THOUSANDS.match(cell):
        raise InputError(
            f"the point in {cell!r:.60} may be a decimal point or a thousands separator. "
            "Leave it out, or add a fourth decimal"
        )
    return SPACE_IN_THOUSANDS.sub("", cell)
