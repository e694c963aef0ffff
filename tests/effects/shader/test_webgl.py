"""Users' shaders, compared with the same code running in Chromium's WebGL."""

import json

import numpy as np
import pytest
from lightrender import build_scene
from PIL import Image
from shader_support import SIZE, assert_same
from support import frame
from webgl import image_channel


@pytest.fixture
def ours(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)

    def draw(code, time=1.5, name="image.frag", **settings):
        (tmp_path / name).write_text(code, encoding="utf-8")
        pixels = frame(build_scene("shader", source=name, size=SIZE, quality="draft", **settings), time)
        assert not caplog.messages
        return pixels

    return draw


@pytest.fixture
def photo(tmp_path):
    """An asymmetric picture with enough detail to tell the texture filters apart."""
    y, x = np.mgrid[:32, :64]
    channels = [4 * x, 8 * y, 60 + 120 * ((x // 2 + y // 2) % 2), np.where(x < 32, 255, 128)]
    Image.fromarray(np.dstack(channels).astype(np.uint8)).save(tmp_path / "photo.png")
    return tmp_path / "photo.png"


def step(time, **more):
    clock = {"iTime": time, "iFrame": round(60 * time), "iTimeDelta": 1 / 60, "iFrameRate": 60}
    return {**clock, "iDate": [2000, 0, 1, time], "iSampleRate": 44100, **more}


def image(body, before=""):
    return f"{before}\nvoid mainImage(out vec4 O, in vec2 P) {{\nvec2 uv = P / iResolution.xy;\n{body}\n}}\n"


SHADERTOY = {
    "place and time": image("O = vec4(uv, 0.5 + 0.5 * sin(iTime + 9.0 * uv.y), iResolution.z);"),
    "clock": image(
        "O = vec4(uv.x * float(iFrame) / 100.0, iTimeDelta * 30.0, iFrameRate / 99.0, 0) * iSampleRate / 5e4;"
    ),
    "date": image("O = vec4(iDate.x / 4e3 * uv.y, iDate.y + iDate.z / 3.0, iDate.w / 2.0 + iChannelTime[3], 1);"),
    "no mouse": image("O = vec4(uv, 0, 1) + abs(iMouse);"),
    "gl_FragCoord": image("O = vec4(gl_FragCoord.xy / iResolution.xy, gl_FragCoord.z * gl_FragCoord.w, 1);"),
    "derivatives": image(
        "vec2 v = uv * uv; O = vec4(0.5 + 8.0 * D(v).y, 20.0 * dFdx(v.x), 9.0 * fwidth(v.x - v.y), 1);",
        "#define D dFdy",
    ),
    "discard": image("if (uv.x < uv.y) discard; O = vec4(1, uv, 1);"),
    "out of range": image("O = vec4(4.0 * uv - 2.0, 1e9, -3);"),
    "golf": "void mainImage(out vec4 O, vec2 P) { for (float i, d; i++ < 9.; d += .1) O += sin(P.xyxy / 9. + d) / 9.; }",
    "unset variables": image(
        """float a, b = 0.1, c; highp vec2 d; mat2 m; bool on; uint u; ivec2 n; V e; Hit hit; Hit hits[N]; float[3] list;
        for (int i = 0; i < 3 + min(iFrame, 0); i++) {
            float fresh; fresh += 0.1; total += fresh; a += 0.1; c += uv.x / 9.0; d += uv / 9.0; e += 0.1; m += 0.1;
            hit.ray.way += 0.1; hit.at[1] += 0.1; hits[i].far += 0.1; list[i] += 0.1; table[i] += 0.1; u++; n++; on = !on;
        }
        float kept = 0.7; partly(kept, uv.x > 0.5); COUNT b += k / 99.0;
        O.r = (a + b + c + total + table[2] + list[1] + kept) / 3.0;
        O.g = d.y + e.z + m[1][0] - hit.at[1] + hit.at[0];
        O.b = hit.ray.way.x + hits[2].far + hits[4].far + float(u) / 30.0 + float(n.y) / 30.0 + float(on) / 9.0;""",
        """#define V vec3
        #define N 5
        #define COUNT for (float k; k < 4.0; k++)
        const int SIDE = 2;
        struct Ray { vec3 from, way; };
        struct Hit { Ray ray; float far, at[2]; };
        float total, table[SIDE * SIDE + 1];
        void partly(out float value, bool set) { if (set) value = 0.2; }""",
    ),
    "unset variables in unusual declarations": image(
        """for (int i = 0; i < 3 + min(iFrame, 0); i++) {
            struct Pair { float a, b; } pair; DECLARE(float, generic) float list[LENGTH], wide[1 << 11];
            int at = int(P.x) % 3;
            pair.b += 0.1; generic += 0.1; list[at] += 0.1; wide[at] += 0.1; held.a += 0.1;
            O = vec4(pair.b + generic + held.a, list[at] + wide[at], uv.x, 1);
        }""",
        "#define DECLARE(type, name) type name;\nconst int LENGTH = (9 - 1) / 2;\nstruct Held { float a; } held;",
    ),
    "names that the desktop reserves": image(
        "Data data; data.packed = noise1(uv.x); float buffer = 0.1, row_major = 0.1, shared = 0.1, precise = 0.1;\n"
        "O = vec4(noise2(uv) + buffer + row_major, data.packed + shared + precise + noise3(uv) * noise4, 1);",
        "struct Data { float packed; }; float noise1(float x) { return x / 2.0; } vec2 noise2(vec2 p) { return p.yx; }\n"
        "float noise3(vec2 p) { return p.y; } const float noise4 = 0.2; vec4 texture2D(vec2 p) { return p.xyxy; }",
    ),
    "names of ours": image(
        "O = finish(vec4(uv * frame_size, lightrender_color + lightrender_user_main + hash(seed), 1)) * opaque;",
        "#define color 1\n#define xy yx\n#undef xy\n#define result }\nconst vec2 frame_size = vec2(0.9); float seed = 0.1;\n"
        "float lightrender_color = 0.2, lightrender_user_main = 0.1, opaque = 0.9, dither_levels, lightrender_HAS_MAIN;\n"
        "float hash(float x) { return x; } vec4 finish(vec4 c) { return c.bgra; } void lightrender_run() {}",
    ),
    "packing": image(
        """vec2 v = (uv - 0.5) * exp2(floor(P.x) - 40.0);
        uint bits = packHalf2x16(unpackHalf2x16(uint(P.x) * 991u + (uint(P.y) * 1733u << 16) & 0xfbfffbffu));
        O.r = float((bits ^ bits >> 8 ^ bits >> 16 ^ bits >> 24) & 255u) / 255.0;
        O.g = P.x > 26.0 && P.x < 54.0 ? unpackHalf2x16(packHalf2x16(v)).y / v.y / 2.0 : 0.0;
        O.b = 0.3 + 0.3 * unpackSnorm2x16(packSnorm2x16(3.0 * uv - 1.5)).x + 0.3 * unpackUnorm2x16(packUnorm2x16(uv)).y;"""
    ),
    "the browser's macros": image(
        "#if HW_PERFORMANCE == 1 && __VERSION__ == 300 && defined(GL_ES)\nO = vec4(uv, 1, 1);\n#endif",
        "#ifdef GL_ES\nprecision highp float;\nprecision lowp sampler2D;\n#endif",
    ),
    "continuations and comments": image(
        "O = vec4(TWICE(uv.x) / 3.0, HALF, u\\\nv.y, 1); // it's ünïcode: 光 \\\nO = vec4(0);\n"
        "O.r -= 0.1-MINUS; /* #include <no> */",
        "#define TWICE(x) \\\n ((x) + \\\n (x))\n#define HALF 1.0 /* over\n two */ / 2.0\n#define MINUS -0.1",
    ),
    "a macro that wraps mainImage": (
        "#define mainImage inner(out vec4 O, vec2 P); \\\n"
        "void mainImage(out vec4 O, vec2 P) { inner(O, P); O = O.gbra; } void inner\n" + image("O = vec4(uv, 0, 1);")
    ),
    "a brace in each branch": image(
        "O = vec4(f(uv.x), late, uv.y, 1);",
        "#if 0\nfloat f(float x) { float y;\n#else\nfloat f(float x) { float y; y += x;\n#endif\nreturn y; }\nfloat late;",
    ),
    "a function that runs off its end": image(
        "O = vec4(uv, f(uv.x), 1);", "float f(float x) { if (x > 0.5) return 0.8; }"
    ),
    "what the preprocessor leaves out": image(
        "O = vec4(uv, 0, 1);",
        '#ifdef ELSEWHERE\n#include "missing.glsl"\nuniform float iTime;\nvoid main() {}\nit\'s $5\n#endif',
    ),
    "an empty channel": image("O = vec4(uv, 0, 1) + 0.3 * vec4(iChannelResolution[1], 0);"),
}


@pytest.mark.parametrize("case", SHADERTOY)
def test_shadertoy_code_matches_webgl(ours, webgl, case):
    assert_same(ours(SHADERTOY[case]), webgl.frame([{"code": SHADERTOY[case]}], SIZE, [step(1.5)]))


def test_the_default_quality_also_matches_webgl(tmp_path, webgl):
    code = SHADERTOY["names of ours"]
    (tmp_path / "image.frag").write_text(code)
    pixels = frame(build_scene("shader", source=tmp_path / "image.frag", size=SIZE), 1.5)
    assert_same(pixels, webgl.frame([{"code": code}], SIZE, [step(1.5)]))


def test_iglobaltime_works_however_a_shader_declares_it(ours, webgl):
    code = image("O = vec4(uv, iGlobalTime / 2.0, 1);")
    reference = webgl.frame([{"code": code.replace("iGlobalTime", "iTime")}], SIZE, [step(1.5)])
    for workaround in ("", "#define iGlobalTime iTime\n", "float iGlobalTime = iTime;", "uniform float iGlobalTime;"):
        assert_same(ours(workaround + code), reference)


def test_transparency_matches_webgl(ours, webgl):
    code = image("O = vec4(uv, 1, 0.3 + uv.x);")
    assert_same(ours(code, transparent=True), webgl.frame([{"code": code}], SIZE, [step(1.5)]))


def test_the_mouse_matches_webgl(ours, webgl):
    code = image("O = vec4(length(P - iMouse.xy) / 60.0, 0.5 + iMouse.zw / 80.0, 1);")
    pointer = [{"at": 1, "x": 0.25, "y": 0.25, "down": True}, {"at": 2, "x": 0.75, "y": 0.75}]
    assert_same(ours(code, pointer=pointer), webgl.frame([{"code": code}], SIZE, [step(1.5, iMouse=[32, 18, 16, -27])]))


@pytest.mark.parametrize(
    ("flag", "sampler", "scale"),
    [
        ("", {}, 0.7),
        ("", {}, 4.0),
        (",filter=linear,wrap=clamp", {"filter": "linear", "wrap": "clamp"}, 1.7),
        (", filter = nearest, flip = false", {"filter": "nearest", "flip": False}, 0.37),
        (",filter=linear,srgb=true", {"filter": "linear", "srgb": True}, 0.7),
    ],
)
def test_an_image_channel_matches_webgl(ours, webgl, photo, flag, sampler, scale):
    code = image(f"O = texture(iChannel2, P / iChannelResolution[2].xy * {scale} - 0.203); O.b *= O.a;")
    channel = image_channel(photo, **{"filter": "mipmap", "wrap": "repeat", "flip": True} | sampler)
    reference = webgl.frame([{"code": code, "channels": {2: channel}}], SIZE, [step(1.5)])
    assert_same(ours(code, channel2=f"photo.png{flag}"), reference)


def test_uniforms_of_every_type_match_webgl(ours, webgl):
    code = image(
        "O = vec4(turn * uv * blend + vec2(cell) / 20.0, on ? list[1] + float(count) / 9.0 : 0.0, 1) * vec4(tint, seed);",
        "uniform float blend, seed, list[3], unused; uniform mat2 turn; uniform highp ivec2 cell;\n"
        "uniform bool on; uniform uint count; uniform vec3 tint;",
    )
    values = {"blend": 0.5, "seed": 1, "list": [0, 0.2, 0], "turn": [0, 1, 0.5, 0.2], "cell": [3, -2], "on": True}
    reference = webgl.frame([{"code": code}], SIZE, [step(1.5, **values, count=4, tint=[1, 0.8, 0.6])])
    assert_same(ours(code, uniform=values | {"count": 4, "tint": "#ffcc99", "unused": 7}), reference)


def test_includes_match_the_concatenated_code(ours, webgl, tmp_path):
    parts = ["float half_of(float x) { return x / 2.0; }", "vec2 swap(vec2 p) { return vec2(half_of(p.y), p.x); }"]
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/half.glsl").write_text(parts[0])
    (tmp_path / "parts/swap.glsl").write_text('#include "half.glsl"\n' + parts[1])
    code = image("O = vec4(swap(uv), half_of(1.0), 1);")
    reference = webgl.frame([{"code": "\n".join([*parts, code])}], SIZE, [step(1.5)])
    assert_same(ours('#include "parts/swap.glsl"\n#include <parts/half.glsl> // again\n' + code), reference)


PLAIN = {
    "The Book of Shaders": """#ifdef GL_ES
        precision mediump float;
        #endif
        uniform vec2 u_resolution; uniform vec2 u_mouse; uniform float u_time;
        uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution;
        void main() {
            vec2 st = gl_FragCoord.xy / u_resolution;
            gl_FragColor = texture2D(u_tex0, st * 32.0 / u_tex0Resolution) * vec4(u_mouse / u_resolution, sin(u_time), 1);
        }""",
    "names that came later": """#extension GL_OES_standard_derivatives : enable
        precision highp float;
        uniform sampler2D texture; uniform float time; uniform vec2 resolution, mouse; varying vec2 vUv;
        float round(float x) { return floor(x + 0.2); }
        mat2 transpose(mat2 m) { return m; } float inverse(float x) { return 1.0 - x; } float tanh(float x) { return x; }
        vec3 iResolution = vec3(resolution, 1);
        void main(void) {
            float smooth = round(vUv.x * 3.0) / 4.0, filter = inverse(mouse.x), sample = tanh(time) / 4.0, common;
            vec2 active = transpose(mat2(0, 1, 1, 0.5)) * gl_FragCoord.xy / iResolution.xy;
            gl_FragData[0] = vec4(smooth + filter + common, active.x * sample + dFdy(vUv.y), texture2D(texture, vUv).g, 1);
        }""",
    "a Shadertoy shader with a main": """precision highp float;
        uniform vec2 iResolution; uniform float iTime;
        void mainImage(out vec4 color, vec2 pixel) { color = vec4(pixel / iResolution, iTime / 2.0, 1); }
        void main() { mainImage(gl_FragColor, gl_FragCoord.xy); gl_FragColor.rgb = gl_FragColor.bgr; }""",
    "WebGL 2": """#version 300 es
        precision highp float;
        in vec2 vUv; uniform float u_time;
        #if __VERSION__ >= 300
        layout(location = 0) out highp vec4 r;
        #else
        #define r gl_FragColor
        #endif
        void main() { r.rg += vUv; r.ba = vec2(u_time / 2.0, 1); }""",
}


@pytest.mark.parametrize("case", PLAIN)
def test_plain_shaders_match_webgl(ours, webgl, photo, case):
    code = PLAIN[case]
    values = {"u_time": 1.5, "time": 1.5, "iTime": 1.5, "u_resolution": SIZE, "resolution": SIZE, "iResolution": SIZE}
    values |= {"u_mouse": [48, 27], "mouse": [0.75, 0.75], "u_tex0Resolution": [64, 32]}
    channels = {0: image_channel(photo, filter="linear", wrap="repeat", flip=True)}
    version = 2 if code.startswith("#version") else 1
    reference = webgl.frame([{"code": code, "plain": True, "channels": channels}], SIZE, [values], version)
    more = {"channel0": "photo.png,filter=linear"} if "sampler2D" in code else {}
    assert_same(ours(code, pointer=[{"at": 0, "x": 0.75, "y": 0.25}], **more), reference)


# A drifts an image upwards and reads B's last step; B reads A's of this step, and holds values far outside 0 to 1.
COMMON = "const float SCALE = -1000.0;\n#define AT(channel, shift) texture(channel, (P + shift) / iResolution.xy)\n"
CODES = {
    "A": image("O = iFrame == 0 ? AT(iChannel2, 0.0) : mix(AT(iChannel0, -0.25), AT(iChannel1, 0.0) / SCALE, 0.2);"),
    "B": image("O = SCALE * texelFetch(iChannel0, ivec2(P), 0).gbra; O.a = iTime + dFdy(P.y);"),
    "C": image("if (iFrame > 1) discard; O = vec4(uv.y / float(2 + iFrame));"),
    "D": image("O = AT(iChannel0, vec2(20, 0)) / 2.0;"),
    "Image": image(
        "O = AT(iChannel0, 0.0) / 2.0 + AT(iChannel2, 0.0) / 2.0 + AT(iChannel3, 0.0); O.b = AT(iChannel1, 0.0).a / 2.0;"
    ),
}
WIRING = {"A": "ABp", "B": "A", "C": "", "D": "A", "Image": "ABCD"}
IDS = {"A": ("4dXGR8", 257), "B": ("XsXGR8", 258), "C": ("4sXGR8", 259), "D": ("XdfGR8", 260), "Image": ("4dfGRr", 37)}


def wrap_of(name):
    return "repeat" if name == "D" else "clamp"


@pytest.fixture
def buffers_in_webgl(webgl, photo):
    def channel(name, read):
        source = image_channel(photo, flip=True) if read == "p" else {"buffer": read}
        return {**source, "filter": "linear", "wrap": wrap_of(name)}

    passes = [
        {"code": COMMON + code, "channels": dict(enumerate(channel(name, read) for read in WIRING[name]))}
        | ({} if name == "Image" else {"name": name})
        for name, code in CODES.items()
    ]
    return webgl.frame(passes, SIZE, [step(number / 60) for number in range(13)])


def test_a_buffers_mipmaps_match_webgl(ours, webgl, tmp_path):
    fine, show = (
        image("O = vec4(mod(floor(P), vec2(3, 5)) / 4.0, uv);"),
        image("O = textureLod(iChannel0, uv, 2.0 * uv.x);"),
    )
    (tmp_path / "fine.frag").write_text(fine)
    passes = [{"name": "A", "code": fine}, {"code": show, "channels": {0: {"buffer": "A", "filter": "mipmap"}}}]
    assert_same(
        ours(show, buffer_a="fine.frag", channel0="buffer-a,filter=mipmap"), webgl.frame(passes, SIZE, [step(1.5)])
    )


def test_buffers_from_files_match_webgl(ours, buffers_in_webgl, tmp_path):
    (tmp_path / "common.glsl").write_text(COMMON)
    for name in "ABCD":
        (tmp_path / f"{name}.frag").write_text(CODES[name])
    pixels = ours(
        CODES["Image"],
        0.2,
        common="common.glsl",
        **{f"channel{index}": f"buffer-{name}" for index, name in enumerate("abcd")},
        buffer_a={"source": "A.frag", "channel2": "photo.png,filter=linear,wrap=clamp"},
        buffer_b="B.frag",
        buffer_c="C.frag",
        buffer_d={"source": "D.frag", "channel0": {"source": "Buffer A", "wrap": "repeat"}},
    )
    assert_same(pixels, buffers_in_webgl)


@pytest.mark.parametrize("api", [False, True])
def test_downloaded_and_api_exports_match_webgl(ours, buffers_in_webgl, api):
    def entry(name, index, read):
        kind, key, path = ("texture", "XdX3Rn", "/media/a/1.png") if read == "p" else ("buffer", IDS[read][api], "")
        sampler = {"filter": "linear", "wrap": wrap_of(name), "vflip": "true", "srgb": "false", "internal": "byte"}
        named = {"ctype": kind, "src": path} if api else {"type": kind, "filepath": path}
        return {"channel": index, "id": key, "sampler": sampler, "published": 1, **named}

    passes = [
        {
            "name": name if name == "Image" else f"Buf {name}" if api else f"Buffer {name}",
            "type": "image" if name == "Image" else "buffer",
            "code": code.replace("\n", "\r\n"),
            "inputs": [entry(name, index, read) for index, read in enumerate(WIRING[name])],
            "outputs": [{"id": IDS[name][api], "channel": 0}],
        }
        for name, code in reversed(CODES.items())
    ]
    shader = {"ver": "0.1", "info": {}, "renderpass": [*passes, {"name": "Common", "type": "common", "code": COMMON}]}
    export = json.dumps({"Shader": shader} if api else shader)
    assert_same(ours(export, 0.2, "export.json", channel2="photo.png"), buffers_in_webgl)
