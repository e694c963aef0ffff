"""Atomic output. A render's files are made in scratch folders, and then published all together or not at all."""

import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import RenderError, notice
from ..scene.paths import real
from ..scene.sequence import numbered
from .formats import Output
from .scratch import Scratch

MAX_NAMES_SHOWN = 5


class Move(NamedTuple):
    """The rename that publishes one finished file."""

    source: Path  # in a scratch folder
    destination: Path
    name: Path  # the destination as the user wrote it, for messages


class Staged(Scratch):
    """The scratch folder of one output, which is written to `path` until it is published. Use it in a `with` block."""

    def __init__(self, output: Output) -> None:
        self.output = output
        if output.sequence:
            self._final = real(output.path.parent) / output.path.name
        else:
            self._final = real(output.path)  # if the output is a symbolic link, its target is replaced
        super().__init__(self._final.parent, output.path)
        name = output.path.name if output.sequence else f"output{output.path.suffix.lower()}"
        self.path = self.folder / name

    def moves(self, frames: int) -> list[Move]:
        """The renames that publish this output."""
        if not self.output.sequence:
            return [Move(self.path, self._final, self.output.path)]
        if (stale := self._final.with_name(numbered(self.path.name, frames))).exists():
            notice(f"{stale} and any later frames are left from a longer render")
        names = (numbered(self.path.name, frame) for frame in range(frames))
        return [
            Move(self.folder / name, self._final.with_name(name), self.output.path.with_name(name)) for name in names
        ]


def publish(moves: Sequence[Move]) -> None:
    """Moves finished files into place. If a move fails or is interrupted, all the previous files are restored."""
    try:
        _publish(moves)
    except RenderError as error:
        if isinstance(error.__cause__, PermissionError) and (kept := _keep_beside(moves)):
            names = ", ".join(map(str, kept[:MAX_NAMES_SHOWN]))
            if len(kept) > MAX_NAMES_SHOWN:
                names += f" and {len(kept) - MAX_NAMES_SHOWN} more"
            raise RenderError(f"{error}. Another program may have it open. The new files are kept: {names}") from error
        raise


def _keep_beside(moves: Sequence[Move]) -> list[Path]:
    """Keeps the finished files under new names, since Windows cannot replace a file that a player has open."""
    tag = os.urandom(3).hex()
    kept = []
    for move in moves:
        beside = move.destination.with_stem(f"{move.destination.stem}.new-{tag}")
        with suppress(OSError):
            move.source.replace(beside)
            kept.append(beside)
    return kept


def _publish(moves: Sequence[Move]) -> None:
    with ExitStack() as undo:
        for index, move in enumerate(moves):
            with writing(move.name):
                move.destination.parent.mkdir(parents=True, exist_ok=True)
                _replace(move, move.source.with_name(f".earlier-{index}"), undo)
        undo.pop_all()


def _replace(move: Move, backup: Path, undo: ExitStack) -> None:
    source, destination, _ = move
    if destination.is_file() and not destination.is_symlink():
        with suppress(OSError):  # some file systems have no permissions
            shutil.copymode(destination, source)
    if destination.is_file() or destination.is_symlink():
        undo.callback(_move_back, backup, destination)
        _back_up(destination, backup)
    undo.callback(_undo_move, move)
    source.replace(destination)


def _back_up(path: Path, backup: Path) -> None:
    try:
        os.link(path, backup, follow_symlinks=False)  # with a hard link, the file is never missing
    except (OSError, NotImplementedError):  # a file system without hard links
        path.replace(backup)


def _undo_move(move: Move) -> None:
    if not move.source.exists():
        _move_back(move.destination, move.source)


def _move_back(source: Path, destination: Path) -> None:
    with suppress(OSError):  # the failure that caused the rollback is the one to report
        source.replace(destination)


def obstacle(path: Path) -> str | None:
    """The reason why no file can be written at this path, if that can be seen before rendering."""
    try:
        is_file = stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        return "cannot write there: a file is in the way"
    except OSError as error:
        return f"cannot write there: {error.strerror}"
    return None if is_file else "is a folder or a device, not a file"


@contextmanager
def writing(name: Path) -> Iterator[None]:
    """Turns any failure inside the block into a `RenderError` that says that this file was not written."""
    try:
        yield
    except (OSError, RenderError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RenderError(f"{name}: not written: {reason}") from error
