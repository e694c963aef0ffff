"""Helpers for all tests: drawing frames, running the command line, decoding files, and comparing pictures."""

import json
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jsonschema
import lightrender
import numpy as np
import psutil
from lightrender.jobs.catalog import preset_schema
from lightrender.media.ffmpeg import run_ffmpeg, url_of
from PIL import Image

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "lightrender"]
SWIRL = Path(__file__).with_name("swirl.mp4")  # 8 s of the silk shader, 96x72
FILM = {
    "shot": [
        {"effect": "relay", "seconds": 2.4, "params": {"card": False}},
        {
            "effect": "picture",
            "seconds": 7,
            "params": {"image": str(SWIRL)},
            "transition": "push",
            "transition_seconds": 1.2,
        },
    ],
    "layer": [
        {"effect": "blur", "y": 0.8, "width": 0.5, "height": 0.3, "radius": 0.3},
        {"effect": "text", "y": 0.8, "width": 0.4, "height": 0.2, "rotate": 8, "enter": "rise", "enter_seconds": 1.7},
    ],
}
# Values for the effects' required parameters.
NEEDED = {
    "shader": {"source": "silk"},
    "film": FILM,
    "captions": {"file": str(ROOT / "presets/captions/sample.vtt")},
    **{effect: {"image": str(SWIRL)} for effect in ("picture", "blur", "bloom", "grain", "halftone")},
}


class SharedContext:
    """Lends one renderer to `frame` and `frames`, which saves opening a GL context and linking its programs each time.

    It shows an empty scene between loans, so that no texture or simulation passes from one picture to the next.
    """

    is_allowed = False  # conftest.py decides this for each test
    _in_use = threading.Lock()

    @staticmethod
    @cache
    def _renderer():
        return lightrender.Renderer(lightrender.build_scene("fill", size="2x2"))

    @classmethod
    @contextmanager
    def renderer_for(cls, scene, **options):
        if options or scene.device != "auto" or not (cls.is_allowed and cls._in_use.acquire(blocking=False)):
            with lightrender.Renderer(scene, **options) as renderer:
                yield renderer
            return
        renderer = cls._renderer()
        empty = renderer.scene
        try:
            renderer.update(scene)
            yield renderer
        finally:
            renderer.update(empty)
            cls._in_use.release()


def frame(scene, time=None, **renderer_options):
    with SharedContext.renderer_for(scene, **renderer_options) as renderer:
        return renderer.frame(time)


def frames(scene):
    with SharedContext.renderer_for(scene) as renderer:
        return list(renderer.frames())


@cache
def _only_tab(browser):
    return browser.new_page()


def tab_of(browser, size):
    """A browser tab of this size. The same tab is reused, because opening one takes longer than most tests."""
    tab = _only_tab(browser)
    tab.set_viewport_size({"width": size[0], "height": size[1]})
    return tab


@cache
def schema_validator():
    """A validator for the presets' JSON Schema, like the one that a code editor would use."""
    schema = preset_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def most_difference(a, b):
    return int(np.abs(np.asarray(a, int) - b).max())


def mean_difference(a, b):
    return float(np.abs(np.asarray(a, float) - b).mean())


def worst_patch(a, b):
    """The mean difference in the worst 8 x 8 pixels. It forgives how an edge is rounded, but not a missing detail."""
    difference = np.abs(np.asarray(a, np.float32) - np.asarray(b, np.float32)).max(axis=2)
    return float(np.asarray(Image.fromarray(difference).reduce(8)).max())


def psnr(a, b):
    return float(10 * np.log10(255**2 / max(np.mean((np.asarray(a, float) - b) ** 2), 1e-10)))


def process(*arguments, **options):
    """Runs the command in a process of its own. The `cli` fixture is quicker."""
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def peak_megabytes(*arguments):
    """Runs the command, and returns the peak memory of its process and its ffmpeg together."""
    child = psutil.Popen([*COMMAND, *map(str, arguments), "--quiet"])
    peak = 0
    while True:
        try:
            peak = max(peak, sum(one.memory_info().rss for one in [child, *child.children(recursive=True)]))
            assert child.wait(0.02) == 0
            return peak / 1e6
        except (psutil.TimeoutExpired, psutil.NoSuchProcess):
            continue


class Decoded(NamedTuple):
    frames: np.ndarray  # (n, height, width, 3 or 4)
    times: list[float]
    seconds: float
    stream: str  # ffmpeg's line about the video stream


def decode(path, alpha=False, decoder=()):
    layout = "rgba" if alpha else "rgb24"
    chain = f"showinfo,scale=flags=accurate_rnd+full_chroma_int,format={layout}"
    arguments = [*decoder, "-i", url_of(Path(path)), "-vf", chain, "-fps_mode", "passthrough", "-f", "rawvideo", "-"]
    data, log = run_ffmpeg(arguments, log="info")
    width, height = map(int, re.search(r" s:(\d+)x(\d+)", log).groups())
    shown = [
        tuple(map(float, pair)) for pair in re.findall(r"pts_time:(\S+)\s+duration:\s*\d+ duration_time:(\S+)", log)
    ]
    pixels = np.frombuffer(data, np.uint8).reshape(-1, height, width, 4 if alpha else 3)
    return Decoded(pixels, [time for time, _ in shown], sum(shown[-1]), re.search(r"Stream.*Video: (.*)", log)[1])


def cambi(path, every=5):
    """The CAMBI banding score of one frame in every `every`. Under 3, no banding is visible."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "cambi.json")
        score = f"libvmaf=model=:feature=name=cambi:log_fmt=json:log_path={log}"
        graph = f"select='not(mod(n,{every}))',split[a][b];[a][b]{score}"
        run_ffmpeg(["-i", url_of(Path(path)), "-filter_complex", graph, "-f", "null", "-"])
        return [scored["metrics"]["cambi"] for scored in json.loads(log.read_text())["frames"]]


def cambi_over(ground, path, every=5):
    """The same as `cambi`, for a transparent video that is composited over the colour `ground`."""
    decoder = ["-c:v", "libvpx-vp9"] if Path(path).suffix == ".webm" else []  # ffmpeg's own drops the alpha
    exactly = "flags=accurate_rnd+full_chroma_int"
    graph = (
        f"select='not(mod(n,{every}))',scale={exactly},format=rgba,split[under][light];"
        f"[under]drawbox=color={ground}:thickness=fill:replace=1[ground];[ground][light]overlay=format=rgb,"
        f"scale=out_color_matrix=bt709:out_range=tv:{exactly},format=yuv420p"
    )
    with tempfile.TemporaryDirectory() as folder:
        laid = Path(folder, "laid.y4m")
        run_ffmpeg(
            [*decoder, "-i", url_of(Path(path)), "-filter_complex", graph, "-fps_mode", "passthrough", str(laid)]
        )
        return cambi(laid, every=1)


def files_under(folder):
    """The content of every file in a folder, including hidden ones, keyed by its relative path."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
