"""Compares our GIFs with the best that ffmpeg and gifski make at the same size.

SSIM rewards a picture without dither even where it bands, so each GIF is also scored with SSIMULACRA 2, which penalises
banding. Its scale ends at 100; about 70 is high quality, and 90 looks like the original.
"""

import itertools
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lightrender.media.ffmpeg import run_ffmpeg

from ..harness import PEERS, ours, own_environment, show, timed

# 25 fps is whole centiseconds, so all three tools show the same frames at the same times.
WIDTH, HEIGHT, FPS = 480, 270, 25
FRAME = ("--size", f"{WIDTH}x{HEIGHT}", "--fps", FPS)
CLIPS = {
    # Our encoder was tuned on a second of each of the first two, and not on the others.
    "particles": ("particles", "--seconds", 4),
    "shader/silk": ("run", "shader/silk", "--seconds", 4),
    "particles/sphere": ("run", "particles/sphere", "--seconds", 4),
    "shader/contours": ("run", "shader/contours", "--seconds", 4),
    "film/teaser": ("run", "film/teaser"),
}
COLORS = (256, 64)
STATS_MODES = ("full", "diff", "single")
DITHERS = ("none", "bayer:bayer_scale=5", "sierra2_4a")
GIFSKI_QUALITIES = (100, 90, 70)
PERCEPTUAL_FRAMES = 4  # the scorer is slow
GIFSKI_HOME = Path(sys.prefix, "peers", "gifski")


class Made(NamedTuple):
    setting: str
    bytes: int
    ssim: float
    ssimulacra: float

    def __str__(self) -> str:
        return f"{self.ssim:.4f} and {self.ssimulacra:.1f} in {self.bytes / 1e6:.2f} MB ({self.setting})"


def run(scratch: Path) -> None:
    gifski = _gifski()
    for name, clip in CLIPS.items():
        frames = scratch / name / "%04d.png"
        timed(ours(*clip, *FRAME, "-o", frames))
        peers = {"ffmpeg": _by_ffmpeg(frames)} | ({"gifski": _by_gifski(gifski, frames)} if gifski else {})
        for peer, tries in peers.items():
            for theirs in _ends_and_middle(_unbeaten(tries)):
                show(f"{name}: SSIM and SSIMULACRA 2 of {peer}", str(theirs))
                show("    ours", str(_by_us(clip, frames, theirs.bytes)))


def _unbeaten(tries: Iterable[Made]) -> list[Made]:
    """The GIFs that match the frames better than every smaller GIF does, by either score, from the smallest up."""
    kept: list[Made] = []
    for made in sorted(tries, key=lambda made: (made.bytes, -made.ssim)):
        if all(made.ssim > one.ssim for one in kept) or all(made.ssimulacra > one.ssimulacra for one in kept):
            kept.append(made)
    return kept


def _ends_and_middle(files: list[Made]) -> list[Made]:
    return [files[index] for index in sorted({0, len(files) // 2, len(files) - 1})]


def _by_us(clip: tuple[object, ...], frames: Path, most_bytes: int) -> Made:
    gif = frames.with_name("ours.gif")
    result = timed(ours(*clip, *FRAME, "--quality", "best", "--max-size", most_bytes, "-o", gif)).result
    return _scored(result["outputs"][0]["traded"] or "best", gif, frames)


def _by_ffmpeg(frames: Path) -> Iterator[Made]:
    gif = frames.with_name("ffmpeg.gif")
    for colors, stats_mode, dither in itertools.product(COLORS, STATS_MODES, DITHERS):
        # `single` makes a palette for each frame, which paletteuse must be told to take.
        renewal = "new=1" if stats_mode == "single" else "diff_mode=rectangle"
        palette = f"palettegen=max_colors={colors}:stats_mode={stats_mode}"
        graph = f"split[a][b];[a]{palette}[palette];[b][palette]paletteuse=dither={dither}:{renewal}"
        run_ffmpeg(["-framerate", FPS, "-i", frames, "-lavfi", graph, gif])
        yield _scored(f"{colors} colours, {stats_mode}, dither {dither}", gif, frames)


def _by_gifski(gifski: Path, frames: Path) -> Iterator[Made]:
    gif = frames.with_name("gifski.gif")
    for quality in GIFSKI_QUALITIES:
        settings = ["--extra", "--quality", quality, "--fps", FPS, "--width", WIDTH]
        timed([gifski, *settings, "-o", gif, *sorted(frames.parent.glob("*.png"))])
        yield _scored(f"--extra --quality {quality}", gif, frames)


def _scored(setting: str, gif: Path, frames: Path) -> Made:
    """Scores a GIF. One with fewer frames or pixels is first brought back to the clip's rate and size."""
    restored = f"fps={FPS},format=gbrp,scale={WIDTH}:{HEIGHT}"
    graph = f"[0]{restored}[a];[1]format=gbrp[b];[a][b]ssim"
    arguments = ["-i", gif, "-framerate", FPS, "-i", frames, "-lavfi", graph, "-f", "null", "-"]
    _, log = run_ffmpeg(arguments, log="info")
    ssim = float(re.findall(r"All:(\S+)", log)[-1])

    originals, shown = sorted(frames.parent.glob("*.png")), frames.with_name("%04d.bmp")
    run_ffmpeg(["-i", gif, "-vf", restored, "-pix_fmt", "bgr24", "-start_number", 0, shown])
    # An odd stride also meets the frames that a GIF of half the rate has dropped.
    stride = len(originals) // PERCEPTUAL_FRAMES | 1
    pairs = [path for one in originals[stride // 2 :: stride] for path in (one, one.with_suffix(".bmp"))]
    scored = timed([own_environment("ssimulacra2==0.3.0"), PEERS / "ssimulacra.py", *pairs])
    return Made(setting, gif.stat().st_size, ssim, float(scored.output))


def _gifski() -> Path | None:
    if not GIFSKI_HOME.exists():
        if not shutil.which("npm"):
            show("gifski", "left out: it is installed with npm")
            return None
        timed(["npm", "install", "--ignore-scripts", "--prefix", GIFSKI_HOME, "gifski"])
    binary = GIFSKI_HOME / "node_modules/gifski/bin" / ("macos" if sys.platform == "darwin" else "debian") / "gifski"
    binary.chmod(0o755)
    return binary
