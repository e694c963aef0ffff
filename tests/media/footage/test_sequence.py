import numpy as np
import pytest
from clips import SIZE, number_of, numbered
from lightrender import InputError, Renderer, build_scene, render
from lightrender.jobs.inputs import SceneInputs
from lightrender.scene.paths import confined_to
from PIL import Image


def write_frames(folder, numbers, name="{:04}.png"):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        Image.fromarray(np.ascontiguousarray(numbered(256)[number])).save(folder / name.format(number))
    return folder / "%04d.png"


def scene_of(pattern, **settings):
    return build_scene("picture", image=pattern, size=SIZE, **settings)


def shown(scene, times):
    with Renderer(scene) as renderer:
        return [number_of(renderer.frame(time)) for time in times]


@pytest.mark.parametrize("fps", [12, 30])
def test_a_sequence_plays_at_the_rate_of_the_scene_and_sets_its_length(tmp_path, fps):
    scene = scene_of(write_frames(tmp_path, range(1, 7)), fps=fps)
    assert scene.clock.frames == 6
    assert shown(scene, np.array([0, 1, 5, 2, 9]) / fps) == [1, 2, 6, 3, 6]


def test_shots_and_shader_channels_play_a_sequence_at_the_rate_of_the_film(tmp_path):
    pattern = write_frames(tmp_path, range(6))
    source = tmp_path / "a.frag"
    source.write_text("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }")
    shader = {"effect": "shader", "seconds": 0.5, "params": {"source": source, "channel0": pattern}}
    scene = build_scene(shot=[{"effect": "picture", "params": {"image": pattern}}, shader], fps=12, size=SIZE)
    assert scene.clock.frames == 12
    assert shown(scene, np.array([4, 6, 9]) / 12) == [4, 0, 3]
    assert set(tmp_path.glob("*.png")) <= set(SceneInputs.of(scene).drawn)


def test_numbers_are_sorted_by_value_and_a_gap_holds_the_previous_frame(tmp_path):
    write_frames(tmp_path, [8, 9, 12], "shot-{}.png")
    write_frames(tmp_path, [10], "shot-0{}.png")  # does not match the pattern
    assert shown(scene_of(tmp_path / "shot-%d.png", fps=10), [0, 0.1, 0.2, 0.3, 0.4]) == [8, 9, 9, 9, 12]


def test_a_later_frame_may_be_transparent(tmp_path):
    pattern = write_frames(tmp_path, [0])
    Image.new("RGBA", SIZE, (255, 0, 0, 0)).save(tmp_path / "0001.png")
    with Renderer(scene_of(pattern, transparent=True)) as renderer:
        assert not renderer.frame(1)[..., 3].any()


def test_a_pattern_that_matches_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        scene_of(tmp_path / "%04d.png")


@pytest.mark.parametrize("output", ["%04d.png", "0002.png"])
def test_no_frame_of_the_input_is_overwritten(tmp_path, output):
    with pytest.raises(InputError, match="is an input"):
        render(scene_of(write_frames(tmp_path, range(3))), tmp_path / output)


def test_a_frame_cannot_link_out_of_the_root(tmp_path):
    pattern = write_frames(tmp_path / "root", [0])
    write_frames(tmp_path, [1])
    with confined_to(tmp_path / "root"):
        assert shown(scene_of(pattern), [0]) == [0]
        (tmp_path / "root/0001.png").symlink_to(tmp_path / "0001.png")
        with pytest.raises(InputError, match="outside the folder"):
            shown(scene_of(pattern), [0])
