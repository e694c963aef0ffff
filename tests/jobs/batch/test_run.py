"""Batches on one machine."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import psutil
import pytest
from batch_support import (
    FOREVER,
    TINT,
    drawn,
    has_ended,
    leftovers,
    manifest,
    preset,
    shader_preset,
    statuses,
    until,
    workers_of,
    write,
)
from lightrender.export.scratch import Scratch
from lightrender.jobs.batch import plan, records
from lightrender.jobs.batch.fingerprint import Fingerprints, renderer_name
from lightrender.scene.presets import builtin_presets
from PIL import Image
from support import COMMAND, decode

ENDLESS = {"seconds": 3600, "fps": 240}
# Runs in each new process, and simulates a library that crashes on certain files.
FAULTY_READER = """
import os, sys

def watch(event, arguments):
    if event == "open" and str(arguments[0]).endswith("crashes/logo.png"):
        os.kill(os.getpid(), 9)
    if event == "open" and str(arguments[0]).endswith("overflows/logo.png"):
        raise ZeroDivisionError("in a library")

sys.addaudithook(watch)
"""


@pytest.fixture
def batch(cli):
    return lambda *more: cli("batch", "scenes", "--out", "out", "--json", *more)


@pytest.fixture
def start(cli):
    """A batch in a process of its own."""
    started = []

    def run(*arguments):
        started.append(psutil.Popen([*COMMAND, "batch", *arguments, "--out", "out"], stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        if process.poll() is None:
            process.kill()
        process.communicate()


def is_encoding(job_index):
    return list(Path("out").glob(f".lightrender-*/{job_index}/.lightrender-*/output.mp4"))


def test_every_built_in_preset_renders_in_one_batch_and_is_then_skipped(cli):
    smoke = "batch --out out --size 64x36 --seconds 0.1 --quality draft --no-expect --json"
    first = cli(*smoke.split())
    assert first.status == 0, first.err
    assert {job["preset"] for job in first.json["jobs"]} == {path.as_posix() for path in builtin_presets().values()}
    for job in first.json["jobs"]:
        assert (job["status"], job["size"]) == ("drawn", "64x36")
        assert all(output["bytes"] > 100 for output in job["outputs"])
    assert set(statuses(cli(*smoke.split())).values()) == {"skipped"}


def test_memory_does_not_grow_with_the_number_of_jobs(start):
    preset("m.toml", size="1280x720", outputs=["a.jpg"], params={"echoes": 4}, matrix={"seed": list(range(24))})
    process, megabytes = start("m.toml", "--jobs", "1"), []
    for line in process.stderr:
        if line.startswith("drawn") and len(megabytes) < 22:  # stop before the end, when the batch may exit
            megabytes.append(sum(one.memory_info().rss for one in [process, *workers_of(process)]) / 1e6)
    assert process.wait() == 0
    # Leaking one frame would cost 3.7 MB for each job.
    assert min(megabytes[-6:]) < max(megabytes[2:8]) + 20, megabytes


def test_the_manifest_describes_the_files_that_were_written(batch, cli):
    preset("scenes/a.toml", outputs=["a.mp4", "frames/%02d.png", "a.jpg"], crf=20, bits=8)
    preset("scenes/b.toml", outputs=["b.png"], crf=20)
    ran = batch("--jobs", 2)
    assert ran.json == manifest("out") | {"notices": ["b: crf applies to none of these outputs"]}
    assert (ran.json["version"], ran.json["counts"]) == (1, {"drawn": 2, "skipped": 0, "failed": 0})
    job = ran.json["jobs"][0]
    clip, sequence, poster = job["outputs"]
    assert [(one["path"], one["frames"]) for one in job["outputs"]] == [
        ("a.mp4", 3),
        ("frames/%02d.png", 3),
        ("a.jpg", 1),
    ]
    for output in (clip, poster):
        content = Path("out", output["path"]).read_bytes()
        assert (output["bytes"], output["sha256"]) == (len(content), hashlib.sha256(content).hexdigest())
    assert sequence["bytes"] == sum(path.stat().st_size for path in Path("out/frames").iterdir())
    assert job["draw_seconds"] > 0
    assert not leftovers("out")
    cli("run", "scenes/a.toml", "-o", "alone.mp4")
    assert np.array_equal(decode("alone.mp4").frames, decode("out/a.mp4").frames)


def test_a_job_does_not_depend_on_the_jobs_that_its_worker_drew_before(batch, cli):
    """`seed` and `size` leave some of the previous job's resources valid, and each damaged shader fails."""
    matrix = {"size": ["64x36", "48x48"], "seed": [1, 2]}
    for effect in ("fade-motion", "particles", "raking-light"):
        preset(f"scenes/{effect}.toml", effect=effect, outputs=[f"{effect}.png"], matrix=matrix)
    write("scenes/broken.frag", "void mainImage(out vec4 o, in vec2 p) { o = missing; }")
    preset("scenes/g.toml", effect="shader", params={"source": "broken.frag"})
    assert batch("--jobs", 1).json["counts"] == {"drawn": 12, "skipped": 0, "failed": 1}
    for effect in ("fade-motion", "particles", "raking-light"):
        cli(effect, "--size", "48x48", "--seed", 2, "--seconds", 0.1, "-o", "alone.png")
        assert Path("alone.png").read_bytes() == Path(f"out/{effect}-48x48-2.png").read_bytes()


def test_a_matrix_that_workers_plan_gives_the_same_jobs_and_errors(batch, monkeypatch):
    monkeypatch.setattr("lightrender.jobs.batch.run.batch_workers", lambda _: 2)
    preset("scenes/a.toml", effect="fill", outputs=["a.png"], matrix={"color": ["red", "blue", "green"]})
    assert len(drawn(batch())) == 3
    monkeypatch.setattr("lightrender.jobs.batch.plan.MIN_VARIANTS_FOR_WORKERS", 2)
    assert list(statuses(batch()).items()) == [(f"a-{color}", "skipped") for color in ("red", "blue", "green")]
    preset("scenes/a.toml", effect="fill", matrix={"color": ["red", "nonsense"]})
    ran = batch()
    assert (ran.status, ran.err.count("(with color = ")) == (2, 1)


def test_only_changed_jobs_are_drawn_again(batch):
    for name in ("edited", "deleted", "damaged", "forgotten", "kept"):
        preset(f"scenes/{name}.toml", outputs=[f"{name}.png"])
    preset("scenes/frames.toml", outputs=["f/%d.png"])
    assert len(drawn(batch())) == 6
    kept = Path("out/kept.png").stat()
    assert drawn(batch()) == []

    preset("scenes/edited.toml", outputs=["edited.png"], seed=1)
    Path("scenes/kept.toml").touch()
    Path("out/deleted.png").unlink()
    Path("out/f/1.png").unlink()
    whole = Path("out/damaged.png").read_bytes()
    Path("out/damaged.png").write_bytes(whole[:99] + bytes([whole[99] ^ 1]) + whole[100:])
    write(Path("out") / records.record_path(plan.plan_jobs(["scenes/forgotten.toml"], Path("out"), {}, True)[0]), "{")
    assert drawn(batch()) == ["damaged", "deleted", "edited", "forgotten", "frames"]
    assert Path("out/damaged.png").read_bytes() == whole
    assert Path("out/kept.png").stat().st_mtime_ns == kept.st_mtime_ns
    assert len(drawn(batch("--force"))) == 6


def test_a_changed_logo_or_include_redraws_only_the_job_that_uses_it(batch):
    for name in ("logo", "include", "kept"):
        shader_preset(f"scenes/{name}", outputs=["a.png"])
    assert len(drawn(batch())) == 3
    Image.radial_gradient("L").save("scenes/logo/logo.png")
    write("scenes/include/glsl/lib/tint.glsl", TINT.replace("uv.x", "uv.y"))
    assert drawn(batch()) == ["include/own", "logo/own"]


def test_failures_do_not_stop_other_jobs_and_are_escaped_in_junit(batch):
    name = '<b> & "it\'s" \x01'
    preset("scenes/a-blocked.toml", outputs=["blocked.png"])
    Path("out/blocked.png").mkdir(parents=True)
    preset("scenes/b-no-device.toml", device=999)
    preset(f"scenes/{name}.toml", matrix={"word": ["]]> <&'\">"]}, outputs=["fine.png"])
    preset("scenes/slow.toml", seconds=0.5, outputs=["slow.png"], expect=[{"peak_at": [50, 60]}])
    shader_preset("scenes/typo")
    write("scenes/typo/glsl/lib/tint.glsl", "vec4 tint(vec2 uv) { return nothing; }\n")
    for passed in ("drawn", "skipped"):
        ran = batch("--junit", "reports/junit.xml", "--quiet")
        assert ran.status == 1
        assert list(statuses(ran).values()) == [passed, "failed", "failed", "failed", "failed"]
        assert all(
            message in ran.err for message in ("blocked.png: not written", "no such device", "peak_at", "tint.glsl:1")
        )
    suite = ElementTree.parse("reports/junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "errors", "failures")] == ["5", "3", "1"]
    assert suite[0].get("name").startswith(name.replace("\x01", "\\u0001"))
    assert "word = ]]> <&'\">" in suite[0].findtext("system-out")
    assert "peak_at" in suite[3].find("failure").get("message")
    assert Path("out/slow.png").exists()
    assert not leftovers(".")


def test_timings_are_measured_over_the_presets_own_length(batch):
    shader = "void mainImage(out vec4 o, in vec2 p) { o = vec4(vec3(max(0.0, 1.0 - 5.0 * abs(iTime - 0.5))), 1.0); }"
    write("scenes/flash.frag", shader)
    expect = [{"peak_at": [0.48, 0.52], "half_life_seconds": [0.08, 0.12]}]
    preset("scenes/a.toml", effect="shader", seconds=1, params={"source": "flash.frag"}, expect=expect)
    [job] = batch("--seconds", 0.1).json["jobs"]
    assert (job["status"], job["timing"]["ok"], job["outputs"][0]["frames"]) == ("drawn", True, 3)
    assert batch("--no-expect").json["jobs"][0]["timing"] is None


def test_posters_are_compared_with_an_earlier_run(batch):
    for name in ("same", "noisy", "spotted", "resized", "broken", "new"):
        preset(f"scenes/{name}.toml", outputs=[f"{name}.png"])
    batch()
    shutil.copytree("out", "old")
    pixels = np.asarray(Image.open("out/same.png"))
    Image.fromarray(pixels ^ 1).save("old/noisy.png")
    spotted = pixels.copy()
    spotted[8:12, 16:20] ^= 128  # a quarter of one block
    Image.fromarray(spotted).save("old/spotted.png")
    Image.fromarray(pixels[1:]).save("old/resized.png")
    write("old/broken.png", "no picture")
    Path("old/new.png").unlink()

    ran = batch("--compare", "old")
    found = {job["name"]: job["comparisons"][0] for job in ran.json["jobs"]}
    assert {name: (one["status"], one["difference"]) for name, one in found.items()} == {
        "same": ("same", 0),
        "noisy": ("same", 1),
        "spotted": ("changed", 32),
        "resized": ("changed", None),
        "broken": ("changed", None),
        "new": ("new", None),
    }
    assert (ran.status, ran.json["counts"]["failed"]) == (1, 3)
    assert "old lacks new.png" in ran.err
    image = Path("out", found["spotted"]["image"])
    marked = np.asarray(Image.open(image), int)
    assert np.array_equal(marked[..., 0] > marked[..., 1], (spotted != pixels).any(axis=2))
    assert statuses(batch("--compare", "old", "--tolerance", 32))["spotted"] == "skipped"
    assert not image.exists()


def test_shards_merge_by_copying_their_folders(batch, cli):
    preset("scenes/m.toml", outputs=["a.png"], matrix={"seed": [1, 2, 3, 4, 5]})
    shards = [drawn(cli("batch", "scenes", "--out", f"part{n}", "--shard", f"{n}/2", "--json")) for n in (1, 2)]
    assert all(shards)
    assert sorted(shards[0] + shards[1]) == [f"m-{seed}" for seed in range(1, 6)]
    for part in ("part1", "part2"):
        shutil.copytree(part, "out", dirs_exist_ok=True)
    assert batch().json["counts"] == {"drawn": 0, "skipped": 5, "failed": 0}
    assert drawn(batch("--shard", "1/1000000")) == []


def test_after_a_kill_the_next_run_resumes_and_clears_only_abandoned_scratch_folders(batch, start):
    preset("scenes/a.toml")
    preset("scenes/b.toml", **ENDLESS)
    preset("scenes/c.toml")
    process = start("scenes", "--jobs", "1")
    until(lambda: is_encoding(1))
    children = process.children(recursive=True)
    process.kill()
    until(lambda: all(map(has_ended, children)))
    assert leftovers("out")
    assert not Path("out/b.mp4").exists()

    preset("scenes/b.toml")
    assert drawn(batch()) == ["b", "c"]
    assert not leftovers("out")
    assert [len(decode(f"out/{name}.mp4").frames) for name in "abc"] == [3, 3, 3]
    with Scratch(Path("out"), Path("out")) as other_shard:
        in_use = write(other_shard.folder / "half.mp4", "")
        assert drawn(batch()) == []
        assert in_use.exists()


@pytest.mark.llvmpipe
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_batch_leaves_no_process_or_scratch_even_if_a_draw_is_stuck(start, number):
    """One job would run for an hour, and the other's first draw for longer. The second job's ffmpeg is suspended."""
    preset("scenes/a.toml", **ENDLESS)
    write("scenes/forever.frag", FOREVER)
    preset("scenes/b.toml", effect="shader", size="1920x1080", device="cpu", params={"source": "forever.frag"})
    process = start("scenes", "--jobs", "2", "--quiet")
    until(lambda: is_encoding(0) and all(worker.children() for worker in workers_of(process)))
    [stuck] = [one for one in process.children(recursive=True) if "1920x1080" in one.cmdline()]
    busy_since = sum(stuck.parent().cpu_times()[:2])
    until(lambda: sum(stuck.parent().cpu_times()[:2]) > busy_since + 0.5)
    stuck.suspend()
    children = process.children(recursive=True)
    process.send_signal(number)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("interrupted\n", 130)
    until(lambda: all(map(has_ended, children)))
    assert not list(Path("out").iterdir())


def test_a_file_that_crashes_its_reader_fails_only_its_own_job(batch, tmp_path, monkeypatch):
    for name in ("crashes", "fine", "overflows"):
        shader_preset(f"scenes/{name}", outputs=["a.png"])
    write("hooks/sitecustomize.py", FAULTY_READER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hooks"))
    crashes, fine, overflows = batch().json["jobs"]
    assert "the process that opened the job's files died (Killed" in crashes["error"]
    assert (fine["status"], overflows["error"]) == ("drawn", "ZeroDivisionError: in a library")


def test_a_damaged_record_or_a_pipe_for_an_output_does_not_end_the_batch(batch):
    preset("scenes/m.toml", outputs=["a.png"], matrix={"seed": [1, 2]})
    batch()
    for path in Path("out/batch-files/records").iterdir():
        write(path, path.read_text().replace('"path": "a-1.png"', '"path": "other.png"'))
    Path("out/a-2.png").unlink()
    os.mkfifo("out/a-2.png")
    assert statuses(batch()) == {"m-1": "drawn", "m-2": "failed"}


def test_a_crash_fails_only_its_own_job(start):
    preset("scenes/a.toml", **ENDLESS)
    preset("scenes/b.toml")
    process = start("scenes", "--jobs", "1")
    until(lambda: is_encoding(0))
    workers_of(process)[0].kill()
    assert process.wait() == 1
    crashed, other = manifest("out")["jobs"]
    assert ("signal 9" in crashed["error"], other["status"]) == (True, "drawn")


def test_the_work_of_skipping_grows_linearly(batch):
    """Work is counted in function calls. The jobs share one real render's record, since only skipping them is measured."""
    preset("scenes/m.toml", outputs=["a.png"], matrix={"seed": [0]})
    batch()
    [record_file], renderer = Path("out/batch-files/records").iterdir(), renderer_name("auto")
    record = records.JobRecord.model_validate_json(record_file.read_text())

    def calls_to_skip(count):
        preset("scenes/m.toml", outputs=["a.png"], matrix={"seed": list(range(1, count + 1))})
        for job in plan.plan_jobs(["scenes"], Path("out"), {}, True):
            shutil.copy("out/a-0.png", "out" / job.posters[0])
            own = record.model_dump_json().replace("a-0.png", job.posters[0].name)
            write("out" / records.record_path(job), own.replace(record.fingerprint, Fingerprints().of(job, renderer)))
        calls = iter(range(10**9))
        sys.setprofile(lambda *_: next(calls))
        try:
            ran = batch("--jobs", 1)  # the calls in workers would not be counted
        finally:
            sys.setprofile(None)
        assert ran.json["counts"]["skipped"] == count
        return next(calls)

    few, more, most = map(calls_to_skip, (20, 120, 220))
    assert most - more < 1.03 * (more - few)


@pytest.mark.parametrize("name", ["index.html", "manifest.json"])
def test_another_sites_files_are_not_replaced(batch, name):
    preset("scenes/a.toml")
    mine = write(f"out/{name}", "mine")
    ran = batch()
    assert (ran.status, mine.read_text(), list(Path("out").iterdir())) == (2, "mine", [mine])
    assert "is not from a batch" in ran.err


def test_a_notice_that_several_jobs_share_is_reported_once(batch):
    preset("scenes/m.toml", outputs=["a.png"], crf=20, matrix={"seed": [1, 2, 3]})
    ran = batch()
    assert ran.json["notices"] == ["m-1 and 2 more: crf applies to none of these outputs"]
    assert ran.err.count("note:") == 1
    assert [len(job["notices"]) for job in ran.json["jobs"]] == [1, 1, 1]
