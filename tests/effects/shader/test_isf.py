"""ISF files, compared with another ISF host in Chromium where that host has the feature, or with known values."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from clips import ffmpeg
from lightrender import InputError, Renderer
from lightrender.effects import effect_class
from lightrender.effects.shader.uniforms import describe_uniforms
from lightrender.gpu.context import Gpu
from PIL import Image
from shader_support import SIZE, assert_same, photo, refusal, shader, write
from support import frames, most_difference
from webgl import IsfHost

PICTURE = {"NAME": "inputImage", "TYPE": "image"}
GAIN = {"NAME": "gain", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 2}
MODE = {"NAME": "mode", "TYPE": "long", "VALUES": [1, 2, 4], "LABELS": ["One", "Two", "Red"], "DEFAULT": 2}
ALL_TYPES = [
    GAIN | {"LABEL": "How bright"},
    MODE,
    {"NAME": "flip", "TYPE": "bool", "DEFAULT": True},
    {"NAME": "centre", "TYPE": "point2D", "DEFAULT": [20, 10]},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0.5, 0.25, 1]},
    {"NAME": "bang", "TYPE": "event"},
]
USES_ALL_TYPES = """vec2 uv = flip ? isf_FragNormCoord.yx : isf_FragNormCoord;
    float ring = 0.5 + 0.5 * sin(0.3 * distance(gl_FragCoord.xy, centre) - TIME);
    gl_FragColor = tint * vec4(ring, gain * uv.x, uv.y * float(mode) / 4.0 + RENDERSIZE.x / 640.0 + float(bang), 1.0);"""


def isf(body, inputs=(), before="", **header):
    text = json.dumps({"ISFVSN": "2", "INPUTS": list(inputs), **header}, indent=1)
    return f"/*{text}*/\n{before}\nvoid main() {{\n{body}\n}}\n"


def scene(code, **settings):
    return shader(write("a.fs", code), **settings)


@pytest.fixture(scope="module")
def host(browser):
    return IsfHost(browser)


def test_a_generator_with_every_type_of_input_matches_the_other_host(draw, host):
    code = isf(USES_ALL_TYPES, ALL_TYPES)
    assert_same(draw(scene(code), 1.5), host.frame(code, SIZE, [1.5]))
    values = {"gain": 1.2, "mode": 4, "flip": False, "centre": [50, 30], "tint": [0.2, 1, 1, 1]}
    assert_same(draw(scene(code, uniform=values), 2), host.frame(code, SIZE, [2], values=values))


FILTERS = {
    "this pixel": isf("gl_FragColor = IMG_THIS_PIXEL(inputImage).gbra * IMG_THIS_NORM_PIXEL(inputImage);", [PICTURE]),
    "pixels and sizes": isf(
        "vec2 at = IMG_SIZE(inputImage) * _inputImage_imgRect.zw - gl_FragCoord.xy;\n"
        "gl_FragColor = IMG_PIXEL(inputImage, at);",
        [PICTURE],
    ),
    "branches on the version": isf(
        "gl_FragColor = SAMPLE(inputImage, isf_FragNormCoord.yx);",
        [PICTURE],
        "#if __VERSION__ <= 120\n#define SAMPLE texture2D\n#else\n#define SAMPLE nothing\n#endif",
    ),
    "its own functions with built-in names": isf(
        "vec2 uv = isf_FragNormCoord;\n"
        "gl_FragColor = texture(inputImage, uv) * vec4(round(4.0 * uv.x) / 4.0, sign(uv, uv.yx, vec2(0.3)), 1, 1);",
        [PICTURE],
        "float round(float x) { return floor(x); }\n"
        "vec4 texture(sampler2D picture, vec2 at) { return texture2D(picture, 1.0 - at); }\n"
        "highp float sign(vec2, vec2, vec2);\n"
        "float sign(vec2 a, vec2 b, vec2 c) { return 0.6 + 0.3 * sign(dot(a - b, c + a)); }",
    ),
    "a power of a negative number": isf(
        "vec2 at = pow(2.0 * isf_FragNormCoord - 1.0, vec2(POWER));\ngl_FragColor = IMG_NORM_PIXEL(inputImage, at);",
        [PICTURE],
        "const float POWER = pow(9.0, 0.5);",
    ),
    "passes of other sizes": isf(
        """vec2 uv = isf_FragNormCoord;
        if (PASSINDEX == 0) gl_FragColor = IMG_NORM_PIXEL(inputImage, uv);
        else if (PASSINDEX == 1) gl_FragColor = IMG_NORM_PIXEL(small, uv) * vec4(RENDERSIZE / 32.0, 1, 1);
        else gl_FragColor = mix(IMG_NORM_PIXEL(tiny, uv), IMG_NORM_PIXEL(small, uv.yx), uv.x);""",
        [PICTURE, GAIN],
        PASSES=[
            {"TARGET": "small", "WIDTH": "$WIDTH * $gain", "HEIGHT": "floor($HEIGHT / 2.0)"},
            {"TARGET": "tiny", "WIDTH": "max(min($WIDTH, 16), 3)", "HEIGHT": 9},
            {},
        ],
    ),
    "a last pass with a target": isf(
        "gl_FragColor = IMG_THIS_PIXEL(inputImage).brga;", [PICTURE], PASSES=[{"TARGET": "last", "WIDTH": "$WIDTH/2"}]
    ),
}


@pytest.mark.parametrize("name", FILTERS)
def test_filters_match_the_other_host(draw, host, name):
    photo()
    # In the other host, a pass sees the previous frame of the other passes, so it takes a few frames to settle.
    reference = host.frame(FILTERS[name], SIZE, [0, 0, 0], images={"inputImage": "photo.png"})
    assert_same(draw(scene(FILTERS[name], image="photo.png")), reference)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"TYPE": "float", "MIN": -1, "MAX": 7}, 3),
        ({"TYPE": "float"}, 0.5),
        ({"TYPE": "float", "MIN": 2}, 2),
        ({"TYPE": "bool"}, 1),
        ({"TYPE": "bool", "DEFAULT": False}, 0),
        ({"TYPE": "float", "DEFAULT": 0}, 0),
        ({"TYPE": "long", "MIN": 1, "MAX": 9}, 5),
        ({"TYPE": "long", "VALUES": [4, 2]}, 4),
        ({"TYPE": "point2D", "MIN": [0, 0], "MAX": [4, 4]}, 2),
        ({"TYPE": "point2D"}, 0),
    ],
)
def test_an_input_without_a_default_is_mid_range_or_true(draw, entry, expected):
    code = isf("gl_FragColor = vec4(float(value) * 20.0 / 255.0);", [entry | {"NAME": "value"}])
    assert draw(scene(code))[0, 0, 0] == 20 * expected


@pytest.mark.parametrize(
    ("before", "level"),
    [
        ("float level() { uint code = 0; code += 100; return code > 95 && (code & 4) == 4 ? 0.2 : 0.0; }", "level()"),
        ("float one() { return 1; }\nvec2 pair() { return ivec2(1); }", "0.2 * one() * pair().x"),
        ("uint twice(uint n) { return 2 * n; }\nuint five() { return 5; }", "float(twice(five())) / 50"),
        ("float fma(float x) { return x; }\nfloat ldexp(float x, int n) { return x; }", "fma(ldexp(0.2, 3))"),
    ],
)
def test_implicit_conversions_compile_in_both_stages(draw, before, level):
    assert draw(scene(isf(f"gl_FragColor = vec4({level});", before=before)))[0, 0, 0] == 51
    write("a.vert", f"{before}\nvarying float shade;\nvoid main() {{ isf_vertShaderInit(); shade = {level}; }}")
    assert draw(scene(isf("gl_FragColor = vec4(shade);", before="varying float shade;")))[0, 0, 0] == 51


def test_img_calls_can_be_nested(draw):
    pixels = photo()
    body = """gl_FragColor = IMG_PIXEL(inputImage, vec2(IMG_SIZE(inputImage).x - 0.5, 0.5) * IMG_NORM_PIXEL(
        inputImage, vec2(0, 0)).aa);"""
    assert (draw(scene(isf(body, [PICTURE]), image="photo.png")) == pixels[-1, -1]).all()


def test_a_user_defined_overload_replaces_only_its_own_signature(draw):
    own = "#ifndef GL_ES\nfloat round(float x) { return 0.0; }\n#endif\nfloat distance(vec2 a, vec2 b) { return 0.2; }"
    body = "gl_FragColor = vec4(distance(vec2(0), vec2(1)), distance(vec3(0), vec3(0, 0, 0.4)), round(0.9), 1);"
    assert draw(scene(isf(body, before=own)))[0, 0].tolist() == [51, 102, 255]


VERTEX = """#if __VERSION__ <= 120
varying vec2 beside[2];
varying mat2 turn;
#else
out vec2 beside[2];
out mat2 turn;
#endif
void main() {
    isf_vertShaderInit();
    beside[0] = clamp(isf_FragNormCoord + vec2(9.0 * gain, 0.0) / RENDERSIZE, 0.0, 1.0);
    beside[1] = isf_FragNormCoord.yx;
    turn = mat2(cos(gain), sin(gain), -sin(gain), cos(gain));
    gl_Position.xy = gl_Position.xy * vec2(0.75, 0.5) + vec2(0.0, 0.5);
}"""


def test_a_vertex_shader_file_is_used_and_works_in_tiles(draw, host):
    photo()
    body = "vec2 at = beside[0];\nvec2 other = turn * beside[1];\n"
    body += "gl_FragColor = vec4(IMG_NORM_PIXEL(inputImage, at).rg, other.y, 1);"
    code = isf(body, [PICTURE, GAIN], VERTEX.partition("void main")[0].replace("out ", "in "))
    write("a.vs", VERTEX)
    made = scene(code, image="photo.png")
    assert_same(draw(made), host.frame(code, SIZE, [0], VERTEX, images={"inputImage": "photo.png"}))
    with Renderer(made, tile=(24, 16)) as renderer:
        assert most_difference(renderer.frame(), draw(made)) <= 1
    assert "a.vs" in [path.name for path in effect_class("shader").input_files(made.tree())]


TRAIL = """vec2 uv = isf_FragNormCoord;
    float spot = 1.0 - smoothstep(0.1, 0.2, distance(uv, vec2(2.0 * TIME, 0.5)));
    gl_FragColor = vec4(max(IMG_NORM_PIXEL(kept, uv).rgb - 4.0 / 255.0, spot * vec3(1, uv.y, float(FRAMEINDEX) / 30.0)), 1);"""


def test_a_persistent_buffer_gives_the_same_picture_at_any_frame_rate(draw, host):
    code = isf(TRAIL, PASSES=[{"TARGET": "kept", "PERSISTENT": True}])
    reference = host.frame(code, SIZE, [step / 60 for step in range(31)])
    for fps in (2, 24, 60):
        assert_same(frames(scene(code, fps=fps, seconds=1))[fps // 2], reference)


def test_version_1_persistent_buffers_can_be_float_or_8_bit(draw):
    header = '/*{"PERSISTENT_BUFFERS": %s, "PASSES": [{"TARGET": "sum"}, {}]}*/\n'
    body = """void main() {
        vec4 last = IMG_NORM_PIXEL(sum, vv_FragNormCoord);
        gl_FragColor = PASSINDEX == 0 ? last + TIMEDELTA * 60.0 : vec4(last.r, IMG_SIZE(sum), 255) / 255.0;
    }"""
    assert draw(scene(header % '{"sum": {"FLOAT": true, "WIDTH": 3}}' + body), 0.5)[0, 0].tolist() == [30, 3, 36]
    assert draw(scene(header % '["sum"]' + body), 0.5)[0, 0].tolist() == [1, 64, 36]


def test_a_buffer_that_is_not_persistent_starts_each_frame_clear(draw):
    body = "gl_FragColor = IMG_THIS_PIXEL(sum) + 0.2;"
    assert draw(scene(isf(body, PASSES=[{"TARGET": "sum"}, {"TARGET": "sum"}, {}])), 1)[0, 0, 0] == 153


def test_each_of_eleven_passes_reads_the_previous_one(draw):
    reads = " ".join(f"if (PASSINDEX == {n + 1}) gl_FragColor = IMG_THIS_PIXEL(pass{n});" for n in range(10))
    code = isf(reads + "gl_FragColor += float(PASSINDEX) / 255.0;", PASSES=[{"TARGET": f"pass{n}"} for n in range(11)])
    assert draw(scene(code))[0, 0, 0] == sum(range(11))


def test_a_buffer_whose_size_is_keyframed_is_the_same_in_any_order():
    body = "gl_FragColor = IMG_THIS_PIXEL(kept) + vec4(IMG_SIZE(kept).x / 2000.0, 0.02 * isf_FragNormCoord, 1);"
    code = isf(body, [GAIN], PASSES=[{"TARGET": "kept", "PERSISTENT": True, "FLOAT": True, "WIDTH": "$WIDTH*$gain"}])
    made = scene(code, uniform={"gain": 0}, keyframe=[{"at": 0.5, "params": {"uniform": {"gain": 1}}}])
    times = [0.1, 0.2, 0.3]
    with Renderer(made) as renderer:
        in_order = {time: renderer.frame(time) for time in times}
        for time in (0.2, 0.3, 0.2, 0.1):
            assert np.array_equal(renderer.frame(time), in_order[time])
    assert in_order[0.3][0, 0, 0] > 2 * in_order[0.2][0, 0, 0] > 0


def test_a_transition_matches_the_other_host(draw, host):
    first, second = photo("first.png"), photo("second.png", turn=1)
    inputs = [{"NAME": name, "TYPE": "image"} for name in ("endImage", "startImage")]
    body = "float share = smoothstep(-0.2, 0.2, progress - isf_FragNormCoord.y);\n"
    body += "gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), share);"
    code = isf(body, [*inputs, {"NAME": "progress", "TYPE": "float", "DEFAULT": 0}])
    made = scene(code, channel0="first.png", channel1="second.png", seconds=2)
    images = {"startImage": "first.png", "endImage": "second.png"}
    assert_same(draw(made, 0.8), host.frame(code, SIZE, [0], values={"progress": 0.4}, images=images))
    assert np.array_equal(draw(made, 0), first)
    assert np.array_equal(draw(made, 2), second)


def test_images_are_imported_and_channels_fill_inputs_in_order(draw, caplog):
    for name, color in {"parts/red.png": (51, 0, 0), "green.png": (0, 102, 0), "blue.png": (0, 0, 153)}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (3, 2), color).save(name)
    body = "gl_FragColor = IMG_THIS_PIXEL(red) + IMG_THIS_PIXEL(inputImage) + IMG_THIS_PIXEL(mask).bgra;"
    code = isf(body, [PICTURE, {"NAME": "mask", "TYPE": "image"}], IMPORTED={"red": {"PATH": "parts/red.png"}})
    made = scene(code, channel0="green.png", channel1="blue.png")
    assert draw(made)[0, 0].tolist() == [204, 102, 0]
    assert draw(scene(code, image="green.png", channel0="blue.png"))[0, 0].tolist() == [204, 102, 0]
    assert "red.png" in [path.name for path in effect_class("shader").input_files(made.tree())]
    assert not caplog.messages
    assert draw(scene(code, image="green.png"))[0, 0].tolist() == [51, 102, 0]
    assert "mask is empty. Fill it with --channel1" in caplog.text


def test_audio_inputs_hold_the_waveform_and_the_spectrum(draw):
    ffmpeg("-f lavfi -i sine=frequency=4000:duration=1", Path("tone.wav"))
    inputs = [{"NAME": "bands", "TYPE": "audioFFT", "MAX": 4}, {"NAME": "wave", "TYPE": "audio"}]
    body = "gl_FragColor = vec4(IMG_THIS_PIXEL(bands).g, IMG_THIS_PIXEL(wave).b, IMG_SIZE(bands).x / 255.0, 1);"
    code = isf(body, inputs)
    bands, silence, columns = draw(scene(code, size="4x2", channel0="tone.wav"), 0.5)[0].T.tolist()
    peak_decibels = 20 * np.log10(1 / 8 * 0.42 / 2)  # ffmpeg's tone is an eighth of full, and the window keeps 0.42
    assert bands == pytest.approx([0, 255 * (peak_decibels + 100) / 70, 0, 0], abs=2)
    assert (silence, columns) == ([128] * 4, [4] * 4)
    wave = draw(scene(code, size="512x2", channel1="tone.wav"), 0.5)[0, :, 1]
    assert [wave.min(), wave.max()] == pytest.approx([128 - 16, 128 + 16], abs=1)


def test_points_follow_the_pointer_and_events_the_taps(draw):
    inputs = [
        {"NAME": "pixel", "TYPE": "point2D"},
        {"NAME": "share", "TYPE": "point2D", "MIN": [-1, 0], "MAX": [1, 2]},
        {"NAME": "bang", "TYPE": "event"},
    ]
    timeline = {"pointer": [{"at": 0, "x": 0.75, "y": 0.25}], "tap": [{"at": 0.2}, {"at": 0.505}]}
    code = isf("gl_FragColor = vec4(pixel.y / 255.0, 0.4 * share.x, bang, 1);", inputs)
    made = scene(code, uniform={"pixel": "pointer", "share": "pointer"}, **timeline)
    assert [draw(made, time)[0, 0].tolist() for time in (0.25, 0.4)] == [[27, 51, 255], [27, 51, 0]]
    body = "gl_FragColor = IMG_THIS_PIXEL(count) + float(bang) / 255.0;"
    counting = isf(body, inputs, PASSES=[{"TARGET": "count", "PERSISTENT": True}])
    assert draw(scene(counting, **timeline), 0.7)[0, 0, 0] == 2


def test_the_date_counts_months_from_1(draw):
    made = scene(isf("gl_FragColor = vec4(DATE.yzw, 255) / 255.0;"), date="2024-02-29T00:01:00")
    assert draw(made, 5)[0, 0].tolist() == [2, 29, 65]


def test_a_header_may_have_comments_trailing_commas_and_loose_numbers(draw):
    code = """\ufeff// A note first.\r\n/*\r\n{ "DESCRIPTION": "Two\r\nlines, with a ] and a // in them", // a remark
        "INPUTS": [{"NAME": "a", "TYPE": "float", "DEFAULT": .2, "MIN": 1., "MAX": "2",},
                   {"NAME": "b", "TYPE": "bool", "DEFAULT": 1.0}, {"NAME": "time", "TYPE": "color", "DEFAULT": [0, 0, 0.4]},],
    }\r\n*/ void main() { gl_FragColor = vec4(a, b, 0, 0) + time; }"""
    assert draw(scene(code))[0, 0].tolist() == [51, 255, 102]


def test_a_file_converted_from_shadertoy_runs(draw):
    pixels = photo()
    inputs = [
        {"NAME": name, "TYPE": kind}
        for name, kind in {"iChannel0": "image", "iMouse": "point2D", "texture": "bool"}.items()
    ]
    before = """vec3 iResolution = vec3(RENDERSIZE, 1.0);
        #define iTime TIME
        void mainImage(out vec4 O, vec2 P) {
            O = texture2D(iChannel0, (P + iMouse) / iResolution.xy) * (texture ? iTime : 0.0);
        }"""
    code = isf("mainImage(gl_FragColor, isf_FragCoord);", inputs, before)
    assert most_difference(draw(scene(code, channel0="photo.png"), 1), pixels) <= 1


def test_img_calls_accept_a_bias(draw):
    pixels = photo()
    body = "gl_FragColor.rg = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord, -100.0).rg;\n"
    body += "gl_FragColor.b = IMG_PIXEL(inputImage, gl_FragCoord.xy, 0.0).b;"
    assert most_difference(draw(scene(isf(body, [PICTURE]), image="photo.png")), pixels) <= 1


@pytest.mark.parametrize(
    "code",
    [
        "/* A licence */\n// A note\n" + isf("gl_FragColor = vec4(0.4 * gain);", [GAIN]),
        isf("gl_FragColor = vec4(0.4 * gain);", [GAIN]).replace("/*", "/**\n"),
        isf("isf_FragColor = vec4(0.2);"),
        isf("gl_FragColor = vec4(pow(-0.2, -1));", before="float pow(float x, int n) { return x * float(n); }"),
        isf("isf_FragColor = vec4(0.2);", before="layout (location = 0) out vec4 isf_FragColor;"),
        isf("gl_FragColor = vec4(0.4 * layout);", [GAIN | {"NAME": "layout"}]),
    ],
)
def test_other_spellings_of_the_header_and_the_output_work(draw, code):
    assert draw(scene(code))[0, 0, 0] == 51


def test_a_target_has_its_size_before_it_is_drawn(draw):
    body = "gl_FragColor = IMG_THIS_PIXEL(small) + vec4(IMG_SIZE(small) / 255.0, 0, 1);"
    assert draw(scene(isf(body, PASSES=[{"TARGET": "small", "WIDTH": 5}])))[0, 0].tolist() == [5, 36, 0]


def test_a_missing_vertex_shader_is_an_error_unless_only_a_texture_coordinate_is_read(draw, caplog):
    varyings = VERTEX.partition("void main")[0]
    draw(scene(isf("gl_FragColor = vec4(1);", before=varyings)))
    assert not caplog.messages
    with pytest.raises(InputError, match=r"beside comes from a vertex shader\. Put a\.vs beside it"):
        draw(scene(isf("gl_FragColor = vec4(beside[0], 0, 1);", before=varyings)))
    draw(scene(isf("gl_FragColor = vec4(uv, 0, 1);", before="varying vec2 uv;", PASSES=[{"TARGET": "a"}, {}])))
    (message,) = caplog.messages
    assert "uv comes from a vertex shader" in message


def test_imports_from_shadertoy_get_their_own_stand_ins(draw, caplog):
    imported = [
        {"NAME": "bayer", "PATH": "tex15.png"},
        {"NAME": "sky", "TYPE": "cube", "PATH": [f"cube05_{face}.png" for face in range(6)]},
    ]
    code = isf("gl_FragColor = vec4(IMG_SIZE(bayer), IMG_SIZE(sky)) / 255.0;", IMPORTED=imported)
    assert draw(scene(code, stand_ins=True))[0, 0].tolist() == [8, 8, 64]
    assert "generated Bayer matrix stands in for bayer" in caplog.text


def test_json_at_the_head_of_a_plain_shader_is_only_a_comment(draw):
    code = '/*{ "pixelRatio": 1 }*/\nuniform float time;\nvoid main() { gl_FragColor = vec4(time); }'
    assert draw(shader(write("a.frag", code)), 0.2)[0, 0, 0] == 51


def test_a_choice_can_be_given_by_its_label(draw):
    code = isf("gl_FragColor = vec4(float(mode) / 255.0);", [MODE])
    assert [draw(scene(code, uniform={"mode": label}))[0, 0, 0] for label in ("one", "Two", 4)] == [1, 2, 4]


def test_inputs_are_described():
    gain, mode, flip, centre, tint, bang = describe_uniforms(scene(isf("", [PICTURE, *ALL_TYPES])).params)
    assert (gain.name, gain.type, gain.default, gain.minimum, gain.maximum) == ("gain", "float", 0.5, (0,), (2,))
    assert gain.label == "How bright"
    assert (mode.type, mode.default, mode.choices) == ("int", 2, {"One": 1, "Two": 2, "Red": 4})
    assert [flip.default, centre.default, tint.default, bang.default] == [True, (20, 10), (1, 0.5, 0.25, 1), "taps"]
    assert tint.is_color


def test_changing_a_uniform_does_not_recompile(draw, monkeypatch):
    made = shader(write("a.frag", "uniform float a = 0.2, b;\nvoid main() { gl_FragColor = vec4(a, b, 0, 1); }"))
    assert draw(made)[0, 0].tolist() == [51, 0, 0]
    monkeypatch.delattr(Gpu, "compile")
    assert draw(made.replace(uniform={"a": 1, "b": 0.4}))[0, 0].tolist() == [255, 102, 0]
    assert draw(made)[0, 0].tolist() == [51, 0, 0]


def test_a_filter_needs_something_beneath_it(cli):
    photo()
    code = isf("gl_FragColor = IMG_THIS_PIXEL(inputImage);", [PICTURE])
    assert effect_class("shader").is_filter(scene(code).tree())
    assert not effect_class("shader").is_filter(scene(code, image="photo.png").tree())
    assert "image" in refusal(cli, "a.fs")


@pytest.mark.parametrize(
    ("code", "flags", "shown_on", "expected"),
    [
        ('/*{\n"INPUTS": [\n{"NAME": "a" "TYPE"}\n]}*/', [], '"TYPE"', "not valid JSON"),
        ('\n/*{ "INPUTS": []\n}', [], "/*", "never closed"),
        (isf("", [{"NAME": "a", "TYPE": "flaot"}]), [], "flaot", "Did you mean 'float'?"),
        (isf("", [GAIN, {"NAME": "two words", "TYPE": "bool"}]), [], "two words", "a name that GLSL can use"),
        (isf("", [GAIN, {"TYPE": "bool"}]), [], "bool", "NAME is missing"),
        (isf("", [GAIN | {"MAX": "wide"}]), [], "wide", "MAX must be a number"),
        (isf("", PASSES=3), [], "PASSES", "must be a list"),
        (isf("", IMPORTED={"a": {"PATH": "gone.png"}}), [], "gone.png", "no such file"),
        (isf("", [MODE, GAIN]), ["--uniform", "gain=2.5"], '"gain"', "must be from 0 to 2, not 2.5"),
        (isf("", [MODE]), ["--uniform", "mode=3"], '"mode"', "takes 1 (One), 2 (Two), 4 (Red), not 3"),
        (isf("", [MODE]), ["--uniform", "mode=Three"], '"mode"', "must be 1 (One)"),
        (isf("", [GAIN]), ["--uniform", "gain=pointer"], '"gain"', "only a vec2 can"),
        (isf("", PASSES=[{"TARGET": "a", "WIDTH": "__import__('os').getpid()"}]), [], "getpid", "is not arithmetic"),
        (isf("", PASSES=[{"TARGET": "a", "WIDTH": "$WIDTH.real"}]), [], "real", "is not arithmetic"),
        (isf("", PASSES=[{"TARGET": "a", "WIDTH": "1/0 + open(1)"}]), [], "open", "is not arithmetic"),
        (isf("", PASSES=[{"TARGET": "a", "HEIGHT": "$HIGHT"}]), [], "$HIGHT", "$HIGHT is not a numeric input"),
        (isf("", PASSES=[{"TARGET": "a", "HEIGHT": "$HEIGHT*9999"}]), [], "9999", "the limit is 16384"),
        (isf("", PASSES=[{"TARGET": "a", "HEIGHT": "9^9^9"}]), [], "9^9", "the limit is 16384"),
        (isf("gl_FragColor = IMG_THIS_PIXEL(oops);", [GAIN]), [], "oops", "IMG_THIS_PIXEL(oops)"),
        (isf("", [{"NAME": "TIME", "TYPE": "bool"}]), [], "TIME", "TIME"),
    ],
)
def test_errors_name_the_file_and_line(cli, code, flags, shown_on, expected):
    message = refusal(cli, write("a.fs", code), *flags)
    line = code.count("\n", 0, code.index(shown_on)) + 1
    assert re.search(rf"a\.fs:{line}\b", message)
    assert expected in message


def test_errors_in_a_vertex_shader_or_a_keyframe_name_the_line(draw):
    code = isf("gl_FragColor = vec4(gain);", [GAIN])
    with pytest.raises(InputError, match=r"a\.fs:5 must be from 0 to 2, not 3"):
        draw(scene(code, keyframe=[{"at": 1, "params": {"uniform": {"gain": 3}}}]))
    write("a.vs", "void main() {\n  oops();\n}")
    with pytest.raises(InputError, match=r"a\.vs:2: .*oops"):
        draw(scene(code))
