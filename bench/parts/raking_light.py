"""Compares the default clip with `--exact`, which traces shadows from every pixel, and times the first frame."""

from importlib import resources
from pathlib import Path

from ..harness import ours, race, show, show_clip


def run(scratch: Path) -> None:
    logo = resources.files("lightrender.presets") / "raking-light" / "logo.svg"
    clip = scratch / "ours.mp4"
    runs = race(
        {
            "raking-light, 10 s": ours("raking-light", "--seconds", 10, "-o", clip),
            "with a logo, 10 s": ours("raking-light", "--relief", logo, "--seconds", 10, "-o", clip),
            "--exact, 1 s": ours("raking-light", "--exact", "--seconds", 1, "-o", clip),
            "start-up: one frame": ours("raking-light", "--seconds", 0.034, "-o", clip),
            "start-up with a logo": ours("raking-light", "--relief", logo, "--seconds", 0.034, "-o", clip),
            "8K poster": ours("raking-light", "--awake", 1, "--at", 0, "--size", "8k", "-o", scratch / "poster.jpg"),
        }
    )
    show_clip(runs["raking-light, 10 s"])
    show("Mbit/s", f"{runs['raking-light, 10 s'][0].result['outputs'][0]['bytes'] * 8 / 10e6:.1f}")
