"""Makes Ctrl-C and SIGTERM end any command within 2 s.

Python runs no signal handler, and no other thread, while it is inside the GL driver. So the command runs in a child
process, and the process that the user started only supervises it: it forwards a signal, and kills the child if the
child does not exit. The child is forked before anything is loaded, because starting a `Worker` would slow every
command.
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
    """The signals that stop a command, except for any that `nohup` or a shell's `&` has set to be ignored."""
    usual = [getattr(signal, name) for name in ("SIGINT", "SIGHUP") if hasattr(signal, name)]
    return [signal.SIGTERM, *(number for number in usual if signal.getsignal(number) != signal.SIG_IGN)]


def interrupt_on_signals() -> None:
    """Makes every stop signal raise `KeyboardInterrupt`."""
    for number in stop_signals():
        signal.signal(number, _interrupt)


def ignore_signals() -> None:
    for number in stop_signals():
        signal.signal(number, lambda *_: None)


def _interrupt(*_: object) -> NoReturn:
    ignore_signals()  # an impatient second Ctrl-C must not cut the clean-up short
    raise KeyboardInterrupt


def fork_supervisor() -> int | None:
    """Forks. In the child, returns None at once, and the child goes on to run the command.

    In the parent, waits for the child and returns its exit status, or minus the number of the signal that killed it.
    Where forking is not possible, returns None, and the command runs unsupervised.
    """
    if sys.platform != "linux":  # Windows cannot fork, and the graphics frameworks of macOS do not survive a fork
        return None
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it were ignored, there would be no status to wait for
    # The signals are blocked until both processes have their handlers.
    mask_before = signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals())
    supervisor = None
    try:
        with suppress(OSError):  # the system has no room for another process
            if child := os.fork():
                supervisor = _Supervisor(child)
            else:
                die_with_parent()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask_before)
    return supervisor.wait() if supervisor else None


class _Supervisor:
    def __init__(self, child: int) -> None:
        self._child = child
        self._is_stopping = False
        self._lock_files: list[Path] = []
        signal.signal(signal.SIGALRM, self._kill)
        for number in stop_signals():
            signal.signal(number, self._forward_signal)

    def wait(self) -> int:
        _, ending = os.waitpid(self._child, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        ignore_signals()
        status = os.waitstatus_to_exitcode(ending)
        if status >= 0 or not self._is_stopping:
            return status
        self._clear_scratch_folders()
        return INTERRUPTED

    def _forward_signal(self, number: int, _: object) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            signal.setitimer(signal.ITIMER_REAL, SECONDS_TO_CLEAN_UP)
            with suppress(ProcessLookupError):
                os.kill(self._child, number)

    def _kill(self, *_: object) -> None:
        with suppress(OSError):
            os.kill(self._child, signal.SIGSTOP)
            # The child holds a lock file open beside each of its scratch folders, which shows where those folders are.
            open_files = [descriptor.resolve() for descriptor in Path(f"/proc/{self._child}/fd").iterdir()]
            self._lock_files = [path for path in open_files if path.match(".lightrender-*.lock")]
        kill_with_children(self._child)

    def _clear_scratch_folders(self) -> None:
        from ..export.scratch import clear_abandoned

        for parent in {path.parent for path in self._lock_files}:
            clear_abandoned(parent)
