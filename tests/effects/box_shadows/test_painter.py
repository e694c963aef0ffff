"""The painter skips areas in which nothing shows, and shader branches that no shape needs. Neither may change a picture."""

import pytest
from lightrender import Renderer, build_scene, load_scene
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


@pytest.mark.parametrize("name", SCENES)
def test_skipping_hidden_areas_changes_no_pixel_when_the_frame_is_tiled(name):
    """Each tile has its own bounds, and its own batches of shapes and shader branches."""
    scene = SCENES[name]().replace(size="642x362")
    assert most_difference(frame(scene, 1.2), frame(scene, 1.2, tile=(130, 90))) <= 1


@pytest.mark.parametrize("name", CARDS)
def test_shadows_are_not_cut_off_at_the_painted_bounds(name):
    """An invisible shadow that covers the frame makes the painter draw every sample."""
    card = CARDS[name]
    covering = card | {"css": f"{card['css']}, 0 0 0 1000px transparent"}
    for pixels in (None, Size(107, 60)):  # the second is a draft
        pictures = []
        for settings in (card, covering):
            with Renderer(build_scene("box-shadows", size="321x181", **CARD, **settings), pixels=pixels) as renderer:
                pictures.append(renderer.frame(0))
        assert most_difference(*pictures) <= 1


@pytest.mark.parametrize("earlier", ["square", "mixer"])
@pytest.mark.parametrize("later", ["hollow", "nothing", "drop"])
def test_an_earlier_scene_leaves_no_trace(earlier, later):
    size = Size(321, 181)
    with Renderer(SCENES[later](), pixels=size) as fresh, Renderer(SCENES[earlier](), pixels=size) as used:
        used.frame(1.2)
        used.update(SCENES[later](), pixels=size)
        assert most_difference(used.frame(1.2), fresh.frame(1.2)) == 0
