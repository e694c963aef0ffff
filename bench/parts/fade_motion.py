"""The main job beside the web original's method in a bare script."""

from pathlib import Path

from ..harness import COMMAND, PEERS, ours, peer, race, ratio, show, show_clip


def run(scratch: Path) -> None:
    runs = race(
        {
            "fade-motion": ours("fade-motion", "--seconds", 10, "-o", scratch / "ours.mp4"),
            "plain.py march.frag": peer("plain.py", PEERS / "march.frag", 10, scratch / "plain.mp4"),
            "--help": [*COMMAND, "--help"],
            "fade-motion --help": [*COMMAND, "fade-motion", "--help"],
        }
    )
    show("times faster than the baseline", f"{ratio(runs['plain.py march.frag'], runs['fade-motion']):.1f}")
    show_clip(runs["fade-motion"])
    show("Mbit/s", f"{runs['fade-motion'][0].result['outputs'][0]['bytes'] * 8 / 10e6:.1f}")
