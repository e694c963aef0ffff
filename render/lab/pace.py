"""Chooses the size of drafts from their round-trip times.

The size changes rarely, because a new size makes the effects recompute their cached textures.
"""

import time
from statistics import quantiles

# The possible numbers of pixels in a draft, largest first.
LEVELS = (1280 * 720, 960 * 540, 640 * 360, 480 * 270, 320 * 180, 224 * 126)
FIRST_LEVEL = 2
BUDGET_SECONDS = 0.033
HEADROOM = 0.65  # a larger size is chosen only if it should take less than this share of the budget
SETTLING_FRAMES = 3  # not measured, because they compile shaders, fill caches and then catch up
FRAMES_TO_JUDGE, SECONDS_TO_JUDGE = 24, 1.0
MIN_GAIN = 0.85  # a smaller size must take less than this share of the time, or it only adds blur
MEMORY_SECONDS = 60


class DraftSizer:
    def __init__(self) -> None:
        self._level = FIRST_LEVEL
        self._affordable = FIRST_LEVEL
        self._spent: list[float] = []
        self._known: dict[int, tuple[float, float]] = {}  # by level: the seconds per draft, and when they were measured

    @property
    def pixels(self) -> int:
        return LEVELS[self._level]

    def record(self, seconds: float) -> None:
        self._spent.append(seconds)
        spent = self._spent[SETTLING_FRAMES:]
        if len(spent) >= FRAMES_TO_JUDGE or (len(spent) >= 3 and sum(spent) > SECONDS_TO_JUDGE):
            self._spent.clear()
            # Use the upper quartile, because a frame in which the effect is at rest costs almost nothing.
            self._judge(quantiles(spent, n=4, method="inclusive")[-1])

    def grow(self) -> bool:
        """Switches to a larger size if one is fast enough. Call it at rest, since the switch would stall playback."""
        if self._affordable >= self._level:
            return False
        self._level = self._affordable
        self._spent.clear()
        return True

    def _judge(self, seconds: float) -> None:
        now = time.monotonic()
        self._known = {level: own for level, own in self._known.items() if now - own[1] < MEMORY_SECONDS}
        self._known[self._level] = seconds, now

        def expected(level: int) -> float:
            return self._known[level][0] if level in self._known else seconds * LEVELS[level] / self.pixels

        if seconds <= BUDGET_SECONDS:
            quick = (level for level in range(self._level) if expected(level) < HEADROOM * BUDGET_SECONDS)
            self._affordable = next(quick, self._level)
            return
        self._affordable = len(LEVELS)
        # Choose the largest size that is fast enough. If the time does not depend on the size, stay large.
        measured_smaller = [level for level in self._known if level > min(self._known)]
        size_matters = all(expected(level) < MIN_GAIN * expected(min(self._known)) for level in measured_smaller)
        if not size_matters:
            self._level = min(self._known)
            return
        smaller = range(self._level, len(LEVELS))
        self._level = next((level for level in smaller if expected(level) <= BUDGET_SECONDS), smaller[-1])
