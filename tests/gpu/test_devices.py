"""Machines with no OpenGL driver, or with one that offers only OpenGL 3.3."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import moderngl
import pytest
from lightrender import RenderError
from lightrender.effects import effect_names
from lightrender.gpu import devices
from support import NEEDED

PLAIN_GL = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_ES2_compatibility"}
DRAW_EACH = """
import json, sys, lightrender
for effect, params in json.loads(sys.argv[1]).items():
    scene = lightrender.build_scene(effect, size="32x18", quality="draft", device="cpu", **params)
    with lightrender.Renderer(scene) as renderer:
        print(effect, renderer.frame(0.5)[..., :3].std() > 0)
"""


@pytest.mark.parametrize(
    ("system", "advice"),
    [("linux", "apt-get"), ("win32", "opengl32.dll"), ("darwin", "desktop session"), ("freebsd14", "OpenGL 3.3")],
)
def test_with_no_driver_the_advice_matches_the_operating_system(monkeypatch, system, advice):
    def fail(**settings):
        assert ("backend" in settings) == (system == "linux")
        raise Exception("no driver")

    monkeypatch.setattr(moderngl, "create_context", fail)
    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform=system))
    with pytest.raises(RenderError, match="no driver") as raised:
        devices.open_device("auto")
    assert advice in str(raised.value)
    assert ("dnf" in str(raised.value)) == (system == "linux")


@pytest.mark.llvmpipe
def test_every_effect_draws_on_plain_gl_3_3():
    settings = {effect: NEEDED.get(effect, {}) for effect in effect_names()}
    command = [sys.executable, "-c", DRAW_EACH, json.dumps(settings)]
    done = subprocess.run(command, env=os.environ | PLAIN_GL, capture_output=True, text=True, check=False)
    assert done.stdout.splitlines() == [f"{effect} True" for effect in settings], done.stderr
