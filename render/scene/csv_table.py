"""Reads a CSV file as spreadsheets and recorders save it: with any usual delimiter, and with titles above the header."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .files import read_text

DELIMITERS = ",;\t"
NO_DELIMITER = "\x1f"  # for a file with one column, in which commas and semicolons are ordinary text
STATED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)  # a first line that Excel understands
LINE = re.compile(r".*\n|.+")
SPACE_IN_THOUSANDS = re.compile(r"\s(?<=\d\s)(?=\d{3}(?!\d))")
MAX_LINE_CHARACTERS = 100_000
MAX_CHARACTERS_ABOVE_HEADER = 100_000
MAX_SKIPPED_LINES = 2_000_000  # beyond one for each row, because some programs end every row with two line breaks


class CsvRow(NamedTuple):
    number: int  # as a spreadsheet counts rows, so a line break inside a cell does not count
    line: int  # as a text editor counts lines
    cells: list[str]  # without the spaces around them


class CsvTable(NamedTuple):
    header: CsvRow
    delimiter: str
    rows: Iterator[CsvRow]  # read on demand, so that a long file of something else is refused at its first row


def read_csv(
    path: Path,
    header_score: Callable[[list[str]], float],
    *,
    max_title_lines: int = MAX_CHARACTERS_ABOVE_HEADER,
    comment: re.Pattern[str] | None = None,
) -> CsvTable | None:
    """Reads the header and the rows, or returns None for an empty file. Blank rows and `comment` lines are skipped.

    The header is the first line whose cells get a `header_score` above zero, and the delimiter is the one that scores
    best. If no line scores, the first is taken as the header, so that the caller can say what is wrong with it.
    """
    text = read_text(path)
    stated = STATED_DELIMITER.match(text)
    body = text[stated.end() :] if stated else text
    above_limit = islice(
        _lines(path, body[: MAX_CHARACTERS_ABOVE_HEADER + 2 * MAX_LINE_CHARACTERS]), max_title_lines + 1
    )
    if (found := _find_header(above_limit, stated[1] if stated else DELIMITERS, header_score)) is None:
        return None
    index, delimiter = found
    rows = _rows(path, islice(_lines(path, body), index, None), delimiter, index, bool(stated), comment)
    header = next(rows, None)
    return header and CsvTable(header, delimiter, rows)


def _lines(path: Path, text: str) -> Iterator[str]:
    for line in LINE.finditer(text):
        if len(line[0]) > MAX_LINE_CHARACTERS:
            raise InputError(f"{path}: has a line longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
        yield line[0]


def _find_header(lines: Iterator[str], delimiters: str, score: Callable[[list[str]], float]) -> tuple[int, str] | None:
    """The index of the header line, and its delimiter."""
    first_filled, characters = None, 0
    for index, line in enumerate(lines):
        if line.strip(f'{delimiters}" \n'):
            # The most frequent character need not be the delimiter, because a heading may contain any of them.
            scores = {one: score(line.replace('"', "").split(one)) for one in delimiters}
            best = max(delimiters, key=lambda one: (scores[one], line.count(one)))
            candidate = index, best if best in line else NO_DELIMITER
            if scores[best] > 0:
                return candidate
            first_filled = first_filled or candidate
        if (characters := characters + len(line)) > MAX_CHARACTERS_ABOVE_HEADER:
            break
    return first_filled


def _rows(
    path: Path, lines: Iterator[str], delimiter: str, number: int, has_sep_line: bool, comment: re.Pattern[str] | None
) -> Iterator[CsvRow]:
    """The header and the filled rows beneath it. `number` is that of the row above the header."""
    if comment:  # before parsing, because a comment may hold an unpaired quote
        lines = chain([next(lines)], ("\n" if comment.match(line) else line for line in lines))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    lines_above, skipped = number + has_sep_line, 0
    try:
        for cells in reader:
            number += 1
            if "".join(cells).strip():
                skipped -= 1
                yield CsvRow(number, lines_above + reader.line_num, [cell.strip() for cell in cells])
            elif (skipped := skipped + 1) > MAX_SKIPPED_LINES:
                raise InputError(f"{path}: has more than the limit of {MAX_SKIPPED_LINES:,} lines without a value")
    except csv.Error as error:
        rule = 'A cell that starts with " must end with one, and a " inside the cell is written twice'
        raise InputError(f"{path}: row {number + 1}: is not valid CSV: {error}. {rule}") from error
