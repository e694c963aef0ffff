"""Handles users' paths: expands `~`, and enforces the root folder, outside which nothing may be read or written.

Code that opens a user's path must first pass it through `readable` or `writable`, even before checking that it exists.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import resources
from pathlib import Path

from ..errors import InputError

PathLike = str | os.PathLike[str]

_root: ContextVar[Path | None] = ContextVar("root", default=None)
_also_readable: ContextVar[tuple[Path, ...]] = ContextVar("also readable", default=())
_recorded: ContextVar[list[Path] | None] = ContextVar("recorded", default=None)


def user_path(given: PathLike) -> Path:
    """Converts a user's path and expands `~`. Raises `InputError` for text that cannot be a file name."""
    text = os.fspath(given)
    _check_name(text)
    path = Path(text)
    if not text.startswith("~"):
        return path
    try:
        return path.expanduser()
    except RuntimeError:
        if len(path.parts) == 1 and path.suffix:  # in ~draft.png, the tilde is part of the file name
            return path
        raise InputError(f"{text}: no home folder is known for {path.parts[0]}") from None


def real(path: Path) -> Path:
    """The absolute path with every link resolved. Unlike `Path.resolve`, this does not raise on a loop of links."""
    _check_name(str(path))
    return Path(os.path.realpath(path))


@contextmanager
def confined_to(root: PathLike | None) -> Iterator[None]:
    """Sets the root folder for this block. None changes nothing.

    A new thread or process does not inherit the root.
    """
    if root is None:
        yield
        return
    folder = writable(user_path(root))  # a nested root must be inside the current one
    if not os.fspath(root) or not is_readable_folder(folder):
        raise InputError(f"--root {root}: no such folder")
    token = _root.set(real(folder))
    try:
        yield
    finally:
        _root.reset(token)


@contextmanager
def also_reading(files: Iterable[Path]) -> Iterator[None]:
    """Allows this block to read these files even if they are outside the root. They must be `real` paths."""
    token = _also_readable.set(tuple(files))
    try:
        yield
    finally:
        _also_readable.reset(token)


@contextmanager
def recording_files(files: list[Path]) -> Iterator[None]:
    """Appends to `files` each file that `is_readable_file` finds during this block."""
    token = _recorded.set(files)
    try:
        yield
    finally:
        _recorded.reset(token)


def current_root() -> Path | None:
    return _root.get()


def readable(path: Path) -> Path:
    """Returns the path, or raises `InputError` if it is neither inside the root nor one of lightrender's own files."""
    if root := _root.get():
        _check_inside(path, [root, *_bundled_folders(), *_also_readable.get()])
    return path


def writable(path: Path) -> Path:
    """Returns the path, or raises `InputError` if it is outside the root."""
    if root := _root.get():
        _check_inside(path, [root])
    return path


def is_readable_file(path: Path) -> bool:
    """Whether the path is a regular file.

    Raises `InputError` for a path outside the root, so as not to reveal whether it exists, and for a pipe or a device,
    which might never end.
    """
    readable(path)
    try:
        kind = path.stat().st_mode
    except (OSError, ValueError):  # a null character in the name raises ValueError
        return False
    if not (stat.S_ISREG(kind) or stat.S_ISDIR(kind)):
        raise InputError(f"{path}: is a pipe or a device, not a file. Save its data as a file first")
    if stat.S_ISREG(kind) and (recorded := _recorded.get()) is not None:
        recorded.append(path)
    return stat.S_ISREG(kind)


def file_version(path: Path) -> tuple[int, ...]:
    """A value that changes whenever the file is edited or replaced. Its first item is the modification time."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return status.st_mtime_ns, status.st_size, status.st_ino, status.st_ctime_ns


def file_version_or_none(path: Path) -> tuple[int, ...] | None:
    """Like `file_version`, but returns None for a file that is missing."""
    try:
        return file_version(path)
    except InputError:
        return None


def is_readable_folder(path: Path) -> bool:
    return os.path.isdir(readable(path))  # noqa: PTH112, as Path.is_dir raises for a name that is too long


def is_inside(path: Path, folder: Path) -> bool:
    """Whether the path is inside the folder after all links are resolved."""
    target = real(path)
    has_no_links_left = real(target) == target  # resolving stops early at a loop of links
    return has_no_links_left and target.is_relative_to(real(folder))


def _check_inside(path: Path, folders: list[Path]) -> None:
    if not any(is_inside(path, folder) for folder in folders):
        raise InputError(f"{path}: is outside the folder given as --root, or a link leads it out")


def _check_name(text: str) -> None:
    if "\0" in text:
        raise InputError(f"{text!r}: a file name cannot contain a null character")
    try:
        os.fsencode(text)
    except UnicodeEncodeError as error:
        raise InputError(f"{text!a}: the current locale cannot encode this file name. Set LANG=C.UTF-8") from error


@cache
def _bundled_folders() -> list[Path]:
    packages = ("lightrender", "lightrender.presets", "lightrender.shaders")
    return [Path(str(resources.files(package))) for package in packages]
