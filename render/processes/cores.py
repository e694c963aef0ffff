"""How many cores and how much memory this process may use."""

import os
import sys
from contextlib import suppress
from pathlib import Path

# A container's limits are here. The system's counts of cores and of free memory ignore them.
CONTROL_GROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no control group, or no limit
        quota, period = map(int, (CONTROL_GROUP / "cpu.max").read_text().split())
        return max(1, min(cores, quota // period))
    return cores


def free_bytes() -> int:
    import psutil

    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        return min(free, int((CONTROL_GROUP / "memory.max").read_text()))
    return free
