"""Edits a TOML file statement by statement, in place, so that comments and order are preserved.

Removing a value removes only its own lines. A comment on a line of its own always stays.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from .tables import KeyPath, Table
from .toml_values import changed_pair, code_span, key_text, masked, path_of, separators, sources_of, value_text

# The lists whose entries are written under [[headers]]. Other lists are written inline, one entry per line.
UNDER_HEADERS = ("shot", "layer", "expect")


@dataclass(eq=False)
class Statement:
    """One or more whole lines. A comment has the path of the statement directly below it, or else of its section."""

    kind: Literal["header", "pair", "comment", "blank"]
    text: str
    path: KeyPath
    section: KeyPath = ()  # for a pair, the path of the header above it

    @property
    def is_code(self) -> bool:
        return self.kind in ("header", "pair")

    def lies_in(self, path: KeyPath) -> bool:
        return self.path[: len(path)] == path


def changed_toml(text: str, before: Table, after: Table) -> str:
    """Returns `text` changed to say `after`. `before` is the parsed `text`."""
    editor = _Editor(_statements(text if text.endswith("\n") or not text else text + "\n"))
    editor.change_table((), before, after)
    written = "".join(one.text for one in editor.statements)
    return written if text.endswith("\n\n") else written.rstrip("\n") + "\n"


def _statements(text: str) -> list[Statement]:
    mask = masked(text)
    statements = []
    section: KeyPath = ()
    lengths: Counter[KeyPath] = Counter()  # the entries seen so far in each list of [[headers]]
    for start, end in pairwise([0, *(at + 1 for at in separators(mask, "\n"))]):
        line, code = text[start:end], text[slice(*code_span(mask, start, end))]
        if not code:
            statements.append(Statement("comment" if line.strip() else "blank", line, section))
        elif code.startswith("["):
            section = _section_of(code, lengths)
            statements.append(Statement("header", line, section))
        else:
            key = text[start : mask.index("=", start)]
            statements.append(Statement("pair", line, (*section, *path_of(key)), section))

    # Comments at the top describe the whole file, so they are not attached to the first statement.
    first_code = next((index for index, one in enumerate(statements) if one.is_code), 0)
    for below, one in pairwise(reversed(statements[first_code:])):
        if one.kind == "comment" and below.kind != "blank":
            one.path = below.path
    return statements


def _section_of(header: str, lengths: Counter[KeyPath]) -> KeyPath:
    """The path of a header. A list that the header names refers to its latest entry."""
    keys = path_of(header.strip("[]"))
    path: KeyPath = ()
    for number, key in enumerate(keys, 1):
        path = (*path, key)
        if header.startswith("[[") and number == len(keys):
            lengths[path] += 1
        if path in lengths:
            path = (*path, lengths[path] - 1)
    return path


class _Editor:
    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements

    def change_table(self, path: KeyPath, before: Table, after: Table) -> None:
        """Keys are added before any are removed, since a table without a header exists only while it has a key."""
        for key, value in after.items():
            if key not in before:
                self._add(path, key, value)
            elif before[key] != value:
                self._change((*path, key), before[key], value)
        for key in before.keys() - after.keys():
            self._remove(self._within((*path, key)))

    def _change(self, path: KeyPath, before: Any, after: Any) -> None:
        if pair := self._find("pair", path):
            pair.text = changed_pair(pair.text, before, after)
        elif isinstance(before, dict) and isinstance(after, dict) and (after or self._find("header", path)):
            self.change_table(path, before, after)
        elif isinstance(before, list) and _is_list_of_tables(after):
            self._change_entries(path, before, after)
        else:
            old = self._within(path)
            self._add(path[:-1], str(path[-1]), after)
            self._remove(old)

    def _change_entries(self, path: KeyPath, before: list[Table], after: list[Table]) -> None:
        """Changes a list that is written under [[headers]]. An entry that moves takes its comments with it."""
        sources = sources_of(before, after)
        for old, entry in zip(sources, after, strict=True):
            if old is not None and before[old] != entry:
                self.change_table((*path, old), before[old], entry)
        blocks: list[list[Statement]] = [[] for _ in before]
        for one in self._within(path):
            blocks[int(one.path[len(path)])].append(one)

        # Put each entry after the previous one, unless it is already there. The first goes at the start of the list.
        cursor = Statement("blank", "", ())
        self.statements.insert(self.statements.index(blocks[0][0]), cursor)
        self._remove([one for old in set(range(len(before))) - set(sources) for one in blocks[old]])
        places = {one: index for index, one in enumerate(self.statements)}
        passed = places[cursor]  # where the last entry that stayed ends
        for old, entry in zip(sources, after, strict=True):
            block = list(_entry(path, entry)) if old is None else blocks[old]
            if old is None or places[block[0]] < passed:
                self._take_out(block)
                self._insert_sections(self.statements.index(cursor) + 1, block)
            else:
                passed = places[block[-1]]
            cursor = block[-1]

    def _add(self, table: KeyPath, key: str, value: Any) -> None:
        path = (*table, key)
        is_entry = not table or isinstance(table[-1], int)
        if path == ("params",) and isinstance(value, dict):
            self._insert_sections(len(self.statements), [_header(path), *_pairs(path, value)])
        elif is_entry and key in UNDER_HEADERS and _is_list_of_tables(value):
            end = self.statements.index(self._within(table)[-1]) + 1 if table else len(self.statements)
            self._insert_sections(end, list(_entries(path, value)))
        else:
            at, section = self._place_for_pair(table)
            self.statements.insert(at, _pair(path, value, section))

    def _place_for_pair(self, table: KeyPath) -> tuple[int, KeyPath]:
        """The index at which to insert a new key of `table`, and the section that contains that index."""
        code = [one for one in self._within(table) if one.is_code]
        # Prefer the table's own section, or the dotted keys that define the table.
        if pairs := [one for one in code if one.kind == "pair" and len(one.section) <= len(table)]:
            return self.statements.index(pairs[-1]) + 1, pairs[-1].section
        if header := self._find("header", table):
            return self.statements.index(header) + 1, table
        if not code:
            return len(self.statements), ()
        # The table is so far defined only by the headers of its subtables.
        at = self.statements.index(code[0])
        while at and self.statements[at - 1].kind == "comment" and self.statements[at - 1].path == code[0].path:
            at -= 1
        opening = [_header(table)] if table else []
        self.statements[at:at] = [*opening, Statement("blank", "\n", table)]
        return at + len(opening), table

    def _insert_sections(self, at: int, block: list[Statement]) -> None:
        """Inserts statements with a blank line on each side."""
        earlier = next((one for one in reversed(self.statements[:at]) if one.text), None)
        if block[-1].kind != "blank":
            block.append(Statement("blank", "\n", block[-1].path))
        gap = [Statement("blank", "\n", ())] if earlier and earlier.kind != "blank" else []
        self.statements[at:at] = [*gap, *block]

    def _remove(self, statements: list[Statement]) -> None:
        self._take_out([one for one in statements if one.kind != "comment"])

    def _take_out(self, statements: list[Statement]) -> None:
        gone = set(statements)
        self.statements = [one for one in self.statements if one not in gone]

    def _within(self, path: KeyPath) -> list[Statement]:
        return [one for one in self.statements if one.lies_in(path)]

    def _find(self, kind: str, path: KeyPath) -> Statement | None:
        return next((one for one in self.statements if one.kind == kind and one.path == path), None)


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 0 and all(isinstance(entry, dict) for entry in value)


def _header(path: KeyPath) -> Statement:
    name = key_text(path)
    return Statement("header", f"[[{name}]]\n" if isinstance(path[-1], int) else f"[{name}]\n", path)


def _pair(path: KeyPath, value: Any, section: KeyPath) -> Statement:
    return Statement("pair", f"{key_text(path[len(section) :])} = {value_text(value, one_line=False)}\n", path, section)


def _pairs(section: KeyPath, table: Table) -> Iterator[Statement]:
    return (_pair((*section, key), value, section) for key, value in table.items())


def _entries(path: KeyPath, entries: list[Table]) -> Iterator[Statement]:
    for entry in entries:
        yield from _entry(path, entry)


def _entry(path: KeyPath, entry: Table) -> Iterator[Statement]:
    """A new entry of the list at `path`. It is not edited again, so its index does not matter."""
    section = (*path, -1)
    lists = {key: value for key, value in entry.items() if key in UNDER_HEADERS and _is_list_of_tables(value)}
    yield _header(section)
    yield from _pairs(section, {key: value for key, value in entry.items() if key not in lists})
    yield Statement("blank", "\n", section)
    for key, entries in lists.items():
        yield from _entries((*section, key), entries)
