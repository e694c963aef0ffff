"""The open preset: its unsaved edits, its undo history, and its file, which another program may change at any time."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ..errors import InputError
from ..scene.files import read_table
from .folder import new_file, replace_file
from .preset_text import rewritten
from .tables import Conflict, KeyPath, Table, comparable_part, merged, value_at, with_texts, with_value

MAX_UNDO_STEPS = 200


class PresetDocument:
    def __init__(self, name: str, content: bytes, written: Table, path: Path | None = None) -> None:
        """`written` is the parsed `content`. An effect or a built-in preset has no `path` until it is saved."""
        self.id = secrets.token_hex(8)
        self.name = name
        self.path = path
        self.content = content
        self.table = written
        self.unreadable: str | None = None  # the error, if the file on disk cannot be parsed at present
        self.written = written
        self.clean = written
        self._clashes: list[KeyPath] = []  # the values that were changed both here and in the file
        self._past: deque[Table] = deque(maxlen=MAX_UNDO_STEPS)
        self._future: list[Table] = []
        self._gesture: str | None = None

    @property
    def dirty(self) -> bool:
        return self.table != self.clean

    @property
    def conflicts(self) -> list[Conflict]:
        """The clashes on which the table and the file still disagree. The table has the lab's values until a choice."""
        paths = dict.fromkeys(comparable_part(path, self.clean, self.table) for path in self._clashes)
        found = (Conflict(path, value_at(self.table, path), value_at(self.clean, path)) for path in paths)
        return [one for one in found if one.mine != one.theirs]

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def begin_as(self, table: Table) -> None:
        """Starts from a table that is equivalent to the text. This does not count as an edit."""
        self.table = self.clean = table

    def edit(self, table: Table, gesture: str | None = None) -> None:
        """Replaces the table. Consecutive edits with the same `gesture`, such as a drag, are one undo step."""
        if table == self.table:
            return
        if gesture is None or gesture != self._gesture:
            self._past.append(self.table)
        self._future.clear()
        self._gesture = gesture
        self.table = table

    def undo(self) -> None:
        if self._past:
            self._future.append(self.table)
            self.table = self._past.pop()
            self._gesture = None

    def redo(self) -> None:
        if self._future:
            self._past.append(self.table)
            self.table = self._future.pop()

    def reload(self) -> None:
        """Reads the file again, and merges any outside changes with the unsaved edits."""
        if not self.path:
            return
        try:
            content, theirs = _read(self.path)
        except InputError as error:
            self.unreadable = str(error)
            return
        self.unreadable = None
        if content == self.content:
            return
        self.table = self.merge_into(self.clean, self.table, theirs)
        # The history is merged too, so that undo never reverts an outside change.
        self._map_history(lambda step: _merged_keeping(self.clean, step, theirs, self._clashes))
        self.content = content
        self.written = self.clean = theirs

    def merge_into(self, base: Table, mine: Table, theirs: Table) -> Table:
        """Merges two tables that both began as `base`. Where they clash, mine is used and a conflict is recorded."""
        found: list[Conflict] = []
        merged(base, mine, theirs, found)
        self._clashes = [*dict.fromkeys(one.path for one in [*self.conflicts, *found])]
        return _merged_keeping(base, mine, theirs, self._clashes)

    def resolve_conflicts(self, *, keep_mine: bool) -> None:
        if not keep_mine:
            table = self.table
            for conflict in self.conflicts:
                table = with_value(table, conflict.path, conflict.theirs)
            self.edit(table)
        self._clashes = []

    def rename_files(self, names: Mapping[str, str]) -> None:
        """Replaces these file names in the table and in its history. This does not count as an edit."""

        def renamed(table: Table) -> Table:
            return dict(with_texts(table, lambda text: names.get(text, text)))

        self.table = renamed(self.table)
        self._map_history(renamed)

    def _map_history(self, change: Callable[[Table], Table]) -> None:
        self._past = deque(map(change, self._past), MAX_UNDO_STEPS)
        self._future = list(map(change, self._future))

    def save(self) -> None:
        assert self.path
        self.reload()
        if self.unreadable and self.path.exists():
            raise InputError(f"Not saved, since that would overwrite an edit made elsewhere. {self.unreadable}")
        if self.conflicts:
            raise InputError("Not saved: the file was changed elsewhere too. Choose which values to keep")
        content = self.text_of(self.table)
        if content != self.content or self.unreadable:
            replace_file(self.path, content)
        self._saved(content)

    def save_as(self, path: Path) -> None:
        content = self.text_of(self.table)
        with new_file(path) as file:
            file.write(content)
        self.path, self.name = path, path.name
        self._saved(content)

    @property
    def suffix(self) -> str:
        return ".json" if self.path and self.path.suffix.lower() == ".json" else ".toml"

    def text_of(self, table: Table) -> bytes:
        return rewritten(self.content, self.written, table, as_json=self.suffix == ".json")

    def _saved(self, content: bytes) -> None:
        self.content = content
        self.written = self.clean = self.table
        self.unreadable = None
        self._gesture = None
        self._clashes = []


def _merged_keeping(base: Table, mine: Table, theirs: Table, paths: Iterable[KeyPath]) -> Table:
    """A merge in which my value wins a clash at one of these paths, and their value wins any other."""
    conflicts: list[Conflict] = []
    table: Table = merged(base, mine, theirs, conflicts)
    for conflict in conflicts:
        if conflict.path in paths:
            table = with_value(table, conflict.path, conflict.mine)
    return table


def open_file(path: Path) -> PresetDocument:
    return PresetDocument(path.name, *_read(path), path)


def _read(path: Path) -> tuple[bytes, Table]:
    """Returns the file's bytes and its parsed table, reading again if the file changed between the two."""
    while True:
        table = read_table(path)
        try:
            content = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        # Many editors empty a file before they write it.
        if not table:
            raise InputError(f"{path}: is empty")
        if repr(read_table(path)) == repr(table):
            return content, table
