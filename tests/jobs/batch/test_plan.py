"""Planning a batch's jobs and computing their fingerprints. These tests draw nothing."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from batch_support import preset, shader_preset, write
from lightrender import InputError
from lightrender.jobs.batch import fingerprint
from lightrender.jobs.batch.draw import with_relative_paths
from lightrender.jobs.batch.plan import Shard, plan_jobs
from lightrender.scene.presets import builtin_presets
from support import files_under


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(*paths, out="out", **overrides):
    return plan_jobs(paths, Path(out), overrides, True)


def files(*paths, **overrides):
    return {job.name: [output.path.as_posix() for output in job.outputs] for job in plan(*paths, **overrides)}


def fingerprints(*paths, renderer="one", **overrides):
    return [fingerprint.Fingerprints().of(job, renderer) for job in plan(*paths, **overrides)]


def test_files_folders_and_globs_give_the_same_jobs():
    preset("scenes/a.toml")
    preset("scenes/deep/v1.2.toml", outputs=["x/../clip.gif", "../poster.jpg"])
    write("scenes/deep/c.json", '{"effect": "fade-motion", "transparent": true}')
    expected = {
        "a": ["a.mp4", "a.png"],
        "deep/c": ["deep/c.webm", "deep/c.png"],
        "deep/v1.2": ["deep/clip.gif", "poster.jpg"],
    }
    assert files("scenes") == files("scenes/**/*.*") == files("./scenes/", "scenes/a.toml") == expected
    assert files("scenes/deep/c.json", "scenes/a.toml", "scenes/deep/v1.2.toml") == expected
    assert files("scenes/a.toml") == {"a": ["a.mp4", "a.png"]}


def test_built_in_presets_can_be_given_by_name():
    assert list(files("fade-motion/palettes")) == ["fade-motion/palettes"]
    assert {job.preset for job in plan()} == set(builtin_presets().values())


def test_every_job_has_a_poster_and_a_percent_sign_in_its_name_does_not_make_a_sequence():
    preset("100%dark.toml")
    preset("clip.toml", outputs=["clip.mp4"])
    assert files(".") == {
        "100%dark": ["100_dark.mp4", "100_dark.png"],
        "clip": ["clip.mp4", "batch-files/posters/clip.png"],
    }


def test_files_that_are_not_presets_are_skipped(caplog):
    preset("a.toml", timeline="moves.toml")
    write("moves.toml", "[[tap]]\nat = 1\n")
    write("pyproject.toml", "[project]\n")
    for unseen in (".git/x.toml", "node_modules/x.json", "out/batch-files/records/x.json", "out/manifest.json"):
        write(unseen, "broken")
    assert list(files(".")) == list(files("a.toml", "moves.toml")) == ["a"]
    assert caplog.messages == ["pyproject.toml: skipped, because it does not look like a preset"]
    with pytest.raises(InputError, match=r"pyproject\.toml: effect: is missing"):
        plan("pyproject.toml")


def test_a_matrix_expands_over_parameters_and_options():
    matrix = {"word": ["Hello, you", "Café"], "size": ["64x36", "36x64"], "angle": [-0.5]}
    preset("m.toml", matrix=matrix, params={"echoes": 9, "word": "lost"}, outputs=["{size}/a.mp4", "{word}.png"])
    jobs = plan("m.toml")
    assert [(job.scene.params.word, str(job.scene.size)) for job in jobs] == [
        (word, size) for word in matrix["word"] for size in matrix["size"]
    ]
    assert {(job.scene.params.echoes, job.scene.params.angle) for job in jobs} == {(9, -0.5)}
    assert files("m.toml")["m-café-36x64--0.5"] == ["36x64/a-café--0.5.mp4", "café-36x64--0.5.png"]


def test_similar_matrix_values_and_paths_get_distinct_safe_file_names():
    words = ["Hi", "hi!", "../../up", "?", "%d", "x" * 200, "x" * 199]
    preset("m.toml", matrix={"word": words}, outputs=["{word}.png"])
    names = [names[0] for names in files("m.toml").values()]
    assert len(set(names)) == len(words)
    assert all(name.removesuffix(".png").replace("-", "").isalnum() and len(name) < 60 for name in names)


def test_options_override_every_preset_and_matrix_and_keep_the_names():
    preset("m.toml", matrix={"size": ["720p", "story"]})
    jobs = plan("m.toml", size="8x8", seconds="1")
    assert [(job.name, str(job.scene.size), job.scene.seconds) for job in jobs] == [
        ("m-720p", "8x8", 1),
        ("m-story", "8x8", 1),
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"outputs": ["../up.mp4"]}, "outside the output folder"),
        ({"outputs": ["in/../../up.mp4"]}, "outside the output folder"),
        ({"outputs": ["{here}/up.mp4"]}, "outside the output folder"),
        ({"outputs": ["~/up.mp4"]}, "outside the output folder"),
        ({"outputs": ["Index.html"]}, "the batch itself uses"),
        ({"outputs": ["Batch-files/x.png"]}, "the batch itself uses"),
        ({"outputs": ["manifest.json/x.png"]}, "the batch itself uses"),
        ({"outputs": ["%d.png"], "seconds": 3600, "matrix": {"seed": list(range(10))}}, "1,080,010 files"),
        ({"timeline": "n" * 300}, "no such file"),
        ({"outputs": ["a\0.png"]}, "null character"),
        ({"outputs": [""]}, "the extension picks the format"),
        ({"outputs": ["x.mp5"]}, "Did you mean '.mp4'"),
        ({"outputs": ["GOOD.mp4"]}, "and so would"),
        ({"outputs": ["f%d.png", "f1.png"]}, "and so would"),
        ({"size": "33x33"}, "even sides"),
        ({"matrix": {"wrod": ["a"]}}, "Did you mean 'word'"),
        ({"matrix": {"word": "a"}}, "must be a list"),
        ({"matrix": {"word": []}}, "must be a list"),
        ({"matrix": {"word": ["a", "a"]}}, "more than once"),
        ({"matrix": {"params": {"word": ["a"]}}}, "straight under"),
        ({"matrix": [{"word": ["a"]}]}, "must be a table"),
        ({"matrix": {"echoes": [1, 0]}}, "(with echoes = 0)"),
        ({"matrix": {"word": ["a"]}, "outputs": ["{wrod}.mp4"]}, "Did you mean 'word'"),
        ({"matrix": {key: list(range(1, 1001)) for key in ("seed", "echoes", "angle")}}, "the limit"),
        ({"params": {"word": "\ue9ab"}}, "U+E9AB"),
    ],
)
def test_one_bad_preset_is_refused_before_any_is_drawn(cli, tmp_path, settings, message):
    preset("scenes/good.toml")
    path = preset("scenes/worse.toml", **settings)
    write(path, path.read_text("utf-8").replace("{here}", tmp_path.as_posix()))
    ran = cli("batch", "scenes", "--out", "out")
    assert ran.status == 2
    assert message in ran.err
    assert ran.err.startswith("error: scenes/worse.toml: ")
    assert not Path("out").exists()


def test_all_bad_presets_are_reported_together_and_a_bad_flag_only_once(cli):
    for name in "abc":
        preset(f"{name}.toml", **({} if name == "b" else {"fps": 0}))
    assert [line.removeprefix("error: ")[:6] for line in cli("batch", ".").err.splitlines()] == ["a.toml", "c.toml"]
    assert cli("batch", ".", "--fps", "999").err.count("--fps") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.toml", "no such file"),
        ("none/*.toml", "no .toml or .json file"),
        ("fade-motion/palets", "Did you mean 'fade-motion/palettes'"),
        *((f"a.toml --shard {shard}", "--shard: must be I/N") for shard in ("0/2", "3/2", "1", "1/0")),
        ("a.toml --jobs 0", "--jobs"),
        ("a.toml --tolerance nan", "--tolerance"),
        ("a.toml --compare missing", "no such folder"),
        ("a.toml --compare . --out .", "is the output folder"),
        ("a.toml --junit a.toml", "must name an .xml file"),
        ("a.toml --junit a.toml/x.xml", "a file is in the way"),
        ("a.toml --out a.toml", "a file is in the way"),
        ("a.toml --cluster=", "HOST:PORT"),
        ("a.toml --cluster 127.0.0.1", "HOST:PORT"),
    ],
)
def test_bad_flags_are_refused(cli, arguments, message):
    preset("a.toml")
    ran = cli("batch", *arguments.split())
    assert (ran.status, message in ran.err, list(Path().rglob("*.mp4"))) == (2, True, []), ran.err


def test_without_dask_the_error_names_the_extra_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightrender.jobs.batch.cluster.connection", None)
    assert "lightrender[cluster]" in cli("batch", preset("a.toml"), "--cluster", "any").err


def test_a_link_cannot_lead_out_of_the_output_folder(tmp_path):
    preset("a.toml", outputs=["link/a.png"])
    for folder in ("out", "elsewhere"):
        Path(folder).mkdir()
    Path("out/link").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="a link leads it out"):
        plan("a.toml")


def test_no_job_overwrites_an_input_of_another():
    shader_preset(".")
    preset("logo.toml")
    with pytest.raises(InputError, match=r"would overwrite logo\.png, which own\.toml reads"):
        plan(".", out=".")


@pytest.mark.parametrize("source", ["preset", "timeline"])
def test_no_frame_overwrites_a_preset_or_a_timeline(source):
    preset("a.toml", outputs=["%d.png"], timeline="moves.toml")
    write("moves.toml", "[[tap]]\nat = 1\n")
    link = Path("a.toml" if source == "preset" else "moves.toml")
    link.symlink_to(link.rename("1.png"))
    with pytest.raises(InputError, match=r"would overwrite 1\.png"):
        plan("a.toml", out=".")


@pytest.mark.parametrize("name", ["", "records", "differences", "differences/deep", "posters"])
def test_a_link_among_the_batchs_own_folders_is_refused(cli, tmp_path, name):
    write("elsewhere/a.png", "mine")
    link = Path("out/batch-files", name)
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "elsewhere")
    ran = cli("batch", preset("a.toml"), "--out", "out")
    assert (ran.status, f"{link}: is a link" in ran.err, files_under("elsewhere")) == (2, True, {"a.png": b"mine"})


def test_a_pipe_among_the_presets_is_refused_without_being_read():
    preset("a.toml")
    os.mkfifo("b.toml")
    with pytest.raises(InputError, match=r"b\.toml: .*not a file"):
        plan(".")


def test_any_failure_in_planning_names_its_preset(cli, monkeypatch):
    def overflow(*_):
        raise RecursionError("too deep")

    monkeypatch.setattr("lightrender.jobs.batch.plan.scene_from", overflow)
    ran = cli("batch", preset("a.toml"))
    assert (ran.status, ran.err) == (2, "error: a.toml: cannot be read: RecursionError: too deep\n")


def test_an_input_outside_the_working_folder_is_named_from_its_preset(tmp_path, monkeypatch):
    write("art/moves.toml", "[[tap]]\nat = 1\n")
    preset("scenes/a.toml", timeline="../art/moves.toml")
    Path("here").mkdir()
    monkeypatch.chdir("here")
    [job] = plan(str(tmp_path / "scenes"))
    assert with_relative_paths(f"{job.scene.timeline}: 1/2", job) == "../art/moves.toml: 1/2"


@pytest.mark.parametrize("count", [1, 2, 7])
def test_shards_are_disjoint_cover_every_job_and_share_evenly(count):
    jobs = plan(str(preset("m.toml", matrix={"seed": list(range(210))})))
    shards = [[job.name for job in jobs if Shard(number + 1, count).includes(job)] for number in range(count)]
    assert sorted(name for shard in shards for name in shard) == sorted(job.name for job in jobs)
    assert min(map(len, shards)) > 0.6 * len(jobs) / count


def test_a_fingerprint_ignores_the_location_and_formatting_of_a_preset():
    shader_preset("one")
    shutil.copytree("one", "two")
    lines = Path("two/own.toml").read_text().splitlines()
    Path("two/own.toml").write_bytes("\r\n".join(["\ufeff# A comment", *reversed(lines)]).encode())
    assert fingerprints("one") == fingerprints("two")


def test_a_fingerprint_changes_with_the_scene_its_timeline_and_the_renderer():
    preset("a.toml", timeline="moves.toml")
    write("moves.toml", "[[tap]]\nat = 1\n")
    changes = [{}, {"renderer": "two"}, {"seed": 1}, {"fps": "29.97"}, {"palette": "amber"}, {"palette": "#123456"}]
    seen = [fingerprints("a.toml", **change)[0] for change in changes]
    write("moves.toml", "[[tap]]\nat = 2\n")
    assert len({*seen, *fingerprints("a.toml")}) == len(changes) + 1


def test_a_default_that_is_written_out_does_not_change_the_fingerprint():
    preset("one/a.toml", layer=[{"effect": "text"}])
    preset("two/a.toml", layer=[{"effect": "text", "opacity": 1, "params": {"italic": False}}], fps=30, start=0)
    assert fingerprints("one") == fingerprints("two")


def test_swapping_two_includes_of_the_same_name_changes_the_fingerprint():
    write("a.frag", '#include "one/x.glsl"\n#include "two/x.glsl"\nvoid mainImage(out vec4 o, vec2 p) { o = vec4(X); }')
    preset("a.toml", effect="shader", params={"source": "a.frag"})
    texts, seen = ["#undef X\n#define X 0\n", "#undef X\n#define X 1\n"], []
    for first, second in (texts, texts[::-1]):
        write("one/x.glsl", first)
        write("two/x.glsl", second)
        seen += fingerprints("a.toml")
    assert seen[0] != seen[1]


def test_a_folder_of_media_and_a_hidden_layers_file_are_not_hashed():
    write("stock/unread.png", "")
    write("song.wav", "one")
    hidden = {"effect": "fill", "hidden": True, "sound": "song.wav"}
    preset("a.toml", effect="shader", params={"source": "silk", "media": "stock"}, layer=[hidden])
    before = fingerprints("a.toml")
    write("song.wav", "two")
    assert fingerprints("a.toml") == before


def test_only_the_version_and_the_code_that_draws_or_encodes_an_effect_cause_a_redraw(tmp_path, monkeypatch):
    shaders = shutil.copytree(fingerprint.shader_folder(), tmp_path / "shaders")
    package = shutil.copytree(fingerprint.package_folder(), tmp_path / "package")
    monkeypatch.setattr(fingerprint, "shader_folder", lambda: shaders)
    monkeypatch.setattr(fingerprint, "package_folder", lambda: package)
    assert all((package / part).exists() for part in fingerprint.DRAWING_CODE)

    def digests():
        return [fingerprint.code_digest.__wrapped__(effect) for effect in ("fade-motion", "bloom")]

    def changed_by(change, *arguments):
        before = digests()
        change(*arguments)
        return [a != b for a, b in zip(before, digests(), strict=True)]

    for name in ("lab/page/style/base.css", "lab/server.py", "cli/main.py", "jobs/doctor.py", "jobs/references/a.png"):
        assert changed_by(write, package / name, "") == [False, False], name
    for path in (package / "export/video.py", package / "jobs/render.py", shaders / "lib/hash.glsl"):
        assert changed_by(write, path, "") == [True, True], path
    assert changed_by(write, shaders / "fade_motion/new.frag", "") == [True, False]
    assert changed_by(write, package / "effects/bloom/new.py", "") == [False, True]
    write(package / "gpu/shared.py", 'gpu.program("halftone/new.frag")')
    assert changed_by(write, shaders / "halftone/new.frag", "") == [True, True]
    assert changed_by(monkeypatch.setattr, fingerprint.metadata, "version", lambda _: "99") == [True, True]


def test_a_preset_that_only_starts_from_another_is_found_in_a_folder():
    write("a.toml", 'preset = "relay/warm"')
    write("b.toml", 'preset = "a.toml"\nseed = 2')
    write("jest.config.json", '{"preset": "ts-jest"}')
    assert list(files(".")) == ["a", "b"]
