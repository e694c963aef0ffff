"""Users' paths: what `~` stands for, and the root folder that nothing may be read or written outside of.

Whatever opens a user's path passes it through `readable` or `writable` first, before it even asks whether it exists.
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
    """With `~` expanded. Refuses what cannot be a file's name."""
    text = os.fspath(given)
    _check_name(text)
    path = Path(text)
    if not text.startswith("~"):
        return path
    try:
        return path.expanduser()
    except RuntimeError:
        if len(path.parts) == 1 and path.suffix:  # ~draft.png is only a name
            return path
        raise InputError(f"{text}: no home folder is known for {path.parts[0]}") from None


def real(path: Path) -> Path:
    """Absolute, and through every link. Unlike `Path.resolve`, it does not raise on a loop of links."""
    _check_name(str(path))
    return Path(os.path.realpath(path))


@contextmanager
def confined_to(root: PathLike | None) -> Iterator[None]:
    """Sets the root for this block; None changes nothing. A new thread or process has to set it again."""
    if root is None:
        yield
        return
    folder = writable(user_path(root))  # a root can only narrow another
    if not os.fspath(root) or not is_readable_folder(folder):
        raise InputError(f"--root {root}: no such folder")
    token = _root.set(real(folder))
    try:
        yield
    finally:
        _root.reset(token)


@contextmanager
def also_reading(files: Iterable[Path]) -> Iterator[None]:
    """Lets this block read these files, which are `real` paths, wherever the root is."""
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
    """The same path, if it is inside the root or among lightrender's own files."""
    if root := _root.get():
        _check_inside(path, [root, *_bundled_folders(), *_also_readable.get()])
    return path


def writable(path: Path) -> Path:
    """The same path, if it is inside the root."""
    if root := _root.get():
        _check_inside(path, [root])
    return path


def is_readable_file(path: Path) -> bool:
    """Whether a file is there. Raises for a path outside the root, so as not to tell, and for what may never end."""
    readable(path)
    try:
        kind = path.stat().st_mode
    except (OSError, ValueError):  # the latter for a name with a null character
        return False
    if not (stat.S_ISREG(kind) or stat.S_ISDIR(kind)):
        raise InputError(f"{path}: is a pipe or a device, not a file. Save what it gives as a file")
    if stat.S_ISREG(kind) and (recorded := _recorded.get()) is not None:
        recorded.append(path)
    return stat.S_ISREG(kind)


def file_version(path: Path) -> tuple[int, ...]:
    """Changes when the file does."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return status.st_mtime_ns, status.st_size, status.st_ino, status.st_ctime_ns


def file_version_or_none(path: Path) -> tuple[int, ...] | None:
    """For a file that may have gone."""
    try:
        return file_version(path)
    except InputError:
        return None


def is_readable_folder(path: Path) -> bool:
    return os.path.isdir(readable(path))  # noqa: PTH112, as Path.is_dir raises for a name that is too long


def is_inside(path: Path, folder: Path) -> bool:
    """Wherever the links on its way lead."""
    target = real(path)
    has_no_links_left = real(target) == target  # resolving gives up at a loop
    return has_no_links_left and target.is_relative_to(real(folder))


def _check_inside(path: Path, folders: list[Path]) -> None:
    if not any(is_inside(path, folder) for folder in folders):
        raise InputError(f"{path}: is outside the folder given as --root, or a link leads it out")


def _check_name(text: str) -> None:
    if "\0" in text:
        raise InputError(f"{text!r}: a file's name cannot hold a null character")
    try:
        os.fsencode(text)
    except UnicodeEncodeError as error:
        raise InputError(f"{text!a}: this locale cannot name such a file. Set LANG=C.UTF-8") from error


@cache
def _bundled_folders() -> list[Path]:
    packages = ("lightrender", "lightrender.presets", "lightrender.shaders")
    return [Path(str(resources.files(package))) for package in packages]
