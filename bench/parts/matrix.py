"""Every effect and every format, through the command, the Python API and `batch`, small and large, ranked by their gaps.

Effects and formats are paired in rotation, with other pairs at each size, and drawn with artwork that nothing was tuned
on. A gap is the time taken over the longer of the encoder's own time and the clip's length. A still counts as one second.
Set SIZES and CLIP_SECONDS to change the clips, and CASES to a pattern such as "*webm*" to run only some of them.
"""

import os
import sys
import time
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from lightrender import Renderer, build_scene, load_scene, render
from lightrender.effects import effect_class, effect_names, params_class
from lightrender.export.encoder import EncoderSettings
from lightrender.export.formats import plan_output
from lightrender.scene.describe import as_toml
from PIL import Image, ImageDraw

from ..harness import ROUNDS, Command, ours, seconds, show, timed

SIZES = os.environ.get("SIZES", "426x240 1920x1080").split()
SECONDS = float(os.environ.get("CLIP_SECONDS", "0.5"))
FPS = 24
WORST_SHOWN = 10
FORMATS: dict[str, tuple[str, dict[str, Any]]] = {
    "mp4": ("a.mp4", {}),
    "png frames": ("%03d.png", {}),
    "webm": ("a.webm", {}),
    "jpeg": ("a.jpg", {}),
    "gif": ("a.gif", {}),
    "av1": ("a.mp4", {"codec": "av1"}),
    "tiff": ("a.tiff", {}),
    "transparent webm": ("a.webm", {"transparent": True}),
    "webp": ("a.webp", {}),
    "pdf": ("a.pdf", {}),
    "prores": ("a.mov", {}),
    "apng": ("a.apng", {}),
    "html": ("a.html", {}),
    "h265": ("a.mov", {"codec": "h265"}),
    "png": ("a.png", {}),
    "mp4 in a budget": ("a.mp4", {"max_size": "40kB"}),
    "js": ("a.js", {}),
}
OWN_PARAMS: dict[str, dict[str, Any]] = {
    "captions": {"file": "speech.srt"},
    "fade-motion": {"logo": "mark.png"},
    "fill": {"color": "linear-gradient(160deg, #0b3d2e, #d9f99d)"},
    "particles": {"word": "Quartz"},
    "picture": {"image": "footage.mp4"},
    "ray-trace": {"samples": 2},
    "relay": {"word": "Quartz"},
    "shader": {"source": "ripples.frag"},
}
RIPPLES = (
    "void mainImage(out vec4 c, vec2 p) { c = vec4(.5 + .4 * sin(length(p) / vec3(31, 47, 71) - 4. * iTime), 1); }"
)
IN_PYTHON = "import sys, lightrender as l; l.render(l.load_scene(sys.argv[1]), sys.argv[2])"


def run(scratch: Path) -> None:
    _write_artwork(scratch)
    for turn, size in enumerate(SIZES):
        show(size, f"{'command':>9}{'Python':>9}{'batch':>9}{'encoder':>9}{'gap':>7}")
        gaps = {}
        for number, (effect, format_name) in enumerate(_pairs(turn)):
            if not fnmatch(name := f"{effect} to {format_name}", os.environ.get("CASES", "*")):
                continue
            file, options = FORMATS[format_name]
            preset, out = scratch / f"{turn}-{number}.toml", scratch / f"{turn}-{number}"
            settings = {"effect": effect, "size": size, "fps": FPS, "seconds": SECONDS, "seed": 77, **options}
            settings |= {"outputs": [file], "params": _params(effect)}
            preset.write_text("".join(f"{key} = {as_toml(value)}\n" for key, value in settings.items()))
            routes: dict[str, Command] = {
                "command": ours("run", preset, "-o", out / file),
                "Python": [sys.executable, "-c", IN_PYTHON, preset, out / file],
                "batch": ours("batch", preset, "--out", out / "batch", "--force"),
            }
            taken = {route: seconds([timed(command) for _ in range(ROUNDS)]) for route, command in routes.items()}
            encoding, length = _encoder_and_clip_seconds(preset, out / file)
            slowest = max(taken, key=taken.__getitem__)
            gap = gaps[f"{name}, {slowest}"] = taken[slowest] / max(encoding, length)
            show(f"    {name}", "".join(f"{one:9.2f}" for one in [*taken.values(), encoding]) + f"{gap:7.1f}")
        for name in sorted(gaps, key=gaps.__getitem__, reverse=True)[:WORST_SHOWN]:
            show(f"worst at {size}", f"{gaps[name]:5.1f}  {name}")


def _pairs(turn: int) -> list[tuple[str, str]]:
    """Pairs that include every effect and every format. A live script gets an effect that can run in a browser."""
    effects, formats = effect_names(), list(FORMATS)
    live = [effect for effect in effects if effect_class(effect).runs_live and "image" not in _params(effect)]
    formats.remove("js")
    count = max(len(effects), len(formats))
    pairs = [(effects[index % len(effects)], formats[(index + 5 * turn) % len(formats)]) for index in range(count)]
    return [*pairs, (live[-1 - turn % len(live)], "js")]


def _params(effect: str) -> dict[str, Any]:
    if effect in OWN_PARAMS:
        return OWN_PARAMS[effect]
    fields = params_class(effect).model_fields
    return {"word": "Quartz & Jade"} if "word" in fields else {"image": "footage.mp4"} if "image" in fields else {}


def _write_artwork(folder: Path) -> None:
    (folder / "ripples.frag").write_text(RIPPLES)
    (folder / "speech.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nSphinx of black quartz, judge my vow\n")
    mark = Image.new("RGBA", (600, 400))
    ImageDraw.Draw(mark).regular_polygon((220, 200, 170), 5, fill="#12b886")
    ImageDraw.Draw(mark).arc((250, 60, 560, 370), 200, 120, "#f06595", 28)
    mark.save(folder / "mark.png")
    footage = build_scene("shader", source=folder / "ripples.frag", size=SIZES[-1], fps=25, seconds=SECONDS)
    render(footage, folder / "footage.mp4")


def _encoder_and_clip_seconds(preset: Path, path: Path) -> tuple[float, float]:
    """The time that the encoder takes with frames that are already drawn, and the clip's length."""
    scene = load_scene(preset)
    output = plan_output(path, scene.delivery)
    if not output.format.encoder:
        return 0, 1
    bits = output.bits(scene.delivery)
    with Renderer(scene) as renderer:
        times = map(scene.clock.time_of, range(scene.clock.frames)) if output.animated else [renderer.still_time]
        frames = [renderer.pictures(one, [bits])[bits] for one in times]
    began = time.perf_counter()
    with output.open(path, EncoderSettings(scene.delivery)) as encoder:
        for frame in frames:
            encoder.write(frame)
        encoder.end_input()
        encoder.finish()
    return time.perf_counter() - began, SECONDS if output.animated else 1
