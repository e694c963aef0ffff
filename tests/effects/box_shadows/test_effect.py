"""The modes of box-shadows: their response to taps and the pointer, their defaults and their errors."""

import io

import numpy as np
import pytest
from lightrender import InputError, Renderer, build_scene, load_scene
from lightrender.scene.color import Color
from PIL import Image
from support import frame, mean_difference, most_difference, tab_of, worst_patch

MODES = ["css", "drop", "mixer", "blocks", "grid"]
SHUFFLED_MODES = ["mixer", "blocks", "grid"]


def scene(**settings):
    return build_scene("box-shadows", **{"size": "256x144", "quality": "draft", **settings})


def frames_at(scene, *times):
    with Renderer(scene) as renderer:
        return [renderer.frame(time) for time in times]


def stacks_at(scene, *times):
    with Renderer(scene) as renderer:
        return [renderer.stack(time) for time in times]


@pytest.fixture
def ring(tmp_path):
    """A red square frame, 40 wide with a hole of 20, in an empty border."""
    pixels = np.zeros((60, 70, 4), np.uint8)
    pixels[5:45, 20:60] = 255, 0, 0, 255
    pixels[15:35, 30:50] = 0
    Image.fromarray(pixels).save(tmp_path / "ring.png")
    return {"image": tmp_path / "ring.png", "size": "100x100", "viewport": "100x100", "scale": 0.4, "ground": "white"}


@pytest.mark.parametrize("mode", MODES)
def test_each_preset_moves_closes_its_loop_and_tiles(mode):
    preset = load_scene(f"box-shadows/{mode}", size="256x144")
    assert preset.params.mode == mode
    with Renderer(preset) as renderer:
        assert not renderer.cross_fades
        last, first, busy = (renderer.frame(time) for time in (preset.seconds - 1e-4, 0, 3.2))
    assert most_difference(last, first) <= 1
    assert mean_difference(first, busy) > 3
    assert most_difference(frame(preset, 3.2, tile=(100, 62)), busy) <= 1


@pytest.mark.parametrize("mode", ["drop", *SHUFFLED_MODES])
def test_looks_the_same_at_any_size(mode):
    small, large = (frame(scene(mode=mode, size=size), 1) for size in ("320x180", "960x540"))
    assert mean_difference(small, np.asarray(Image.fromarray(large).reduce(3))) < 2


@pytest.mark.parametrize("mode", MODES)
def test_extreme_sizes_and_supersampling(mode):
    for size, shape in (("2x2", (2, 2, 3)), ("600x3", (3, 600, 3)), ("1x90", (90, 1, 3))):
        assert frame(scene(mode=mode, size=size), 1).shape == shape
    whole_box = {"viewport": "640x360"} if mode == "css" else {}  # or it would fill the frame with white
    plain, finer = (frame(scene(mode=mode, supersample=samples, **whole_box), 1) for samples in (1, 2))
    assert 0 < mean_difference(plain, finer) < 3


@pytest.mark.parametrize("mode", SHUFFLED_MODES)
def test_only_a_tap_or_a_press_shuffles(mode):
    still = {"mode": mode, "ghost": False} | ({} if mode == "blocks" else {"flow": 0})
    untouched, later = frames_at(scene(**still), 0, 9)
    before, during, after, long_after = frames_at(scene(**still, tap=[{"at": 1}]), 0.99, 1.25, 2.5, 80000)
    assert most_difference(untouched, later) == most_difference(untouched, before) == 0
    assert min(mean_difference(a, b) for a, b in ((before, during), (during, after), (before, after))) > 3
    assert np.array_equal(after, long_after)
    press = [{"at": 1, "x": 0.5, "y": 0.5, "down": True}, {"at": 1.1, "away": True}]
    assert np.array_equal(frame(scene(**still, pointer=press), 2.5), after)


@pytest.mark.parametrize("mode", SHUFFLED_MODES)
def test_quick_taps_and_a_tap_at_the_seam_do_not_jump(mode):
    taps = [{"at": 0.1}, {"at": 0.2, "x": 0.1}, {"at": 2.9}]
    moments = [0.1, 0.2, 0.5, 1.1, 1.2, 1.6, 2.9, 3]
    sides = frames_at(
        scene(mode=mode, tap=taps, loop=True, seconds=3), *(t + d for t in moments for d in (-1e-5, 1e-5))
    )
    assert most_difference(sides[::2], sides[1::2]) <= 1


def test_the_grid_remixes_in_a_third_of_a_second_and_shows_ten_palettes():
    def swatches(stack):
        return [shadow.color.rgb for shadow in stack.shadows if shadow.x < 0.16 * 144 + 30 and shadow.color.alpha][:50]

    def greenest(stack):
        return [max(shadow.color.rgb) == shadow.color.green for shadow in stack.shadows[-100:]]

    before, after = stacks_at(scene(tap=[{"at": 1}], ghost=False, size="256x144"), 1, 1.3001)
    assert 100 <= len(before.shadows) - 10 * 5 <= 120
    assert swatches(after)[5:] == swatches(before)[:-5]
    assert swatches(after)[:5] != swatches(before)[:5]
    # The second palette is blue and green; the first has no green.
    before, half, after = stacks_at(scene(tap=[{"at": 1}], ghost=False), 1, 1.15, 1.3001)
    assert not any(greenest(before))
    assert all(shadow.color.red <= shadow.color.green for shadow in after.shadows[-100:])
    assert not all(shadow.color.red <= shadow.color.green for shadow in half.shadows[-100:])


def test_the_grid_uses_only_the_given_colours():
    for stack in stacks_at(scene(palette="rgb(255, 0, 0), blue"), 0, 1, 5):
        colors = np.array([shadow.color.rgb for shadow in stack.shadows])
        assert np.allclose(colors[:, 0] + colors[:, 2], 1)
        assert not colors[:, 1].any()


def test_the_pointer_brings_the_grid_into_focus():
    (free,) = stacks_at(scene(ghost=False), 0)
    index = max(range(len(free.shadows)), key=lambda index: free.shadows[index].blur)
    x, y = (np.add(free.shadows[index][:2], free.box[0] + free.box[2] / 2) / (256, 144)).tolist()
    (held,) = stacks_at(scene(ghost=False, pointer=[{"at": 0, "x": x, "y": y}]), 0)
    assert free.shadows[index].blur > 5
    assert held.shadows[index].blur == 0


@pytest.mark.parametrize("blocks", ["30px red, 20px lime\n10px rgb(0, 0, 255)", [[1, "blue"], [3, "red"], "2 lime"]])
def test_blocks_keep_their_proportions(blocks):
    for stack in stacks_at(scene(blocks=blocks), 0, 2, 4):
        sides = {one.color.hex: stack.box[2] + 2 * one.spread for one in stack.shadows if not one.blur}
        assert [sides[ink] / sides["#0000ff"] for ink in ("#ff0000", "#00ff00")] == pytest.approx([3, 2])


@pytest.mark.parametrize("blocks", [{}, {"blocks": ["1 red"] * 200}, {"blocks": "100 red, 0.5 blue, 33 red"}])
def test_blocks_stay_in_the_frame_and_none_is_hidden(blocks):
    for stack in stacks_at(scene(mode="blocks", **blocks), 0, 2, 4, 6):
        squares = np.array([(one.x, one.y, one.spread + stack.box[2] / 2) for one in stack.shadows if not one.blur])
        centres, halves = squares[:, :2] + stack.box[0] + stack.box[2] / 2, squares[:, 2:]
        assert (centres - halves > 0).all()
        assert (centres + halves < stack.size).all()
        covers = (np.abs(centres[:, None] - centres) + halves <= halves[:, None] + 1e-6).all(axis=2)
        assert not np.triu(covers, 1).any()


def test_a_drop_shadow_follows_the_outline(ring):
    pixels = frame(scene(**ring, css="5px 0 blue, 0 25px lime"))
    red, blue, lime, white = ([255 * c for c in Color.parse(name).rgb] for name in ("red", "blue", "lime", "white"))
    assert pixels[45, [25, 35, 42, 50, 65, 72, 80]].tolist() == [white, red, blue, white, red, blue, white]
    assert pixels[75, [35, 50]].tolist() == [lime, white]
    assert pixels[57, 42].tolist() == blue


@pytest.mark.parametrize("earlier", ["", "drop-shadow(-9px 0 0 lime) drop-shadow(0 -5px 1px #0008)"])
@pytest.mark.parametrize("sigma", [2, 9])
def test_drop_shadows_match_chromium(browser, ring, sigma, earlier):
    css = f"filter: {earlier} drop-shadow(6px 9px {sigma}px #00f9)"
    page = tab_of(browser, (100, 100))
    page.set_content(f'<div style="position: fixed; inset: 30px; border: 10px solid red; {css}">')
    theirs = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    ours = frame(scene(**ring, css=css))
    assert mean_difference(ours, theirs) <= 1
    assert worst_patch(ours, theirs) <= 3


@pytest.mark.parametrize(
    ("lamp", "shaded", "lit"), [((0.15, 0.5), (50, 75), (50, 25)), ((0.5, 0.85), (25, 50), (75, 50))]
)
def test_drop_shadows_fall_away_from_the_pointer(ring, lamp, shaded, lit):
    pixels = frame(scene(**ring, css="0 10px black", pointer=[{"at": 0, "x": lamp[0], "y": lamp[1]}]), 1)
    assert (pixels[shaded].max(), pixels[lit].min()) == (0, 255)


def test_a_dark_picture_gets_a_light_ground(tmp_path):
    for ink, light_ground in (("black", True), ("white", False)):
        Image.new("RGB", (8, 8), ink).save(tmp_path / "logo.png")
        assert (frame(scene(image=tmp_path / "logo.png"))[0, 0].min() > 200) == light_ground


@pytest.mark.parametrize("blur", ["0.01px", "900px", "900000px"])
def test_a_drop_shadow_of_any_blur_leaves_the_corners_nearly_white(ring, blur):
    for css in (f"0 0 {blur} black", f"drop-shadow(0 0 {blur} black) drop-shadow(0 0 {blur} black)"):
        assert frame(scene(**ring, css=css))[0, 0].min() >= 254


@pytest.mark.parametrize("name", ["mode", "ground", "box", "blocks", "word", "css"])
@pytest.mark.parametrize("subject", [{}, {"word": "a"}, {"image": "dark.png"}], ids=str)
def test_writing_out_a_default_changes_no_pixel_and_gives_no_notice(tmp_path, caplog, subject, name):
    Image.new("RGB", (8, 8), "black").save(tmp_path / "dark.png")
    settings = {key: tmp_path / value if key == "image" else value for key, value in subject.items()}
    plain = scene(size="32x18", **settings)
    written_out = scene(size="32x18", radius=16, zoom=1, **{**settings, name: getattr(plain.params, name)})
    assert np.array_equal(frame(written_out), frame(plain))
    assert not caplog.records


def test_a_keyframed_ground_starts_from_the_default():
    keyframed = scene(word="a", keyframe=[{"at": 1, "params": {"ground": "white"}}])
    start, middle, end = (pixels[0, 0, 0] for pixels in frames_at(keyframed, 0, 0.5, 1))
    assert (start, middle, end) == (0x21, (0x21 + 255) // 2, 255)


def test_a_parameter_picks_its_mode_and_defaults_follow_the_mode():
    given = ({}, {"css": "none"}, {"word": "a", "css": "none"}, {"blocks": "1 red"})
    assert [scene(**one).params.mode for one in given] == ["grid", "css", "drop", "blocks"]
    assert scene().replace(mode="drop").params == scene(mode="drop").params


def test_a_parameter_that_the_mode_does_not_use_gets_a_notice(cli):
    ran = cli("box-shadows", "--mode", "grid", "--css", "none", "--size", "16x16", "-o", "a.png")
    assert (ran.status, "mode grid does not use css" in ran.err) == (0, True)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"word": "a", "css": "0 0 0 4px red"}, "no spread or inset"),
        ({"word": "\U0010ffff"}, r"U\+10FFFF"),
        ({"blocks": "red 3"}, "'red 3' is not a size and then a colour"),
        ({"blocks": "nan red"}, "size must be from"),
        ({"blocks": ["1 red"] * 201}, "from 1 to 200 blocks"),
        ({"palette": "red blue"}, "commas between"),
        ({"box": "100"}, "not a size"),
    ],
)
def test_the_error_for_bad_input_names_the_cause(settings, named):
    with pytest.raises(InputError, match=named):
        Renderer(scene(**settings))


def test_an_empty_picture_is_refused(tmp_path):
    Image.new("RGBA", (8, 8)).save(tmp_path / "empty.png")
    with pytest.raises(InputError, match=r"empty\.png: is fully transparent"):
        Renderer(scene(image=tmp_path / "empty.png"))
