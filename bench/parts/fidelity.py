"""Measures quality: the fast paths against `--exact`, banding after encoding, and how much of a size budget is used."""

from pathlib import Path

from lightrender import build_scene, render

from tests.support import cambi, cambi_over, frame, psnr

from ..harness import show

FADE_MOTION = [
    {},
    {"angle": 35},
    {"size": "720x1280"},
    {"font": "sans-bold"},
    {"logo": "tests/logos/petals.svg", "logo_colors": True},
    {"logo": "tests/logos/wordmark.svg"},
    {"logo": "tests/logos/line.svg"},
]
AGAINST_EXACT = {
    "fade-motion": [{"grain": 0} | more for more in FADE_MOTION],
    "raking-light": [{}, {"awake": 1}, {"word": "plaster"}, {"size": "640x360"}],
}
DARK = [
    *(("fade-motion", {"palette": name}) for name in ("afterglow", "amber", "ultramarine", "split")),
    *(("relay", {"look": name}) for name in ("warm", "siri")),
]


def show_banding(name: str, scores: list[float], file_bytes: int) -> None:
    """Prints the worst banding score and the bit rate of a clip that lasts 5 s."""
    show(name, f"CAMBI {max(scores):.2f} at most, {file_bytes * 8 / 5e6:.1f} Mbit/s")


def run(scratch: Path) -> None:
    for effect, cases in AGAINST_EXACT.items():
        for settings in cases:
            scene = build_scene(effect, **settings)
            show(f"{effect} {settings}", f"{psnr(frame(scene, 1.5), frame(scene.replace(exact=True), 1.5)):.1f} dB")
    for effect, settings in DARK:
        (clip,) = render(build_scene(effect, **settings), scratch / "a.mp4").outputs
        show_banding(f"{effect} {settings}", cambi(clip.path), clip.bytes)
    for settings in ({}, {"card": False}):
        scene = build_scene("relay", transparent=True, codec="h265", **settings)
        for clip in render(scene, [scratch / "a.webm", scratch / "a.mov"]).outputs:
            show_banding(f"transparent relay {settings}, {clip.format}", cambi_over("#0b0b0e", clip.path), clip.bytes)
    for effect in ("fade-motion", "relay"):
        for settings in ({}, {"quality": "best"}, {"max_size": "2MB"}, {"max_size": "10MB"}):
            (clip,) = render(build_scene(effect, loop=True, **settings), scratch / "a.webm").outputs
            show_banding(f"{effect} looping {settings}, WebM", cambi(clip.path), clip.bytes)
    for name, budget in (("a.gif", "2MB"), ("a.mp4", "500kB")):
        scene = build_scene("fade-motion", max_size=budget)
        (clip,) = render(scene, scratch / name).outputs
        show(f"fade-motion {name} in {budget}", f"{clip.bytes / scene.max_size:.0%} used: {clip.traded}")
