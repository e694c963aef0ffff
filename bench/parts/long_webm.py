"""A minute of WebM at 1080p, which is encoded in chunks: the cores that it keeps busy, and its serial share of CPU time.

As in `formats`, that share leaves out start-up and the driver's own threads. Set CLIP_SECONDS and SIZE to change the clip.
"""

import os
from pathlib import Path

from lightrender import build_scene, render

from ..harness import show


def run(scratch: Path) -> None:
    scene = build_scene(
        "fade-motion", size=os.environ.get("SIZE", "1080p"), seconds=os.environ.get("CLIP_SECONDS", "60")
    )
    before = os.times()
    result = render(scene, scratch / "a.webm")
    own_user, own_system, *children, elapsed = (now - then for now, then in zip(os.times(), before, strict=True))
    show("time taken / length of the clip", f"{elapsed / result.seconds:.1f}")
    show("cores busy", f"{(own_user + own_system + sum(children)) / elapsed:.1f}")
    serial = result.cpu_seconds["serial"] + result.cpu_seconds["drawing"]
    parallel = result.cpu_seconds["parallel"] + sum(children)  # the children are the chunks' encoders
    show("serial share of CPU time, with the drawing thread", f"{serial / (serial + parallel):.1%}")
