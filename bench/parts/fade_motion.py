"""Compares the default fade-motion render with a plain script that uses the method of the original web effect."""

from pathlib import Path

from ..harness import COMMAND, PEERS, ours, peer, race, ratio, show, show_clip

PETALS = Path(__file__).parents[2] / "tests/logos/petals.svg"
LOGOS = {
    "a curved logo": ["--logo", PETALS, "--logo-colors"],
    "its lock-up": ["--logo", PETALS, "--logo-colors", "--word", "Bloom", "--font", "sans-bold"],
}


def run(scratch: Path) -> None:
    runs = race(
        {
            "fade-motion": ours("fade-motion", "--seconds", 10, "-o", scratch / "ours.mp4"),
            **{
                name: ours("fade-motion", *flags, "--seconds", 10, "-o", scratch / "logo.mp4")
                for name, flags in LOGOS.items()
            },
            "plain.py march.frag": peer("plain.py", PEERS / "march.frag", 10, scratch / "plain.mp4"),
            "--help": [*COMMAND, "--help"],
            "fade-motion --help": [*COMMAND, "fade-motion", "--help"],
        }
    )
    show("times faster than the baseline", f"{ratio(runs['plain.py march.frag'], runs['fade-motion']):.1f}")
    show_clip(runs["fade-motion"])
    for name in LOGOS:
        show(f"{name}: times the default word's time", f"{ratio(runs[name], runs['fade-motion']):.2f}")
        show_clip(runs[name])
    show("Mbit/s", f"{runs['fade-motion'][0].result['outputs'][0]['bytes'] * 8 / 10e6:.1f}")
