"""Hidden scratch folders. Files are made in one beside their destination, so that publishing them is only a rename."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import BaseFileLock, FileLock

from ..errors import InputError

FOLDER_NAME = re.compile(r"\.lightrender-[0-9a-f]{32}")


class Scratch:
    """A scratch folder, which is deleted at the end of a `with` block.

    A lock file beside the folder marks it as in use. The operating system releases the lock however the process ends,
    so a folder whose lock is free was left by a killed process, and the next render in that place deletes it.
    """

    def __init__(self, parent: Path, purpose: Path) -> None:
        """Creates the folder in `parent`. `purpose` is the output file or folder that error messages name."""
        self.folder = parent / f".lightrender-{os.urandom(16).hex()}"
        self._lock = _lock_for(self.folder)
        try:
            parent.mkdir(parents=True, exist_ok=True)
            clear_abandoned(parent)
            # The lock comes first, so that the folder is never seen unlocked. If the file system cannot lock files,
            # no other process can acquire the lock either, and so the folder is safe.
            with suppress(OSError):
                self._lock.acquire()
            self.folder.mkdir()
        except OSError as error:
            _remove(self.folder, self._lock)
            reason = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"{purpose}: cannot write there: {reason}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _remove(self.folder, self._lock)


def clear_abandoned(parent: Path) -> None:
    """Deletes the scratch folders in `parent` that no running process is using."""
    for folder in parent.glob(".lightrender-*"):
        if FOLDER_NAME.fullmatch(folder.name):
            with suppress(OSError):  # including filelock's Timeout, for a folder that is in use
                lock = _lock_for(folder)
                lock.acquire()
                _remove(folder, lock)


def _lock_for(folder: Path) -> BaseFileLock:
    return FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)


def _remove(folder: Path, lock: BaseFileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        lock.release()
        Path(lock.lock_file).unlink()
