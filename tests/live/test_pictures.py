"""In Chromium, a live scene shows the same picture as the offline render."""

import pytest
from film_support import fill, picture, text
from lightrender import InputError, Renderer, build_scene, load_scene, render
from lightrender.live.script import check_live
from lightrender.scene.presets import builtin_presets
from live_support import MIN_PSNR, live, live_psnr
from PIL import Image
from support import ROOT, SWIRL, frame

SIZE = "320x180"
half_floats = pytest.mark.parametrize("half_floats", [False, True], ids=["all extensions", "half floats"])


def can_be_live(preset):
    try:
        check_live(load_scene(preset))
    except InputError:
        return False
    return True


def assert_matches(browser, folder, scene, times, half_floats=False):
    with Renderer(scene) as renderer, live(browser, folder, scene, half_floats=half_floats) as page:
        scores = {time: round(live_psnr(page.frame(time), renderer.frame(time)), 1) for time in times}
    assert min(scores.values()) >= MIN_PSNR, scores


@half_floats
@pytest.mark.parametrize("preset", list(filter(can_be_live, builtin_presets())))
def test_a_built_in_preset_matches_its_stills(browser, tmp_path, preset, half_floats):
    scene = load_scene(preset, size=SIZE)
    assert_matches(browser, tmp_path, scene, [0, 0.437, 2.13, 0.77 * scene.seconds, 1.2], half_floats)


def layered():
    keyframes = [{"at": 1.5, "x": 0.7, "rotate": 20, "scale": 1.3, "ease": "ease-in-out", "params": {"color": "gold"}}]
    return [
        fill("linear-gradient(120deg, #201040, #d04060)"),
        picture(ROOT / "tests/logos/petals.svg", width=0.4, x=0.3, blend="screen", enter="blur"),
        fill("radial-gradient(cyan, blue)", mask=text("LIVE", {"font": "sans-bold"}), height=0.5, enter="wipe"),
        text("Moving words", {"color": "white"}, height=0.2, y=0.8, keyframe=keyframes),
        text("one two", {"color": "lime"}, at=1.23, seconds=2, height=0.2, y=0.2, enter="words", exit="zoom"),
        {"effect": "blur", "width": 0.3, "x": 0.8, "radius": 0.2},
        {"effect": "bloom"},
        {"effect": "grain"},
    ]


@half_floats
def test_a_layered_scene_matches_its_stills(browser, tmp_path, half_floats):
    scene = build_scene(layer=layered(), size=SIZE)
    assert_matches(browser, tmp_path, scene, [0.113, 0.71, 1.229, 1.23, 1.47, 3.01, 4.5, 3 * 86400 + 0.3], half_floats)


@pytest.mark.parametrize(
    "options",
    [{"transparent": True}, {"supersample": 2}, {"loop": True, "seconds": 2, "start": 0.5}, {"speed": 3}],
    ids=lambda options: next(iter(options)),
)
def test_options_carry_over(browser, tmp_path, options):
    assert_matches(browser, tmp_path, build_scene(layer=layered()[1:5], size=SIZE, **options), [0.61, 1.4, 2.9])


def test_markdown_and_captions_match_their_stills(browser, tmp_path):
    styled = text(
        "- a **b** \N{ROCKET}\n- `c`", {"markdown": True, "accent": "lime"}, height=0.5, y=0.3, enter="letters"
    )
    captions = {"effect": "captions", "params": {"file": ROOT / "presets/captions/sample.vtt"}}
    scene = build_scene(layer=[fill("teal"), styled, captions], size=SIZE)
    assert_matches(browser, tmp_path, scene, [0.05, 0.3, 0.48, 0.52, 2.9, 3.5])


def test_a_photo_is_stored_compactly_and_still_matches(browser, tmp_path):
    photo = Image.fromarray(frame(load_scene("shader/silk", size="640x360")))
    photo.save(tmp_path / "photo.png")
    assert_matches(browser, tmp_path, build_scene(**picture(tmp_path / "photo.png"), size="640x360"), [0])
    assert (tmp_path / "scene.js").stat().st_size < (tmp_path / "photo.png").stat().st_size


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        ({"effect": "particles"}, "layer 2: particles"),
        ({"effect": "box-shadows"}, "layer 2: box-shadows"),
        ({"effect": "ray-trace"}, "layer 2: ray-trace"),
        (picture(SWIRL), r"layer 2: footage \(swirl.mp4\)"),
        (fill("red", mask=picture(SWIRL)), "layer 2, mask: footage"),
        ({"shot": [fill("red")]}, "layer 2, shot 1: a shot"),
    ],
)
def test_a_scene_that_cannot_be_live_is_refused_with_the_layers_name(tmp_path, layer, cause):
    with pytest.raises(InputError, match=f"{cause}.* Export the scene as a video"):
        render(build_scene(layer=[fill("blue"), layer], size=SIZE), [tmp_path / "a.png", tmp_path / "a.js"])
    assert list(tmp_path.iterdir()) == []


def test_a_frame_sequence_is_refused_like_other_footage(tmp_path):
    for number, color in enumerate(("red", "blue")):
        Image.new("RGB", (8, 8), color).save(tmp_path / f"{number}.png")
    with pytest.raises(InputError, match=r"footage \(%d.png\) cannot run live"):
        render(build_scene(**picture(tmp_path / "%d.png"), size=SIZE), tmp_path / "a.js")
