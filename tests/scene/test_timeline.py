"""Eases, the pointer, keyframes and the cursor. The property tests are seeded: every run tries the same cases."""

import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender import InputError, build_scene, load_scene
from lightrender.scene.easing import NAMED, eased
from lightrender.scene.ghost import Ghost, WavePath
from lightrender.scene.input import HANDOVER_SECONDS
from lightrender.scene.pointer import PointerPath
from lightrender.scene.timeline import PointerKey
from support import frame, most_difference

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
shares = st.integers(0, 1000).map(lambda n: n / 1000)
beziers = st.tuples(shares, shares, shares, shares)
steady_eases = st.sampled_from([name for name in NAMED if name != "spline"]) | beziers.map("cubic-bezier{}".format)
eases = steady_eases | st.sampled_from(["hold", "spline", "cubic-bezier(0.3, -2, 0.7, 3)"])


def entries(**fields):
    at = st.integers(0, 100).map(lambda n: n / 10)
    return st.lists(st.fixed_dictionaries({"at": at, **fields}), min_size=2, max_size=6, unique_by=lambda e: e["at"])


def path_of(*keys):
    return PointerPath(build_scene("relay", pointer=keys).pointer)


def params_of(*keyframes, **params):
    scene = build_scene("relay", keyframe=keyframes, **params)
    return scene.tree().signals.at


def test_named_eases_are_those_of_the_browser(browser):
    names = [
        "ease",
        "ease-in",
        "ease-out",
        "ease-in-out",
        "linear",
        "cubic-bezier(0.3,-2,0.7,3)",
        "step-start",
        "step-end",
    ]
    moments = [0.05, 0.25, 0.5, 0.8, 0.99]
    script = """([names, moments]) => names.map(easing => moments.map(moment => {
        const animation = document.body.animate([], {duration: 1000, easing});
        animation.currentTime = 1000 * moment;
        return animation.effect.getComputedTiming().progress;
    }))"""
    theirs = browser.new_page().evaluate(script, [names, moments])
    assert np.allclose([[eased(name, moment) for moment in moments] for name in names], theirs, atol=1e-4)


@seeded
@given(beziers, st.integers(1, 99))
def test_an_ease_lies_on_its_bezier(handles, step):
    x1, y1, x2, y2 = handles
    s = step / 100
    x, y = (3 * (1 - s) ** 2 * s * a + 3 * (1 - s) * s**2 * b + s**3 for a, b in ((x1, x2), (y1, y2)))
    assert eased("cubic-bezier({},{},{},{})".format(*handles), x) == pytest.approx(y, abs=1e-3)


@seeded
@given(steady_eases)
def test_an_ease_without_overshoot_rises_monotonically_from_0_to_1(name):
    values = [eased(PointerKey(at=0, x=0, y=0, ease=name).ease, share) for share in np.linspace(-0.1, 1.1, 61)]
    assert (values[0], values[-1]) == (0, 1)
    assert np.diff(values).min() >= -1e-12


@seeded
@given(entries(x=shares, y=shares, ease=eases))
def test_the_pointer_is_at_each_key_on_time(keys):
    samples = path_of(*keys).at([key["at"] for key in keys])
    assert np.allclose(samples.place, [(key["x"], key["y"]) for key in keys])
    assert samples.present.all()


@seeded
@given(entries(x=shares, y=shares, ease=steady_eases), shares)
def test_a_pointer_and_a_parameter_ease_alike(keys, share):
    first, last = min(key["at"] for key in keys), max(key["at"] for key in keys)
    time = first + share * (last - first)
    params_at = params_of(*({"at": key["at"], "ease": key["ease"], "params": {"glow": key["x"]}} for key in keys))
    assert path_of(*keys).at(time).place[0, 0] == pytest.approx(params_at(time).glow, abs=1e-6)


@seeded
@given(st.data())
def test_the_order_of_entries_does_not_matter(data):
    lists = {
        "pointer": data.draw(entries(x=shares, y=shares, ease=eases, down=st.booleans(), away=st.booleans())),
        "tap": data.draw(entries(x=shares)),
        "message": data.draw(entries(direction=st.sampled_from(["left", "right"]))),
        "keyframe": data.draw(entries(ease=eases, params=st.fixed_dictionaries({"glow": shares}))),
    }
    shuffled = {name: data.draw(st.permutations(own)) for name, own in lists.items()}
    assert build_scene("relay", **shuffled) == build_scene("relay", **lists)


@seeded
@given(entries(x=shares, y=shares, ease=eases), st.permutations(np.linspace(0, 11, 12).tolist()))
def test_the_pointer_is_the_same_in_whatever_order_times_are_requested(keys, times):
    path = path_of(*keys)
    assert np.array_equal(path.at(times).place, [path.at(time).place[0] for time in times])


@seeded
@given(entries(ease=eases, params=st.fixed_dictionaries({"radius": shares.map(lambda share: share / 2)})))
def test_a_parameter_meets_its_keys_and_stays_in_range(keyframes):
    params_at = params_of(*keyframes)
    assert [params_at(key["at"]).radius for key in keyframes] == pytest.approx(
        [k["params"]["radius"] for k in keyframes]
    )
    assert all(0 <= params_at(time).radius <= 0.5 for time in np.linspace(0, 11, 45))


@seeded
@given(entries(x=shares, y=shares, away=st.booleans()), st.booleans())
def test_the_ghost_and_the_script_hand_over_without_a_jump(keys, loop):
    scene = build_scene("relay", pointer=keys, loop=loop, seconds=7.35)
    source = scene.tree().input.with_ghost(Ghost(WavePath((0.9, 0.1))))
    times = np.array([key["at"] for key in keys] + [scene.clock.span])
    assert np.abs(source.pointer(times + 1e-7) - source.pointer(times - 1e-7)).max() < 1e-4


def test_the_pointer_comes_presses_leaves_and_returns():
    path = path_of(
        {"at": 1, "x": 0.2, "y": 0.4},
        {"at": 1.5, "down": True},
        {"at": 2, "x": 0.8, "y": 0.6},
        {"at": 2.5, "down": False},
        {"at": 3, "away": True},
        {"at": 5, "x": 0.1, "y": 0.1},
    )
    place, present, down = path.at([0.99, 1.25, 1.5, 2.4, 2.9, 4, 5, 999])
    assert present.tolist() == [False, True, True, True, True, False, True, True]
    assert down.tolist() == [False, False, True, True, False, False, False, False]
    assert place[1:, 0] == pytest.approx([0.35, 0.5, 0.8, 0.8, 0.8, 0.1, 0.1])


def test_the_ghost_takes_over_after_the_pointer_leaves():
    scene = build_scene("relay", pointer=[{"at": 1, "x": 0.2, "y": 0.4}, {"at": 2, "away": True}])
    source = scene.tree().input.with_ghost(Ghost(WavePath((0.9, 0.1))))
    ghost, script = [0.9, 0.1, 1], [0.2, 0.4, 1]
    assert np.allclose(
        source.pointer([0.5, 1 + HANDOVER_SECONDS, 2, 2 + HANDOVER_SECONDS]), [ghost, script, script, ghost]
    )


def test_a_spline_has_no_corner_at_a_key():
    keys = [(0, 0.1, 0.1), (1, 0.8, 0.2), (3, 0.5, 0.9)]
    path = path_of(*({"at": at, "x": x, "y": y, "ease": "spline"} for at, x, y in keys))
    arriving, leaving = np.diff(path.at([1 - 1e-5, 1, 1 + 1e-5]).place, axis=0) / 1e-5
    assert arriving == pytest.approx([0.4 / 3, 0.8 / 3], abs=1e-3)
    assert leaving == pytest.approx(arriving, abs=1e-3)


def test_each_parameter_eases_from_its_own_earlier_value():
    params_at = params_of(
        {"at": 1, "params": {"glow": 3}},
        {"at": 4, "params": {"glow": 0, "line": 0, "ground": "white"}},
        {"at": 5, "ease": "hold", "params": {"glow": 2}},
        line=2,
        ground="black",
    )
    assert [params_at(time).glow for time in (0, 0.5, 2, 4.99, 5, 60)] == pytest.approx([1, 2, 2, 0, 2, 2])
    assert params_at(1).line == pytest.approx(1.5)
    assert params_at(2).ground.rgb == pytest.approx((0.5, 0.5, 0.5))


def test_a_look_up_in_100000_points_touches_only_its_neighbours(tmp_path):
    trace = tmp_path / "long.csv"
    trace.write_text("t,x,y\n" + "".join(f"{n / 100},{n / 100_000},0.5\n" for n in range(100_000)))
    scene = build_scene("relay", timeline=trace)
    source = scene.tree().input.with_ghost(Ghost())
    source.pointer(0)
    tracemalloc.start()
    place = source.pointer(765.435)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert place[0] == pytest.approx([0.765435, 0.5, 1])
    assert peak_bytes < 50_000  # any pass over the trace would need at least one byte per point


CLEAN = """[[pointer]]
at = 1.0
x = 0.0
y = 0.5

[[pointer]]
at = 2.0
x = 1.0
y = 0.5
ease = "ease-in-out"
"""
AS_SAVED = {
    "bom.toml": "\ufeff" + CLEAN,
    "crlf.toml": CLEAN.replace("\n", "\r\n"),
    "whole.toml": CLEAN.replace(".0", ""),
    "reversed.toml": "\n\n".join(CLEAN.split("\n\n")[::-1]),
    "case.TOML": CLEAN.replace("ease-in-out", "Ease-In-Out "),
    "same.json": json.dumps(
        {"pointer": [{"ease": "ease-in-out", "y": 0.5, "x": 1, "at": 2}, {"at": 1, "x": 0, "y": 0.5}]}
    ),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_timeline_reads_the_same_however_an_editor_saved_it(tmp_path, name):
    (tmp_path / name).write_bytes(AS_SAVED[name].encode())
    expected = (PointerKey(at=1, x=0, y=0.5), PointerKey(at=2, x=1, y=0.5, ease="ease-in-out"))
    assert build_scene("relay", timeline=tmp_path / name).pointer == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("ease =", "eas ="), "pointer entry 2, eas: unknown key. Did you mean 'ease'"),
        (CLEAN.replace("2.0", "-2"), "pointer entry 2, at: must be a number from 0 to 86400 s, not -2"),
        (CLEAN.replace("x = 1.0", "x = 640"), "pointer entry 2, x: 640 looks like pixels"),
        (CLEAN.replace("x = 1.0", "x = nan"), "pointer entry 2, x: "),
        (CLEAN.replace("x = 1.0", ""), "pointer entry 2: needs both x and y"),
        (
            CLEAN.replace("in-out", "in-ou"),
            "pointer entry 2, ease: unknown ease 'ease-in-ou'. Did you mean 'ease-in-out'",
        ),
        (
            CLEAN.replace("ease-in-out", "cubic-bezier(2,0,0,1)"),
            "pointer entry 2, ease: .* x1 and x2 must be from 0 to 1",
        ),
        (CLEAN.replace("0.5", "0,5"), "is not valid TOML: .*line 4"),
        ("[[pointers]]\nat = 1", "pointers: unknown key. Did you mean 'pointer'"),
        ("[tap]\nat = 1", "tap: must be a list of entries"),
        ("[[message]]\nduration = 1", "message entry 1, at: is missing"),
        ("[[message]]\nat = 1\ndirection = 'north'", "message entry 1, direction: 'north' is not a choice"),
        ("[[keyframe]]\nat = 1\nparams = {glw = 1}", "keyframe entry 1, params.glw: unknown key. Did you mean 'glow'"),
        ("[[keyframe]]\nat = 1\nparams = {glow = 9}", "keyframe entry 1, params.glow: must be a number from 0 to 4"),
        ("[[keyframe]]\nat = 1\nparams = {label = 'a'}", "keyframe entry 1, params.label: cannot change over time"),
    ],
)
def test_an_error_names_the_file_and_the_entry(tmp_path, text, message):
    (tmp_path / "script.toml").write_text(text)
    with pytest.raises(InputError, match=f"script.toml: {message}"):
        build_scene("relay", timeline=tmp_path / "script.toml")


def test_a_timeline_adds_to_its_preset_and_as_a_flag_replaces_its_lists(tmp_path):
    (tmp_path / "script.toml").write_text("[[message]]\nat = 1")
    (tmp_path / "scene.toml").write_text(
        'effect = "relay"\ntimeline = "script.toml"\nmessage = [{at = 2}]\ntap = [{at = 3}]'
    )
    named, flagged = (
        load_scene(tmp_path / "scene.toml", **flag) for flag in ({}, {"timeline": tmp_path / "script.toml"})
    )
    assert [message.at for message in named.message] == [1, 2]
    assert [entry.at for entry in flagged.message + flagged.tap] == [1, 3]


def test_the_cursor_is_drawn_where_and_while_the_pointer_is():
    pointer = [{"at": 1, "x": 0.25, "y": 0.5}, {"at": 2, "down": True}, {"at": 3, "away": True}]
    scene = build_scene("relay", size="640x360", card=False, ghost=False, ground="gray", pointer=pointer, cursor=True)
    absent, arrow, pressed, left = (frame(scene, time) for time in (0.5, 1.5, 2.5, 3.5))
    assert most_difference(absent, 128) == most_difference(left, 128) == 0
    rows, columns = np.nonzero(arrow[..., 0] > 200)
    assert (columns.min(), rows.min()) == pytest.approx((160, 180), abs=1)
    assert pressed[180, 150:155].max() > 200 > arrow[180, 150:155].max()


def test_an_empty_timeline_file_gets_a_message(cli, tmp_path):
    (tmp_path / "a.toml").write_text("# nothing yet\n")
    ran = cli("fade-motion", "--timeline", "a.toml")
    assert (ran.status, "a.toml: is empty" in ran.err) == (2, True)
