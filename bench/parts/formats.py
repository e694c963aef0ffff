"""Every format against an earlier commit: the time, the bytes, and the share of CPU time that more cores cannot speed up.

That share comes from `cpu_seconds` in the result, which leaves out start-up and the driver's own threads. It is given
for the encoder alone, and again with the drawing thread, whose work depends on the effect. The result cannot see inside
ffmpeg, so a video has no such share. Set FORMATS to a pattern such as "*PNG*" to measure only some formats.
"""

import os
from fnmatch import fnmatch
from pathlib import Path
from statistics import median

from ..harness import Run, at_commit, ours, race, ratio, show

BEFORE = "bd827a6"
CLIP = ("--size", "1080p", "--start", 1, "--seconds")
POSTER = ("--size", "7680x4320")
# Each format's file name and arguments. The slowest formats have the shortest clips.
FORMATS = {
    "PNG frames": ("%04d.png", *CLIP, 3),
    "JPEG frames": ("%04d.jpg", *CLIP, 2),
    "APNG": ("a.apng", *CLIP, 2),
    "GIF": ("a.gif", *CLIP, 3),
    "WebP": ("a.webp", *CLIP, 1),
    "MP4": ("a.mp4", *CLIP, 2),
    "WebM": ("a.webm", *CLIP, 1),
    "ProRes": ("a.mov", *CLIP, 1),
    "8K PNG": ("a.png", *POSTER),
    "8K TIFF": ("a.tiff", *POSTER),
    "8K PDF": ("a.pdf", *POSTER),
}
BY_FFMPEG = ("MP4", "WebM", "ProRes")


def run(scratch: Path) -> None:
    earlier = at_commit(BEFORE, scratch)
    for name, (file, *arguments) in FORMATS.items():
        if fnmatch(name, os.environ.get("FORMATS", "*")):
            command = ours("fade-motion", *arguments, "-o", scratch / "out" / file)
            now, before = race({name: command, f"    at {BEFORE}": [*earlier, *command]}).values()
            show("    times as fast", f"{ratio(before, now):.2f}")
            show("    bytes", f"{_bytes(now) / 1e6:.1f} MB, {_bytes(now) / _bytes(before):.2f} times as many")
            if name not in BY_FFMPEG:
                shares = _share(now, "serial"), _share(now, "serial", "drawing")
                show("    serial share of CPU time", "{:.1%}, and {:.1%} with the drawing thread".format(*shares))


def _bytes(runs: list[Run]) -> int:
    return runs[0].result["outputs"][0]["bytes"]


def _share(runs: list[Run], *serial_threads: str) -> float:
    def share(cpu: dict[str, float]) -> float:
        serial = sum(cpu[threads] for threads in serial_threads)
        return serial / (serial + cpu["parallel"])

    return median(share(run.result["cpu_seconds"]) for run in runs)
