"""Our GIFs beside ffmpeg's default two-pass palette and gifski, each time at the other's file size."""

import re
import shutil
import sys
from pathlib import Path

from lightrender.media.ffmpeg import run_ffmpeg

from ..harness import ours, show, timed

# 25 fps is whole centiseconds, so all three tools show the same frames at the same times.
CLIP = ("--size", "640x360", "--fps", 25, "--seconds", 5)
GIFSKI_HOME = Path(sys.prefix, "peers", "gifski")


def run(scratch: Path) -> None:
    gifski = _gifski()
    for effect in ("fade-motion", "raking-light", "relay"):
        folder = scratch / effect
        frames = folder / "%04d.png"
        timed(ours(effect, *CLIP, "-o", frames))
        source = ["-framerate", 25, "-i", frames]
        run_ffmpeg([*source, "-vf", "palettegen", scratch / "palette.png"])
        run_ffmpeg([*source, "-i", scratch / "palette.png", "-lavfi", "paletteuse", scratch / "ffmpeg.gif"])
        if gifski:
            timed([gifski, "--fps", 25, "--width", 640, "-o", scratch / "gifski.gif", *sorted(folder.iterdir())])
        for name in ("ffmpeg", "gifski") if gifski else ("ffmpeg",):
            theirs, mine = scratch / f"{name}.gif", scratch / "ours.gif"
            timed(ours(effect, *CLIP, "--quality", "best", "--max-size", theirs.stat().st_size, "-o", mine))
            scores = [f"{_ssim(path, source):.6f} in {path.stat().st_size / 1e6:.2f} MB" for path in (mine, theirs)]
            show(f"{effect}: SSIM, ours against {name}", " against ".join(scores))


def _ssim(gif: Path, source: list[object]) -> float:
    graph = "[0]format=gbrp[a];[1]format=gbrp[b];[a][b]ssim"
    _, log = run_ffmpeg(["-i", gif, *source, "-lavfi", graph, "-f", "null", "-"], log="info")
    return float(re.findall(r"All:(\S+)", log)[-1])


def _gifski() -> Path | None:
    if not GIFSKI_HOME.exists():
        if not shutil.which("npm"):
            show("gifski", "left out: it is installed with npm")
            return None
        timed(["npm", "install", "--ignore-scripts", "--prefix", GIFSKI_HOME, "gifski"])
    binary = GIFSKI_HOME / "node_modules/gifski/bin" / ("macos" if sys.platform == "darwin" else "debian") / "gifski"
    binary.chmod(0o755)
    return binary
