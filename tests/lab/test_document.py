"""Saving, undo and outside edits, with no server."""

import json
import shlex
import tomllib

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lightrender import InputError, load_scene
from lightrender.lab.command_line import command_line
from lightrender.lab.document import open_file
from lightrender.lab.folder import Folder
from lightrender.lab.preset_text import rewritten
from lightrender.lab.problems import problem_of
from lightrender.lab.server import session_of
from lightrender.lab.session import Session
from lightrender.lab.tables import value_at, with_value
from lightrender.lab.take import Take
from lightrender.lab.view import TabView
from PIL import Image
from support import frame

PRESET = """\
# Ours.
effect = 'relay'   # the card
seconds = 2.0
message = [
  { at = 0.5 },  # first
  { at = 1.50, direction = "left" },
]

[params]
# Agreed on Monday.
glow = 1.0  # not more
line = 2
"""
FILM = """\
[[shot]]
effect = "relay"  # opens
seconds = 1
params = { glow = 2 }

[[shot.layer]]
effect = "text"

[[shot]]
effect = "fill"
keyframe = [{ at = 1, x = 0.2 }, { at = 2, params = { color = "red" } }]
[shot.params]
color = "blue"

[[layer]]
effect = "grain"
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.toml").write_text(PRESET)
    return tmp_path / "a.toml"


def set_value(document, value, *path, gesture=None):
    document.edit(with_value(document.table, path, value), gesture)


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_save_changes_only_the_values_that_changed(file, start, line_end):
    file.write_bytes((start + PRESET.replace("\n", line_end)).encode())
    document = open_file(file)
    set_value(document, 0.25, "params", "glow")
    set_value(document, None, "params", "line")
    set_value(document, 0.75, "message", 0, "at")
    document.save()
    expected = PRESET.replace("glow = 1.0", "glow = 0.25").replace("line = 2\n", "").replace("0.5 }", "0.75 }")
    assert file.read_bytes() == (start + expected.replace("\n", line_end)).encode()
    assert not document.dirty


def test_a_json_preset_stays_json(tmp_path):
    (tmp_path / "a.json").write_text('{"$schema": "s.json", "effect": "relay"}')
    document = open_file(tmp_path / "a.json")
    set_value(document, "é", "params", "label")
    document.save()
    assert json.loads(document.path.read_bytes()) == {"$schema": "s.json", "effect": "relay", "params": {"label": "é"}}


def paths_in(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths_in(item, (*path, key))


@settings(max_examples=150, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
@given(st.sampled_from([PRESET, FILM, 'effect = "relay"', "params.glow = 1\nseed = 2\n"]), st.data())
def test_the_text_says_what_the_table_does_after_any_edits(text, data):
    before = table = tomllib.loads(text)
    entry = {"effect": "text", "params": {"word": 'a "b"\n\\ é'}, "keyframe": [{"at": 1, "x": 0.5}]}
    additions = {
        "seed": 3,
        "params": {"uniform": {"a b": [1, 2.5]}},
        "layer": [entry],
        "mask": entry,
        "tap": [{"at": 1}],
    }
    for _ in range(data.draw(st.integers(1, 4))):
        path, value = data.draw(st.sampled_from(list(paths_in(table))))
        if path and data.draw(st.booleans()):
            table = with_value(table, path, None)
        elif isinstance(value, dict):
            key = data.draw(st.sampled_from(sorted(additions)))
            table = with_value(table, (*path, key), additions[key])
        elif isinstance(value, list):
            table = with_value(table, path, data.draw(st.permutations([*value, value[0]])))
        else:
            table = with_value(table, path, data.draw(st.sampled_from([7, "x'\t"])))
    written = rewritten(f"# Kept.\n{text}".encode(), before, table, as_json=False).decode()
    assert tomllib.loads(written) == table
    assert "# Kept." in written


def test_a_gesture_is_one_step_of_undo(file):
    document = open_file(file)
    for glow in (2, 3, 4):
        set_value(document, glow, "params", "glow", gesture="drag")
    set_value(document, 3, "seconds")
    document.undo()
    assert (document.table["seconds"], document.table["params"]["glow"]) == (2, 4)
    document.undo()
    assert not document.dirty
    document.redo()
    assert document.table["params"]["glow"] == 4


def test_a_save_keeps_an_outside_edit_that_nobody_had_noticed_and_undo_does_too(file):
    document = open_file(file)
    set_value(document, 3, "params", "glow")
    outside = PRESET.replace("line = 2", "line = 4  # theirs")
    file.write_text(outside)
    document.save()
    assert file.read_text() == outside.replace("glow = 1.0", "glow = 3")
    document.undo()
    assert document.table["params"] == {"glow": 1, "line": 4}


@pytest.mark.parametrize(("keep_mine", "glow"), [(True, 3), (False, 0.5)])
def test_a_value_changed_on_both_sides_waits_for_a_choice(file, keep_mine, glow):
    document = open_file(file)
    set_value(document, 3, "params", "glow")
    file.write_text(PRESET.replace("glow = 1.0", "glow = 0.5"))
    with pytest.raises(InputError, match="changed elsewhere"):
        document.save()
    document.resolve_conflicts(keep_mine=keep_mine)
    document.save()
    assert tomllib.loads(file.read_text())["params"]["glow"] == glow


@pytest.mark.parametrize("half_done", ["", "effect = "])
def test_a_file_that_is_half_edited_is_not_overwritten(file, half_done):
    document = open_file(file)
    set_value(document, 3, "params", "glow")
    file.write_text(half_done)
    with pytest.raises(InputError, match="would overwrite"):
        document.save()
    assert file.read_text() == half_done
    assert document.table["params"] == {"glow": 3, "line": 2}


def test_a_save_brings_back_a_file_that_was_deleted(file):
    document = open_file(file)
    file.unlink()
    document.save()
    assert file.read_text() == PRESET


@pytest.mark.parametrize(
    ("text", "wrong", "right", "line"),
    [
        (PRESET, "line = 9", "line = 2", 12),
        (PRESET, "line = ", "line = 2", 12),
        (PRESET, '"upwards"', '"left"', 6),
        (FILM, "color = 5", 'color = "blue"', 13),
        (FILM, '"txet"', '"text"', 7),
    ],
)
def test_an_error_is_shown_at_its_line(file, text, wrong, right, line):
    file.write_text(text.replace(right, wrong))
    with pytest.raises(InputError) as raised:
        load_scene(file)
    problem = problem_of(str(raised.value), Folder(file.parent))
    assert (problem["file"], problem["line"]) == ("a.toml", line)
    assert wrong in problem["lines"][line - problem["first"]]


@pytest.mark.parametrize(
    ("wrong", "right", "path"),
    [
        ("glow = 9", "glow = 2", ("shot", 0, "params", "glow")),
        ("color = 5", 'color = "blue"', ("shot", 1, "params", "color")),
        ("color = 5", 'color = "red"', ("shot", 1, "keyframe", 1, "params", "color")),
        ('"txet"', '"text"', ("shot", 0, "layer", 0, "effect")),
        ("layer = [1]", '[[shot.layer]]\neffect = "text"', None),
    ],
)
def test_an_error_in_a_film_is_blamed_on_its_key(file, wrong, right, path):
    file.write_text(FILM.replace(right, wrong))
    assert session_of(str(file), {}).as_json()["problem"].get("path") == path


def test_a_broken_preset_can_be_edited_and_mended_but_not_broken_further(file):
    session = session_of(str(file), {})
    file.write_text(PRESET + "glwo = 2\n")
    session.reload_files(only_the_preset=True)
    session.edit([{"path": ["params", "glow"], "value": 2}])
    with pytest.raises(InputError, match="must be a number"):
        session.edit([{"path": ["params", "line"], "value": "lots"}])
    session.edit([{"path": ["params", "glwo"], "value": None}])
    assert session.scene.params.glow == 2


def test_the_first_key_on_a_preset_keeps_that_presets_own(file):
    file.write_text('preset = "relay/layers"\n')
    session = session_of(str(file), {})
    session.edit([{"path": ["keyframe", 0], "value": {"at": 1, "params": {"line": 2}}, "insert": True}])
    assert len(session.scene.keyframe) == len(load_scene("relay/layers").keyframe) + 1


def test_removing_the_last_key_does_not_bring_back_the_presets_own(file):
    file.write_text('preset = "relay/layers"\nkeyframe = [{ at = 1, params.line = 2 }]\n')
    session = session_of(str(file), {})
    session.edit([{"path": ["keyframe", 0], "value": None}])
    assert session.scene.keyframe == ()


def test_a_layers_first_message_and_its_first_take_keep_the_messages_of_its_parent():
    session = session_of("film/screenshot", {})
    take = Take(("layer", 0), since=2)
    take.add({"message": [{"at": 2.0}]})
    for add in (
        lambda: session.keep_take(take, until=3),
        lambda: session.edit([{"path": ["layer", 0, "message", 0], "value": {"at": 2}, "insert": True}]),
    ):
        add()
        assert [message.at for message in session.scene.tree().layers[0].input.messages] == [0.8, 2, 3.4, 5.8]
        session.opened.undo()
        session.refresh()


def test_a_take_does_not_change_a_length_that_follows_the_last_input(file):
    file.write_text('effect = "relay"\nmessage = [{ at = 7 }]\n')
    session = session_of(str(file), {})
    take = Take((), since=7.5)
    take.add({"message": [{"at": 7.9}]})
    session.keep_take(take, until=8)
    assert session.scene.seconds == 8


VARIABLES = "vars = { left = 0.1, late = '4s', ease = 'ease-in', key = { at = 3, x = 0.2, y = 0.9 } }\n"
COMPUTED_INPUT = """\
pointer = [
  { at = 0, x = "{{ left }}", y = 0.5 },
  "{{ key }}",
  { at = "{{ late }}", x = "{{ 1 - left }}", y = 0.5, ease = "{{ ease }}" },
]
tap = [{ at = "{{ 15 * left }}" }, { at = "{{ late }}", x = "{{ left }}" }]
"""


@pytest.mark.parametrize(
    ("text", "layer", "keeps_expressions"),
    [
        (f'effect = "relay"\n{VARIABLES}{COMPUTED_INPUT}', (), True),
        (f'vars.left = 0.4\n[[layer]]\neffect = "relay"\n{VARIABLES}{COMPUTED_INPUT}', ("layer", 0), True),
        (f'effect = "relay"\n{VARIABLES}timeline = "{{{{ \'input.toml\' }}}}"\n', (), True),
        ('preset = "base.toml"\n', (), False),
    ],
    ids=["own", "layer", "timeline", "inherited"],
)
def test_a_take_over_keys_that_hold_expressions(file, text, layer, keeps_expressions):
    file.with_name("input.toml").write_text(COMPUTED_INPUT)
    file.with_name("base.toml").write_text(f'effect = "relay"\n{VARIABLES}{COMPUTED_INPUT}')
    file.write_text(text)
    session = session_of(str(file), {})

    def input_of(scene):
        return (scene.tree().layers[0] if layer else scene.tree()).input

    before = input_of(session.scene).path
    view = TabView(session)
    view.take = take = Take(layer, since=1)
    take.add({"pointer": [{"at": 1.1, "x": 0.5, "y": 0.1}, {"at": 1.9, "x": 0.5, "y": 0.1}]})
    previewed = input_of(view.request().subject.scene)
    session.keep_take(take, until=2)
    session.save(None)
    kept = input_of(load_scene(file))

    for played, outside in ((previewed, [0, 0.5, 0.9]), (kept, [0, 0.5, 0.9, 2.1, 3, 3.5, 4])):
        assert np.allclose(played.path.at(outside).place, before.at(outside).place, atol=0.001)
        assert np.allclose(played.path.at(1.5).place, (0.5, 0.1))
    assert [tap.at for tap in kept.taps] == [4]
    last = {"at": "{{ late }}", "x": "{{ 1 - left }}", "y": 0.5, "ease": "{{ ease }}"}
    assert (value_at(tomllib.loads(file.read_text()), (*layer, "pointer", -1)) == last) == keeps_expressions


@pytest.mark.parametrize(
    ("text", "holder"),
    [
        ('preset = "parts/card.toml"\n', ()),
        ('preset = "parts/card.toml"\nvars.tint = "blue"\n', ()),
        ('vars.tint = "blue"\n[[layer]]\npreset = "parts/card.toml"\nvars = {}\n', ("layer", 0)),
        ('preset = "film/speaker-card"\n', ()),
    ],
)
def test_the_first_layer_added_to_a_nested_preset_keeps_its_variables_and_files(file, text, holder):
    (parts := file.parent / "parts").mkdir()
    Image.new("RGB", (8, 8), "green").save(parts / "photo.png")
    (parts / "card.toml").write_text(
        'vars.tint = "red"\nlayer = [{ effect = "fill", params.color = "{{ tint }}" }, '
        '{ effect = "picture", params.image = "photo.png", scale = 0.5 }]\n'
    )
    file.write_text(text)
    before = frame(load_scene(file, size="160x90"))
    session = session_of(str(file), {})
    session.edit([{"path": [*holder, "layer", 0], "insert": True, "value": {"effect": "fill", "opacity": 0}}])
    session.save(None)
    assert value_at(tomllib.loads(file.read_text()), (*holder, "layer", -1, "opacity")) == 0
    assert np.array_equal(frame(load_scene(file, size="160x90")), before)


def test_the_last_valid_scene_is_shown_when_a_keys_variable_is_removed_from_its_file(file):
    file.with_name("kit.toml").write_text("late = 2")
    file.write_text('effect = "relay"\nvars = "kit.toml"\ntap = [{ at = "{{ late }}" }]\n')
    session = session_of(str(file), {})
    file.with_name("kit.toml").write_text("renamed = 2")
    session.reload_files(only_the_preset=False)
    view = TabView(session)
    view.take = Take((), since=1)
    assert view.request().subject.scene.tap[0].at == 2
    assert "unknown variable late" in session.as_json()["problem"]["message"]


def test_a_changed_variable_is_copied_as_a_set_flag(file):
    file.write_text('effect = "text"\nvars = { name = "Ada" }\nparams.word = "{{ name }}"\n')
    session = session_of(str(file), {})
    session.edit([{"path": ["vars", "name"], "value": "Grace"}])
    assert command_line(session, 0.5) == "lightrender run a.toml --set name=Grace --at 0.5"


@pytest.mark.parametrize("name", ["relay", "relay/siri", "a.toml"])
def test_the_command_line_renders_the_same_scene(name, file, cli):
    session = session_of(name, {"size": "48x28", "glow": "2", "card": False})
    session.edit([{"path": ["params", "colors"], "value": "#f50, teal"}, {"path": ["at"], "value": 1}])
    words = shlex.split(command_line(session))
    assert cli(*words[1:], "-o", "flags.png").status == 0
    session.save("saved")
    assert cli("run", "saved.toml", "-o", "saved.png").status == 0
    assert file.with_name("flags.png").read_bytes() == file.with_name("saved.png").read_bytes()

    session.edit([{"path": ["tap"], "value": [{"at": 1}]}])
    with pytest.raises(InputError, match="Save first"):
        command_line(session)


@pytest.mark.parametrize(
    "matrix", ['[matrix]\nrows = "v.csv"  # ours\n', '[[matrix.rows]]\nname = "a"\nword = "007"\n']
)
def test_a_preset_with_rows_shows_its_own_design_and_keeps_them(tmp_path, matrix):
    path = tmp_path / "p.toml"
    path.write_text(f"{PRESET}\n{matrix}")
    session = session_of(str(path), {})
    session.edit([{"path": ["params", "line"], "value": 3}])
    assert session.scene.params.line == 3
    session.save(None)
    assert path.read_text() == f"{PRESET.replace('line = 2', 'line = 3')}\n{matrix}"
    assert command_line(session) == "lightrender batch p.toml"


def test_a_null_is_refused_before_it_can_break_a_toml_file(tmp_path):
    (tmp_path / "t.json").write_text('{"keyframe": [{"at": 1, "params": {"x": null}}]}')
    (tmp_path / "p.toml").write_text('effect = "fade-motion"\ntimeline = "t.json"\n')
    session = Session(tmp_path, open_file(tmp_path / "p.toml"))
    with pytest.raises(InputError, match=r"keyframe 1, params\.x: is null"):
        session.edit(session.own_script((), session.opened.table))
    assert not session.opened.dirty
