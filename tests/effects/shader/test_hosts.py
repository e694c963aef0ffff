"""The conventions of GLSL Sandbox, glslViewer and twigl, checked against values computed from each host's rules."""

import numpy as np
import pytest
from lightrender.effects.shader.uniforms import describe_uniforms
from shader_support import SIZE, assert_same, photo, refusal, shader, write

HEAD = "precision highp float;\n"
BACKBUFFER = f"""{HEAD}uniform vec2 resolution; uniform float time; uniform sampler2D backbuffer;
void main() {{
    vec2 uv = gl_FragCoord.xy / resolution;
    float spot = step(distance(uv, vec2(time, 0.7)), 0.08);
    gl_FragColor = vec4(max(vec3(spot), 0.96 * texture2D(backbuffer, uv).rgb), 1.0);
}}"""


@pytest.fixture(autouse=True)
def _expect_no_notice(caplog):
    yield
    assert not caplog.get_records("call")


def plain(code, **settings):
    return shader(write("a.frag", code), **settings)


def places():
    """The x and y of each pixel from 0 to 1, with the top row first."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    return (x + 0.5) / SIZE[0], 1 - (y + 0.5) / SIZE[1]


def picture(*planes):
    return np.rint(255 * np.clip(np.dstack(np.broadcast_arrays(*planes)), 0, 1))


def test_sandbox_surface_is_centred_and_1_high(draw):
    code = "varying vec2 surfacePosition; uniform vec2 surfaceSize;\n"
    code += "void main() { gl_FragColor = vec4(0.5 + 0.5 * surfacePosition, 0.25 * surfaceSize.x, 1); }"
    x, y = places()
    assert_same(draw(plain(code)), picture(0.5 + 0.5 * (x - 0.5) * 16 / 9, 0.5 + 0.5 * (y - 0.5), 4 / 9))


def test_sandbox_backbuffer_is_the_last_frame_in_8_bits(draw):
    x, y = places()
    kept = np.zeros(x.shape)
    for step in range(151):
        kept = np.rint(np.maximum(255 * (np.hypot(x - step / 60, y - 0.7) <= 0.08), 0.96 * kept))
    assert kept[10, 0] == 12  # 8-bit rounding stops the fade at this level, as on the site
    assert np.array_equal(draw(plain(BACKBUFFER), 2.5)[..., 0], kept)


def test_a_channel_overrides_the_backbuffer(draw):
    pixels = photo()
    code = "uniform sampler2D backbuffer; varying vec2 uv;\nvoid main() { gl_FragColor = texture2D(backbuffer, uv); }"
    assert np.array_equal(draw(plain(code, channel0="photo.png")), pixels)


def test_glsl_viewer_draws_its_buffers_with_the_same_file(draw):
    code = """uniform vec2 u_resolution; uniform sampler2D u_buffer1, u_buffer0, u_doubleBuffer0;
    void main() {
        vec2 uv = gl_FragCoord.xy / u_resolution;
    #if defined(BUFFER_0)
        gl_FragColor = vec4(uv, 0, 1);
    #elif defined(BUFFER_1)
        gl_FragColor = texture2D(u_buffer0, uv).grba;
    #elif defined(DOUBLE_BUFFER_0)
        gl_FragColor = texture2D(u_doubleBuffer0, uv) + vec4(0, 0, 0.1, 0);
    #else
        gl_FragColor = texture2D(u_buffer1, uv) + texture2D(u_doubleBuffer0, uv);
    #endif
    }"""
    x, y = places()
    assert_same(draw(plain(code), 0), picture(y, x, 0.1))
    assert_same(draw(plain(code), 0.1), picture(y, x, 0.7))


BODY = "vec2 p=gl_FragCoord.xy/r;OUT=vec4(p,.5+.5*sin(t),1);"
STYLES = {
    "geek": HEAD + "uniform vec2 r;uniform float t;void main(){" + BODY.replace("OUT", "gl_FragColor") + "}",
    "geek 300 es": HEAD + "uniform vec2 r;uniform float t;out vec4 o;void main(){" + BODY.replace("OUT", "o") + "}",
    "geeker": "void main(){" + BODY.replace("OUT", "gl_FragColor") + "}",
    "geeker 300 es": "void main(){" + BODY.replace("OUT", "o") + "}",
    "geekest": BODY.replace("OUT", "gl_FragColor").replace("gl_FragCoord", "FC"),
    "geekest 300 es": "float i,s;for(;i++<4.;)s+=.25;o+=s*vec4(FC.xy/r,.5+.5*sin(t),1); // no line break",
}


@pytest.mark.parametrize("style", STYLES)
def test_each_twigl_style_draws_the_same_picture(draw, style):
    made = plain(STYLES[style])
    assert_same(draw(made, 2), picture(*places(), 0.5 + 0.5 * np.sin(2)))
    assert describe_uniforms(made.params) == []


def test_twigl_provides_the_mouse_the_frame_number_and_the_backbuffer(draw):
    made = plain("o=vec4(m,texture(b,FC.xy/r).b+f/255.,1);", pointer=[{"at": 0, "x": 0.2, "y": 0.6}])
    assert draw(made, 0.1)[0, 0].tolist() == [51, 102, sum(range(7))]


def test_twigl_provides_its_helper_functions(draw):
    code = (
        "o.rgb=hsv(1./3.,.6,1.);o.r+=(rotate2D(PI/2.)*vec2(.2,0)).y;o.b+=(rotate3D(PI2/4.,vec3(2,0,0))*vec3(0,.4,0)).z;"
    )
    assert draw(plain(code))[0, 0].tolist() == [153, 255, 204]


def test_twigl_noises_are_smooth_and_span_their_range(draw):
    code = "vec2 p=FC.xy/30.;o.rgb=.5+.5*vec3(snoise2D(p),snoise3D(vec3(p,p.x)),snoise4D(vec4(p,p.yx)));"
    noise = draw(plain(code, size="256x256")) / 127.5 - 1
    assert np.abs(noise.mean(axis=(0, 1))).max() < 0.1
    assert (np.ptp(noise, axis=(0, 1)) > 1.2).all()
    assert np.abs(np.diff(noise, axis=0)).max() < 0.35


def test_an_error_in_twigl_code_has_its_line(cli):
    assert "a.frag:2: " in refusal(cli, write("a.frag", "o.r=1.;\no.g=oops;\no.b=1.;"))
