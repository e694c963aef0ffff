"""Users' shaders as filters and as transitions."""

import numpy as np
import pytest
from lightrender import InputError, Renderer, build_scene
from shader_support import SIZE, image, photo, write
from support import most_difference

INVERT = """/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
void main() { vec4 color = IMG_PIXEL(inputImage, gl_FragCoord.xy); gl_FragColor = vec4(1.0 - color.rgb, color.a); }"""
WIPES = {
    "up.glsl": """uniform float lead; // = 0.0
        vec4 transition(vec2 uv) { return uv.y < progress + lead ? getToColor(uv) : getFromColor(uv); }""",
    "up.fs": """/*{"INPUTS": [{"NAME": "startImage", "TYPE": "image"}, {"NAME": "endImage", "TYPE": "image"},
        {"NAME": "progress", "TYPE": "float"}, {"NAME": "lead", "TYPE": "float", "DEFAULT": 0}]}*/
        void main() {
            gl_FragColor = isf_FragNormCoord.y < progress + lead ? IMG_THIS_PIXEL(endImage) : IMG_THIS_PIXEL(startImage);
        }""",
}


def film(**settings):
    return build_scene(**{"size": SIZE, "quality": "draft"} | settings)


def picture(name, **keys):
    return {"effect": "picture", "params": {"image": name}, **keys}


def fill(color, **keys):
    return {"effect": "fill", "params": {"color": color}, **keys}


def user_shader(source, **params):
    return {"effect": "shader", "params": {"source": source, **params}}


def test_a_filter_redraws_the_layers_beneath_it(draw):
    pixels = photo()
    inverted = film(layer=[picture("photo.png"), user_shader(write("a.fs", INVERT))])
    assert most_difference(draw(inverted), 255 - pixels) <= 1
    with Renderer(inverted, tile=(24, 16)) as renderer:
        assert most_difference(renderer.frame(), 255 - pixels) <= 1
    shifted = write("a.frag", image("O = texelFetch(iChannel0, ivec2(P) + ivec2(0, 1), 0);"))
    assert (
        most_difference(
            draw(film(layer=[picture("photo.png"), user_shader(shifted, channel0="below")]))[1:], pixels[:-1]
        )
        <= 1
    )


def test_a_supersampled_filter_reads_the_mean_of_each_pixels_samples(draw):
    stripes = user_shader(write("a.frag", image("O = vec4(vec3(step(fract(P.x), 0.4) * P.x / 64.0), 1);")))
    alone = draw(film(layer=[stripes], supersample=3))
    assert alone[0, -1, 0] == pytest.approx(255 * (1.055 * (1 / 3) ** (1 / 2.4) - 0.055), abs=3)
    assert (
        most_difference(draw(film(layer=[stripes, user_shader(write("a.fs", INVERT))], supersample=3)), 255 - alone)
        <= 1
    )


def test_a_filter_is_given_straight_alpha(draw):
    layers = [fill("rgb(255 51 0 / 0.4)"), user_shader(write("a.fs", INVERT))]
    assert most_difference(draw(film(layer=layers, transparent=True))[0, 0], [0, 204, 255, 102]) <= 2


def test_feedback_reads_the_layers_beneath_at_each_step_and_restarts_when_they_change(draw):
    code = """/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}], "PASSES": [{"TARGET": "sum", "PERSISTENT": true}]}*/
    void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rgb + IMG_THIS_PIXEL(inputImage).rgb / 51.0, 1); }"""
    for flash, expected in (("red", [30, 0, 0]), ("blue", [0, 0, 30])):
        layers = [fill("black"), fill(flash, at=0.2, seconds=0.1), user_shader(write("a.fs", code))]
        assert draw(film(layer=layers), 0.5)[0, 0].tolist() == expected


def test_with_reduced_motion_a_filter_stands_still_while_the_layers_beneath_change(draw):
    code = write("a.frag", image("O = texture(iChannel0, P) + vec4(0, 0.4 * iTime, 0, 0);"))
    made = film(layer=[fill("black"), fill("red", at=2), user_shader(code, channel0="below")], reduced_motion=True)
    assert [draw(made, time)[0, 0].tolist() for time in (0.5, 3)] == [[0, 153, 0], [255, 153, 0]]


@pytest.mark.parametrize("name", WIPES)
def test_a_shader_file_can_be_a_shots_transition(draw, name):
    first, second = photo("first.png"), photo("second.png", turn=1)

    def shots(transition):
        into = {"transition": transition, "transition_seconds": 1}
        return film(shot=[picture("first.png", seconds=2), picture("second.png", seconds=2, **into)])

    plain = shots(write(name, WIPES[name]))
    assert most_difference(draw(plain, 1.25), np.vstack([first[:27], second[27:]])) <= 1
    leading = shots({"source": name, "uniform": {"lead": 0.5}})
    assert most_difference(draw(leading, 1.25), np.vstack([first[:9], second[9:]])) <= 1
    assert most_difference(draw(leading, 1), first) <= 1
    assert most_difference(draw(leading, 2), second) <= 1


def test_a_fade_between_transparent_shots_has_no_dark_fringe(draw):
    fade = write("a.glsl", "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }")
    shots = [fill("white", seconds=1), fill("transparent", seconds=1, transition=fade)]
    assert most_difference(draw(film(shot=shots, transparent=True), 0.75)[0, 0], [255, 255, 255, 128]) <= 1


def test_a_file_that_is_not_a_transition_is_refused(draw):
    shots = [fill("red", seconds=1), fill("blue", seconds=1, transition=write("a.fs", INVERT))]
    with pytest.raises(InputError, match=r"shot 2.*a\.fs: is not a transition"):
        draw(film(shot=shots))
