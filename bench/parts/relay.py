"""Times relay against real time (by default, over a still, and with its heaviest settings), and times a timing check."""

from pathlib import Path

from lightrender import build_scene, render

from ..harness import ours, race, ratio, show, show_clip

APP = Path(__file__).parents[2] / "presets/relay/app.svg"


def run(scratch: Path) -> None:
    clip = ("--seconds", 10, "-o", scratch / "relay.mp4")
    screenshot = scratch / "ui.png"
    render(build_scene("picture", image=APP, size="2560x1600"), screenshot)
    runs = race(
        {
            "relay": ours("relay", *clip),
            "relay over a still": ours("relay", "--image", screenshot, *clip),
            "relay --look siri --no-card": ours("relay", "--look", "siri", "--no-card", *clip),
            "timing relay/warm": ours("timing", "relay/warm"),
        }
    )
    show("over a still / without", f"{ratio(runs['relay over a still'], runs['relay']):.2f}")
    show_clip(runs["relay"])
    show_clip(runs["relay --look siri --no-card"])
