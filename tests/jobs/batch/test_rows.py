"""Rows of a matrix, in the preset and from a CSV."""

import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from batch_support import drawn, preset, write
from lightrender import InputError, Renderer, build_scene
from lightrender.jobs.batch.cluster.parcel import Parcel
from lightrender.jobs.batch.plan import plan_jobs
from lightrender.jobs.batch.rows import are_rows
from lightrender.scene.paths import confined_to
from PIL import Image
from support import ROOT, schema_validator

FILM = """
size = "64x36"
[[shot]]
seconds = 1
effect = "fill"
layer = [{ effect = "text", params = { word = "own" } }]
"""
# Each is a name, a word, line_height and italic. The preset's own line_height is 2.
MEANT = [("a", "007", 1.5, True), ("b", 'One, "two";\nthree', 2, False)]


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(path="m.toml"):
    return plan_jobs([str(path)], Path("out"), {}, True)


def from_csv(content, lists=None, **settings):
    Path("v.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return plan(preset("m.toml", matrix={"rows": "v.csv"} | (lists or {}), **settings))


def first_files(jobs):
    return [job.outputs[0].path.as_posix() for job in jobs]


@pytest.mark.parametrize(
    "text",
    [
        'name,word,line_height,italic\na,007,1.5,true\nb,"One, ""two"";\nthree",,false',
        '\ufeffname;word;line_height;italic\r\na;007;1,5;TRUE\r\nb;"One, ""two"";\nthree";;FALSE\r\n',
        'name\tword\tline_height\titalic\ra\t007\t1,50\t1\rb\t"One, ""two"";\rthree"\t\t\r',
        'sep=|\nname|word|line_height|italic\na|007|150%|yes\nb|"One, ""two"";\nthree"\n',
        '"Name", " WORD ", Line Height ,Italic,,\n,,,,,\n a ,007 ,"1,5",True,,\n\nb, "One, ""two"";\nthree", ,,,\n,,,,,\n',
        'Table 1;;;;\n\n;name;word;line-height;italic;# why\n;a;007;1,5;TRUE;Bond\n;b;"One, ""two"";\nthree"\n;;;;;later\n',
        'name\tword\tline_height\titalic\r\na\t007\t1.5\tTRUE\r\nb\t"One, ""two"";\nthree"\r\n'.encode("utf-16"),
    ],
    ids=["plain", "excel", "tabs", "sep", "untidy", "titled", "utf-16"],
)
def test_a_csv_means_the_same_however_it_was_saved(text):
    read = [(job.matrix["name"], job.scene.params) for job in from_csv(text, params={"line_height": 2})]
    assert [(name, params.word, params.line_height, params.italic) for name, params in read] == MEANT


@pytest.mark.parametrize("text", ["word;# why, and for whom\na, b;c\n", "# its font, size, seed\tword\nc\ta, b\n"])
def test_commas_in_the_heading_of_notes_are_not_the_delimiter(text):
    assert [job.scene.params.word for job in from_csv(text)] == ["a, b"]


def test_in_a_single_column_commas_and_semicolons_are_text():
    jobs = from_csv('word\n2026\nOne, two; three\n"Four, five"\n#launch\n')
    assert [job.scene.params.word for job in jobs] == ["2026", "One, two; three", "Four, five", "#launch"]


def test_thousands_separators_are_removed_from_numbers_but_not_from_words():
    jobs = from_csv("word;seed\n25 000;25\u00a0000\n1.250;\uff11\uff12\n")
    assert [(job.scene.params.word, job.scene.seed) for job in jobs] == [("25 000", 25000), ("1.250", 12)]


def test_rows_multiply_with_lists_and_name_their_files():
    text = "name,word\n日本語,本日\nعربي,اليوم\nE\u0301te\u0301 v1.2,Hi\n,No name!\n"
    jobs = from_csv(text, {"size": ["og", "story"]}, outputs=["{name}.png"])
    names = ["日本語", "عربي", "Été v1.2", "no-name"]
    assert first_files(jobs) == [f"{name}-{size}.png" for name in names for size in ("og", "story")]
    assert [(job.scene.params.word, job.scene.size.width) for job in jobs[:3]] == [
        ("本日", 1200),
        ("本日", 1080),
        ("اليوم", 1200),
    ]
    assert jobs[0].matrix == {"name": "日本語", "word": "本日", "size": "og"}
    assert first_files(from_csv(text))[0] == "m-日本語.mp4"
    assert first_files(from_csv("size,word\nog,Hi you\n", outputs=["{size}/{word}.png"])) == ["og/hi-you.png"]


def test_rows_without_names_keep_their_files_when_others_move():
    before = first_files(from_csv("word,seed\nhi,1\nhi,2\nyou,3\n"))
    after = first_files(from_csv("word,seed\nnew,0\nyou,3\nhi,2\nhi,1\n"))
    assert len(set(before)) == 3
    assert after[:0:-1] == before


def test_rows_in_the_preset_and_in_a_csv_can_set_a_layer():
    headed = (
        '[[matrix.rows]]\nname = "a"\nshot.1.layer.1.word = "Hi"\nshot.1.seconds = 2\n[[matrix.rows]]\nname = "b"\n'
    )
    inline = '[matrix]\nrows = [{ name = "a", "shot.1.layer.1.word" = "Hi", "shot.1.seconds" = 2 }, { name = "b" }]'
    write("v.csv", "name,Shot.1.Layer.1.Word,shot.1.seconds\na,Hi,2 s\nb,,\n")
    for matrix in (headed, inline, '[matrix]\nrows = "v.csv"\nshot.1.layer.1.opacity = [1]'):
        scenes = [job.scene for job in plan(write("m.toml", FILM + matrix))]
        assert [(scene.shot[0].layer[0].params.word, scene.seconds) for scene in scenes] == [("Hi", 2), ("own", 1)]
        schema_validator().validate(tomllib.loads(FILM + matrix))
    write("v.csv", "shot.1.layer.1.word,shot.1.layer.1.opacity\nHi,2\n")
    with pytest.raises(InputError, match=r"^v.csv: row 2, column shot.1.layer.1.opacity: must be a number from 0 to 1"):
        plan(write("m.toml", FILM + '[matrix]\nrows = "v.csv"'))


def test_a_list_of_numbers_named_rows_is_an_ordinary_list():
    assert not are_rows([4, 8])
    with pytest.raises(InputError, match=r"matrix.rows: is not an option or a parameter of fade-motion"):
        plan(preset("m.toml", matrix={"rows": [4, 8]}))


def test_paths_are_relative_to_the_csv(tmp_path):
    Path("data/art").mkdir(parents=True)
    for folder in (".", "data"):
        shutil.copy(ROOT / "render/media/fonts/Geist-Bold.ttf", f"{folder}/own.ttf")
    Image.new("RGB", (8, 8)).save("data/art/a, b.png")
    Image.new("RGB", (8, 8)).save("beside-the-preset.png")
    write("data/v.csv", "word;font;logo\nown.ttf;own.ttf, pixel;art/a, b.png\nb;sans;../beside-the-preset.png\n")
    first, second = (job.scene.params for job in plan(preset("m.toml", matrix={"rows": "data/v.csv"})))
    assert (first.word, first.font) == ("own.ttf", (tmp_path / "data/own.ttf", "pixel"))
    assert first.logo == tmp_path / "data/art/a, b.png"
    assert (second.font, second.logo.resolve()) == ("sans", tmp_path / "beside-the-preset.png")
    write("data/v.csv", "logo\nbeside-the-preset.png\n")
    with pytest.raises(InputError, match=r"v.csv: row 2, column logo: no such file"):
        plan()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word\nÉté\n".encode("cp1252"), "v.csv: is not UTF-8 text .* CSV UTF-8"),
        ("\n,,\n", "v.csv: is empty"),
        ("name,word\n,\n", "v.csv: has a header but no rows"),
        ("name,wrod\na,b\n", "v.csv: row 1, column wrod: is not an option .* Did you mean 'word'"),
        ("wrod\nb\n", "v.csv: row 1, column wrod: .* Did you mean 'word'"),
        ("word,Word\na,b\n", "v.csv: row 1: has two columns named word"),
        ("word,angle\na,0,5\n", "v.csv: row 2, column 3: '5' has no heading"),
        ('word,seed\n"a,1\nb,2\n', "v.csv: row 2: is not valid CSV"),
        ("word,seed\n#REF!,1\n", "v.csv: row 2, column word: #REF! is a formula error"),
        (
            'word,seed\n"a\nb",1\n\nc,x\nd,y\n',
            "v.csv: row 4, column seed: must be a number.*\nv.csv: row 5, column seed",
        ),
        ("word;seconds\na;1,250\n", "v.csv: row 2, column seconds: .*1,250.* thousands"),
        ("word;seed\na;12.000\n", "v.csv: row 2, column seed: .*12.000.* thousands"),
        ("word,remarks\na,b\n", "column remarks: .* notes begins with #"),
        ("word,italic\na,perhaps\n", "v.csv: row 2, column italic: .*perhaps"),
        ("word,size\na,og\n", "v.csv: row 2, column size: is also set by the list matrix.size"),
        ("word,params.word\na,b\n", "v.csv: row 2, column params.word: is also set by word"),
        ("word\na\nb\na\n", "v.csv: row 4: is the same as row 2"),
        ("name,word\nÉa,1\ne\u0301A,2\n", "v.csv: row 3, column name: 'éA' is the name of row 2 too"),
        ("name\na.png\n", "v.csv: row 2, column name: 'a.png' has an extension"),
        ("seed\n" + "".join(f"{seed}\n" for seed in range(5001)), "makes 10,002 jobs"),
        ("seed\n" + "1\n" * 20_000, "v.csv: row 10002: is past the limit"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_bad_csv_is_refused_with_its_row_and_column(content, message):
    with pytest.raises(InputError, match=message):
        from_csv(content, {"size": ["8x8", "16x16"]})


@pytest.mark.parametrize(
    "name",
    ["../a", "a/b", "a\\b", "/a", "..", ".a", "-a", "a.", "~", "c:a", "NUL", "a%04d", "{size}", "a\u202eb", "é" * 61],
)
def test_a_row_name_that_is_not_a_safe_file_name_is_refused(name):
    with pytest.raises(InputError, match=r"m.toml: matrix.rows: row 2, name: "):
        plan(preset("m.toml", matrix={"rows": [{"name": "fine"}, {"name": name}]}, outputs=["{name}.png"]))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"word": "a"}, "b"], "matrix.rows: row 2: must be a table"),
        ({"word": "a"}, r"\[\[matrix.rows\]\]"),
        ([{"echoes": 0}], "matrix.rows: row 1, echoes: must be a number"),
        (
            [{"word": "a", "seed": 1}, {"word": "a", "seed": 2}],
            "would write out/a.png, and so would .*row 1, .*row 2, ",
        ),
        ([{"seed": 1}], "{word} is not in the matrix or this row"),
        ("gone.csv", "matrix.rows: no such file: gone.csv"),
        ("m.toml", "Save the sheet as CSV"),
    ],
)
def test_bad_rows_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        plan(preset("m.toml", matrix={"rows": rows}, outputs=["{word}.png"]))


def test_the_csv_and_the_files_that_it_names_must_be_inside_the_root():
    write("outside.csv", "word\nsecret\n")
    write("root/data/v.csv", "timeline\n../../outside.csv\n")
    for rows, message in {
        "../outside.csv": "outside.csv: is outside",
        "data/v.csv": "column timeline: .* is outside",
    }.items():
        with confined_to("root"), pytest.raises(InputError, match=message):
            plan_jobs([str(preset("root/m.toml", matrix={"rows": rows}))], Path("root/out"), {}, True)


def test_a_cluster_gets_a_rows_files_and_not_the_other_rows(tmp_path):
    Image.new("RGB", (8, 8)).save("logo.png")
    job, _ = from_csv("word,logo\nmine,logo.png\ntheirs,\n")
    parcel = Parcel.pack(job)
    assert [Path(place).name for place in parcel.files] == ["logo.png"]
    assert b"theirs" not in parcel.job
    assert parcel.unpack(tmp_path / "worker").scene.params.logo.is_relative_to(tmp_path / "worker")


def test_rows_are_drawn_with_their_settings_and_only_an_edited_row_is_redrawn(cli):
    write("v.csv", "name,word,palette\nja,本日 🚀,\nar,اليوم,#19c37d\n")
    preset("m.toml", matrix={"rows": "v.csv"}, outputs=["{name}.png"])
    assert drawn(cli("batch", "m.toml", "--out", "out", "--json")) == ["m-ar", "m-ja"]
    with Renderer(build_scene("fade-motion", size="64x36", word="اليوم", palette="#19c37d"), still=True) as alone:
        assert np.array_equal(Image.open("out/ar.png"), alone.frame())
    write("v.csv", "name;word;palette\nar;اليوم;#19c37d\nja;明日;\n")
    assert drawn(cli("batch", "m.toml", "--out", "out", "--json")) == ["m-ja"]
    assert "Render it with `lightrender batch`" in cli("run", "m.toml").err
