"""Values that move: expressions of the time and the sound, and the eases `spring` and `linear()`."""

import json
import math
import pickle
import wave
from contextlib import suppress

import numpy as np
import pytest
from film_support import fill, film, ink_box
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender import InputError, Renderer, build_scene, load_scene
from lightrender.effects import effect_names, params_class
from lightrender.effects.fill.effect import Fill
from lightrender.jobs.batch.cluster.parcel import Parcel
from lightrender.jobs.batch.plan import plan_jobs
from lightrender.media.spectrum import FREQUENCIES
from lightrender.scene.easing import eased
from lightrender.scene.fields import range_of, use_of
from lightrender.scene.timeline import Keyframe
from support import NEEDED, frame, frames, mean_difference, schema_validator, tab_of

METER = "rgb({{ 255 * bass }} {{ 255 * mid }} {{ 255 * treble }})"


def signal_of(name, value, **keys):
    return film(fill("red", **{name: value}, **keys)).tree().layers[0].transform[name]


@pytest.fixture
def tones(tmp_path):
    """A second each of silence, 80 Hz, 1 kHz and 8 kHz."""
    times = np.arange(44100) / 44100
    samples = np.concatenate([0.25 * np.sin(math.tau * pitch * times) for pitch in (0, 80, 1000, 8000)])
    with wave.open(str(tmp_path / "tones.wav"), "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes((32767 * samples).astype("<i2").tobytes())
    return str(tmp_path / "tones.wav")


def test_t_is_the_layers_own_time():
    scene = film(fill("white", x="{{ 0.1 * t }}", width=0.1, at=1, speed=2), seconds=4)
    assert ink_box(frame(scene, 3.5)) == (72, 0, 88, 90)


def test_a_length_can_move_and_px_scales_with_the_size(tmp_path):
    box = fill("white", x="{{ 10 * t }}px", y="{{ 25 * t }}vh", width="20px", height="20px")
    (path := tmp_path / "p.json").write_text(json.dumps({"size": "80x40", "layer": [box]}))
    assert ink_box(frame(load_scene(path, size="160x80"), 2)) == (20, 20, 60, 60)


def test_an_angle_keeps_turning_past_its_range():
    assert signal_of("rotate", "{{ 360 * t }}").at(1000.25) == 90


def test_keyframes_ease_between_formulas_and_numbers():
    keys = [{"at": 2, "rotate": 50}, {"at": 4, "rotate": "{{ -t }}deg"}]
    rotate = signal_of("rotate", "{{ 10 * t }}", keyframe=keys)
    assert [rotate.at(time) for time in (0, 1, 2, 3, 6)] == [0, 30, 50, 23.5, -6]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 + 0.1 * bass", (1, 1.1)),
        ("2 + sin(t)", (1, 3)),
        ("min(t, 3)", (0, 3)),
        ("1 + t", (1, 100)),
        ("4 if t > 90 else 2", (2, 4)),
        ("1 / (0.5 + mid)", (2 / 3, 2)),
        ("(2 * bass - 1) ** 2 + t % 2", (0, 3)),
    ],
)
def test_the_range_of_a_formula_holds_for_all_time(source, expected):
    scale = signal_of("scale", f"{{{{ {source} }}}}")
    assert scale.range == pytest.approx(expected)
    assert not scale.is_constant


@pytest.mark.parametrize(
    ("keys", "cross_fades"),
    [
        ({"x": "{{ 0.5 + 0.1 * sin(pi * t) }}", "rotate": "{{ 180 * t }}"}, False),
        ({"x": "{{ 0.5 + 0.1 * sin(t) }}"}, True),
        ({"rotate": "{{ bass }}"}, True),
    ],
)
def test_a_loop_is_cross_faded_only_if_a_formula_would_jump(keys, cross_fades):
    with Renderer(film(fill("red", **keys), seconds=2, loop=True)) as renderer:
        assert renderer.cross_fades == cross_fades


def test_reduced_motion_shows_the_value_at_rest():
    assert signal_of("opacity", "{{ smoothstep(0, 1, t) }}", reduced_motion=True).at(0) == 1
    assert signal_of("x", "{{ cos(t) }}", reduced_motion=True).at(2) == 1


def test_a_later_value_replaces_a_formula(tmp_path):
    base = {"effect": "fade-motion", "params": {"softness": "{{ t / 10 }}"}}
    schema_validator().validate(base)
    (path := tmp_path / "base.json").write_text(json.dumps(base))
    kept = [load_scene(path), build_scene(preset=str(path), keyframe=[]), load_scene(path).replace(seed=2)]
    assert [scene.tree().signals["softness"].at(5) for scene in kept] == [0.5] * 3
    replaced = [load_scene(path, softness=0), build_scene(preset=str(path), softness=0), kept[0].replace(softness=0)]
    assert all(scene.tree().signals.is_constant for scene in replaced)


def test_a_formula_that_fails_later_names_its_place_and_time():
    with pytest.raises(InputError, match=r"layer 1: scale: \{\{ sqrt\(2 - t\) \}\}: has no real result, at t = 3"):
        frame(film(fill("red", scale="{{ sqrt(2 - t) }}")), 3)


def test_uniforms_move(tmp_path, cli):
    (tmp_path / "a.frag").write_text(
        "uniform vec2 pair; uniform int steps;"
        "void mainImage(out vec4 color, vec2 at) { color = vec4(pair, float(steps) / 5.0, 1.0); }"
    )
    uniform = {"pair": ["{{ t / 10 }}", 1], "steps": "{{ t * 1.4 }}"}
    assert frame(build_scene("shader", source="a.frag", uniform=uniform, size="8x8"), 2)[4, 4, :3].tolist() == [
        51,
        255,
        153,
    ]
    flagged = build_scene("shader", source="a.frag", uniform=["pair={{ t / 10 }},1", "steps=3"], size="8x8")
    assert frame(flagged, 2)[4, 4, :3].tolist() == [51, 255, 153]


@pytest.mark.parametrize("effect", effect_names())
def test_formulas_draw_as_keyframes_do_in_every_effect(effect):
    """Every number that can be keyframed moves a little, and every colour fades."""
    given = {"size": "64x48", "quality": "draft", "ghost": False, **NEEDED.get(effect, {})}
    formulas, starts, ends = {}, {}, {}
    for name, start in build_scene(effect, **given).params:
        declared = params_class(effect).model_fields[name]
        if use_of(declared).keyframes and type(start) is float and (bounds := range_of(declared)):
            step = min(0.05 * (bounds[1] - bounds[0]), 0.1 + 0.2 * abs(start))
            starts[name], ends[name] = start, start + step if start + step <= bounds[1] else start - step
        elif use_of(declared).keyframes and name == "ground":
            starts[name], ends[name] = "#102030", "#504020"
        else:
            continue
        formulas[name] = f"{{{{ mix({starts[name]!r}, {ends[name]!r}, t / 0.4) }}}}"
    keyframed = build_scene(effect, **given, **starts, keyframe=[{"at": 0.4, "params": ends}])
    assert mean_difference(frame(build_scene(effect, **given, **formulas), 0.3), frame(keyframed, 0.3)) < 0.5


def test_each_band_follows_the_mixed_sound_in_the_films_time(tones):
    meter = fill(METER, at=0.5, start=7, speed=3)
    scene = film(fill("black", at=1, sound=tones), meter, size="8x8", seconds=7)
    with Renderer(scene) as renderer:
        colors = np.array([renderer.frame(time)[4, 4, :3] for time in (1.95, 2.1, 3.7, 4.7, 5.1, 5.5)])
    assert (colors > 40).astype(int).tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1], [0, 0, 0]]
    assert colors[4, 2] < 0.8 * colors[3, 2]


def test_a_value_that_follows_the_sound_is_the_same_at_any_rate_from_any_start_and_on_a_cluster(tones, tmp_path):
    preset = {"size": "32x8", "quality": "draft", "sound": "tones.wav", "layer": [fill(METER, scale="{{ loudness }}")]}
    (path := tmp_path / "p.json").write_text(json.dumps(preset))
    whole = frames(load_scene(path, fps=10))
    assert len({one.tobytes() for one in whole}) > 6
    assert np.array_equal(frames(load_scene(path, fps=30, start=2.1, seconds=0.4))[::3], whole[21:25])
    assert np.array_equal(frames(load_scene(path, fps=5, start=2, seconds=1, speed=0.5)), whole[20:25])
    [job] = plan_jobs([str(path)], tmp_path / "out", {}, True)
    parcel = pickle.loads(pickle.dumps(Parcel.pack(job)))
    (tmp_path / "tones.wav").unlink()
    assert np.array_equal(frame(parcel.unpack(tmp_path / "worker").scene, 2.1), whole[21])


def test_an_effect_can_read_the_spectrum_and_the_samples(tones, monkeypatch):
    monkeypatch.setattr(Fill, "reads", ("sound",))
    with Renderer(build_scene("fill", size="8x8", sound={"file": tones, "gain": -6})) as renderer:
        audio = renderer.effect.layer.audio
    assert FREQUENCIES[audio.spectrum(2.6).argmax()] == pytest.approx(1000, rel=0.06)
    assert audio.samples(1.2, 1.4).max() == pytest.approx(0.125, rel=0.02)


def test_a_live_scene_refuses_sound(cli, tones):
    assert "follows the sound cannot run live" in cli("fill", "--color", METER, "--sound", tones, "-o", "a.js").err


def ease(name):
    checked = Keyframe(at=0, ease=name, x=0).ease
    return lambda progress: eased(checked, progress)


def test_a_spring_starts_from_rest_overshoots_by_its_bounce_and_settles():
    curves = {name: [ease(name)(step / 200) for step in range(201)] for name in ("spring(0)", "spring", "Spring( .5 )")}
    assert all(curve[1] < 0.02 and abs(curve[-10] - 1) < 0.003 for curve in curves.values())
    assert max(curves["spring(0)"]) == 1 < max(curves["spring"])
    assert max(curves["Spring( .5 )"]) == pytest.approx(1 + math.exp(-math.pi * 0.5 / math.sqrt(0.75)), abs=0.002)


def test_linear_eases_match_chromium(browser):
    names = ["linear(0, 0.25, 1)", "linear(0, 1.2 25% 75%, 0.5, 1)", "linear(0.2 30%, 0.6 20%, 50% 0.1, 1 150%)"]
    times = [0.05, 0.29, 0.31, 0.6, 0.8, 0.95]
    measure = """([names, times]) => names.map(easing => times.map(time => {
        const effect = new KeyframeEffect(null, [], {duration: 1000, easing});
        new Animation(effect).currentTime = 1000 * time;
        return effect.getComputedTiming().progress;
    }))"""
    expected = tab_of(browser, (8, 8)).evaluate(measure, [names, times])
    assert np.allclose([list(map(ease(name), times)) for name in names], expected, atol=1e-5)


@settings(max_examples=200, deadline=None, database=None)
@given(
    st.sampled_from(["linear(", "linear(0,", "spring("]),
    st.lists(
        st.sampled_from(["0", "1", "-2.5", "1e999", " 0%", " 100%", " -40%", "%", ",", ",", " ", ")"]), max_size=8
    ),
)
def test_any_ease_is_a_finite_curve_or_an_error(start, tokens):
    curve = None
    with suppress(ValueError):
        curve = ease(f"{start}{''.join(tokens)})")
    assert curve is None or all(math.isfinite(curve(progress)) for progress in (0, 0.4, 0.999, 1))
