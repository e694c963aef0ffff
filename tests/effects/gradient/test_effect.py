import numpy as np
import pytest
from effects.measures import centre_of, change, picture, resting_at
from lightrender import InputError, Renderer, build_scene, render
from support import cambi, frame, mean_difference, most_difference

EIGHT = ["red", "yellow", "lime", "cyan", "blue", "magenta", "white", "black"]


def gradient(time=1.5, **settings):
    return picture("gradient", time, **{"size": "160x90", "grain": 0, **settings})


@pytest.mark.parametrize("size", ["160x90", "60x240"])
@pytest.mark.parametrize("count", [2, 3, 8])
def test_every_colour_has_an_area_of_its_own(size, count):
    pixels = gradient(colors=EIGHT[:count], size=size, softness=0)
    colors = np.array([color.rgb for color in build_scene("gradient", colors=EIGHT[:count]).params.colors]) * 255
    nearest = np.linalg.norm(pixels[..., None, :] - colors, axis=-1).argmin(axis=-1)
    assert np.bincount(nearest.ravel(), minlength=count).min() > 0.1 * nearest.size / count


def test_a_brand_colour_comes_out_exactly():
    assert most_difference(gradient(colors="#e5342b, #e5342b"), (229, 52, 43)) == 0


@pytest.mark.parametrize("count", [1, 9])
def test_too_few_or_too_many_colours_are_refused(count):
    with pytest.raises(InputError, match="from 2 to 8 colours"):
        build_scene("gradient", colors=["red"] * count)


def test_keyframed_colours_blend_from_one_list_to_the_next():
    first, last = "red, yellow, lime, cyan", "blue, magenta, white, black"
    settings = {"colors": first, "keyframe": [{"at": 2, "params": {"colors": last}}], "flow": 0}
    for time, colors in ((0, first), (1, "#800080, #ff8080, #80ff80, #008080"), (2, last)):
        assert most_difference(gradient(time, **settings), gradient(colors=colors, flow=0)) <= 2
    assert most_difference(gradient(0, **settings, reduced_motion=True), gradient(colors=last, flow=0)) == 0


@pytest.mark.parametrize(("first", "last"), [(2, 8), (8, 3), (5, 4)])
def test_lists_of_different_lengths_blend_without_a_jump(first, last):
    keyframe = [{"at": 1, "params": {"colors": EIGHT[-last:]}}]
    pictures = [gradient(time, colors=EIGHT[:first], keyframe=keyframe, flow=0) for time in np.linspace(0, 1, 11)]
    steps = list(map(mean_difference, pictures, pictures[1:]))
    assert max(steps) < 0.2 * sum(steps)


def test_a_transparent_colour_adds_no_tint():
    pixels = gradient(colors="#ff8000, transparent", transparent=True, softness=0)
    assert pixels[..., 3].min() < 10
    assert pixels[..., 3].max() > 245
    assert most_difference(pixels[pixels[..., 3] > 40][:, :3], (255, 128, 0)) <= 2


def test_the_mesh_leans_towards_the_pointer_without_a_jump():
    colors = {"colors": "white, black, black, black", "flow": 0}
    left, right = (centre_of(gradient(2, **colors, pointer=resting_at(x, 0.5))[..., 0])[0] for x in (0.1, 0.9))
    assert right > left + 0.03
    before, just_after, later = (
        gradient(time, **colors, pointer=[{"at": 1, "x": 0.9, "y": 0.5}]) for time in (1, 1.04, 3)
    )
    assert mean_difference(before, just_after) < 0.05 * mean_difference(before, later)
    assert most_difference(gradient(3, **colors, pointer=resting_at(0.9, 0.5), lean=0), before) == 0


def test_the_grain_stands_still_and_keeps_the_mean_colour():
    first, second = (gradient(time, grain=1, colors="#808080, #808080") for time in (0, 1))
    assert change(first, second).max() <= 1
    assert first.std() > 5
    assert first.mean() == pytest.approx(128, abs=0.5)


def test_a_short_loop_is_exact_and_no_faster_than_usual():
    def motion(**settings):
        return np.mean(
            [mean_difference(*(gradient(time + step, **settings) for step in (0, 0.1))) for time in (0, 0.6, 1.3)]
        )

    assert 0.3 * motion() < motion(loop=True, seconds=2) < 1.5 * motion()
    with Renderer(build_scene("gradient", size="16x16", loop=True)) as renderer:
        assert not renderer.cross_fades


def test_a_loop_exports_live_without_a_notice(cli):
    ran = cli("gradient", "--loop", "--size", "64x36", "-o", "a.js")
    assert ran.status == 0
    assert "starts again" not in ran.err


def test_the_motion_has_no_jump_where_its_distance_wraps():
    wraps = 16 * 2 * np.pi / 0.3
    scene = build_scene("gradient", size="64x36")
    assert most_difference(frame(scene, wraps - 0.002), frame(scene, wraps + 0.002)) <= 2


def test_dark_colours_without_grain_do_not_band_in_an_mp4(tmp_path):
    render(build_scene("gradient", colors="#03060f, #06304a, #0a1030", grain=0, seconds=0.5), tmp_path / "a.mp4")
    assert max(cambi(tmp_path / "a.mp4", every=7)) < 3
