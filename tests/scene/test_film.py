import json
import pickle
import tomllib

import pytest
from batch_support import write
from film_support import fill
from lightrender import InputError, build_scene, load_scene
from lightrender.jobs.catalog import starter_preset
from lightrender.scene.presets import builtin_presets
from support import schema_validator

FILL = fill("red", seconds=1)


def nested(depth):
    return {"layer": [nested(depth - 1)]} if depth else fill("red")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            {"shot": [FILL, FILL | {"layer": [{"effect": "text", "params": {"wrod": "a"}}]}]},
            "shot 2, layer 1: params.wrod",
        ),
        ({"layer": [FILL | {"opactiy": 1}]}, "layer 1: opactiy: unknown key. Did you mean 'opacity'?"),
        ({"layer": [FILL | {"mask": {"effect": "txet"}}]}, "layer 1, mask: effect: 'txet' is not an effect"),
        ({"layer": [{"x": 0.5}]}, "layer 1: effect: is missing"),
        ({"layer": [FILL | {"aspect": "1.2.3/4"}]}, "layer 1: aspect: must be a number from"),
        ({"layer": [{"efect": "fill"}]}, "layer 1: efect: unknown key. Did you mean 'effect'?"),
        ({"layer": [{"effect": "text", "word": "a"}]}, "layer 1: word: is a parameter of the effect"),
        ({"layer": [{"effect": "text", "params": {"opacity": 1}}]}, "layer 1: params.opacity: is an option"),
        ({"layer": [{"effect": "picture", "params": {"image": "no.png"}}]}, "layer 1: params.image: no such file"),
        ({"shot": [FILL | {"sound": "no.mp3"}]}, "shot 1: sound entry 1, file: no such file"),
        ({"shot": [{"preset": "no.toml"}]}, "shot 1: preset: no.toml: no such file"),
        ({"shot": [FILL | {"at": 1}]}, "shot 1: at: unknown key"),
        (
            {"shot": [FILL, FILL | {"transition": "fdae"}]},
            "shot 2: transition: 'fdae' is not a choice. Did you mean 'fade'?",
        ),
        ({"shot": [FILL, FILL | {"transition": "no.glsl"}]}, "shot 2: transition.source: no such file"),
        (
            {"shot": [FILL, FILL | {"transition": "dip", "transition_seconds": 1.5}]},
            "shot 2: transition_seconds: 1.5 s is",
        ),
        (
            {"shot": [FILL, *[FILL | {"transition": "dip", "transition_seconds": 0.6}] * 2]},
            "shot 3: transition_seconds",
        ),
        ({"shot": [fill("red", seconds=3000)] * 2}, "the limit is 3600"),
        ({"layer": [FILL | {"enter": "words"}]}, "layer 1: enter: words is only for the effect text"),
        ({"layer": [FILL | {"keyframe": [{"at": 1}]}]}, "layer 1: keyframe entry 1: needs params"),
        ({"layer": [FILL | {"keyframe": [{"at": 1, "opacity": 2}]}]}, "layer 1: keyframe entry 1, opacity: must be"),
        ({"effect": "fill", "keyframe": [{"at": 1, "x": 0}]}, "keyframe entry 1, x: moves a layer"),
        ({"layer": [{"preset": "relay/warm", "effect": "text"}]}, "layer 1: preset: is of the effect relay"),
        ({"layer": [FILL], "params": {"word": "a"}}, "params.word: there is no effect here"),
        ({"layer": FILL}, "layer: must be a list"),
        ({"layer": [3]}, "layer 1: must be a table"),
        ({"layer": [{"effect": "blur"}]}, "layer 1: blur: nothing lies beneath it"),
        ({"layer": [FILL, {"effect": "picture", "params": {"image": "a.json"}}]}, "layer 2: "),
        ({"layer": [FILL] * 201}, "layer 201: a film is limited to 200"),
        (nested(9), "layer 1: shots and layers may be nested only 8 deep"),
        ({"layer": [FILL, {"preset": "a.json"}]}, "layer 2: preset: a.json includes itself: a.json > a.json"),
    ],
)
def test_a_wrong_film_is_refused_before_drawing_with_its_entry_named(cli, tmp_path, table, message):
    write("a.json", json.dumps(table))
    ran = cli("run", "a.json", "-o", "a.mp4")
    assert ran.status == 2
    assert message in ran.err
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]


def test_a_film_at_the_limits_loads():
    assert len(list(build_scene(layer=[FILL] * 192 + [nested(7)]).tree().walk())) == 201


def test_presets_that_include_one_another_cannot_multiply_past_the_limit(tmp_path):
    for level in range(7):
        write(tmp_path / f"{level}.json", json.dumps({"layer": [{"preset": f"{level + 1}.json"}] * 50}))
    write(tmp_path / "7.json", json.dumps(FILL))
    with pytest.raises(InputError, match="limited to 200"):
        load_scene(tmp_path / "0.json")


def test_a_cycle_through_other_presets_is_named(tmp_path):
    write(tmp_path / "a.toml", 'preset = "b.toml"')
    write(tmp_path / "b.toml", '[[shot]]\npreset = "a.toml"')
    with pytest.raises(InputError, match=r"a\.toml > b\.toml > a\.toml"):
        load_scene(tmp_path / "a.toml")


def test_a_nested_preset_gives_its_picture_and_its_keys_can_be_overridden(tmp_path):
    write(
        tmp_path / "parts/a.frag", "uniform float a, b;\nvoid mainImage(out vec4 o, vec2 p) { o = vec4(a, b, 0, 1); }"
    )
    inner = {"effect": "shader", "size": "8x8", "fps": 5, "seconds": 2, "seed": 4, "speed": 3, "outputs": ["x.gif"]}
    write(tmp_path / "parts/a.json", json.dumps(inner | {"params": {"source": "a.frag", "uniform": {"a": 1, "b": 1}}}))
    shot = {"preset": "parts/a.json", "speed": 1, "params": {"uniform": {"b": 0}}}
    scene = load_scene(write(tmp_path / "film.json", json.dumps({"shot": [shot]})))
    [layer] = scene.tree().layers
    assert (str(scene.size), scene.fps, scene.seconds, scene.outputs) == ("1280x720", 30, 2, ())
    assert (layer.params.source, layer.params.uniform) == (tmp_path / "parts/a.frag", {"a": 1, "b": 0})
    assert (layer.seed, layer.timing.speed) == (4, 1)
    assert set(scene.included) == {tmp_path / "parts/a.json", tmp_path / "parts/a.frag"}


def test_a_preset_may_start_from_another_and_takes_its_flags(cli):
    write("a.toml", 'preset = "fade-motion/amber"\nsize = "32x18"\n')
    assert cli("run", "a.toml", "--word", "hi", "-o", "a.png", "--json").json["effect"] == "fade-motion"


def test_a_film_can_be_pickled_and_replaced():
    scene = load_scene("film/teaser")
    assert scene.clock.frames == 300
    assert pickle.loads(pickle.dumps(scene.replace(crf=24))).tree() == scene.tree()
    with pytest.raises(TypeError, match="layer"):
        scene.replace(layer=[])


def test_the_schema_knows_films():
    validator = schema_validator()
    for name, path in builtin_presets().items():
        assert not name.startswith("film/") or validator.is_valid(tomllib.loads(path.read_text())), name
    for wrong in ({"effect": "text", "params": {"wrod": "a"}}, {"effect": "text", "opactiy": 1}, {"x": 1}):
        assert not validator.is_valid({"shot": [{"layer": [wrong]}]})
        assert not validator.is_valid({"layer": [{"effect": "fill", "mask": wrong}]})


@pytest.mark.parametrize("name", ["film", "film/teaser", "film/screenshot"])
def test_init_gives_a_film_that_loads_from_any_folder(tmp_path, name):
    assert load_scene(write(tmp_path / "a.toml", starter_preset(name))).children


def test_the_teasers_preset_is_short():
    assert len(builtin_presets()["film/teaser"].read_text().splitlines()) < 40
