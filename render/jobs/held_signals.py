"""Keeping signals from cutting a new process's start short, which would make it print a traceback."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker


@contextmanager
def ctrl_c_masked() -> Iterator[None]:
    """A new process inherits the mask, and so does not see Ctrl-C while it loads."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # whose own start would let it through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def handlers_put_off() -> Iterator[None]:
    """Python's signal handlers run after the block. A mask is not enough, since another thread can take the signal."""
    if threading.current_thread() is not threading.main_thread():  # the only one that handlers interrupt
        yield
        return
    arrived: list[int] = []
    handled = [number for number in signal.valid_signals() if callable(signal.getsignal(number))]
    handlers = {number: signal.signal(number, lambda which, _: arrived.append(which)) for number in handled}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for which in arrived:
            signal.raise_signal(which)
