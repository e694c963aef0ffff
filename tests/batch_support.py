"""Helpers for the tests of batches and worker processes."""

import json
import time
from contextlib import suppress
from pathlib import Path

import psutil
from lightrender.scene.describe import as_toml

TINY = {"effect": "fade-motion", "size": "64x36", "seconds": 0.1}
SHADER = '#include "lib/tint.glsl"\nvoid mainImage(out vec4 o, in vec2 p) { o = tint(p / iResolution.xy); }\n'
FOREVER = "void mainImage(out vec4 c, in vec2 p) { c = vec4(0); while (iTime >= 0.) c.x += sin(c.x + p.x); }"
TINT = "vec4 tint(vec2 uv) { return vec4(texture(iChannel0, uv).r, uv.x, fract(iTime), 1.0); }\n"


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def preset(path, **settings):
    return write(path, "".join(f"{key} = {as_toml(value)}\n" for key, value in (TINY | settings).items()))


def shader_preset(folder, **settings):
    """A preset that reads a shader, a file that the shader includes, and an image."""
    from PIL import Image

    folder = Path(folder)
    write(folder / "glsl/own.frag", SHADER)
    write(folder / "glsl/lib/tint.glsl", TINT)
    Image.linear_gradient("L").save(folder / "logo.png")
    params = {"source": "glsl/own.frag", "channel0": "logo.png"}
    return preset(folder / "own.toml", effect="shader", params=params, **settings)


def statuses(ran):
    return {job["name"]: job["status"] for job in ran.json["jobs"]}


def drawn(ran):
    assert ran.status == 0, ran.err
    return sorted(name for name, status in statuses(ran).items() if status == "drawn")


def manifest(out):
    return json.loads(Path(out, "manifest.json").read_text())


def leftovers(out):
    return list(Path(out).rglob(".lightrender-*"))


def workers_of(process):
    """The living workers among the descendants of a `psutil.Process`, without any that workers have started."""
    workers = []
    for child in process.children():
        with suppress(psutil.NoSuchProcess):
            workers += [child] if "lightrender.processes.worker" in " ".join(child.cmdline()) else workers_of(child)
    return workers


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def until(condition):
    """Waits until the condition is true, and returns its value. The time limit only guards against a hang."""
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
