"""The worst banding of every built-in preset with default settings, in its PNG frames, as MP4 and as WebM.

A CAMBI score under 3 means that no banding is visible. Every frame is scored, because bands often last for only a few
frames after a change of colour. Set PRESETS to a pattern such as "relay/*" to measure only some presets.
"""

import os
import shutil
from fnmatch import fnmatch
from pathlib import Path

from lightrender import load_scene, render
from lightrender.scene.presets import builtin_presets

from tests.support import cambi, cambi_over

from ..harness import show

VISIBLE = 3
RAY_TRACE_SECONDS = 0.5  # whole clips would take many minutes each
DARK_GROUND = "#0b0b0e"  # transparent clips are scored over this colour


def run(scratch: Path) -> None:
    show("worst CAMBI", f"{'PNG':>6}{'MP4':>6}{'WebM':>6}")
    for name in builtin_presets():
        if fnmatch(name, os.environ.get("PRESETS", "*")):
            png, *videos = _worst_scores(name, scratch / "preset")
            columns = "".join(" " * 6 if score is None else f"{score:6.1f}" for score in (png, *videos))
            bands = png < VISIBLE <= max(score or 0 for score in videos)
            show(name, f"{columns}  the video bands" if bands else columns)
            shutil.rmtree(scratch / "preset")


def _worst_scores(name: str, folder: Path) -> tuple[float, float | None, float]:
    """The scores of a preset's PNG frames, MP4 and WebM. A transparent preset has no MP4."""
    scene = load_scene(name)
    if scene.effect == "ray-trace":
        scene = scene.replace(seconds=RAY_TRACE_SECONDS, loop=False)
    png, mp4, webm = folder / "%04d.png", folder / "a.mp4", folder / "a.webm"
    render(scene, [png, webm] if scene.transparent else [png, mp4, webm])
    png_score = max(cambi_over(DARK_GROUND, png, every=1))
    if scene.transparent:
        return png_score, None, max(cambi_over(DARK_GROUND, webm, every=1))
    return png_score, max(cambi(mp4, every=1)), max(cambi(webm, every=1))
