"""Compares a user's shader with a plain script, ShaderFlow and capture in a browser, using the same encoder settings."""

import os
from pathlib import Path

import imageio_ffmpeg

from ..harness import PEERS, ours, own_environment, peer, race, ratio, show, show_clip, timed

SHADERFLOW = "shaderflow==0.12.0"
SECONDS = 10


def run(scratch: Path) -> None:
    shader = PEERS / "plasma.frag"
    runs = race(
        {
            "shader": ours("shader", shader, "--quality", "draft", "--seconds", SECONDS, "-o", scratch / "ours.mp4"),
            "plain.py": peer("plain.py", shader, SECONDS, scratch / "plain.mp4"),
            "ShaderFlow": [*shaderflow(scratch), shader, SECONDS, scratch / "shaderflow.mp4"],
            "browser capture": peer("with_browser.py", shader, SECONDS, scratch / "browser.mp4"),
        }
    )
    show("time taken / that of plain.py", f"{ratio(runs['shader'], runs['plain.py']):.2f}")
    for name in ("ShaderFlow", "browser capture"):
        show(f"times faster than {name}", f"{ratio(runs[name], runs['shader']):.1f}")
    show_clip(runs["shader"])


def shaderflow(scratch: Path) -> list[object]:
    """The command that runs ShaderFlow, which is installed at first use. PATH is set so that it uses our ffmpeg."""
    (scratch / "ffmpeg").symlink_to(imageio_ffmpeg.get_ffmpeg_exe())
    python = own_environment(SHADERFLOW)  # it is AGPL, so it is only run
    command = ["env", f"PATH={scratch}{os.pathsep}{os.environ['PATH']}", python, PEERS / "with_shaderflow.py"]
    timed([*command, PEERS / "plasma.frag", 0.1, scratch / "first.mp4"])  # so that no round pays for a first run
    return command
