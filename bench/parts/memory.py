"""Peak resident memory, of the command and its ffmpeg together."""

from pathlib import Path

from lightrender.effects import effect_names

from tests.support import NEEDED, peak_megabytes

from ..harness import show
from .release import web_hero


def run(scratch: Path) -> None:
    for name in ("a.mp4", "a.gif"):
        peaks = (peak_megabytes("fade-motion", "--seconds", seconds, "-o", scratch / name) for seconds in (3, 30))
        show(f"fade-motion {name}, 3 s and 30 s", " and ".join(f"{peak:.0f} MB" for peak in peaks))
    hero = peak_megabytes(*web_hero(scratch))
    show("the web hero", f"{hero:.0f} MB")
    for effect in effect_names():
        needed = [_argument(name, value) for name, value in NEEDED.get(effect, {}).items()]
        peak = peak_megabytes(effect, *needed, "--size", "16384x9216", "-o", scratch / "poster.png")
        show(f"{effect}, a poster of 16384 x 9216", f"{peak:.0f} MB")


def _argument(name: str, value: str) -> str:
    return value if name == "source" else f"--{name}={value}"  # a shader's file has no flag
