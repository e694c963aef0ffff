"""Variables and `{{ expressions }}` in presets, flags and batches."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender import InputError, build_scene, load_scene
from lightrender.jobs.batch.fingerprint import Fingerprints
from lightrender.jobs.batch.plan import plan_jobs
from lightrender.scene.color import Color
from lightrender.scene.paths import confined_to
from PIL import Image
from support import schema_validator

CARD = {
    "vars": ["brand/kit.toml", {"name": "Ada", "title": "Notes", "count": 2, "photo": "own.png"}],
    "size": "64x36",
    "outputs": ["{{ name }}.png"],
    "layer": [
        {"effect": "picture", "params": {"image": "{{ photo }}"}, "opacity": "{{ count / 10 }}"},
        {"effect": "text", "params": {"word": "{{ name }}", "color": "{{ colors.accent }}"}},
        {"effect": "text", "params": {"word": "{{ title }}", "ground": "{{ paper }}"}},
    ],
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(
        "brand/kit.toml", 'logo = "logo.png"\nface = "serif"\npaper = "navy"\ncolors = { accent = "red", ink = "blue" }'
    )
    for name in ("brand/logo.png", "own.png"):
        Image.new("RGB", (4, 4), "red").save(name)


def save(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name


def printed(template, **variables):
    return build_scene("text", word=template, vars=variables).params.word


def plan(*paths, **overrides):
    return plan_jobs(paths, Path("out"), overrides, True)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("v{{ version }} of {{name}}", "v2.0 of Ada"),
        ("{{ 0.1 + 0.2 }}", "0.3"),
        ("{{ 6 / 2 }}", "3"),
        ("{{ code }} {{ code * 2 }} {{ code == 7 }}", "007 14 true"),
        ("{{ tags }}; {{ tags[1] }}", "a, b; b"),
        ("{{ nothing or name }}", "Ada"),
        ("{{ 'many' if version > 1 else 'one' }}", "many"),
        ("{{ '{{' }} name }}", "{{ name }}"),
        ("{{ data }}", "{{ name }} **x**"),
        ("{{ mix(2, 4, 0.25) }} {{ clamp(3, 0, 2) }} {{ smoothstep(0, 4, 1) }}", "2.5 2 0.15625"),
        ("{{ date('2027-01-02T23:14:00Z') }}, {{ date('2027-01-02', '%d.%m.') }}", "2 January 2027, 02.01."),
        (r"{{ first_lines('a\r\n\r\nb\nc', 2) }}{{ date(nothing) }}", "a\nb"),
    ],
)
def test_expressions_are_printed(template, expected):
    variables = {"version": 2.0, "name": "Ada", "code": "007", "tags": ["a", "b"], "nothing": ""}
    assert printed(template, data="{{ name }} **x**", **variables) == expected


def test_text_stays_as_typed_without_vars_and_in_a_flag():
    assert build_scene("text", word="{{ t }}").params.word == "{{ t }}"
    path = save("p.json", {"vars": {"a": 1}, "effect": "text"})
    assert load_scene(path, word="{{ a }}").params.word == "{{ a }}"


def test_later_variables_win_and_paths_count_from_the_file_that_holds_them():
    params = {"image": "{{ logo }}", "word": "{{ logo }}", "font": "{{ face }}", "ground": "{{ colors.ink }}"}
    variables = ["brand/kit.toml", {"colors": {"accent": "lime"}, "side": 48}]
    scene = load_scene(save("p.json", {"vars": variables, "effect": "relay", "size": "{{side}}x32", "params": params}))
    assert (scene.params.image, scene.params.word) == (Path("brand/logo.png").absolute(), "logo.png")
    assert (scene.params.ground, tuple(scene.size)) == (Color.parse("blue"), (48, 32))
    assert scene.vars["colors"] == {"accent": "lime", "ink": "blue"}


def test_a_nested_preset_takes_variables_from_its_layer():
    save(
        "tag.json", {"vars": {"label": "own", "ink": "red"}, "effect": "text", "params": {"word": "{{label}} {{ink}}"}}
    )
    save("old.json", {"effect": "text", "params": {"word": "{{ ink }}"}})
    layers = [{"preset": "tag.json", "vars": {"label": "{{ who }}!"}}, {"preset": "tag.json"}, {"preset": "old.json"}]
    path = save("p.json", {"vars": {"who": "Ada"}, "layer": layers})
    scene = load_scene(path, vars={"who": "{{ ink }}", "ink": "blue"})
    assert [layer.params.word for layer in scene.layer] == ["{{ ink }}! blue", "own blue", "{{ ink }}"]


def test_set_changes_the_picture_and_refuses_a_misspelt_name(cli):
    save("p.json", {"vars": "brand/kit.toml", "effect": "fill", "size": "8x8", "params": {"color": "{{colors.ink}}"}})
    assert cli("run", "p.json", "--set", "colors.ink=lime", "-o", "a.png").status == 0
    assert Image.open("a.png").getpixel((4, 4))[:3] == (0, 255, 0)
    for command in ("run", "batch"):
        assert "--set papr: unknown variable. Did you mean 'paper'?" in cli(command, "p.json", "--set", "papr=red").err


def test_an_unknown_name_is_reported_with_its_place():
    path = save("p.json", {"vars": {"title": "a"}, "layer": [{"effect": "text", "params": {"word": "{{ titel }}"}}]})
    with pytest.raises(
        InputError, match=r"p.json: layer 1: params.word: .* unknown variable titel. Did you mean 'title'"
    ):
        load_scene(path)


ROWS = [
    {"name": "O'Brien, {{ count }}", "title": "<b>**A**</b>", "count": 5, "photo": "face.png", "paper": "teal"},
    {"name": "Bo"},
]
ROW_FILES = {
    "rows.csv": 'Name,Title,Count,Photo,Paper\n"O\'Brien, {{ count }}",<b>**A**</b>,5,face.png,teal\nBo,,,,\n```\n',
    "rows.json": json.dumps(ROWS, indent=1),
    "rows.jsonl": "\r\n\r\n".join(map(json.dumps, ROWS)) + " \n",
}


@pytest.mark.parametrize("name", ROW_FILES)
def test_rows_set_variables_that_stay_data_and_empty_ones_hide_their_layers(name):
    rows = save(f"data/{name}", ROW_FILES[name])
    Image.new("RGB", (4, 4)).save("data/face.png")
    preset = CARD | {"matrix": {"rows": rows, "colors.accent": ["gold"]}}
    schema_validator().validate(preset)
    full, sparse = plan(save("p.json", preset))
    photo, person, title = full.scene.layer
    assert (photo.params.image, photo.opacity) == (Path("data/face.png").absolute(), 0.5)
    assert (person.params.word, person.params.color) == (ROWS[0]["name"], Color.parse("gold"))
    assert (title.params.word, title.params.ground) == (ROWS[0]["title"], Color.parse("teal"))
    assert [layer.hidden for layer in sparse.scene.layer] == [True, False, True]
    assert [job.outputs[0].path.name for job in (full, sparse)] == ["o-brien-count-gold.png", "bo-gold.png"]


def test_an_empty_cell_keeps_the_presets_colour_and_number_and_a_cell_for_a_setting_is_data():
    rows = save("rows.csv", "name,count,paper,layer.3.word\nBo,,,{{ name }}\n")
    [job] = plan(save("p.json", CARD | {"matrix": {"rows": rows}}))
    photo, _, title = job.scene.layer
    assert (photo.opacity, title.params.ground, title.params.word) == (0.2, Color.parse("navy"), "{{ name }}")


def test_text_is_never_computed_from_the_value_that_an_empty_cell_replaced():
    layer = {"effect": "text", "params": {"word": "{{ name }}: {{ 2 * count }}"}}
    rows = save("rows.csv", "name,count\nBo,\n")
    with pytest.raises(InputError, match="computes with an empty variable"):
        plan(save("p.json", CARD | {"layer": [layer], "matrix": {"rows": rows}}))


def test_json_from_an_api_may_have_unused_keys_but_no_misspelt_variable(caplog):
    preset = save("p.json", CARD | {"matrix": {"rows": "rows.json"}})
    save("rows.json", json.dumps([{"id": 7, "author": {"login": "bo"}, "name": "Bo", "size": "20x10"}]))
    [job] = plan(preset)
    assert (job.scene.layer[1].params.word, tuple(job.scene.size)) == ("Bo", (20, 10))
    assert "does not use: id and 1 more" in caplog.text
    save("rows.json", json.dumps([{"name": "Bo", "titel": "A"}]))
    with pytest.raises(InputError, match="Did you mean 'title'"):
        plan(preset)


def test_a_damaged_line_of_json_is_reported_by_its_number():
    rows = save("rows.jsonl", '{"name": "a"}\n\n{"name" "b"}\n')
    with pytest.raises(InputError, match=r"rows\.jsonl: is not valid JSON.* line 3 "):
        plan(save("p.json", CARD | {"matrix": {"rows": rows}}))


def test_editing_the_brand_kit_redraws_only_the_jobs_that_use_the_edited_value():
    colors = {"a": "{{ paper }}", "b": "{{ colors.ink }}", "c": "{{ mix(paper, 'red', sin(t)) }}"}
    for name, color in colors.items():
        save(f"{name}.json", {"vars": "brand/kit.toml", "effect": "fill", "params": {"color": color}})
    before = [Fingerprints().of(job, "") for job in plan(".")]
    save("brand/kit.toml", Path("brand/kit.toml").read_text().replace("navy", "olive"))
    assert [Fingerprints().of(job, "") != old for job, old in zip(plan("."), before, strict=True)] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(
    "keys",
    [
        {"vars": "../brand/kit.toml"},
        {"vars": {"a": "../own.png"}, "layer": [{"effect": "picture", "params": {"image": "{{ a }}"}}]},
        {"vars": {"name": ""}, "matrix": {"rows": "../rows.jsonl"}},
    ],
)
def test_the_root_covers_variables_and_rows(keys):
    save("rows.jsonl", {"name": "a"})
    save("inside/p.json", {"effect": "fill", **keys})
    with confined_to("inside"), pytest.raises(InputError, match="outside the folder"):
        plan_jobs(["inside/p.json"], Path("inside/out"), {}, True)


def test_no_output_overwrites_a_file_of_variables(cli):
    save("kit.png", 'a = "red"')
    save("p.json", {"vars": "kit.png", "effect": "fill"})
    assert cli("run", "p.json", "-o", "kit.png").status == 2
    assert Path("kit.png").read_text() == 'a = "red"'


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("name.__class__", "no such part"),
        ("name.upper()", "not a function"),
        ("open('own.png')", "not a function"),
        ("sin", "unknown variable"),
        ("[x for x in name]", "may use only"),
        ("f'{1:99999999}'", "may use only"),
        ("9 ** 9 ** 9", "too large"),
        ("name * 99999999", "not a number"),
        ("-" * 400 + "1", "nested deeper"),
        ("1+" * 999 + "1", "limit for an expression"),
        ("big }}" + "{{ big }}" * 999 + "{{ 1", "size limit"),
        ("1 }}" + "{{ 1 }}" * 99999 + "{{ 1", "size limit"),
        ("1 / 0", "divides by zero"),
        ("t", "cannot be keyframed"),
        ("'", "no closing"),
    ],
    ids=lambda value: value[:20],
)
def test_expressions_cannot_reach_python_or_run_away(source, problem):
    with pytest.raises(InputError, match=problem):
        printed(f"{{{{ {source} }}}}", name="Ada", big="x" * 1_000_000)


def test_a_batch_refuses_too_many_expressions_before_it_reads_its_matrix():
    word = "".join(f"{{{{ a + {index} }}}}" for index in range(7500))
    with pytest.raises(InputError, match=r"p\.json: the scene's expressions"):
        plan(save("p.json", {"vars": {}, "effect": "text", "params": {"word": word}, "matrix": {"a": [1]}}))


def test_variables_that_multiply_in_nested_layers_are_refused():
    layer = {"effect": "fill"}
    for _ in range(7):
        layer = {"vars": {"a": ["{{ a }}"] * 50}, "layer": [layer]}
    with pytest.raises(InputError, match="size limit"):
        build_scene(vars={"a": 1}, layer=[layer])


TOKENS = "{{ }} ' \" a b t bass 0 1.5 1e999 - + * ** / % ( ) [ ] . , < == if else not or mix noise round min \\ \0 é"


@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from([*TOKENS.split(), " ", "\n"]), max_size=7).map(" ".join))
def test_any_expression_gives_a_value_or_an_input_error(source):
    template = f"{{{{ {source} }}}}"
    for layer in ({"scale": template}, {"params": {"word": template}}):
        try:
            scene = build_scene(vars={"a": "2", "b": {"a": [1]}}, layer=[{"effect": "text", **layer}])
            signals = [child.transform["scale"] for child in scene.tree().layers]
            assert all(one.range[0] <= one.at(0.7) <= one.range[1] for one in signals)
        except InputError:
            pass


def test_the_expression_library_is_imported_only_when_needed():
    code = "import sys, lightrender; lightrender.build_scene('fill').tree(); sys.exit('simpleeval' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
