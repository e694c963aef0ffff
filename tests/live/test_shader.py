"""Users' shaders on a page: their buffers, channels and pointer match the offline render."""

import pytest
from film_support import fill, text
from lightrender import InputError, Renderer, build_scene, render
from live_support import MIN_PSNR, live, live_psnr
from shader_support import SHOW, SIZE, image, photo, shader, write
from support import SWIRL

BRUSH = image(
    """float stamp = iMouse.z > 0.0 ? smoothstep(9.0, 4.0, distance(P, iMouse.xy)) : 0.0;
    vec4 old = iFrame == 0 ? texture(iChannel1, P / iResolution.xy) : texture(iChannel0, (P + flow) / iResolution.xy);
    O = max(fade * old, stamp * vec4(1, 0.5 + 0.5 * sin(9.0 * iTime), iMouse.w > 0.0, 1));""",
    "uniform float fade = 0.97; uniform vec2 flow = vec2(0.25, 0);",
)
# The pointer rests between its keys, which lie between steps. The last press is short enough to be a click.
TRACE = [
    {"at": at, "x": x, "y": y, "down": down, "ease": "hold"}
    for at, x, y, down in [
        (0.105, 0.25, 0.25, True),
        (0.255, 0.5, 0.5, True),
        (0.405, 0.75, 0.25, True),
        (0.555, 0.75, 0.25, False),
        (0.705, 0.25, 0.75, False),
        (0.855, 0.25, 0.75, True),
        (1.005, 0.25, 0.75, False),
    ]
]
half_floats = pytest.mark.parametrize("half_floats", [False, True], ids=["all extensions", "half floats"])


@pytest.fixture(autouse=True)
def _in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_follows(browser, folder, make_scene, times, half_floats=False):
    """Replays the trace as real events, and compares the page with a render that has the trace as its timeline."""
    with (
        Renderer(make_scene(pointer=TRACE)) as renderer,
        live(browser, folder, make_scene(), half_floats=half_floats) as page,
    ):
        scores, waiting = {}, TRACE
        for time in times:
            due, waiting = [key for key in waiting if key["at"] <= time], [key for key in waiting if key["at"] > time]
            page.replay(due, SIZE)
            scores[time] = live_psnr(page.frame(time), renderer.frame(time))
        with Renderer(make_scene()) as untouched:
            assert live_psnr(page.frame(time), untouched.frame(time)) < MIN_PSNR - 8
    assert min(scores.values()) >= MIN_PSNR, scores


@half_floats
def test_a_feedback_buffer_follows_the_mouse(browser, tmp_path, half_floats):
    photo()
    write("a.frag", SHOW)
    keyframe = [{"at": 0.5, "params": {"uniform": {"flow": [0, 0.5]}}}]
    settings = {
        "buffer_a": write("b.frag", BRUSH),
        "channel0": "buffer-a",
        "channel1": "photo.png",
        "keyframe": keyframe,
    }
    assert_follows(
        browser,
        tmp_path,
        lambda **script: shader("a.frag", **settings, **script),
        [0.05, 0.6, 1.2],
        half_floats,
    )


def test_a_feedback_buffer_matches_in_a_loops_cross_fade(browser, tmp_path):
    code = image("O = max(0.9 * texelFetch(iChannel0, ivec2(P), 0), exp(-abs(P.x - 30.0 * iTime) / 4.0));")
    scene = shader(write("a.frag", SHOW), buffer_a=write("b.frag", code), channel0="buffer-a", loop=True, seconds=1)
    with Renderer(scene) as renderer, live(browser, tmp_path, scene) as page:
        scores = {time: live_psnr(page.frame(time), renderer.frame(time)) for time in (0.11, 0.71, 1.21)}
    assert min(scores.values()) >= MIN_PSNR, scores


def test_isf_inputs_follow_the_pointer_and_taps(browser, tmp_path):
    code = """/*{"INPUTS": [{"NAME": "spot", "TYPE": "point2D", "MIN": [0, 0], "MAX": [1, 1]}, {"NAME": "hit", "TYPE": "event"}],
        "PASSES": [{"TARGET": "small", "WIDTH": "$WIDTH / 2"}, {}]}*/
        float pulse = sin(TIME), doubled = 2.0 * pulse;
        void main() {
            vec4 drawn = vec4(distance(spot, isf_FragNormCoord), hit, doubled, 1);
            gl_FragColor = PASSINDEX == 0 ? drawn : IMG_THIS_PIXEL(small);
        }"""
    source = write("a.fs", code)
    assert_follows(
        browser, tmp_path, lambda **script: shader(source, uniform={"spot": "pointer"}, **script), [0.6, 0.9]
    )


def test_the_library_a_word_and_the_layers_beneath_match_for_days(browser, tmp_path):
    code = image(
        """vec2 uv = P / iResolution.xy + 0.02 * noise(P / 9.0, 0).xy;
        O = texture(iChannel0, uv) + 0.5 * texture(iChannel1, uv);
        O += 0.3 * exp(-message_age(P)) - 0.3 * exp(-9.0 * front_distance(P));
        O.g += trail_at(P) + 0.1 * float(iFrame % 3) + 0.2 * fract(iDate.w);""",
        '#include "lib/inputs.glsl"\n#include "lib/noise.glsl"',
    )
    params = {"source": write("a.frag", code), "channel0": "below", "channel1": "word", "word": "Hi"}
    scene = build_scene(layer=[fill("#402060"), text("live"), {"effect": "shader", "params": params}], size=SIZE)
    with Renderer(scene) as renderer, live(browser, tmp_path, scene) as page:
        scores = {time: live_psnr(page.frame(time), renderer.frame(time)) for time in (0, 1.11, 3 * 86400 + 7.11)}
    assert min(scores.values()) >= MIN_PSNR, scores


@pytest.mark.parametrize(
    ("code", "settings", "cause"),
    [
        (SHOW, {"channel0": SWIRL}, r"footage.*\(swirl.mp4\)"),
        (SHOW, {"channel0": f"{SWIRL},kind=sound"}, r"sound in a channel \(swirl.mp4\)"),
        (image("O = texture(iChannel0, vec3(P, 1));"), {"channel0": "photo.png,kind=cube"}, "a cube map in a channel"),
        (image("O = vec4(P, 0, 1) * 2;"), {}, r"(?s)stricter: .*a.frag:3: .*\* 2;"),
    ],
)
def test_a_shader_that_cannot_be_live_is_refused(tmp_path, code, settings, cause):
    photo(size=(64, 32))
    with pytest.raises(InputError, match=f"{cause}.*xport the scene as a video"):
        render(shader(write("a.frag", code), **settings), tmp_path / "a.js")
    assert not (tmp_path / "a.js").exists()
