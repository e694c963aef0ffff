"""Writing out a default changes no pixel, whether it is written as documented or as the built scene holds it."""

from typing import get_args

import pytest
from film_support import fill
from lightrender import Renderer, build_scene, load_scene
from lightrender.effects import effect_names, params_class
from lightrender.scene.describe import describe
from lightrender.scene.film import LayerSettings, own_keys
from lightrender.scene.options import Options
from support import NEEDED, ROOT, most_difference

LOGO = str(ROOT / "tests/logos/line.svg")
TIME = 2.6  # after the first change of palette
SUBJECTS = {"word": "Hi", "logo": LOGO, "image": LOGO}
# Settings on which other defaults of these effects depend.
DEPENDENCIES = {
    "fade-motion": [{"word_color": "navy"}, {"ground": "white"}, {"palette": "amber"}],
    "relay": [{"card_color": "white"}, {"card": False}, {"label": "Hi"}],
    "text": [{"ground": "white"}, {"color": "black"}],
    "particles": [{"audio": "demo"}],
    "box-shadows": [{"word": "Hi", "ground": "white"}],
    "halftone": [{"ink": "white"}],
}
FEWER_SAMPLES = {"ray-trace": {"samples": 1}}


def variants(effect):
    fields = params_class(effect).model_fields
    modes = (
        [mode for kind in get_args(fields["mode"].annotation) for mode in get_args(kind) or [kind]]
        if "mode" in fields
        else []
    )
    yield {}
    yield from ({"mode": mode} for mode in modes if isinstance(mode, str))
    yield from ({name: value} for name, value in SUBJECTS.items() if name in fields and effect != "shader")
    yield from DEPENDENCIES.get(effect, [])


VARIANTS = [
    pytest.param(effect, NEEDED.get(effect, {}) | FEWER_SAMPLES.get(effect, {}) | variant, id=f"{effect} {label}")
    for effect in effect_names()
    for variant in variants(effect)
    for label in [variant.get("mode") or " ".join(variant)]
]


@pytest.fixture(scope="module")
def draw():
    with Renderer(build_scene("fill", size="16x16")) as renderer:

        def drawn(scene):
            renderer.update(scene)
            return renderer.frame(TIME)

        yield drawn


def documented(kind, names=None):
    """The defaults that the schema gives. Help and the docs' tables must give the same."""
    properties = kind.model_json_schema()["properties"]
    defaults = {}
    for field in describe(kind):
        if field.shown_default and (names is None or field.name in names):
            assert properties[field.name]["default"] == field.default
            defaults[field.name] = field.default
    return defaults


def assert_no_pixel_changes(draw, build, given, *all_defaults):
    """Writes the defaults all at once, and each alone wherever that builds a different tree of layers."""
    plain = build(given)
    expected = draw(plain)
    for defaults in all_defaults:
        assert most_difference(draw(build(defaults | given)), expected) == 0
        for name in defaults.keys() - given.keys():
            scene = build(given | {name: defaults[name]})
            if scene.tree() != plain.tree():
                assert most_difference(draw(scene), expected) == 0, name


@pytest.mark.parametrize(("effect", "given"), VARIANTS)
@pytest.mark.parametrize("as_layer", [False, True], ids=["alone", "layer"])
def test_an_effects_defaults(draw, effect, given, as_layer):
    def build(params):
        if as_layer:
            return build_scene(size="64x36", layer=[fill("#ddd"), {"effect": effect, "params": params}])
        return build_scene(effect, size="64x36", params=params)

    held = dict(build(given).tree().layers[1].params if as_layer else build(given).params)
    assert_no_pixel_changes(draw, build, given, documented(params_class(effect)), held)


@pytest.mark.parametrize("role", ["shot", "layer"])
@pytest.mark.parametrize("content", [{"effect": "relay"}, {"effect": "text"}, {"effect": "blur"}], ids=str)
def test_a_shots_or_layers_keys(draw, role, content):
    def build(keys):
        return build_scene("fill", size="64x36", **{role: [content | keys]})

    names = own_keys(role)
    held = {name: getattr(build({}).tree().layers[0].settings, name) for name in names}
    assert_no_pixel_changes(draw, build, {}, documented(LayerSettings, names), held)


@pytest.mark.parametrize("effect", ["fade-motion", "relay"])
def test_the_scenes_options(draw, effect):
    def build(options):
        return build_scene(effect, **options)

    given = {"size": "64x36"}
    held = {name: getattr(build(given), name) for name in Options.model_fields}
    assert_no_pixel_changes(draw, build, given, documented(Options), held)


def test_defaults_follow_a_later_change(tmp_path):
    """Each of these defaults depends on whether there is a logo."""
    (tmp_path / "base.toml").write_text('effect = "relay"\n')
    expected = build_scene("relay", logo=LOGO).params
    assert build_scene("relay").replace(logo=LOGO).params == expected
    assert load_scene(tmp_path / "base.toml", logo=LOGO).params == expected
    nested = build_scene(layer=[{"preset": str(tmp_path / "base.toml"), "params": {"logo": LOGO}}])
    assert nested.tree().layers[0].params == expected
    assert build_scene("fade-motion").replace(logo=LOGO).params.word is None
    assert build_scene("relay", label="a").replace(label="b").params.word == "b"


@pytest.mark.parametrize(
    ("effect", "given", "names"),
    [
        ("particles", {"mode": "sphere"}, ["turns"]),
        ("relay", {"image": LOGO}, ["card_width", "card_height"]),
        ("shader", {"source": "silk"}, ["buffer_rate"]),
        ("text", {}, ["min_font_size"]),
        ("outline", {"image": LOGO}, ["radius"]),
        ("raking-light", {}, ["trail_rate"]),
    ],
)
def test_the_value_that_the_lab_shows_for_auto_draws_the_same_picture(effect, given, names):
    with Renderer(build_scene(effect, size="200x100", **given)) as renderer:
        automatic = renderer.frame(TIME)
        shown = {name: renderer.shown_values(TIME)[""][name] for name in names}
        assert None not in shown.values()
        renderer.update(build_scene(effect, size="200x100", **given, **shown))
        assert most_difference(renderer.frame(TIME), automatic) <= 1


def test_the_lab_shows_half_the_font_size_as_the_minimum_in_an_auto_box():
    label = {"effect": "text", "width": "auto", "height": "auto", "params": {"word": "Hi", "font_size": "20px"}}
    with Renderer(build_scene(size="200x100", layer=[label])) as renderer:
        renderer.frame(0)
        shown = renderer.shown_values(0)["layer 1"]
    assert shown["min_font_size"] == pytest.approx(shown["font_size"] / 2)
