"""Ctrl-C and SIGTERM end every command within 2 s.

Python runs no handler, and no other thread, while it is inside the GL driver. So the command runs in a child process,
and the process that the user started only watches it: it passes a signal on, and kills the child if that does not help.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ..processes.kill import die_with_parent, kill_with_children

INTERRUPTED = 130
SECONDS_TO_CLEAN_UP = 1.0


def stop_signals() -> list[signal.Signals]:
    """But for those that `nohup` or a shell's `&` has set to be ignored."""
    usual = [getattr(signal, name) for name in ("SIGINT", "SIGHUP") if hasattr(signal, name)]
    return [signal.SIGTERM, *(number for number in usual if signal.getsignal(number) != signal.SIG_IGN)]


def interrupt_on_signals() -> None:
    for number in stop_signals():
        signal.signal(number, _interrupt)


def disregard_signals() -> None:
    for number in stop_signals():
        signal.signal(number, lambda *_: None)


def _interrupt(*_: object) -> NoReturn:
    disregard_signals()  # an impatient second Ctrl-C must not cut the clean-up short
    raise KeyboardInterrupt


def watch_from_parent() -> int | None:
    """Forks. The child gets None, and goes on. The parent gets its exit status, or minus the signal that killed it."""
    if sys.platform != "linux":  # Windows cannot fork, and the graphics of macOS do not survive it
        return None
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it were ignored, there would be no status to wait for
    # Held back until each of the two has its own handlers.
    held_before = signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals())
    watcher = None
    try:
        with suppress(OSError):  # with no room for a process, the command runs unwatched
            if child := os.fork():
                watcher = _Watcher(child)
            else:
                die_with_parent()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held_before)
    return watcher.wait() if watcher else None


class _Watcher:
    def __init__(self, child: int) -> None:
        self._child = child
        self._is_stopping = False
        self._lock_files: list[Path] = []
        signal.signal(signal.SIGALRM, self._kill)
        for number in stop_signals():
            signal.signal(number, self._pass_on)

    def wait(self) -> int:
        _, ending = os.waitpid(self._child, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        disregard_signals()
        status = os.waitstatus_to_exitcode(ending)
        if status >= 0 or not self._is_stopping:
            return status
        self._clear_scratch_folders()
        return INTERRUPTED

    def _pass_on(self, number: int, _: object) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            signal.setitimer(signal.ITIMER_REAL, SECONDS_TO_CLEAN_UP)
            with suppress(ProcessLookupError):
                os.kill(self._child, number)

    def _kill(self, *_: object) -> None:
        with suppress(OSError):
            os.kill(self._child, signal.SIGSTOP)
            # Each of its scratch folders has a lock file beside it, which it holds open.
            open_files = [descriptor.resolve() for descriptor in Path(f"/proc/{self._child}/fd").iterdir()]
            self._lock_files = [path for path in open_files if path.match(".lightrender-*.lock")]
        kill_with_children(self._child)

    def _clear_scratch_folders(self) -> None:
        from ..export.scratch import clear_abandoned

        for parent in {path.parent for path in self._lock_files}:
            clear_abandoned(parent)
