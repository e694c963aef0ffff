from typing import get_args

import numpy as np
import pytest
from film_support import away_from_edges, data_url, fill, film, ink_box, picture, screenshot, text
from lightrender import Renderer, build_scene, load_scene, render
from lightrender.effects import effect_class
from lightrender.gpu.program import Program, boxes_of
from lightrender.gpu.target import Box
from lightrender.scene.film import Blend
from PIL import Image
from support import SWIRL, cambi, frame, most_difference

WHITE, BLACK = [255] * 3, [0] * 3


@pytest.fixture(scope="module")
def patches(tmp_path_factory):
    """Two pictures of flat patches, the upper one partly clear. Every pair of their colours meets."""
    folder = tmp_path_factory.mktemp("patches")
    random = np.random.default_rng(1)
    below = np.dstack([random.integers(0, 256, (1, 8, 3)), np.full((1, 8), 255)])
    above = np.dstack([random.integers(20, 236, (6, 1, 3)), [[255], [255], [255], [153], [102], [255]]])
    for name, colors in (("below", below), ("above", above)):
        Image.fromarray(colors.astype(np.uint8)).resize((160, 90), Image.Resampling.NEAREST).save(
            folder / f"{name}.png"
        )
    return folder / "below.png", folder / "above.png"


def assert_like_chromium(browser, patches, keys, style):
    below, above = patches
    images = [(below, ""), (above, style)]
    theirs = screenshot(
        browser,
        "".join(f'<img src="{data_url(path)}" style="position: absolute; {css}">' for path, css in images),
        (160, 90),
    )
    ours = frame(film(picture(below), picture(above, **keys)), 0)
    flat = away_from_edges(theirs, step=1)
    assert np.count_nonzero(flat) > flat.size / 4
    assert most_difference(ours[flat], theirs[flat]) <= 2
    assert most_difference(ours, frame(film(picture(below)), 0)) > 20


@pytest.mark.parametrize("blend", get_args(Blend))
def test_blend_modes_are_chromiums(browser, patches, blend):
    assert_like_chromium(browser, patches, {"blend": blend, "opacity": 0.8}, f"mix-blend-mode: {blend}; opacity: 0.8")


@pytest.mark.parametrize(
    ("keys", "style"),
    [
        ({"opacity": 0.35}, "opacity: 0.35"),
        ({"rotate": 25, "scale": 0.7}, "rotate: 25deg; scale: 0.7"),
        ({"radius": 0.4}, "border-radius: 36px"),
        (
            {"x": 0.7, "y": 0.3, "rotate": -100, "radius": 0.5},
            "translate: 32px -18px; rotate: -100deg; border-radius: 45px",
        ),
    ],
)
def test_placing_is_chromiums(browser, patches, keys, style):
    assert_like_chromium(browser, patches, keys, style)


def test_a_layer_is_there_for_its_time_in_its_box():
    with Renderer(
        film(fill("black"), fill("white", at=1, seconds=0.5, x=0.75, y=0.2, width=0.25, height=0.2))
    ) as renderer:
        boxes = [ink_box(renderer.frame(time)) for time in (0.99, 1, 1.49, 1.5)]
    assert boxes == [None, (100, 9, 140, 27), (100, 9, 140, 27), None]


def test_keyframes_count_in_the_layers_own_time():
    keyframes = [{"at": 3, "x": 0.25}, {"at": 5, "x": 0.75, "opacity": 0.5, "params": {"color": "red"}}]
    layer = fill("red", at=1, start=2, speed=2, x=0.25, width=0.1, keyframe=keyframes)
    pixels = frame(film(fill("black"), layer), 2)  # its own time is 4
    assert ink_box(pixels) == (72, 0, 88, 90)
    assert pixels[45, 80].tolist() == [round(255 * 0.6), 0, 0]


def test_a_group_is_faded_as_one_and_its_layers_lie_in_its_box():
    group = {"x": 0.75, "width": 0.5, "opacity": 0.5, "layer": [fill("red"), fill("lime", x=0.25, width=0.5)]}
    row = frame(film(fill("black"), group), 0)[45]
    assert most_difference([row[40], row[100], row[140]], [BLACK, (0, 128, 0), (128, 0, 0)]) <= 1


@pytest.mark.parametrize("transparent", [False, True])
def test_the_lowest_layer_follows_its_parent_and_the_others_are_transparent(transparent):
    layers = [text("I", {"ground": "blue"}), text("I", {"ground": "red"})]
    corner = frame(film(*layers, transparent=transparent), 0)[0, 0].tolist()
    assert corner == ([0, 0, 0, 0] if transparent else [0, 0, 255])
    layers[1]["transparent"] = False
    assert frame(film(*layers, transparent=transparent), 0)[0, 0, :3].tolist() == [255, 0, 0]


def test_a_mask_cuts_its_layer_by_its_alpha():
    word = frame(film(text("MASK")), 0)[..., 0]
    masked = frame(film(fill("blue"), fill("red", mask=text("MASK", {"color": "lime"}))), 0)
    assert most_difference(masked, np.dstack([word, 0 * word, 255 - word])) <= 1


def test_a_hidden_layer_is_left_out():
    assert not frame(film(fill("white", hidden=True), fill("black", width=0.1)), 0).any()


@pytest.mark.parametrize("preset", ["relay/siri", "box-shadows/grid", "fade-motion/pointer"])
def test_a_preset_as_a_layer_keeps_its_picture(preset):
    alone = frame(load_scene(preset, size="160x90", quality="draft"), 1.3)
    assert most_difference(frame(film({"preset": preset}), 1.3), alone) <= 1


def test_a_layer_gets_its_parents_pointer_in_its_own_time_and_box():
    layer = {"effect": "box-shadows", "params": {"word": "I"}, "x": 0.75, "width": 0.5, "at": 1, "speed": 2}
    parents = [{"at": 1, "x": 0.6, "y": 0.2}, {"at": 2, "x": 0.9, "y": 0.7}]
    own = [{"at": 0, "x": 0.2, "y": 0.2}, {"at": 2, "x": 0.8, "y": 0.7}]
    inherited = frame(film(layer, pointer=parents), 1.6)
    assert most_difference(inherited, frame(film(layer | {"pointer": own}), 1.6)) <= 1
    assert most_difference(inherited, frame(film(layer), 1.6)) > 50


@pytest.mark.parametrize("manner", ["fade", "rise", "zoom", "blur", "wipe", "words", "letters"])
def test_an_entrance_goes_from_nothing_to_rest_and_an_exit_back(manner):
    keys = {"height": 0.4, "at": 1, "seconds": 3}
    with Renderer(film(fill("black"), text("one two", enter=manner, exit=manner, **keys))) as renderer:
        rest = renderer.frame(2)
        light = [renderer.frame(time).sum() / rest.sum() for time in (1, 1.12, 1.5, 3.5, 3.88, 3.9999)]
        coming, going = renderer.frame(1.12), renderer.frame(3.88)
    assert most_difference(ink_box(rest), ink_box(frame(film(fill("black"), text("one two", **keys)), 2))) <= 1
    assert light[0] == 0
    assert light[2:4] == [1, 1]
    assert 0.01 < light[1] < 0.8
    assert 0.01 < light[4] < 0.8
    assert light[5] < 0.01
    left, top, right, _ = ink_box(coming, level=coming.max() // 2)
    at_rest = ink_box(rest)
    if manner in ("wipe", "words", "letters"):
        assert right < 100
        assert ink_box(going, level=going.max() // 2)[0] > 60
    if manner in ("rise", "words"):
        assert top > at_rest[1]
    if manner == "zoom":
        assert left > at_rest[0] + 2
    if manner == "fade":
        assert most_difference(coming, rest * light[1]) <= 2
    if manner == "blur":
        assert np.abs(np.diff(coming[..., 0] / coming.max())).max() < 0.6


def moments_of(pixels):
    """The ink's weight, middle and spread across, and how sharp its edges are."""
    ink = pixels[..., 0].astype(float)
    columns, places = ink.sum(axis=0), np.arange(ink.shape[1])
    middle = columns @ places / columns.sum()
    spread = np.sqrt(columns @ (places - middle) ** 2 / columns.sum())
    return middle, spread, (np.diff(ink) ** 2).sum() / ink.sum()


@pytest.mark.parametrize(("key", "measure"), [({"x": 0.5 + 2 / 320}, 0), ({"scale": 1.04}, 1)])
def test_slowly_moving_or_scaling_text_does_not_jitter(key, measure):
    scene = film(fill("black"), text("Illinois", width=0.4, keyframe=[{"at": 1, **key}]), size="320x90")
    with Renderer(scene) as renderer:
        measured = np.array([moments_of(renderer.frame(time)) for time in np.linspace(0, 1, 17)])
    way = measured[:, measure]
    assert way[-1] - way[0] > 1
    assert np.abs(way - np.linspace(way[0], way[-1], 17)).max() < 0.03  # pixels
    assert np.ptp(measured[:, 2]) / measured[:, 2].mean() < 0.2


def test_enlarged_text_and_svg_stay_sharp(tmp_path):
    (svg := tmp_path / "a.svg").write_text('<svg viewBox="0 0 16 9"><circle cx="8" cy="4.5" r="4" fill="white"/></svg>')
    for layer in (text("O"), picture(svg)):
        large = frame(film(fill("black"), layer), 0)
        grown = layer | {"width": 0.1, "height": 0.1, "keyframe": [{"at": 1, "scale": 10}]}
        enlarged = frame(film(fill("black"), grown), 1)
        assert moments_of(enlarged)[2] > 0.85 * moments_of(large)[2]


def test_many_faint_layers_add_up_and_are_rounded_once():
    layers = [fill("white", opacity=0.001, width=0.5) for _ in range(40)]
    assert most_difference(frame(film(fill("#101010"), *layers), 0)[45, 80], 16 + 239 * (1 - 0.999**40)) <= 0


def test_soft_light_on_a_dark_ground_does_not_band(tmp_path):
    glows = [
        fill(f"radial-gradient(closest-side, {color}, transparent)", x=0.2 + 0.05 * index, width=0.9, opacity=0.03)
        for index, color in enumerate(["#ff8a3d", "#3d7bff", "white"] * 4)
    ]
    render(film(fill("#08080c"), *glows, size="640x360", quality="standard", seconds=0.2), tmp_path / "a.mp4")
    assert max(cambi(tmp_path / "a.mp4")) < 3


@pytest.mark.parametrize("layer", [text("Hi"), fill("linear-gradient(#0000, #fff4)")])
def test_a_small_layer_leaves_the_rest_exactly_as_it_was(layer):
    plain = build_scene("fade-motion", size="160x90")
    covered = build_scene("fade-motion", size="160x90", layer=[layer | {"y": 0.9, "width": 0.5, "height": 0.2}])
    changed = (frame(covered, 1) != frame(plain, 1)).any(axis=2)
    assert Box(40, 72, 120, 90).contains(Box(*Image.fromarray(changed).getbbox()))


@pytest.fixture
def draws(monkeypatch):
    """The name of the effect of each draw."""
    names = []
    for name in ("fill", "text"):

        def draw(self, state, canvas, name=name, original=effect_class(name).draw):  # noqa: B008
            names.append(name)
            original(self, state, canvas)

        monkeypatch.setattr(effect_class(name), "draw", draw)
    return names


def test_a_layer_that_does_not_change_is_not_drawn_again(draws):
    scene = film(
        fill("linear-gradient(red, blue)"),
        text("Hi", {"color": "white"}, width=0.3, keyframe=[{"at": 1, "x": 0.7}]),
        seconds=0.5,
    )
    with Renderer(scene) as renderer:
        last = list(renderer.frames())[-1]
    # The lowest goes straight to the output, and is kept once it has come out the same twice.
    assert sorted(draws) == ["fill", "fill", "text"]
    assert (last == frame(scene, 14 / 30)).all()


def test_a_caption_costs_only_its_box(monkeypatch):
    areas = []
    original = Program.draw

    def draw(self, target, region=None, /, **settings):
        whole = Box(0, 0, *target.size)
        areas.extend(box.within(whole).area for box in boxes_of(region, whole))
        original(self, target, region, **settings)

    monkeypatch.setattr(Program, "draw", draw)

    def drawn(**settings):
        with Renderer(build_scene("fade-motion", size="640x360", **settings)) as renderer:
            renderer.frame(1)
            areas.clear()
            renderer.frame(1.1)
        return sum(areas) / (640 * 360)

    assert 0 < drawn(layer=[text("A caption", y=0.9, height=0.08)]) - drawn() < 0.03


def test_layers_that_fill_a_loop_close_it_exactly():
    spinning = text("x", keyframe=[{"at": 3, "rotate": 360}])
    passing = text("x", at=1, seconds=1)
    drifting = text("x", keyframe=[{"at": 3, "x": 0.6}])
    for layer, closes in [(spinning, True), (passing, True), (drifting, False), (picture(SWIRL), False)]:
        with Renderer(film({"effect": "relay"}, layer, loop=True, seconds=3)) as renderer:
            assert renderer.cross_fades != closes


def test_an_update_of_a_film_gives_a_fresh_renderers_pixels():
    caption, glass = text("One", height=0.3), {"effect": "blur", "width": 0.5}
    series = [
        [picture(SWIRL), caption],
        [picture(SWIRL), caption, glass],
        [fill("red"), caption, glass],
        [fill("red"), glass, text("Two", scale=2)],
        [{"effect": "relay", "mask": caption}],
    ]
    with Renderer(film(*series[-1])) as renderer:
        for layers in series:
            renderer.update(film(*layers))
            assert (renderer.frame(1) == frame(film(*layers), 1)).all()


@pytest.mark.parametrize("place", ["layer", "growing layer", "in a group", "the film's own effect"])
@pytest.mark.parametrize(
    "looping", [{"effect": "outline", "params": {"word": "Hi"}}, {"effect": "gradient"}], ids=lambda one: one["effect"]
)
def test_an_effect_keeps_its_exact_loop_beside_footage_that_is_cross_faded(looping, place):
    def scene_with(corner):
        corner |= {"x": 0.05, "y": 0.05, "width": 0.1, "height": 0.1}
        growing = looping | {"scale": 0.99, "keyframe": [{"at": 2.9, "scale": 1, "ease": "hold"}]}
        layers, own = {
            "layer": ([fill("black"), looping, corner], {}),
            "growing layer": ([fill("black"), growing, corner], {}),
            "in a group": ([fill("black"), {"layer": [looping, corner]}], {}),
            "the film's own effect": ([corner], {"effect": looping["effect"], **looping.get("params", {})}),
        }[place]
        return film(*layers, **own, loop=True, seconds=3)

    exact = film(fill("black"), looping, loop=True, seconds=3) if place == "growing layer" else scene_with(fill("red"))
    with Renderer(scene_with(picture(SWIRL))) as renderer:
        assert renderer.cross_fades
        for time in (0, 2.95) if place == "growing layer" else (0, 0.4, 2.3, 2.95):
            assert most_difference(renderer.frame(time)[12:], frame(exact, time)[12:]) <= 2, time


@pytest.mark.parametrize("keys", [{}, {"background": "#ffffff20"}], ids=["bare", "with a background"])
def test_footage_under_a_filter_is_still_cross_faded(keys):
    scene = film(picture(SWIRL), {"effect": "blur", **keys}, seconds=3)
    assert most_difference(frame(scene.replace(loop=True), 0), frame(scene, 3)) <= 2
