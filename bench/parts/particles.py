"""Compares 12,000 dots with Chromium drawing the same div, and measures the time and memory of larger counts."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from ..harness import Command, Run, ours, peer, race, show, show_clip, timed

SECONDS = 5


def run(scratch: Path) -> None:
    def clip(mode: str, count: int) -> Command:
        return ours("particles", "--mode", mode, "--count", count, "--seconds", SECONDS, "-o", scratch / "dots.mp4")

    timed(ours("particles", "-o", scratch / "dots.html"))
    runs = race(
        {
            "image, 12,000": clip("image", 12_000),
            "Chromium": peer("repaint_div.py", scratch / "dots.html"),
            "image, 120,000": clip("image", 120_000),
            "collide, 500": clip("collide", 500),
            "collide, 5,000": clip("collide", 5_000),
        }
    )
    chromium = [one.result for one in runs.pop("Chromium")]
    each = {name: list(map(seconds_a_frame, own)) for name, own in runs.items()}
    show("12,000 dots, frames a second", f"{1 / median(each['image, 12,000']):.0f}")
    show("Chromium, frames a second", f"{1 / median(chromium):.1f}")
    show("times faster than Chromium", times(chromium, each["image, 12,000"]))
    show_clip(runs["image, 12,000"])
    show("time for 120,000 / for 12,000", times(each["image, 120,000"], each["image, 12,000"]))
    show("collide, time for 5,000 / for 500", times(each["collide, 5,000"], each["collide, 500"]))
    million = ours("particles", "--count", 10**6, "--at", 1.1, "-o", scratch / "million.png")
    show("a million dots, peak MB", f"{peak_bytes(million) / 1e6:.0f}")


def seconds_a_frame(run: Run) -> float:
    """The seconds to simulate, draw and read back one frame, while the encoder shares the cores."""
    stages = run.result["stage_seconds"]
    return (stages["state"] + stages["draw"] + stages["readback"]) / run.result["frames"]


def times(above: Sequence[float], below: Sequence[float]) -> str:
    return f"{median(a / b for a, b in zip(above, below, strict=True)):.1f}"


def peak_bytes(command: Command) -> int:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
