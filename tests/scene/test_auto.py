"""Settings whose default is `auto`."""

import jsonschema
import pytest
from lightrender import InputError, build_scene, load_scene
from lightrender.jobs.catalog import preset_schema
from support import SWIRL, frame, most_difference


@pytest.mark.parametrize("spelling", ["auto", "Auto ", None])
def test_typing_auto_is_the_same_as_leaving_the_setting_out(spelling):
    assert build_scene("relay", radius=spelling).params == build_scene("relay").params


def test_auto_overrides_a_presets_value_and_follows_later_changes(tmp_path):
    (tmp_path / "p.toml").write_text('effect = "relay"\n[params]\ncard_width = 0.3\n')
    scene = load_scene(tmp_path / "p.toml", card_width="auto")
    assert scene.params.card_width == 0.7
    assert scene.replace(image=SWIRL).params.radius == 0.025


def test_auto_is_refused_where_it_is_not_the_default_and_stays_a_word_in_text():
    with pytest.raises(InputError, match="glow: must be a number"):
        build_scene("relay", glow="auto")
    assert build_scene("relay", word="auto").params.drawn_text == "auto"


def test_help_and_the_schema_show_auto(cli):
    assert "default: auto" in " ".join(cli("relay", "--help").out.split())
    schema = preset_schema()
    jsonschema.validate({"effect": "relay", "params": {"tint": "auto", "radius": 0.1}}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"effect": "relay", "params": {"glow": "auto"}}, schema)


@pytest.mark.parametrize(
    ("effect", "name", "value"),
    [("text", "color", "red"), ("relay", "card_color", "navy"), ("relay", "tint", 1), ("fade-motion", "x", 0.2)],
)
def test_a_keyframe_can_return_to_auto(effect, name, value):
    keyframe = [{"at": 0.5, "params": {name: "auto"}}]
    returned = build_scene(effect, size="64x36", keyframe=keyframe, **{name: value})
    assert most_difference(frame(returned, 1), frame(build_scene(effect, size="64x36"), 1)) <= 1
