"""Reads a recorded pointer trace: a CSV file with a time, x, y and, optionally, the state of the button."""

import math
import re
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ..errors import InputError
from .clock import LATEST_SECONDS
from .csv_table import MAX_CHARACTERS_ABOVE_HEADER, SPACE_IN_THOUSANDS, CsvTable, read_csv
from .timeline import PointerKey
from .units import Size

TRACE_SUFFIXES = (".csv", ".tsv")
SECONDS_PER_UNIT = {"t": 1.0, "time": 1.0, "t_s": 1.0, "time_s": 1.0, "t_ms": 0.001, "time_ms": 0.001}
# The names that a browser's pointer events have for each of our columns, in order of preference.
BROWSER_NAMES = {axis: [kind + axis for kind in ("client", "page", "offset", "screen")] for axis in "xy"}
BROWSER_NAMES["down"] = ["buttons"]
PRESSED = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "": False}
MOUSE_BUTTONS = 5
# A point that is more than this fraction of the frame outside it is a recorder's glitch, and is dropped.
MAX_OUTSIDE = 0.5
# No clip starts after three years, so larger times are dates. They are made relative to the first row.
DATE_SECONDS = 1e8
DATE_MILLISECONDS = 1000 * DATE_SECONDS
MIN_RECORDED_ROWS = 30  # a shorter trace was probably typed
# A line that starts with #, unless that is a spreadsheet's error such as #DIV/0! or #N/A.
COMMENT = re.compile(r' *"?#(?!(?:[A-Z][A-Z/0]+[!?]|N/A)"?(?:[,;\t]|$))')


class _Point(NamedTuple):
    """One row, in the file's own units."""

    time: float
    x: float
    y: float
    down: bool | None


class _Columns(NamedTuple):
    names: list[str]
    time_name: str

    @property
    def time_unit(self) -> str:
        return "s" if SECONDS_PER_UNIT.get(self.time_name) == 1 else "ms"


def read_trace(path: Path, size: Size | None) -> tuple[PointerKey, ...]:
    """Reads a trace as pointer keys. `size` is the window that it was recorded in, if its positions are in pixels."""
    time_name, points = _read_points(path, in_pixels=size is not None)
    points = sorted({point.time: point for point in points}.values())  # if a time is repeated, its last row counts
    times = _to_seconds(path, time_name, [point.time for point in points])

    if size and len(points) > 2 and all(abs(point.x) <= 1 and abs(point.y) <= 1 for point in points):
        raise InputError(f"{path}: x and y are already fractions of the frame. Leave out --trace-size")
    width, height = size or (1, 1)
    keys = []
    for time, point in zip(times, points, strict=True):
        x, y = point.x / width, point.y / height
        if -MAX_OUTSIDE <= x <= 1 + MAX_OUTSIDE and -MAX_OUTSIDE <= y <= 1 + MAX_OUTSIDE:
            keys.append(PointerKey(at=time, x=x, y=y, down=point.down))
    if len(keys) * 2 <= len(points):
        cause = f"most points are far outside {size}. Check" if size else "x and y look like pixels. Give"
        raise InputError(f"{path}: {cause} --trace-size WxH, the window that the trace was recorded in")
    return tuple(keys)


def _read_points(path: Path, in_pixels: bool) -> tuple[str, list[_Point]]:
    """Returns the name of the time column, and the points."""
    table = read_csv(path, _names_x_and_y, comment=COMMENT)
    if table is None or not _names_x_and_y(table.header.cells):
        raise InputError(
            f"{path}: no line names the columns x and y. "
            f"A trace needs a header with t, x and y in its first {MAX_CHARACTERS_ABOVE_HEADER:,} characters"
        )
    columns = _columns_of(path, table)
    leading_digits = _columns_with_thousands(columns, in_pixels)
    as_written: dict[str, list[str]] = {name: [] for name in leading_digits}

    points: list[_Point] = []
    for _, line, cells in table.rows:
        try:
            by_name = _by_name(columns.names, cells)
            if not points and _column_name(by_name.get(columns.time_name, "")) == columns.time_unit:
                continue  # a row of units beneath the header
            points.append(_parse_point(by_name, columns))
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from error
        for name, column in as_written.items():
            column.append(_without_unit(by_name[name], columns.time_unit if name == columns.time_name else "px"))
    if not points:
        raise InputError(f"{path}: has a header but no points")
    for name, column in as_written.items():
        if cell := _ambiguous_cell(column, leading_digits[name], table.delimiter):
            raise InputError(
                f"{path}: {name} {cell!r} may hold a decimal or a thousands separator. Remove the separator"
            )
    return columns.time_name, points


def _names_x_and_y(headings: list[str]) -> bool:
    return {"x", "y"} <= set(_column_names(headings))


def _columns_of(path: Path, table: CsvTable) -> _Columns:
    names, place = _column_names(table.header.cells), f"{path}: line {table.header.line}"
    time_names = [name for name in names if name in SECONDS_PER_UNIT] or [name for name in names if name == "timestamp"]
    if len(time_names) != 1:
        raise InputError(f"{place} must name one time column: t_s for seconds, or t_ms")
    for name in ("x", "y", "down"):
        if names.count(name) > 1:
            raise InputError(f"{place} has two columns named {name}")
    return _Columns(names, time_names[0])


def _column_name(heading: str) -> str:
    """Normalises a column's heading: `"Time (ms)"` becomes `time_ms`, and `X [px]` becomes `x`."""
    return "_".join(re.findall(r"[^\W_]+", heading.lower())).removesuffix("_px")


def _column_names(headings: list[str]) -> list[str]:
    """The columns' names. If one of ours is missing, a browser's name for it, such as clientX, takes its place."""
    names = list(map(_column_name, headings))
    joined = [name.replace("_", "") for name in names]
    for ours, theirs in BROWSER_NAMES.items():
        if ours not in names and (found := next((name for name in theirs if name in joined), None)):
            names[joined.index(found)] = ours
    return names


def _columns_with_thousands(columns: _Columns, in_pixels: bool) -> dict[str, int]:
    """The columns whose values can exceed 999, each with the most digits that could precede a thousands separator."""
    digits = {columns.time_name: 3} if columns.time_unit == "ms" else {}
    return digits | {"x": 1, "y": 1} if in_pixels else digits  # no screen is ten thousand pixels wide


def _ambiguous_cell(column: list[str], leading_digits: int, delimiter: str) -> str | None:
    """A cell such as 1,250, if no other cell in the column shows that the separator is a decimal one."""
    # Locales that group thousands with points use a decimal comma, so they never separate cells with commas.
    separator = "," if delimiter == "," else "[.,]"
    grouped = re.compile(rf"[1-9]\d{{0,{leading_digits - 1}}}{separator}\d{{3}}")
    long_cells = [cell for cell in column if not re.fullmatch(r"-?\d{1,3}", cell)]
    return long_cells[0] if long_cells and all(map(grouped.fullmatch, long_cells)) else None


def _by_name(names: list[str], cells: list[str]) -> dict[str, str]:
    if any(cells[len(names) :]):
        raise ValueError(
            f"{len(cells)} values under {len(names)} columns. Decimal commas need semicolons between values"
        )
    return dict(zip(names, cells, strict=False))


def _parse_point(cells: dict[str, str], columns: _Columns) -> _Point:
    time = _parse_number(cells, columns.time_name, columns.time_unit)
    x = _parse_number(cells, "x", "px")
    y = _parse_number(cells, "y", "px")
    if time < 0:
        raise ValueError(f"{columns.time_name} is negative: {cells[columns.time_name]}")
    return _Point(time, x, y, _parse_down(cells.get("down", "")) if "down" in columns.names else None)


def _parse_down(text: str) -> bool:
    word = re.sub(r"[.,]0+$", "", text.lower())  # a spreadsheet may write 1 as 1.0
    if word in PRESSED:
        return PRESSED[word]
    if re.fullmatch(r"\d\d?", word) and int(word) < 2**MOUSE_BUTTONS:
        return int(word) % 2 == 1  # in a browser's `buttons`, the lowest bit is the main button
    raise ValueError(f"down must be 1, 0, true or false, not {text!r:.60}")


def _parse_number(cells: dict[str, str], name: str, unit: str) -> float:
    text = cells.get(name, "")
    try:
        number = float(_without_unit(text, unit).replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{name} is not a number: {text!r:.60}")
    return number


def _without_unit(cell: str, unit: str) -> str:
    """Removes the column's unit from a cell, and any spaces that group its thousands."""
    return SPACE_IN_THOUSANDS.sub("", cell.removesuffix(unit).rstrip())


def _to_seconds(path: Path, name: str, times: list[float]) -> list[float]:
    """Converts the time column to scene seconds. Raises `InputError` if its name and its values suggest different units."""
    steps = [later - earlier for earlier, later in pairwise(times)]
    # Typed rows may be several seconds apart. Recorded rows never are, and a fast mouse reports every millisecond.
    min_step = 4 if len(steps) < MIN_RECORDED_ROWS else 0.5
    like_milliseconds = len(steps) > 0 and median(steps) >= min_step
    if name in ("t", "time") and like_milliseconds:
        raise InputError(
            f"{path}: {name} rises by about {median(steps):g} a row, which looks like milliseconds. "
            "Name the column t_ms if so, or t_s if these are seconds"
        )
    # A timestamp is in milliseconds, as in a browser's events and Date.now(), unless it is a date in seconds.
    is_date_in_seconds = DATE_SECONDS < times[0] < DATE_MILLISECONDS
    unit = SECONDS_PER_UNIT.get(name, 1.0 if is_date_in_seconds else 0.001)
    if unit == 1 and times[0] > DATE_MILLISECONDS:
        raise InputError(f"{path}: {name} {times[0]:.0f} is a date in milliseconds. Name the column t_ms")
    if name == "timestamp" and times[0] < DATE_SECONDS and steps and not like_milliseconds:
        raise InputError(f"{path}: timestamp may be in seconds. Name the column t_s if so, or else t_ms")
    starts_at_first_row = name == "timestamp" or times[0] * unit > DATE_SECONDS
    origin = times[0] if starts_at_first_row else 0.0
    if (times[-1] - origin) * unit > LATEST_SECONDS:
        raise InputError(f"{path}: {name} reaches {times[-1]:g}, past the limit of {LATEST_SECONDS} s")
    return [round((time - origin) * unit, 9) for time in times]
