"""Our own shaders never rely on results that the GLSL specification leaves undefined."""

import re
from pathlib import Path

import numpy as np
import pytest
from lightrender import build_scene
from lightrender.gpu.context import Gpu
from lightrender.gpu.source import load, shader_folder
from support import NEEDED, frame, most_difference

CHECKS = load(Path(__file__).with_name("undefined.glsl"))


def test_no_smoothstep_has_its_edges_reversed():
    edges = []
    for path in shader_folder().rglob("*.*"):
        if path.suffix in (".frag", ".vert", ".glsl"):
            edges += [(path, *pair) for pair in re.findall(r"smoothstep\((-?[\d.]+), (-?[\d.]+),", path.read_text())]
    assert len(edges) > 30
    assert [(path, low, high) for path, low, high in edges if float(low) >= float(high)] == []


@pytest.mark.parametrize(("effect", "settings"), [("particles", {"mode": "image"}), ("relay", {}), ("shader", {})])
def test_no_undefined_result_reaches_the_picture(monkeypatch, effect, settings):
    scene = build_scene(effect, size="65x37", **NEEDED.get(effect, {}), **settings)
    plain = frame(scene)
    compile_plainly = Gpu.compile

    def compile_with_checks(gpu, fragment, *rest, **more):
        start = max((index + 1 for index, line in enumerate(fragment) if "#extension" in line.code), default=0)
        return compile_plainly(gpu, [*fragment[:start], *CHECKS, *fragment[start:]], *rest, **more)

    monkeypatch.setattr(Gpu, "compile", compile_with_checks)
    assert np.ptp(plain) > 100
    assert most_difference(frame(scene), plain) <= 1
