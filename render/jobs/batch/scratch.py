"""The folder in which a batch makes its files, before it renames them into the output folder."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock

from ...errors import InputError
from ...export.staging import SCRATCH_PREFIX

PREFIX = f"{SCRATCH_PREFIX}batch-"


class Scratch:
    """Use in a `with` block. A lock marks it as alive; the system drops that however the process ends.

    So a folder whose lock can be taken was left by a kill, and is cleared; that of a shard running beside us is not.
    """

    def __init__(self, out: Path) -> None:
        self.out = out
        self.folder = out / f"{PREFIX}{uuid.uuid4().hex}"
        self._lock = _lock_of(self.folder)
        try:
            out.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self.folder.mkdir()
        except OSError as error:
            reason = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"{out}: cannot write there: {reason}") from error
        for other in out.glob(f"{PREFIX}*/"):
            with suppress(OSError):  # a held lock times out at once
                lock = _lock_of(other)
                lock.acquire(timeout=0)
                _remove(other, lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _remove(self.folder, self._lock)

    def publish(self, source: Path, name: Path) -> None:
        (self.out / name).parent.mkdir(parents=True, exist_ok=True)
        source.replace(self.out / name)

    def write(self, name: Path, text: str) -> None:
        (source := self.folder / "text").write_text(text, encoding="utf-8", errors="replace")
        self.publish(source, name)


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"))


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
