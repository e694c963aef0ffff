"""The limits on the size of an SVG, and on the time and memory that drawing it may take."""

import contextlib
import faulthandler
import signal
import sys
import time
from typing import NamedTuple, Self

MAX_BYTES = 50_000_000  # after decompression
MAX_DEPTH = 200  # resvg's stack overflows near 250
MAX_ELEMENTS = 1_000_000  # including the copies that <use> makes
MAX_EMBEDDED_PIXELS = 100_000_000
MAX_VALUE_LENGTH = 1_000_000  # characters, once var() has been replaced

# Every file is first drawn at this size, so that one that would take far too long is refused at once.
TRIAL_SIDE = 128
TRIAL_SECONDS = 1.0
MIN_MEMORY = 300_000_000
BYTES_PER_PIXEL = 128  # filters hold several layers, each of which may be larger than the picture


class Allowance(NamedTuple):
    """A budget of time and memory. It counts processor time, so that a busy machine accepts the same files as an idle one."""

    seconds: float = 0.0
    memory: int = 0

    @classmethod
    def for_side(cls, side: int) -> Self:
        growth = max(side / TRIAL_SIDE, 1) ** 2
        return cls(TRIAL_SECONDS * growth, max(MIN_MEMORY, BYTES_PER_PIXEL * side**2))

    @classmethod
    def for_rewriting(cls, size: int) -> Self:
        return cls(TRIAL_SECONDS + 15 * size / 1e6, MIN_MEMORY)

    @classmethod
    def for_text(cls, size: int) -> Self:
        return cls(5 * size / 1e6, 100 * size)

    @classmethod
    def for_picture(cls, pixels: int) -> Self:
        return cls(0.5 * pixels / 1e6, 24 * pixels)

    def plus(self, other: Self) -> Self:
        return type(self)(self.seconds + other.seconds, self.memory + other.memory)


class ResourceLimiter:
    """Makes the operating system end this process when it exceeds its allowance.

    Python code could not do that, because resvg holds the interpreter lock while it draws.
    """

    def __init__(self, base: Allowance) -> None:
        self._extra = Allowance()  # for the size of the file and of its embedded images
        self.restart(base)

    def restart(self, base: Allowance) -> None:
        self._base = base
        self._started = time.process_time()
        self._enforce()

    def extend(self, more: Allowance) -> None:
        self._extra = self._extra.plus(more)
        self._enforce()

    def stop(self) -> None:
        if sys.platform == "win32":
            faulthandler.cancel_dump_traceback_later()
        else:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _enforce(self) -> None:
        seconds, memory = self._base.plus(self._extra)
        seconds_left = max(seconds - (time.process_time() - self._started), 0.001)
        if sys.platform == "win32":  # Windows has no processor-time timer, so allow ample wall-clock time instead
            faulthandler.dump_traceback_later(4 * seconds_left, exit=True)
            return
        import resource

        signal.setitimer(signal.ITIMER_PROF, seconds_left)
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        with contextlib.suppress(ValueError, OSError):  # the hard limit is already lower
            resource.setrlimit(resource.RLIMIT_DATA, (memory, ceiling))
