"""Drawing one clip in several processes, with `--jobs`."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from batch_support import has_ended, until, workers_of, write
from lightrender import InputError, Renderer, RenderError, build_scene, render
from lightrender.jobs import chunks, parallel, workers
from support import FILM, ROOT, files_under

TINY = {"size": "64x36", "seconds": 1}
FEEDBACK = "void mainImage(out vec4 o, in vec2 p) { o = fract(texture(iChannel0, p / iResolution.xy) + .03); }"
# This shader draws its first half second at once, and then never finishes a frame.
STALLING = "void mainImage(out vec4 c, in vec2 p) { c = vec4(0); while (iTime >= .5) c.x += sin(c.x + p.x); }"
# On a small machine, or for a tiny clip, `jobs` would start no workers. These tests start as many as it allows.
COMMAND = [
    sys.executable,
    "-c",
    "from lightrender.jobs import render; from lightrender.cli.main import main; "
    "render.workers_for = lambda _, jobs: jobs; main()",
]


@pytest.fixture(autouse=True)
def _in_scratch_folder_with_workers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lightrender.jobs.render.workers_for", lambda _, jobs: jobs)


@pytest.fixture
def render_workers():
    """Lists the workers that have started during the test."""
    before = set(workers_of(psutil.Process()))
    return lambda: [worker for worker in workers_of(psutil.Process()) if worker not in before]


def in_folder(folder, names):
    return [f"{folder}/{name}" for name in names]


@pytest.mark.parametrize(
    ("effect", "settings", "names"),
    [
        ("fade-motion", {"loop": True, "transparent": True, "bits": 16}, ["f/%d.png", "a.webm", "a.png"]),
        ("film", FILM | {"speed": 5, "loop": True, "sound": ROOT / "presets/film/chime.m4a"}, ["a.mp4", "a.gif"]),
        ("particles", {"max_size": "4kB"}, ["a.mp4"]),
        ("ray-trace", {"samples": 1}, ["a.mov"]),
    ],
    ids=["deep-alpha-loop", "film-with-sound", "budget", "report"],
)
def test_the_files_and_the_result_match_those_of_one_process(render_workers, monkeypatch, effect, settings, names):
    monkeypatch.setattr(Renderer, "makes_yuv", False)  # a GPU that draws alone would convert the colours itself
    scene = build_scene(effect, **TINY, **settings)
    alone = render(scene, in_folder("one", names))
    shares, seen_workers = [], set()

    def watch(stage, done):
        seen_workers.update(render_workers())
        if stage == "frames":
            shares.append(done)

    together = render(scene, in_folder("two", names), jobs=2, progress=watch)
    assert len(seen_workers) == 2
    assert not render_workers()
    assert files_under(Path("two")) == files_under(Path("one"))
    assert (together.seam, together.details) == (alone.seam, alone.details)
    assert together.stage_seconds.keys() == alone.stage_seconds.keys()
    assert shares == [frame / 30 for frame in range(1, 31)]


def test_only_one_chunk_per_worker_waits_on_the_disk(render_workers, monkeypatch):
    waiting = []
    read_chunk = parallel.read_chunk

    def slowly(files, size):
        """Imitates a slow encoder."""
        until(lambda: all(one.cpu_percent(0.05) == 0 for one in render_workers()))
        waiting.append(len(list(Path().glob(".lightrender-*/chunk-*"))))
        return read_chunk(files, size)

    monkeypatch.setattr(parallel, "read_chunk", slowly)
    render(build_scene("fill", **TINY | {"seconds": 3.2}), "a.mp4", jobs=3)
    assert len(waiting) == 12
    assert max(waiting) <= 4


def test_a_chunk_does_not_grow_with_the_clip():
    short, long = (next(chunks.chunks_of(build_scene("fill", seconds=seconds), 2)) for seconds in (60, 3600))
    assert short == long


def test_a_notice_from_the_workers_is_reported_once(caplog):
    """The caller and each worker check the scene, so all three give this notice."""
    render(build_scene("box-shadows", mode="blocks", flow=2, **TINY), "a.mp4", jobs=2)
    assert caplog.text.count("mode blocks does not use flow") == 1


def test_a_killed_worker_fails_the_render_and_loses_nothing(render_workers):
    write("a.mp4", "earlier")

    def kill_one(*_):
        for worker in render_workers()[:1]:
            worker.kill()

    with pytest.raises(RenderError, match=r"a worker process died \(Killed, signal 9\)"):
        render(build_scene("fill", **TINY | {"seconds": 10}), "a.mp4", jobs=2, progress=kill_one)
    assert not render_workers()
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.mp4", "earlier")]


def test_an_error_in_a_worker_is_reported_by_the_command():
    """The limit on file size is below the size of a chunk, but above that of the video."""
    write("a.mp4", "earlier")
    ran = subprocess.run(
        [*COMMAND, "relay", "--size", "640x360", "--seconds", "0.5", "--jobs", "2", "-o", "a.mp4"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 1
    assert ran.stderr.splitlines()[-1].startswith("error: a.mp4: not written: ")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.mp4", "earlier")]


@pytest.mark.llvmpipe
@pytest.mark.parametrize("how", ["ctrl-c while they load", "sigterm while they draw"])
def test_a_signal_leaves_no_process_and_no_file(how):
    write("a.mp4", "earlier")
    write("stalling.frag", STALLING)
    arguments = ["shader", "stalling.frag", "--size", "720p", "--seconds", "2", "--jobs", "2", "-o", "a.mp4", "--quiet"]
    arguments += ["--device", "cpu"]
    process = psutil.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, start_new_session=True)

    try:
        until(
            lambda: workers_of(process) if how.startswith("ctrl-c") else list(Path().glob(".lightrender-*/chunk-8-*"))
        )
        children = process.children(recursive=True)
        if how.startswith("ctrl-c"):
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.terminate()
        assert process.communicate(timeout=60) == (None, "interrupted\n")
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert process.returncode == 130
    until(lambda: all(map(has_ended, children)))
    assert sorted(path.name for path in Path().iterdir()) == ["a.mp4", "stalling.frag"]
    assert Path("a.mp4").read_text() == "earlier"


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """32 cores and plenty of memory, in no container."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(32))
    memory = psutil.virtual_memory()._replace(available=10**11)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr("lightrender.processes.cores.CONTROL_GROUP", tmp_path)


def chosen(effect="fill", jobs="auto", **settings):
    with Renderer(build_scene(effect, **{"seconds": 60} | settings)) as renderer:
        renderer.software = True  # a GPU never gets more than one worker
        return workers.workers_for(renderer, jobs)


@pytest.mark.usefixtures("machine")
def test_workers_are_started_only_where_they_save_time():
    assert [chosen(seconds=seconds) for seconds in (5, 15, 60)] == [1, 3, 8]
    assert [chosen(jobs=jobs) for jobs in (1, 3, 30)] == [1, 3, 8]
    assert chosen(size="64x36") == chosen(size="64x36", jobs=4) == 1
    assert chosen(layer=[{"effect": "particles"}]) == 1
    assert chosen("shader", source="silk") == 8
    source = write("b.frag", FEEDBACK)
    assert chosen("shader", source=source, buffer_a=source, channel0="buffer-a") == 1
    with Renderer(build_scene("fill", seconds=60)) as renderer:
        renderer.software = False
        assert workers.workers_for(renderer, "auto") == workers.workers_for(renderer, 4) == 1
        with pytest.raises(InputError, match="jobs: must be"):
            workers.workers_for(renderer, 0)


@pytest.mark.usefixtures("machine")
@pytest.mark.parametrize(
    ("name", "limit", "count"),
    [("cpu.max", "200000 100000", 1), ("cpu.max", "max 100000", 8), ("memory.max", str(4 * 10**9), 3)],
)
def test_a_containers_limits_reduce_the_number_of_workers(name, limit, count):
    write(name, limit)
    assert chosen() == count


@pytest.mark.usefixtures("machine")
def test_a_batch_takes_a_worker_for_each_core_that_has_memory_for_one():
    assert [workers.batch_workers(jobs) for jobs in (None, 3, 64)] == [16, 3, 32]
    write("cpu.max", "400000 100000")
    write("memory.max", str(8 * 10**9))
    assert workers.batch_workers(None) == 4
    assert workers.workers_that_fit(build_scene("fill", size=size) for size in ("64x36", "7680x4320")) == 1


def test_jobs_defaults_to_auto_only_on_the_command_line(cli, monkeypatch):
    asked = []
    monkeypatch.setattr("lightrender.jobs.render.workers_for", lambda _, jobs: asked.append(jobs) or 1)
    render(build_scene("fill", **TINY), "a.mp4")
    assert cli("fill", "--size", "64x36", "--seconds", "0.1").status == 0
    assert cli("run", "--jobs", "3", "relay/warm", "--size", "64x36", "--seconds", "0.1").status == 0
    assert asked == [1, "auto", 3]
