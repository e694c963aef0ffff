"""Times each mode of box-shadows, and `--dots`, on 6 s of 720p30."""

from pathlib import Path

from ..harness import ours, race, show_clip


def run(scratch: Path) -> None:
    clip = ("--seconds", 6, "--no-loop", "-o", scratch / "ours.mp4")
    scenes = {mode: ("run", f"box-shadows/{mode}") for mode in ("grid", "mixer", "blocks", "drop", "css")}
    for name, scene in {**scenes, "grid --dots 120": (*scenes["grid"], "--dots", 120)}.items():
        show_clip(race({name: ours(*scene, *clip)})[name])
