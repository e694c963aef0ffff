"""Code that would exhaust the compiler or the renderer, and damaged input for our own parsers."""

import json
from contextlib import suppress
from pathlib import Path

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st
from lightrender import InputError, Renderer
from lightrender.effects import effect_class
from lightrender.effects.shader.glsl.dialect import UserSource
from lightrender.effects.shader.hosts import plan_of
from lightrender.effects.shader.size_expression import SizeExpression
from lightrender.gpu.source import expand
from PIL import Image
from shader_support import SHOW, SIZE, assert_same, image, refusal, shader, write

quick = hypothesis.settings(
    deadline=None, derandomize=True, database=None, suppress_health_check=list(hypothesis.HealthCheck)
)


def test_macros_do_not_join_two_signs_into_one_operator(draw, webgl):
    macros = "#define NEG(x) (-x)\n#define SUB(a,b) a-b\n#define PLUS(x) +x\n#define LOW -0.1\n#define LESS y-\n"
    macros += "#define SAME(x) x\n"
    body = """float y = P.x / 64.0, z = 2e-1; z++; z -= 1.;
        O = vec4(NEG(-y), SUB(z,-y)-LOW, PLUS(+z)+(LESS-1.E-1)-SAME(-z)-y, 1);"""
    code = image(body, macros)
    assert_same(draw(shader(write("a.frag", code))), webgl.frame([{"code": code}], SIZE, [{}]))


def doubling(first, each, count=30):
    """`count` definitions after `first`, each of which uses the previous one."""
    return "\n".join([first, *(each.format(n=n, last=n - 1) for n in range(1, count + 1))])


BOMBS = {
    "names": image("A30", doubling("#define A0 O += sin(O);", "#define A{n} A{last} A{last}")),
    "names for nothing": image("A30", doubling("#define A0", "#define A{n} A{last} A{last}")),
    "calls": image("A30(O++;)", doubling("#define A0(x) x", "#define A{n}(x) A{last}(x x)")),
    "arguments": image("TWICE(" * 30 + "O++;" + ")" * 30, "#define TWICE(x) x x"),
    "pasted names": image("A30", doubling("#define A0 O++;", "#define A{n} A##{last} A##{last}")),
    "a long name": image("A40(x)", doubling("#define A0(x) x", "#define A{n}(x) A{last}(x##x)", 40)),
    "a macro as an argument": image(
        "AGAIN(TWICE, " * 8 + "O++;" + ")" * 8, "#define TWICE(x) x x x\n#define AGAIN(f, x) f(f(x))"
    ),
    "a condition": image("#if A30\n#endif", doubling("#define A0 1", "#define A{n} (A{last} + A{last})")),
    "behind a branch": image(
        "A30", doubling("#define A0 O++;", "#if 1\n#define A{n} A{last} A{last}\n#else\n#undef A{n}\n#endif")
    ),
}


@pytest.mark.parametrize("name", BOMBS)
def test_macros_that_would_fill_memory_are_refused_at_the_line_that_uses_them(cli, name):
    line = BOMBS[name].count("\n", 0, BOMBS[name].index("mainImage")) + 2
    assert f"a.frag:{line}: macros expand to over 1,000,000" in refusal(cli, write("a.frag", BOMBS[name]))


def test_many_macros_within_the_limit_and_self_referential_macros_compile(draw):
    macros = doubling("#define O O\n#define A0 1.0", "#define A{n} (A{last} + A{last})", 10)
    assert draw(shader(write("a.frag", image("O = vec4(A10 / 5120.0);", macros))))[0, 0, 0] == 51


FIRST = "float f0(float x) { return sin(x); }"
TWICE = "float f{n}(float x) {{ return f{last}(x) + f{last}(x * 2.0); }}"
CALL_BOMBS = {
    "plain": doubling(FIRST, TWICE),
    "after prototypes": "\n".join(
        [doubling("float f0(float);", "float f{n}(float);"), *reversed(doubling(FIRST, TWICE).split("\n"))]
    ),
    "made by a macro": doubling(FIRST + "\n#define F(a, b) float a(float x) { return b(b(x)); }", "F(f{n}, f{last})"),
    "in branches": doubling(FIRST, "float f{n}(float x) {{ if (x > 0.) {{ x = f{last}(x); }} return f{last}(x); }}"),
}


@pytest.mark.parametrize("name", CALL_BOMBS)
def test_calls_that_would_fill_memory_are_refused_in_the_python_api(name):
    source = write("a.frag", image("O = vec4(f30(P.x));", CALL_BOMBS[name]))
    with pytest.raises(InputError, match=r"a.frag: .* have over 3,000,000 tokens"):
        Renderer(shader(source))


def test_a_heavy_scene_with_overloads_is_within_the_limit_on_calls():
    code = """
        float hash(float x) { return fract(sin(x) * 43758.5); }
        float hash(vec2 p) { return hash(hash(p.x) + p.y); }
        float hash(vec3 p) { return hash(vec2(hash(p.xy), p.z)); }
        float noise(vec3 p) { return %s; }
        float clouds(vec3 p) { return %s; }
        float map(vec3 p) { return %s; }
        vec3 shade(vec3 p) { return vec3(%s); }
    """ % tuple(" + ".join([f"{name}(p)"] * 8) for name in ("hash", "noise", "clouds", "map"))  # noqa: UP031
    source = UserSource(expand(image("O.rgb = shade(P.xyy);", code), "a.frag", Path(), set()), "a.frag")
    assert "shade" in source.symbols.global_names


def test_deeply_nested_macros_and_includes_and_overlong_files_are_refused(cli):
    assert "nested over 100 deep" in refusal(cli, write("a.frag", image("F(" * 200 + ")" * 200, "#define F(x) x")))
    for number in range(40):
        write(f"{number}.glsl", f'#include "{number + 1}.glsl"')
    assert "32.glsl:1: the limit is 5000 includes, nested 32 deep" in refusal(cli, "0.glsl")
    write("long.glsl", "// " + "a" * 1_100_000)
    write("longer.glsl", '#include "long.glsl"\n// ' + "b" * 1_100_000)
    assert "long.glsl: makes the shader too long" in refusal(cli, "longer.glsl")
    assert "and 100,000 lines" in refusal(cli, write("a.frag", "\n" * 100_001))


def test_zeroing_skips_a_struct_too_large_to_write_out():
    structs = doubling("struct S0 { float a[1000]; };", "struct S{n} {{ S{last} a[1000], b; }};")
    source = UserSource(expand(image("S30 vast;", structs), "a.frag", Path(), set()), "a.frag")
    assert "S30 vast;" in [line.code for line in source.translated("image", {})]


GLSL_PIECES = [
    *"{}()[];,=\n\\a2-+#",
    *("float", "vec2", "struct", "out", "uniform", "const", "varying", "main", "sign", "r", "o", "光", "##"),
    *("\n#define", "\n#define a(", "\n#undef", "\n#if", "\n#else", "\n#endif", "\n#version", "/*", "*/", "// = "),
]
glsl = st.lists(st.sampled_from(GLSL_PIECES), max_size=40).map(" ".join)


@quick
@hypothesis.given(glsl)
def test_broken_code_keeps_its_lines_for_the_compiler_to_refuse(code):
    text = "void mainImage(" + code
    lines = UserSource(expand(text, "a.frag", Path(), set()), "a.frag").translated("image", {})
    assert {line.number for line in lines if line.file == "a.frag"} == set(range(1, text.count("\n") + 2))


def read_or_refused(name, text):
    """Reads a shader file. Any exception other than `InputError` fails the test."""
    with suppress(InputError):
        layer = shader(write(name, text), stand_ins=True).tree()
        effect_class("shader").check(layer)
        effect_class("shader").input_files(layer)
        for shader_pass in plan_of(layer.params).passes:
            assert shader_pass.source.translated("image", {})


@quick
@hypothesis.given(st.sampled_from(["", "void main() {", "vec4 transition(vec2 uv) {", "uniform float "]), glsl)
def test_each_host_reads_or_refuses_odd_code(opening, code):
    read_or_refused("a.frag", opening + code + " vec4 transition(" * opening.startswith("uniform"))


HEADER = {
    "INPUTS": [
        {"NAME": "a", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 2, "LABEL": "A"},
        {"NAME": "b", "TYPE": "long", "VALUES": [1, 2], "LABELS": ["x", "y"]},
        {"NAME": "c", "TYPE": "point2D", "DEFAULT": [1, 2], "MAX": [3, 4]},
        {"NAME": "d", "TYPE": "audioFFT", "MAX": 8},
    ],
    "IMPORTED": {"e": {"PATH": "e.png"}},
    "PERSISTENT_BUFFERS": ["f"],
    "PASSES": [{"TARGET": "f", "WIDTH": "$a * $WIDTH", "FLOAT": True}, {}],
}
odd_values = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text(max_size=4)
    | st.sampled_from(["$c", "a", "image"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["NAME", "PATH", "x"]), inner),
    max_leaves=4,
)


def damaged(value, data):
    """A copy in which one value, at any depth, is replaced by an odd one."""
    if not (isinstance(value, dict | list) and value and data.draw(st.integers(0, 5))):
        return data.draw(odd_values)
    copy = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = damaged(value[key], data)
    return copy


@hypothesis.settings(quick, max_examples=200)
@hypothesis.given(st.data())
def test_a_header_with_an_odd_value_is_read_or_refused(data):
    read_or_refused("a.fs", f"/*{json.dumps(damaged(HEADER, data))}*/ void main() {{}}")


@quick
@hypothesis.given(st.integers(0, 420), st.integers(0, 9), st.text('{}[]",:\\/*\n0.e-\0é', max_size=4))
def test_a_header_with_damaged_text_is_read_or_refused(at, cut, put):
    text = f"/*{json.dumps(HEADER)}*/ void main() {{}}"
    read_or_refused("a.fs", text[:at] + put + text[at + cut :])


@quick
@hypothesis.given(st.data())
def test_an_export_with_an_odd_value_is_read_or_refused(data):
    inputs = [{"channel": 0, "type": "cubemap", "filepath": "a", "id": "41", "sampler": {"filter": "linear"}}]
    passes = [{"code": image("iChannel0"), "type": kind, "inputs": inputs} for kind in ("image", "cubemap", "sound")]
    read_or_refused("a.json", json.dumps(damaged({"renderpass": passes}, data)))


@quick
@hypothesis.given(st.lists(st.sampled_from([*"()+-*/%^,. 09", "$a", "$", "1e999", "min(", "floor(", "if", "j"])))
def test_a_size_is_a_count_of_pixels_or_refused(pieces):
    with suppress(InputError):
        assert 1 <= SizeExpression("".join(pieces), "a.fs:1").pixels({"a": np.float64(2)}) <= 16384


COUNTER = """uniform int rounds = 400;
float counted(float x) {
    float sum = 0.0;
    for (int i = 0; i < rounds; i++) for (int j = 0; j < 400; j++) sum += 1.0 + step(x, -float(i + j + 1));
    return sum / float(400 * rounds);
}
"""
HEAVY = image("O = vec4(counted(P.x));", COUNTER)
HEAVY_FILES = {
    "image": ({"a.frag": HEAVY}, []),
    "one pixel": ({"a.frag": image("O = vec4(P == vec2(3.5) ? counted(P.x) : 1.0);", COUNTER)}, []),
    "discard": ({"a.frag": image("if (counted(P.x) < 0.9) discard; else O = vec4(1);", COUNTER)}, []),
    "buffer": ({"a.frag": SHOW, "b.frag": HEAVY}, ["--buffer-a", "b.frag", "--channel0", "buffer-a"]),
    "twigl": ({"a.frag": "for(float i;i++<1e5;)o+=step(-i,FC.x)/1e5;"}, []),
    "isf": ({"a.fs": "/*{}*/" + COUNTER + "void main() { gl_FragColor = vec4(counted(TIME)); }"}, []),
    "vertex": (
        {
            "a.fs": "/*{}*/ varying float level; void main() { gl_FragColor = vec4(level); }",
            "a.vs": COUNTER + "varying float level; void main() { isf_vertShaderInit(); level = counted(TIME); }",
        },
        [],
    ),
    "transition": ({"a.glsl": COUNTER + "vec4 transition(vec2 uv) { return vec4(counted(uv.x)); }"}, ["--stand-ins"]),
}


@pytest.mark.llvmpipe
@pytest.mark.parametrize("name", HEAVY_FILES)
def test_a_long_loop_runs_to_its_end_or_is_refused(cli, name):
    """A GPU draws these white. The software renderer would end their loops early."""
    files, flags = HEAVY_FILES[name]
    source, *_ = [write(file, code) for file, code in files.items()]
    ran = cli("shader", source, *flags, "--size", "8x8", "--device", "cpu", "-o", "a.png")
    if ran.status == 0:
        assert np.asarray(Image.open("a.png")).min() >= 254
    else:
        assert "its loops run over 65,535 times" in ran.err
        assert not Path("a.png").exists()


@pytest.mark.llvmpipe
def test_only_the_frames_whose_loops_are_too_long_are_refused():
    keyframe = [{"at": 1, "params": {"uniform": {"rounds": 400}}}]
    scene = shader(write("a.frag", HEAVY), size="4x4", device="cpu", uniform={"rounds": 150}, keyframe=keyframe)
    with Renderer(scene) as renderer:
        for _ in range(2):
            assert renderer.frame(0).min() == 255
            with suppress(InputError):
                assert renderer.frame(1).min() == 255
