"""Compares the light effects and the web hero with the last release, which is taken from the repository's history."""

import sys
from pathlib import Path

from lightrender.scene.presets import builtin_presets

from ..harness import at_commit, ours, race, ratio, show, show_clip

RELEASE = "bd827a6"
LIGHT_EFFECTS = ("fade-motion", "raking-light", "relay")
FRAMES = """
import sys, lightrender
with lightrender.Renderer(lightrender.build_scene(sys.argv[1], seconds=10)) as renderer:
    for frame in renderer.frames():
        pass
"""


def web_hero(folder: Path) -> list[object]:
    """The arguments of the manual's example that renders a looping video and poster for the top of a web page."""
    outputs = [word for suffix in ("mp4", "webm", "jpg") for word in ("-o", folder / f"hero.{suffix}")]
    return ["fade-motion", "--loop", "--max-size", "2MB", "--at", 0, *outputs]


def run(scratch: Path) -> None:
    released = at_commit(RELEASE, scratch)
    jobs = {effect: ours(effect, "--seconds", 10, "-o", scratch / "clip.mp4") for effect in LIGHT_EFFECTS}
    logo = builtin_presets()["film/teaser"].with_name("kestrel.svg")
    jobs |= {f"{effect} with a logo": [*jobs[effect], "--logo", logo] for effect in LIGHT_EFFECTS}
    jobs["web hero"] = ours(*web_hero(scratch))
    for name, command in jobs.items():
        then = f"{name} at {RELEASE}"
        commands = {name: command, then: [*released, *command]}
        if name in LIGHT_EFFECTS:
            commands["frames() alone"] = [sys.executable, "-c", FRAMES, name]
        runs = race(commands)
        show(f"times faster than at {RELEASE}", f"{ratio(runs[then], runs[name]):.2f}")
        if name in LIGHT_EFFECTS:
            show("time of frames() / of the export", f"{ratio(runs['frames() alone'], runs[name]):.2f}")
        show_clip(runs[name])
