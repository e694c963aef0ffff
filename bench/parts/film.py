"""Compares a film's render time with one ffmpeg filter graph, movielite and MoviePy, and times adding a caption."""

import contextlib
import os
import shutil
import sys
from pathlib import Path

import imageio_ffmpeg

from ..harness import PEERS, ours, own_environment, peer, race, ratio, show, show_clip, timed

CAPTIONED = """
effect = "fade-motion"
seconds = 10
layer = [{ effect = "text", params = { word = "kestrel.example" }, y = 0.88, height = 0.08, at = 1.5, enter = "rise" }]
"""


def run(scratch: Path) -> None:
    with contextlib.chdir(scratch):
        timed(peer("film/assets.py"))
        shutil.copy(PEERS / "film/film.toml", scratch)
        editor = editors(scratch)
        timed([*editor, PEERS / "film/with_movielite.py", "first.mp4"])  # so that no round pays for numba's compiling
        runs = race(
            {
                "film": ours("run", "film.toml", "-o", "ours.mp4"),
                "film at movielite's CRF": ours("run", "film.toml", "--crf", 21, "-o", "ours.mp4"),
                "ffmpeg graph": peer("film/with_ffmpeg.py", "ffmpeg.mp4"),
                "movielite": [*editor, PEERS / "film/with_movielite.py", "movielite.mp4"],
                "MoviePy": [*editor, PEERS / "film/with_moviepy.py", "moviepy.mp4"],
            }
        )
        show("time taken / that of the ffmpeg graph", f"{ratio(runs['film'], runs['ffmpeg graph']):.2f}")
        for name in ("movielite", "MoviePy"):
            show(f"times faster than {name}", f"{ratio(runs[name], runs['film']):.2f}")
        alike = ratio(runs["movielite"], runs["film at movielite's CRF"])
        show("times faster than movielite, at its CRF", f"{alike:.2f}")
        show_clip(runs["film"])

        Path("captioned.toml").write_text(CAPTIONED)
        runs = race(
            {
                "fade-motion": ours("fade-motion", "--seconds", 10, "-o", "plain.mp4"),
                "with a caption": ours("run", "captioned.toml", "-o", "captioned.mp4"),
            }
        )
        show("time with a caption / without", f"{ratio(runs['with a caption'], runs['fade-motion']):.2f}")


def editors(scratch: Path) -> list[object]:
    """The command that runs Python with movielite and MoviePy. PATH is set so that movielite uses our ffmpeg."""
    if not shutil.which("ffprobe"):
        sys.exit("movielite needs ffprobe on PATH. On Debian or Ubuntu: apt-get install ffmpeg")
    (scratch / "ffmpeg").symlink_to(imageio_ffmpeg.get_ffmpeg_exe())
    python = own_environment("movielite", "moviepy")
    return ["env", f"PATH={scratch}{os.pathsep}{os.environ['PATH']}", python]
