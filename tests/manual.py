"""Follows a page of the manual as its reader would, with files that stand for the reader's own."""

import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image
from press import write_press
from support import ROOT, SWIRL

BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# In a table, a command with no placeholders.
CELL = re.compile(r"^\|[^|]*\| `(lightrender [^`]*)` \|$", re.MULTILINE)


def write_users_files():
    shutil.copy(ROOT / "presets/raking-light/logo.svg", "logo.svg")
    shutil.copy(SWIRL, "demo.mp4")
    Image.open(ROOT / "docs/images/ray-trace.jpg").resize((160, 90)).save("photo.jpg")
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=12", "song.mp3"])
    write_press("printer.icc")


def commands_after_saving(text):
    """Saves the text's files and runs its Python. Gives the arguments of each of its commands."""
    lines = CELL.findall(text)
    for name, language, code in BLOCK.findall(text):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            lines += [line for line in code.replace("\\\n", "").splitlines() if line.startswith("lightrender ")]
    return [shlex.split(line.partition(" > ")[0], comments=True)[1:] for line in lines]


def run_examples(cli, name, text):
    """Runs every example on a page, with small frames and short clips, and asserts that each writes its outputs."""
    write_users_files()
    for arguments in commands_after_saving(text):
        ran = cli(*_shrunk(arguments, name))
        assert ran.status == 0, f"{arguments}\n{ran.err}"
        outputs = [path for flag, path in pairwise(arguments) if flag == "-o"]
        assert all(Path(path.replace("%04d", "0000")).stat().st_size for path in outputs)


def _shrunk(arguments, page_name):
    """A timing depends on the clip's length, and on its size where the clip is encoded first.

    docs/timing.md is the page's name in a released manual.
    """
    if arguments[0] in ("list", "init", "schema", "doctor") or re.search(r"\.(mp4|gif)$", arguments[1]):
        return arguments
    if page_name in ("docs/timelines.md", "docs/timing.md") or arguments[0] == "timing":
        return [*arguments, "--size", "320x180"]
    return [*arguments, "--size", "128x72", "--seconds", "0.2"]
