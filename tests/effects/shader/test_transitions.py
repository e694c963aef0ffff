"""gl-transitions: a small file for each convention, and the whole collection from the npm package."""

import json

import numpy as np
import pytest
from lightrender import build_scene
from lightrender.effects.shader.uniforms import describe_uniforms
from shader_support import SIZE, assert_same, photo, refusal, shader, write
from support import most_difference
from webgl import NODE_MODULES, image_channel

PACKAGE = NODE_MODULES / "gl-transitions"
SPELLINGS = """uniform float a; // = 0.2
uniform float b;//=.4 ; // a remark, with = 3 in it
uniform vec2 c /* = vec2(0.6) */, d /* = vec2(1, -2.) */;
uniform float e, f; // = 1e-1
uniform bool g; // = true
uniform bool h; // = 0
uniform ivec2 steps ; /* = ivec2(4, 2) */
uniform vec4 shadow_color; // = vec4(0., 0., 0., .6)
"""
SLIDE = """vec4 transition(vec2 uv) {
    vec2 cell = floor(uv * vec2(steps)) / vec2(steps);
    vec4 moved = getFromColor(uv + progress * vec2(a, b / ratio));
    return mix(moved, getToColor(uv), g && !h ? 0.5 * (cell.x * c.x - d.y * cell.y) * (progress + e + f) : 0.0);
}"""
IN_A_BROWSER = """precision highp float;
varying vec2 vUv; uniform float progress, ratio; uniform sampler2D iChannel0, iChannel1;
vec4 getFromColor(vec2 uv) { return texture2D(iChannel0, uv); }
vec4 getToColor(vec2 uv) { return texture2D(iChannel1, uv); }
%s
void main() { gl_FragColor = transition(vUv); }"""


@pytest.fixture
def pictures():
    return photo("first.png"), photo("second.png", turn=1)


def alone(source, **settings):
    return shader(source, channel0="first.png", channel1="second.png", seconds=1, **settings)


def test_defaults_are_read_from_every_style_of_comment(pictures):
    controls = describe_uniforms(alone(write("a.glsl", SPELLINGS + SLIDE)).params)
    assert {uniform.name: uniform.default for uniform in controls} == {
        **{"a": 0.2, "b": 0.4, "c": (0.6, 0.6), "d": (1, -2), "e": 0.1, "f": 0.1, "g": True, "h": False},
        **{"steps": (4, 2), "shadow_color": (0, 0, 0, 0.6)},
    }


def test_a_transition_matches_a_browser(draw, webgl, pictures, caplog):
    channels = {index: image_channel(name, flip=True) for index, name in enumerate(["first.png", "second.png"])}
    values = {"a": 0.2, "b": 0.3, "c": [0.6, 0.6], "d": [1, -2], "e": 0.1, "f": 0.1, "g": 1, "steps": [4, 2]}
    passes = [{"code": IN_A_BROWSER % (SPELLINGS + SLIDE), "plain": True, "channels": channels}]
    reference = webgl.frame(passes, SIZE, [{"progress": 0.4, "ratio": SIZE[0] / SIZE[1], **values}], version=1)
    assert_same(draw(alone(write("a.glsl", SPELLINGS + SLIDE), uniform={"b": 0.3}), 0.4), reference)
    assert not caplog.messages


@pytest.mark.parametrize("settings", [{}, {"transparent": True}])
def test_the_first_and_last_pictures_are_exact_whatever_the_shader_draws(draw, pictures, settings):
    source = write("a.glsl", "vec4 transition(vec2 uv) { return vec4(1, 0, 1, 1); }")
    shown = [draw(alone(source, **settings), time)[..., :3] for time in (0, 0.01, 1)]
    assert np.array_equal(shown[0], pictures[0])
    assert (shown[1] == [255, 0, 255]).all()
    assert np.array_equal(shown[2], pictures[1])
    assert np.array_equal(draw(alone(source, uniform={"progress": 1}), 0.5), pictures[1])


def test_a_texture_comes_from_the_next_channel_or_is_generated(draw, pictures, caplog):
    source = write("a.glsl", "uniform sampler2D map;\nvec4 transition(vec2 uv) { return texture2D(map, uv); }")
    assert np.array_equal(draw(alone(source, channel2="second.png"), 0.5), pictures[1])
    assert not caplog.messages
    assert np.ptp(draw(alone(source), 0.5)) > 100
    assert "generated clouds stand in for map" in caplog.text


def test_errors_name_the_missing_flags_or_the_line(cli, pictures):
    channels = ["--channel0", "first.png", "--channel1", "second.png"]
    assert "--channel0 and --channel1" in refusal(cli, write("a.glsl", SPELLINGS + SLIDE))
    message = refusal(cli, write("a.glsl", "\nuniform vec2 a; // = vec2(1, 2, 3)\n" + SLIDE), *channels)
    assert "a.glsl:2: the default of a is not a vec2" in message
    assert "a.glsl:2: " in refusal(cli, write("a.glsl", "vec4 transition(vec2 uv) {\n return oops;\n}"), *channels)


def shot(image, **keys):
    return {"effect": "picture", "params": {"image": image}, "seconds": 2, **keys}


@pytest.mark.slow
def test_the_whole_collection_runs_between_shots(draw, pictures):
    """The defaults are compared with the package's own list. Its parser misses one, and reads a `bool` of 1 as false."""
    collection = json.loads((PACKAGE / "gl-transitions.json").read_text())
    assert len(collection) == 125
    for entry in collection:
        source = PACKAGE / "transitions" / f"{entry['name']}.glsl"
        defaults = {
            uniform.name: np.ravel(uniform.default).tolist() for uniform in describe_uniforms(alone(source).params)
        }
        listed = {name: value for name, value in entry["defaultParams"].items() if value is not None}
        listed |= {"direction": True} if entry["name"] == "luminance_melt" else {}
        assert defaults == defaults | {name: np.ravel(value).tolist() for name, value in listed.items()}, entry["name"]
        shots = [shot("first.png"), shot("second.png", transition=source, transition_seconds=1)]
        assert most_difference(draw(build_scene(size=SIZE, quality="draft", shot=shots), 1.55), pictures[0]) > 30, (
            entry["name"]
        )
