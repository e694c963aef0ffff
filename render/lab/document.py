"""The open preset: its unsaved edits, its undo history, and its file, which another program may change at any time."""

import secrets
from collections import deque
from pathlib import Path

from ..errors import InputError
from ..scene.files import read_table
from .folder import new_file, replace_file
from .preset_text import rewritten
from .tables import Conflict, Table, merged, with_value

MOST_UNDO_STEPS = 200


class PresetDocument:
    def __init__(self, name: str, content: bytes, written: Table, path: Path | None = None) -> None:
        """`written` is the parsed `content`. An effect or a built-in preset has no `path` until it is saved."""
        self.id = secrets.token_hex(8)
        self.name = name
        self.path = path
        self.content = content
        self.table = written
        self.conflicts: list[Conflict] = []
        self.unreadable: str | None = None  # the error, if the file on disk cannot be parsed at present
        self.written = written
        self.clean = written
        self._past: deque[Table] = deque(maxlen=MOST_UNDO_STEPS)
        self._future: list[Table] = []
        self._gesture: str | None = None

    @property
    def dirty(self) -> bool:
        return self.table != self.clean or bool(self.conflicts)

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
        self.table = merged(self.clean, self.table, theirs, self.conflicts)
        # The history is merged too, so that undo never reverts an outside change.
        self._past = deque((merged(self.clean, step, theirs, []) for step in self._past), MOST_UNDO_STEPS)
        self._future = [merged(self.clean, step, theirs, []) for step in self._future]
        self.content = content
        self.written = self.clean = theirs

    def resolve_conflicts(self, *, keep_mine: bool) -> None:
        if keep_mine:
            self.edit(self.with_my_values())
        self.conflicts = []

    def with_my_values(self) -> Table:
        table = self.table
        for conflict in self.conflicts:
            table = with_value(table, conflict.path, conflict.mine)
        return table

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

    def save_as(self, path: Path, table: Table) -> None:
        """`table` may name files differently from the open one."""
        content = self.text_of(table)
        with new_file(path) as file:
            file.write(content)
        self.path, self.name, self.table, self.conflicts = path, path.name, table, []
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
