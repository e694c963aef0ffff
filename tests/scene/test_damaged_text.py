"""Whatever text comes in, the result is a value or an InputError."""

import json
import math
from contextlib import contextmanager, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lightrender import InputError, build_scene, load_scene
from lightrender.effects import effect_names, params_class
from lightrender.scene.easing import eased
from lightrender.scene.presets import builtin_presets
from lightrender.scene.scene import Preset
from support import NEEDED

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)

ODD_PIECES = [
    *"()[]{}\"'\\,;:.#%=-+/*!\n\r\t\0 0e",
    *["\ufeff", "\u2212", "\u00b2", "\u0663", "\u202e", "\U0001f600", "/*", "url(", "calc(", "inset", "none"],
    *["nan", "inf", "1e999", "1e-999", "-0", "9" * 400, "9" * 5000, "(" * 2000, " " * 3000],
]
odd_pieces = st.sampled_from(ODD_PIECES) | st.text(max_size=3)
odd_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | odd_pieces | st.sampled_from([10**199, "\ud800", "~x/"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["at", "x", "params", "a"]), inner),
    max_leaves=5,
)

SHADOWS = [
    "0 4px 12px #0006, inset 1em -2pt 0 3px rgb(10 20 30 / 50%)",
    ".a { box-shadow: 0 0 2px oklch(0.7 0.1 30deg) !important; }",
    "filter: drop-shadow(0 1px 2px hsl(10, 50%, 50%));",
]
TRACES = [
    "t,x,y,down\n0,0.1,0.2,0\n0.5,0.5,0.5,1\n1,0.9,0.7,true\n",
    'Title\n"Time (ms)";clientX;clientY\n0;10,5;20\n500;"640";360\n900;700;100\n',
    "timeStamp\tx\ty\tbuttons\n1750000000000\t0.1\t0.2\t3\n1750000000016\t0.2\t0.3\t0\n",
]
QUANTITIES = ["500ms", "1:02:03.5", "1m30s", "0.25turn", "50%", "1920x1080", "a4-landscape", "30000/1001", "1.5MB"]
EASES = ["ease-in-out", "cubic-bezier(0.3, -2, .7, 1e0)", "cubic-bezier(1, 0, 0, 1)", "cubic-bezier(0, 1, 0, 1)"]
PRESETS = list(builtin_presets().values())


@st.composite
def damaged(draw, samples):
    """A sample in which a few stretches are cut out or replaced."""
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 4))
        text = text[:start] + draw(odd_pieces) + text[end:]
    return text


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@contextmanager
def refusal_allowed(text, samples):
    """An undamaged sample must be read, or a test could pass on nothing but refusals."""
    try:
        yield
    except InputError:
        assert text not in samples


@seeded
@given(css=damaged(SHADOWS), radius=damaged(["1.5rem"]))
def test_shadows(css, radius):
    with refusal_allowed(css, SHADOWS):
        for shadow in build_scene("box-shadows", css=css).params.css.shadows:
            assert all(map(math.isfinite, [shadow.x, shadow.y, shadow.blur, shadow.spread]))
    with suppress(InputError):
        assert build_scene("box-shadows", radius=radius).params.radius >= 0


@seeded
@given(text=damaged(TRACES), window=st.sampled_from([None, "720p"]))
def test_traces(folder, text, window):
    (folder / "trace.csv").write_text(text, encoding="utf-8", newline="")
    with refusal_allowed(text, TRACES if bool(window) == ("clientX" in text) else ()):
        times = [key.at for key in build_scene("relay", timeline=folder / "trace.csv", trace_size=window).pointer]
        assert times
        assert times == sorted(times)


@seeded
@given(text=damaged(QUANTITIES))
def test_units(text):
    for name in ("start", "angle", "alpha", "seed", "size", "fps", "max_size", "palette"):
        with suppress(InputError):
            build_scene("fade-motion", **{name: text})


@seeded
@given(text=damaged(EASES), progress=st.floats(0, 1))
def test_eases(text, progress):
    with refusal_allowed(text, EASES):
        (key,) = build_scene("relay", pointer=[{"at": 1, "x": 0, "y": 0, "ease": text}]).pointer
        assert abs(eased(key.ease, progress)) <= 10


@seeded
@given(text=damaged([path.read_text(encoding="utf-8") for path in PRESETS]))
def test_presets_with_damaged_text(folder, text):
    (folder / "preset.toml").write_text(text, encoding="utf-8", newline="")
    with suppress(InputError):
        load_scene(folder / "preset.toml").tree()


@settings(seeded, max_examples=400)
@given(effect=st.sampled_from(effect_names()), value=odd_values, data=st.data())
def test_presets_with_any_value_at_any_key(folder, effect, value, data):
    params = dict(NEEDED.get(effect, {}))
    table = {"effect": effect, "params": params}
    places = [(table, key) for key in Preset.model_fields] + [
        (params, key) for key in params_class(effect).model_fields
    ]
    holder, key = data.draw(st.sampled_from(places))
    holder[key] = value
    (folder / "preset.json").write_text(json.dumps(table))
    with suppress(InputError):
        load_scene(folder / "preset.json").tree()
