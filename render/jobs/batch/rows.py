"""The `rows` of a matrix: groups of settings that belong together, written in the preset or in a CSV file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...scene.csv_table import SPACE_IN_THOUSANDS, CsvTable, read_csv
from ...scene.paths import is_readable_file, is_readable_folder, user_path
from ...scene.problems import Origin
from .addresses import Address, address_of, flatten_dotted_keys
from .names import validated_name

ROWS, NAME = "rows", "name"
CSV_SUFFIXES = (".csv", ".tsv", ".txt")
NOTES = "#"  # a column whose heading starts with this is ignored
MAX_TITLE_LINES = 20
MAX_HEADINGS_TRIED = 50  # of each line that might be the header
FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|ERROR|SPILL|CALC)!)|Err:\d{3}")
POINT_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}(?!\d)")
FILE_METAVARS = ("FILE", "IMAGE", "FONT", "SOURCE", "DIR")  # of the settings that can name a file
FILE_EXTENSION = re.compile(r"\.[a-z]\w*$", re.IGNORECASE)
LIST_ITEM = re.compile(r"[^,=\s][^,=]*")  # in a cell such as `Own.ttf, sans` or `a.frag,channel1=photo.jpg`


@dataclass(frozen=True)
class MatrixRow:
    number: int
    place: str  # how error messages refer to the row
    file: Path | None  # the CSV file, if the row comes from one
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


def read_rows(given: str | list[Any], preset: Mapping[str, Any], origin: Origin) -> Iterator[MatrixRow]:
    """Yields the rows one by one, so that the caller can stop at its limit."""
    return _from_csv(given, preset, origin) if isinstance(given, str) else _from_tables(given, preset, origin)


def _from_tables(tables: list[Any], preset: Mapping[str, Any], origin: Origin) -> Iterator[MatrixRow]:
    addresses: dict[str, Address] = {}
    for number, given in enumerate(tables, 1):
        place = f"{origin.file}: matrix.rows: row {number}"
        if not isinstance(given, dict):
            raise InputError(f'{place}: must be a table, such as {{ word = "one" }}, not {given!r:.60}')
        values = flatten_dotted_keys(given)
        name = validated_name(values.pop(NAME, None), f"{place}, {NAME}")
        for key in values:
            if key not in addresses:
                addresses[key] = address_of(key, preset, origin, f"{place}, {key}")
        yield MatrixRow(number, place, None, name, values, {key: addresses[key] for key in values})


def _from_csv(given: str, preset: Mapping[str, Any], origin: Origin) -> Iterator[MatrixRow]:
    """The cells stay text. Each setting parses its own cell, as it would parse a flag."""
    preset_folder = origin.file.parent if origin.file else Path()
    file = preset_folder / user_path(given)
    table = _open_csv(file, preset, origin)
    keys = list(map(_key_of, table.header.cells))
    addresses = _column_addresses(f"{file}: row {table.header.number}", keys, preset, origin)

    def as_in_preset(cell: str, address: Address) -> str:
        if address.metavar == "N":
            return _plain_number(cell, table.delimiter)
        takes_files = address.metavar in FILE_METAVARS or address.path[-1] == "transition"
        if takes_files and file.parent != preset_folder:
            return _relative_to_preset(cell, user_path(given).parent, preset_folder)
        return cell

    row = None
    for number, _, all_cells in table.rows:
        place = f"{file}: row {number}"
        if not (cells := _filled_cells(place, keys, all_cells)):
            continue
        name = validated_name(cells.pop(NAME, None), f"{place}, column {NAME}")
        row = MatrixRow(number, place, file, name, {}, {key: addresses[key] for key in cells})
        for key, cell in cells.items():
            try:
                row.values[key] = as_in_preset(cell, addresses[key])
            except InputError as error:
                raise InputError(f"{row.place_of(key)}: {error}") from None
        yield row
    if row is None:
        raise InputError(f"{file}: has a header but no rows")


def _open_csv(file: Path, preset: Mapping[str, Any], origin: Origin) -> CsvTable:
    def is_setting(key: str) -> bool:
        try:
            return key == NAME or bool(address_of(key, preset, origin, ""))
        except InputError:
            return False

    def share_of_settings(headings: list[str]) -> float:
        keys = sorted(set(filter(_is_read, map(_key_of, headings))))[:MAX_HEADINGS_TRIED]
        return sum(map(is_setting, keys)) / max(len(keys), 1)

    if not is_readable_file(file):
        raise InputError(f"{origin.file}: matrix.rows: no such file: {file}")
    if file.suffix.lower() not in CSV_SUFFIXES:
        raise InputError(f"{file}: is not a .csv or .tsv file. Save the sheet as CSV UTF-8")
    if (table := read_csv(file, share_of_settings, max_title_lines=MAX_TITLE_LINES)) is None:
        raise InputError(f"{file}: is empty. Its first row must name settings, such as name,word,font")
    return table


def _column_addresses(place: str, keys: list[str], preset: Mapping[str, Any], origin: Origin) -> dict[str, Address]:
    addresses, seen = {}, set()
    for key in filter(_is_read, keys):
        if key in seen:
            raise InputError(f"{place}: has two columns named {key:.60}")
        seen.add(key)
        try:
            if key != NAME:
                addresses[key] = address_of(key, preset, origin, f"{place}, column {key:.60}")
        except InputError as error:
            raise InputError(f"{error} (The heading of a column of notes begins with {NOTES})") from None
    return addresses


def _key_of(heading: str) -> str:
    """Both `Line Height` and `--line-height` become `line_height`."""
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


def _relative_to_preset(cell: str, csv_folder: Path, preset_folder: Path) -> str:
    """Rewrites the paths in a cell to start from the preset's folder. Names such as `sans` are left alone."""

    def exists(text: str) -> bool:
        path = preset_folder / csv_folder / user_path(text)
        return is_readable_file(path) or is_readable_folder(path)

    def rewritten(text: str) -> str:
        is_path = exists(text) or FILE_EXTENSION.search(text)
        return (csv_folder / user_path(text)).as_posix() if is_path else text

    return rewritten(cell) if exists(cell) else LIST_ITEM.sub(lambda item: rewritten(item[0].strip(" '\"")), cell)
