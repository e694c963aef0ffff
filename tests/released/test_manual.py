"""The commands and Python in a released version's manual still run. `manual.md` has each page's examples."""

import re
from pathlib import Path

import lightrender
import pytest
from manual import BLOCK, CELL, run_examples
from support import ROOT


def examples_of(page):
    return {match[0] for pattern in (BLOCK, CELL) for match in pattern.finditer(page)}


def changed_pages():
    """The released pages with an example that today's manual lacks. tests/project runs the other pages' examples."""
    today = set().union(*(examples_of(path.read_text(encoding="utf-8")) for path in ROOT.glob("docs/**/*.md")))
    today |= examples_of((ROOT / "README.md").read_text(encoding="utf-8"))
    for manual in sorted(Path(__file__).parent.glob("*/manual.md")):
        _, *sections = re.split(r"^## (\S+)$", manual.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for name, page in zip(sections[::2], sections[1::2], strict=True):
            if examples_of(page) - today:
                yield pytest.param(name, page, id=f"{manual.parent.name}/{name}")


@pytest.mark.parametrize(("name", "page"), list(changed_pages()))
def test_a_released_pages_examples_run(cli, name, page):
    run_examples(cli, name, page)


def test_the_python_api_of_bd827a6_works_as_its_manual_says(tmp_path):
    """The names that the manual listed without giving an example."""
    shots = [{"effect": "fill", "seconds": 1, "params": {"color": color}} for color in ("black", "white", "black")]
    tone = Path(__file__).parent / "bd827a6/scenes/files/tone.m4a"
    scene = lightrender.build_scene(shot=shots, sound=tone, size="32x18", fps=10, expect=[{"peak_at": [0.9, 2]}])
    shares = []
    result = lightrender.render(scene, [tmp_path / "a.mp4"], progress=lambda _, share: shares.append(share), jobs=1)
    assert (result.frames, len(result.shots), result.details, max(shares)) == (30, 3, {}, 1)
    assert {"outputs", "frames", "seconds", "seam", "shots", "renderer"} <= result.as_json().keys()

    with lightrender.Renderer(scene) as renderer:
        assert renderer.frame(1.5, bits=16).min() > 65000
        assert len(list(renderer.frames())) == 30
        assert renderer.write_sound(tmp_path / "a.wav")
    report = lightrender.check_clip_timing(tmp_path / "a.mp4", (0.5, 0.5), scene.expect)
    assert (report.ok, list(report.failures), report.as_json()["ok"]) == (True, [], True)

    assert issubclass(lightrender.InputError, ValueError)
    assert all(
        issubclass(kind, lightrender.LightrenderError) for kind in (lightrender.InputError, lightrender.RenderError)
    )
