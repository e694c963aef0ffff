"""Ends processes that cannot be asked to stop. The command line imports this module first, so it loads nothing slow."""

import signal
import sys
from contextlib import suppress

PR_SET_PDEATHSIG = 1


def kill_with_children(pid: int) -> None:
    """Kills a process and all its descendants, such as its ffmpeg."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        process.suspend()  # otherwise it could start another child in the meantime
        for one in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                one.kill()


def die_with_parent() -> None:
    """Asks Linux to kill this process when the thread that started it ends, even if this process is stuck in a draw."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
