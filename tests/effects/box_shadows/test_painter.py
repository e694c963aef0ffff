"""The painter leaves out what cannot show, and gives each shape only its own branches. Neither may change a picture."""

import math

import pytest
from lightrender import Renderer, build_scene, load_scene
from lightrender.effects.box_shadows import effect, painter
from lightrender.gpu.target import NOWHERE, Box
from lightrender.scene.units import Size
from support import frame, most_difference

CARD = {"mode": "css", "viewport": "321x181", "box": "121x79", "ground": "#dde"}
SHADOWS = "9px 7px 0 6px red, 0 12px 30px #0008, -4px 0 0.6px 14px teal, 0 0 4px 20px gold, inset 3px 3px 8px blue"
CARDS = {
    "square": {"css": SHADOWS, "radius": 0, "fill": "white"},
    "pill": {"css": SHADOWS, "radius": 999, "fill": "white"},
    "see-through": {"css": SHADOWS, "radius": 30, "fill": "#fff4"},
    "hollow": {"css": SHADOWS, "radius": 30, "fill": "transparent"},
    "far apart": {"css": "-130px -70px 5px -30px black, 130px 70px 5px -30px black", "fill": "transparent"},
    "faint edge": {"css": "0.5px 0.5px 0 9px #dadaec", "fill": "white"},
    "nothing": {"css": "0 0 transparent", "fill": "transparent"},
}
SCENES = {
    **{
        name: lambda card=card: build_scene("box-shadows", size="321x181", **CARD, **card)
        for name, card in CARDS.items()
    },
    **{
        mode: lambda mode=mode: load_scene(f"box-shadows/{mode}", size="320x180")
        for mode in ("drop", "mixer", "blocks", "grid")
    },
}


@pytest.fixture
def paint_everything(monkeypatch):
    def switch():
        monkeypatch.setattr(effect, "bounds_of", lambda *_: Box(0, 0, 10_000, 10_000))
        monkeypatch.setattr(painter, "_well_inside", lambda _: NOWHERE)
        monkeypatch.setattr(painter, "LARGE", math.inf)

    return switch


@pytest.mark.parametrize("name", SCENES)
def test_its_shortcuts_change_no_picture(name, paint_everything, monkeypatch):
    monkeypatch.setattr(painter, "LARGE", 0)
    quick = frame(SCENES[name](), 1.2)
    paint_everything()
    assert most_difference(quick, frame(SCENES[name](), 1.2)) <= 1


def test_a_draft_is_painted_as_far_as_its_own_samples_reach(paint_everything):
    def draft():
        with Renderer(SCENES["pill"](), pixels=Size(107, 60)) as renderer:
            return renderer.frame(0)

    quick = draft()
    paint_everything()
    assert most_difference(quick, draft()) <= 1


@pytest.mark.parametrize("earlier", ["square", "mixer"])
@pytest.mark.parametrize("later", ["hollow", "nothing", "drop"])
def test_nothing_is_left_of_an_earlier_picture(earlier, later):
    size = Size(321, 181)
    with Renderer(SCENES[later](), pixels=size) as fresh, Renderer(SCENES[earlier](), pixels=size) as used:
        used.frame(1.2)
        used.update(SCENES[later](), pixels=size)
        assert most_difference(used.frame(1.2), fresh.frame(1.2)) == 0
