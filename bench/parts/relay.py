"""The default relay against real time, its heaviest forms beside it, and a timing check."""

from pathlib import Path

from ..harness import ours, race, show_clip


def run(scratch: Path) -> None:
    clip = ("--seconds", 10, "-o", scratch / "relay.mp4")
    runs = race(
        {
            "relay": ours("relay", *clip),
            "relay --look siri --no-card": ours("relay", "--look", "siri", "--no-card", *clip),
            "timing relay/warm": ours("timing", "relay/warm"),
        }
    )
    show_clip(runs["relay"])
