"""The shader effect: errors, uniforms, the mouse, buffers over time, and the common render options."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from lightrender import InputError, Renderer, build_scene
from lightrender.effects import effect_class
from lightrender.effects.kit.fronts import slot_age
from lightrender.gpu.source import shader_folder
from PIL import Image
from shader_support import SHOW, export, image, photo, refusal, shader, write
from support import frame, frames, most_difference


def scene(code, **settings):
    return build_scene("shader", source=write("a.frag", code), **{"size": "32x18", "quality": "draft"} | settings)


RAMP = image("O = vec4(P / iResolution.xy, 0.2, 1);")
COUNT = image("O = texelFetch(iChannel0, ivec2(P), 0) + 1.0 / 255.0;")


@pytest.mark.parametrize(
    ("code", "line", "text"),
    [
        (image("O = vec4(oops); // why"), 3, "O = vec4(oops); // why"),
        (
            "\ufeff#version 300 es\r\n\r\n/* é\r\n */" + image("float a, b;\nO = oops;").replace("\n", "\r\n"),
            7,
            "O = oops;",
        ),
        (image("O = TWO(1.0);\nO = oops;", "#line 90\n#define TWO(x) \\\n vec4(x, \\\n x, x, x)"), 7, "O = oops;"),
        ('#include "lib/color.glsl"\nout vec4 c;\nvoid main() {\nc = vec4(filter);\n}', 4, "c = vec4(filter);"),
        (image("O = vec4(1);", "float a; 光"), 1, "float a; 光"),
        ("void mainImage(out vec4 O, vec2 P) {\n  O = vec4(1); // open\n\n", 2, "O = vec4(1); // open"),
        (image("O = vec4(1);", '#if 1\n#include "gone.glsl"\n#endif'), 2, '#include "gone.glsl"'),
    ],
)
def test_a_compile_error_has_the_users_line_and_text(cli, code, line, text):
    message = refusal(cli, write("a.frag", code))
    assert re.search(rf"a\.frag:{line}: .*\n    {re.escape(text)}\n", message)
    assert "`lightrender_" not in message
    assert "<generated>" not in message


def test_a_compile_error_names_the_include_or_the_pass(cli):
    write("parts/bad.glsl", "\nfloat f() { return oops; }")
    assert re.search(
        r"bad\.glsl:2: .*oops.*\n    float f", refusal(cli, write("a.frag", '#include "parts/bad.glsl"' + RAMP))
    )
    buffer = {"type": "buffer", "name": "Buffer B", "code": image("O = oops;")}
    common = {"type": "common", "name": "Common", "code": "\n\n\n\nconst float A = 1.0;"}
    assert re.search(r"a\.json \(Buffer B\):3: .*\n    O = oops;", refusal(cli, export({"code": RAMP}, buffer, common)))
    assert "a.json (Common):5: " in refusal(cli, export({"code": RAMP}, common | {"code": common["code"] + " }"}))


UNIFORMS = image("O = vec4(tint * gain, 1);", "uniform float gain, spare; uniform vec3 tint; uniform int count;")


@pytest.mark.parametrize(
    ("code", "arguments", "expected"),
    [
        (UNIFORMS, ["--uniform", "gian=1"], "Did you mean 'gain'?"),
        (RAMP, ["--uniform", "gain=1"], "uniform float gain;"),
        (UNIFORMS, ["--uniform", "gain"], "must be name=value"),
        (UNIFORMS, ["--uniform", "gain=nan"], "must be a number"),
        (UNIFORMS, ["--uniform", "gain=1e99"], "must be a number"),
        (UNIFORMS, ["--uniform", "gain=0,5"], "a.frag:1 takes 1 number, not 2"),
        (UNIFORMS, ["--uniform", "spare=red"], "not a colour"),
        (UNIFORMS, ["--uniform", "count=1.5"], "whole numbers"),
        (UNIFORMS, ["--uniform", "count=3e9"], "to 2147483647"),
        (image("O = f();", "vec4 f();"), [], "a.frag: "),
        ("// nothing", [], "neither mainImage"),
        ('#include "gone.glsl"' + RAMP, [], "a.frag:1: cannot include 'gone.glsl'"),
        (SHOW, ["--channel0", "gone.png"], "no such file"),
        (SHOW, ["--channel0", "a.frag"], "is not an image"),
        (SHOW, ["--channel0", "keyboard,wrap=repet"], "Did you mean 'repeat'?"),
        (SHOW, ["--channel0", "keyboard,fliter=linear"], "Did you mean 'filter'?"),
        (SHOW, ["--channel0", "buffer-b"], "--buffer-b FILE"),
        (RAMP, ["--channel0", "buffer-b"], "--buffer-b FILE"),
        (RAMP, ["--date", "9999-12-31"], "--date: "),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, code, arguments, expected):
    assert expected in refusal(cli, write("a.frag", code), *arguments)


def test_buffers_too_large_are_refused_with_a_size_that_fits():
    large = scene(SHOW, buffer_a="a.frag", size="16384x9216")
    with pytest.raises(InputError, match="The largest size that fits") as refused:
        effect_class("shader").check(large.tree())
    effect_class("shader").check(large.replace(size=str(refused.value).split()[-1]).tree())


@pytest.mark.parametrize("kind", ["texture", "music", "cubemap"])
def test_missing_media_of_an_export_is_named_in_the_error(cli, kind):
    inputs = [{"channel": 0, "type": kind, "filepath": "/media/a/1.png"}]
    message = refusal(cli, export({"code": SHOW, "inputs": inputs}))
    assert f"iChannel0 is a {kind} input (/media/a/1.png) that the export does not include" in message
    assert "--channel0 FILE or --media DIR, or give --stand-ins" in message
    assert cli("shader", export({"code": RAMP, "inputs": inputs}), "--size", "8x8", "-o", "unread.png").status == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{", "is not valid JSON"),
        ('{"effect": "relay"}', "not a Shadertoy export"),
        ('[{"renderpass": []}, {"renderpass": []}]', "holds 2 shaders"),
        ('{"renderpass": []}', "has no Image pass"),
        ('{"renderpass": [{"type": "image"}]}', "renderpass entry 1, code: is missing"),
    ],
)
def test_a_malformed_export_is_refused(cli, text, expected):
    assert expected in refusal(cli, write("a.json", text))


def test_the_keyboard_texture_has_no_key_pressed():
    code = image("O = vec4(texelFetch(iChannel1, ivec2(32, 0), 0).r, iChannelResolution[1].xy / vec2(256, 15), 1);")
    source = export({"code": code, "inputs": [{"channel": 1, "ctype": "keyboard"}]})
    assert frame(build_scene("shader", source=source, size="2x2"))[0, 0].tolist() == [0, 255, 51]


@pytest.mark.parametrize(
    ("code", "settings", "expected"),
    [
        (SHOW, {}, "Fill it with --channel0"),
        (RAMP, {"channel3": "keyboard"}, "channel3 is set, but no pass reads it"),
        (UNIFORMS, {"uniform": {"tint": "red"}}, "gain is 0. Set it with --uniform gain="),
        ("varying vec3 normal; void main() {}", {}, "a.frag:1: normal is not set"),
        (image("O = iMouse;"), {"pointer": [{"at": 0, "x": 0.5, "y": 0.5}]}, "Give --hover"),
        (
            image("S s; O = vec4(0);", "#define FIELDS float a;\nstruct S { FIELDS };"),
            {},
            "variables declared in macros",
        ),
    ],
)
def test_a_likely_mistake_gets_one_notice(caplog, code, settings, expected):
    frame(scene(code, **settings))
    (message,) = caplog.messages
    assert expected in message


def test_line_endings_and_encodings_do_not_change_the_picture():
    clean = frame(scene(RAMP))
    for code in (
        "\ufeff#version 300 es\r\n// größe 光\r\nuniform float unused;" + RAMP.replace("\n", "\r\n"),
        "\n\n  #version 330 core\r" + RAMP.replace("\n", "\r"),
        RAMP.replace(" ", "\N{NO-BREAK SPACE}") + "// no line break follows \\",
        "#define mainImage(O, P) O = vec4(P / iResolution.xy, 0.2, 1)",
    ):
        assert np.array_equal(frame(scene(code)), clean)


@pytest.mark.parametrize("tint", ["1,0.4,0", "1 0.4 0", "vec3(1, .4, 0)", "[1, 0.4, 0]", "#ff6600", " rgb(255 102 0)"])
def test_a_vector_uniform_accepts_each_notation(cli, tint):
    arguments = ["--uniform", f"tint={tint}", "--uniform", "gain = 1", "--uniform", "spare=3", "--size", "2x2"]
    assert cli("shader", write("a.frag", UNIFORMS), *arguments, "-o", "a.png").status == 0
    assert Image.open("a.png").getpixel((0, 0))[:3] == (255, 102, 0)


def test_flags_override_a_preset_and_resolve_paths_from_the_working_folder(cli):
    Image.new("RGB", (1, 1), (0, 0, 51)).save("here.png")
    Path("set").mkdir()
    Image.new("RGB", (1, 1), (0, 0, 102)).save("set/here.png")
    write(
        "set/a.frag",
        image(
            "O = vec4(gain, float(count) / 5.0, 0, 1) + texture(iChannel0, P);",
            "uniform float gain; uniform int count;",
        ),
    )
    write("b.frag", "uniform float gain; uniform int count;" + SHOW)
    preset = """effect = "shader"
        size = "2x2"
        at = 1
        params = { source = "a.frag", channel0 = "here.png", uniform = { gain = 0, count = 1 } }
        keyframe = [{ at = 5, params = { uniform = { gain = 1 } } }]"""
    write("set/a.toml", preset)

    def color(*flags):
        assert cli("run", "set/a.toml", *flags, "-o", "a.png").status == 0
        return Image.open("a.png").getpixel((0, 0))[:3]

    assert color() == (51, 51, 102)
    assert color("--uniform", "gain=0.5") == (153, 51, 102)
    assert color("--channel0", "here.png") == (51, 51, 51)
    assert color("--source", "b.frag") == (0, 0, 102)
    assert color("--channel0", "buffer-a", "--buffer-a", "b.frag,channel0=here.png,filter=nearest") == (51, 51, 51)
    write("set/a.toml", preset.replace("gain = 1", "gian = 1"))
    assert "Did you mean 'gain'?" in cli("run", "set/a.toml", "-o", "a.png").err


def test_input_files_list_the_users_files_but_not_the_library():
    Image.new("RGB", (1, 1)).save("photo.png")
    write("parts/one.glsl", '#include "two.glsl"\n#include "lib/color.glsl"')
    write("parts/two.glsl", '#include "one.glsl"')
    buffer = {"source": write("b.frag", '#include "parts/one.glsl"' + SHOW), "channel0": "photo.png"}
    made = pickle.loads(
        pickle.dumps(scene(SHOW, channel0="buffer-a", buffer_a=buffer, common=write("common.glsl", "")))
    )
    names = ["a.frag", "b.frag", "common.glsl", "one.glsl", "photo.png", "two.glsl"]
    assert sorted(path.name for path in effect_class("shader").input_files(made.tree())) == names


def test_the_users_names_override_those_of_an_included_library():
    own = "#define x broken\nuniform float seed = 0.2; float unit_from_hash(uint bits) { return 0.4; }"
    code = image(
        "O = vec4(seed, unit_from_hash(1u), float(hash(ivec2(P)) & 255u) / 255.0, 1);",
        own + '\n#include "lib/hash.glsl"',
    )
    one, other = (frame(scene(code, seed=seed)) for seed in (1, 2))
    assert one[0, 0, :2].tolist() == [51, 102]
    assert np.mean(one[..., 2] != other[..., 2]) > 0.9


MANY = [f"u{index}" for index in range(40)]


@pytest.mark.parametrize(
    "code",
    [
        image("O = vec4(early + dFdx(b));", "uniform float b;\nfloat early = b / 5.0;"),
        image("O = vec4(B / 5.0);", "#if 0\nuniform vec2 b;\n#else\nuniform float b;\n#endif\n#define B b"),
        image(f"O = b / 5.0 + {' + '.join(MANY)};", f"uniform float b;\nuniform vec4 {', '.join(MANY)};"),
    ],
)
def test_uniforms_work_in_initialisers_behind_macros_and_in_large_numbers(draw, code):
    """A software renderer gets uniforms as varyings, which these shaders could upset."""
    assert (draw(scene(code, uniform={"b": 2})) == 102).all()


def test_the_mouse_follows_shadertoys_conventions():
    pointer = [
        {"at": 0, "x": 0, "y": 0.25},
        {"at": 1, "x": 0.25, "y": 0.25, "down": True},
        {"at": 2, "x": 0.75, "y": 0.75, "down": False},
        {"at": 3, "x": 0.5, "y": 0.5},
        {"at": 5, "down": True},
        {"at": 6, "away": True},
    ]
    code = image(
        "O = vec4(0.5 + (P.x < 1.0 ? iMouse.xy : P.x < 2.0 ? iMouse.zw : u_mouse) / 1e3, 0, 1);",
        "uniform vec2 u_mouse;",
    )
    made = scene(code, size="400x200", pointer=pointer, tap=[{"at": 4, "x": 0.1, "y": 0.9}])
    expected = {
        0.99: (0, 0, 0, 0),
        1: (100, 150, 100, 150),
        61 / 60: (100 + 200 / 60, 150 - 100 / 60, 100, -150),
        1.5: (200, 100, 100, -150),
        2.5: (300, 50, -100, -150),
        4: (40, 20, 40, 20),
        4.05: (40, 20, 40, -20),
        4.2: (40, 20, -40, -20),
        5.5: (200, 100, 200, -100),
        7: (200, 100, -200, -100),
    }
    with Renderer(made) as renderer:
        read = {time: 1e3 * (renderer.frame(time, bits=16)[0, :3, :2].ravel() / 65535 - 0.5) for time in expected}
    for time, mouse in expected.items():
        assert read[time][:4] == pytest.approx(mouse, abs=0.05), time
    assert read[2.5][4:] == pytest.approx((250, 75), abs=0.05)


def test_a_keyframe_can_take_a_uniform_away_from_the_pointer():
    code = image("O = vec4(spot / 255.0, other, 1);", "uniform float other = 0.2; uniform vec2 spot = vec2(3), unused;")
    keyframe = [{"at": 1, "ease": "hold", "params": {"uniform": {"spot": [5, 6]}}}]
    made = scene(code, uniform={"spot": "pointer"}, pointer=[{"at": 0, "x": 0.5, "y": 0.5}], keyframe=keyframe)
    with Renderer(made) as renderer:
        assert [renderer.frame(time)[0, 0].tolist() for time in (0.5, 1.5)] == [[16, 9, 51], [5, 6, 51]]


def test_a_buffer_sees_each_click_once():
    code = image("O = texelFetch(iChannel0, ivec2(0), 0) + vec4(iMouse.w > 0.0, iMouse.z > 0.0, 0, 0) / 255.0;")
    brief = [{"at": 0.701, "x": 0, "y": 1, "down": True}, {"at": 0.702, "down": False}]
    taps = [{"at": 0}, {"at": 0.3}, {"at": 0.505}]
    pixels = frame(scene(SHOW, buffer_a=write("b.frag", code), channel0="buffer-a", pointer=brief, tap=taps), 1)
    assert pixels[0, 0, :2].tolist() == [4, 3 * 6 + 1]


def test_the_date_advances_with_scene_time():
    dated = scene(
        image("O = vec4(iDate.x - 2000.0, iDate.y + 10.0 * iDate.z, iDate.w, 255) / 255.0;"), date="2024-02-29T23:59:50"
    )
    assert frame(dated, 15)[0, 0].tolist() == [24, 2 + 10, 5]


def test_buffers_step_at_their_own_rate_in_any_order():
    counting = scene(SHOW, buffer_a=write("b.frag", COUNT), channel0="buffer-a", seconds=1)
    for fps in (24, 30, 60):
        assert [pixels[0, 0, 0] for pixels in frames(counting.replace(fps=fps))] == [
            n * 60 // fps + 1 for n in range(fps)
        ]
    times = [2, 0.5, 0.75, 0.6, 0.1, 0, 3, 0.1]
    with Renderer(counting.replace(buffer_rate=20)) as renderer:
        assert [renderer.frame(time)[0, 0, 0] for time in times] == [round(20 * time) + 1 for time in times]


def test_buffers_without_feedback_are_drawn_only_at_the_exact_time():
    code = image("O = vec4(fract(iTime * 8.0));")
    assert frame(scene(SHOW, buffer_a=write("b.frag", code), channel0="buffer-a"), 80000 + 3 / 128)[0, 0, 0] == 48


def test_a_feedback_trail_with_a_buffer_rate_lasts_the_same_seconds_at_every_frame_rate(cli):
    write("a.frag", SHOW)
    write(
        "b.frag",
        image(
            "O = max(0.95 * texelFetch(iChannel0, ivec2(P), 0), float(iMouse.z > 0.0 && distance(P, iMouse.xy) < 9.0));"
        ),
    )
    preset = """effect = "shader"
        size = "64x36"
        seconds = 2
        params = { source = "a.frag", buffer_a = "b.frag", channel0 = "buffer-a", buffer_rate = 60 }
        pointer = [{ at = 0.5, x = 0.5, y = 0.5, down = true }, { at = 0.51, down = false }]"""
    ran = cli("timing", write("a.toml", preset), "--probe", "0.5,0.5", "--fps", "24,30,60", "--json")
    assert (ran.status, [rate["fps"] for rate in ran.json["rates"]]) == (0, [24, 30, 60])
    for rate in ran.json["rates"]:
        assert rate["half_life_seconds"] == pytest.approx(np.log(0.5) / np.log(0.95) / 60, abs=0.02)
        assert rate["fade_seconds"] == pytest.approx(np.log(0.05) / np.log(0.95) / 60, abs=0.02)


def test_a_buffer_seeded_from_an_image_stays_upright():
    noise = np.random.default_rng(0).integers(0, 256, (18, 32, 3), np.uint8)
    Image.fromarray(noise).save("photo.png")
    code = image("O = iFrame == 0 ? texelFetch(iChannel1, ivec2(P), 0) : texture(iChannel0, P / iResolution.xy);")
    seeded = scene(SHOW, buffer_a=write("b.frag", code), channel0="buffer-a", channel1="photo.png")
    for time in (0, 1 / 60, 0.5):
        assert np.array_equal(frame(seeded, time), noise)


def test_an_svg_can_be_a_channel():
    write(
        "logo.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><rect width="2" height="1" fill="red"/></svg>',
    )
    assert frame(scene(SHOW, channel0="logo.svg", transparent=True))[[4, 13], 16].tolist() == [
        [255, 0, 0, 255],
        [0, 0, 0, 0],
    ]


@pytest.mark.parametrize("options", [{}, {"supersample": 3}, {"motion_blur": 3}, {"transparent": True}])
def test_tiling_does_not_change_the_picture(options):
    code = image(
        "if (P.x > 30.0) discard; O = texture(iChannel0, gl_FragCoord.xy / iResolution.xy);"
        "O += vec4(P.y / 40.0, dFdy(P.y * P.y) / 80.0, 0, P.x / 32.0);"
    )
    made = scene(code, buffer_a=write("b.frag", COUNT), channel0="buffer-a", seconds=0.2, quality="standard", **options)
    with Renderer(made, tile=(12, 12)) as renderer:
        assert most_difference(list(renderer.frames()), frames(made)) <= 1


def test_supersampling_keeps_the_shaders_pixel_coordinates():
    code = image("O = vec4(P.y / 20.0, iResolution.x / 80.0, (dFdx(P.x) + dFdy(P.y) + fwidth(P.x)) / 5.0, 1);")
    assert most_difference(frame(scene(code, supersample=4)), frame(scene(code))) <= 1


@pytest.mark.llvmpipe
def test_not_a_number_is_black_on_every_path():
    """GLSL leaves the square root of a negative number undefined. On llvmpipe it is NaN."""
    for options in ({"quality": "standard"}, {"supersample": 2}):
        pixels = frame(
            scene(
                image("O = vec4(sqrt(-iTime), 0.2, 1.0 / floor(iTime / 9.0), sqrt(-iTime));"), device="cpu", **options
            )
        )
        assert (pixels == [0, 51, 255]).all()


def test_reduced_motion_holds_one_moment():
    assert {
        pixels[0, 0, 0]
        for pixels in frames(scene(image("O = vec4(iTime / 5.0);"), reduced_motion=True, at=1, seconds=0.2))
    } == {51}


@pytest.mark.parametrize(
    ("body", "settings", "closes"),
    [
        ("iTime", {}, False),
        ("iMouse", {}, False),
        ("iTime", {"seamless": True}, True),
        ("trail_at(P)", {}, True),
        ("trail_at(P)", {"keyframe": [{"at": 1, "params": {"trail_brush": 0.3}}]}, False),
        ("trail_at(P)", {"keyframe": [{"at": n, "params": {"trail_brush": 0.2 / n}} for n in (1, 2)]}, True),
        ("sin(loop_rate(2.0) * iTime)", {}, True),
        ("texture(iChannel0, P)", {"seamless": True, "buffer_a": "a.frag", "channel0": "buffer-a"}, False),
    ],
)
def test_only_shaders_that_repeat_exactly_loop_without_a_cross_fade(body, settings, closes):
    made = scene(image(f"O = vec4({body});", '#include "lib/inputs.glsl"'), loop=True, **settings)
    assert effect_class("shader").closes_loop(made.tree()) is closes


def test_loop_rate_rounds_to_whole_turns_only_in_a_loop():
    code = image("O = vec4(loop_rate(2.0), -loop_rate(-0.1), loop_rate(0.0), 1) / 4.0;", '#include "lib/inputs.glsl"')
    turn = 2 * np.pi / 7.3
    for loop, rates in ((False, [2, 0.1, 0]), (True, [2 * turn, turn, 0])):
        assert frame(scene(code, loop=loop, seconds=7.3))[0, 0] == pytest.approx(255 / 4 * np.array(rates), abs=0.51)


def test_the_library_provides_the_trail_and_the_message_fronts():
    code = image("O = vec4(trail_at(P), message_age(P), front_distance(P), 1);", '#include "lib/inputs.glsl"')
    made = scene(code, size="216x108", ghost=False, tap=[{"at": 0.2, "x": 0.2, "y": 0.25}], trail_strength=0.02)
    pixels, places = frame(made, 0.8) / 255, (np.arange(216) + 0.5) / 216
    # The tap is a round spot, whose radius is about a tenth of the short side.
    spot = pixels[..., 0]
    assert spot[27, 43] == pytest.approx(spot.max(), abs=0.01)
    assert spot[27, 43] > 0.2
    assert spot[27, 55] == pytest.approx(spot[27, 43] / np.e, rel=0.1)
    assert spot[39, 43] == pytest.approx(spot[27, 55], abs=0.02)
    assert not spot[:, 100:].any()
    # The tap sent a front, which is half way across.
    assert pixels[0, :, 2] == pytest.approx(abs(places - 0.5), abs=0.005)
    ages = np.interp(places, (np.arange(256) + 0.5) / 256, [slot_age(made.tree(), 0.8, slot) for slot in range(256)])
    assert pixels[0, :, 1] == pytest.approx(np.minimum(ages, 1), abs=0.005)


@pytest.mark.parametrize("file", sorted(path.name for path in (shader_folder() / "lib").glob("*.glsl")))
def test_every_library_can_be_included(file):
    for quality in ("draft", "standard"):
        assert np.array_equal(*(frame(scene(head + RAMP, quality=quality)) for head in (f'#include "lib/{file}"', "")))


def test_the_librarys_noise_drifts_and_closes_its_loop():
    code = image("O = 0.5 + 0.15 * fbm(P / 8.0, 3, 0.5);", '#include "lib/noise.glsl"')
    pictures = np.array(frames(scene(code, loop=True, seconds=1, start=7, fps=10)), float)
    steps = np.abs(pictures - np.roll(pictures, 1, axis=0)).mean(axis=(1, 2, 3))
    assert pictures[0].std() > 20
    assert 0.5 < steps.min() <= steps.max() < 1.5 * steps.min()


def test_with_hover_the_mouse_follows_a_pointer_that_is_not_pressed():
    code, pointer = image("O = vec4(iMouse.xyz / 255.0, 1);"), [{"at": 0, "x": 0.5, "y": 0.5}]
    assert frame(scene(code, pointer=pointer), 1)[0, 0].tolist() == [0, 0, 0]
    assert frame(scene(code, pointer=pointer, hover=True), 1)[0, 0].tolist() == [16, 9, 0]


@pytest.mark.parametrize(
    ("declaration", "goal", "halfway"),
    [
        ("uniform float level = 0.2;", 1, [153] * 3),
        ("uniform float level;", 0.8, [102] * 3),
        ("uniform vec3 level = vec3(0.2, 0, 1);", [1, 0.8, 0.2], [153, 102, 153]),
        ("uniform vec3 level = vec3(1);", "black", None),
    ],
)
def test_a_keyframed_uniform_starts_from_the_shaders_default(draw, declaration, goal, halfway):
    keyframe = [{"at": 2, "ease": "linear", "params": {"uniform": {"level": goal}}}]
    made = scene(image("O.rgb = vec3(level);", declaration), keyframe=keyframe)
    halfway = halfway or draw(made.replace(uniform={"level": "white"}), 1)[0, 0].tolist()
    assert draw(made, 1)[0, 0].tolist() == halfway
    assert not effect_class("shader").closes_loop(made.tree())


def test_writing_out_a_channels_defaults_keeps_the_exports_settings(draw):
    pixels = photo()
    inputs = [{"channel": 0, "type": "texture", "sampler": {"vflip": "false"}}]
    source = export({"code": SHOW, "inputs": inputs})
    plain = shader(source, channel0="photo.png")
    assert np.array_equal(draw(plain), pixels[::-1])
    assert np.array_equal(draw(shader(source, channel0=dict(plain.params.channel0))), pixels[::-1])
    assert np.array_equal(draw(shader(source, channel0="photo.png,flip=true")), pixels)
