"""Batches on a real Dask scheduler. The workers are local processes, each in its own folder, on the loopback address."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from batch_support import drawn, leftovers, manifest, preset, shader_preset, statuses, until, write
from lightrender.jobs.batch.cluster import connection
from lightrender.media.ffmpeg import run_ffmpeg
from media.type.specimens import UNASSIGNED, box_font
from PIL import Image
from press import write_press
from support import COMMAND, SWIRL, decode

DASK = [sys.executable, "-m", "dask"]
# Run in each worker. It shares a disk with the test, so it is made to fail if it opens a file of the caller's, or
# unpickles a path. It also notes each chunk that it begins, and stalls there while the file `stall` exists.
PRELOAD = """
import os, sys, time

def watch(event, arguments):
    if event == "open" and "callers-own" in str(arguments[0]) and not str(arguments[0]).startswith(os.getcwd()):
        raise PermissionError(f"a worker cannot see {arguments[0]}")
    if event == "pickle.find_class" and "pathlib" in arguments[0]:
        raise NotImplementedError("a worker cannot make another system's paths")
    if event == "subprocess.Popen" and "ffvhuff" in arguments[1]:
        with open("chunks", "a") as file:
            file.write(".")
        while os.path.exists("stall"):
            time.sleep(0.02)

sys.addaudithook(watch)
"""

# A split video equals a local one byte for byte only on a software renderer, because a GPU converts its own colours.
CPU = {"device": "cpu"}


class Farm:
    def __init__(self, folder):
        self.folder, self.processes = folder, {}
        write(folder / "preload.py", PRELOAD)

    @property
    def workers(self):
        return [name for name in self.processes if name != "scheduler"]

    def start_scheduler(self):
        contact = self.folder / "scheduler/contact.json"
        contact.unlink(missing_ok=True)
        self.start("scheduler", "scheduler", "--port", 0, "--scheduler-file", contact)
        until(lambda: contact.exists() and contact.read_text().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]

    def start(self, name, *arguments):
        (own := self.folder / name).mkdir(exist_ok=True)
        command = [*DASK, *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]  # Dask serves its health routes even without a dashboard
        with (own / "log").open("w") as log:
            environment = os.environ | {"TMPDIR": str(own), "OPENBLAS_NUM_THREADS": "1"}
            self.processes[name] = subprocess.Popen(command, cwd=own, stdout=log, stderr=log, env=environment)

    def add_workers(self, *names):
        for name in names:
            flags = ["--nthreads", 1, "--no-nanny"]
            self.start(name, "worker", self.address, *flags, "--preload", self.folder / "preload.py")
        until(lambda: all("Registered to" in (self.folder / name / "log").read_text() for name in names))

    def chunks(self, name):
        path = self.folder / name / "chunks"
        return path.stat().st_size if path.exists() else 0

    def kill(self, name):
        self.processes[name].kill()
        self.processes.pop(name).wait()


@pytest.fixture(scope="module")
def shared_farm(tmp_path_factory):
    farm = Farm(tmp_path_factory.mktemp("farm"))
    yield farm
    for name in list(farm.processes):
        farm.kill(name)


@pytest.fixture
def farm(shared_farm):
    """A cluster with two workers, however many an earlier test killed."""
    if "scheduler" not in shared_farm.processes:
        shared_farm.start_scheduler()
    made = len(list(shared_farm.folder.glob("worker*")))
    shared_farm.add_workers(*(f"worker{made + n}" for n in range(2 - len(shared_farm.workers))))
    return shared_farm


def hashes(out):
    return {output["path"]: output["sha256"] for job in manifest(out)["jobs"] for output in job["outputs"]}


def start_stalled(farm, path, stalling):
    """A batch that is in the middle of a chunk on each of these workers."""
    before = {name: farm.chunks(name) for name in stalling}
    for name in stalling:
        write(farm.folder / name / "stall", "")
    arguments = ["batch", str(path), "--out", "far", "--cluster", farm.address, "--quiet"]
    process = subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True)
    until(lambda: process.poll() is not None or all(farm.chunks(name) > before[name] for name in stalling))
    return process


@pytest.mark.llvmpipe
def test_a_split_clip_equals_a_local_one_in_every_format(cli, farm):
    outputs = ["a.mp4", "a.gif", "a.mov", "f/%03d.png", "a.jpg", "a.html"]
    path = shader_preset("callers-own", seconds=2.5, fps="29.97", start=1, loop=True, crf=20, outputs=outputs, **CPU)
    before = [farm.chunks(name) for name in farm.workers]
    far = cli("batch", path, "--out", "far", "--cluster", farm.address, "--json")
    near = cli("batch", path, "--out", "near", "--json")
    assert drawn(far) == drawn(near) == ["own"]
    shares = [farm.chunks(name) - count for name, count in zip(farm.workers, before, strict=True)]
    assert min(shares) >= sum(shares) / 4 > 0, shares  # half each, except that an idle worker may take over some
    assert hashes("far") == hashes("near")
    assert far.json["notices"] == near.json["notices"]
    clip = decode("far/a.mp4")
    assert (len(clip.frames), clip.seconds) == (75, pytest.approx(75 / 29.97, abs=1e-3))
    assert len(np.unique(clip.frames, axis=0)) > 30
    assert not leftovers("far")


def test_a_print_keeps_its_profile_and_paper_size_on_a_worker(cli, farm):
    write_press("callers-own/press.icc")
    settings = {"size": "20x30mm", "dpi": 50, "bleed": "3mm", "profile": "press.icc"}
    path = preset("callers-own/a.toml", seconds=1, outputs=["a.pdf", "a.apng"], **settings)
    far = cli("batch", path, "--out", "far", "--cluster", farm.address, "--json")
    near = cli("batch", path, "--out", "near", "--json")
    assert drawn(far) == drawn(near) == ["a"]
    assert (hashes("far"), far.json["notices"]) == (hashes("near"), near.json["notices"])


@pytest.mark.llvmpipe
def test_a_film_is_sent_with_the_files_of_its_layers_and_keeps_its_sound(cli, farm):
    write("callers-own/part.toml", 'effect = "picture"\nparams = { image = "clip.mp4" }')
    shutil.copy(SWIRL, "callers-own/clip.mp4")
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=1", "callers-own/tone.wav"])
    shots = [{"preset": "part.toml", "seconds": 1}, {"effect": "text", "transition": "wipe", "sound": "tone.wav"}]
    path = preset(
        "callers-own/film.toml", shot=shots, start=0.2, seconds=1, outputs=["a.mp4", "a.webm", "a.mov"], **CPU
    )
    before = sum(map(farm.chunks, farm.workers))
    assert drawn(cli("batch", path, "--out", "far", "--cluster", farm.address, "--json")) == ["film"]
    assert drawn(cli("batch", path, "--out", "near", "--json")) == ["film"]
    assert sum(map(farm.chunks, farm.workers)) > before + 1
    assert hashes("far") == hashes("near")
    samples, _ = run_ffmpeg(["-i", "far/a.mov", "-ac", "1", "-f", "s16le", "-"])
    assert np.flatnonzero(np.frombuffer(samples, np.int16))[0] / 48000 == pytest.approx(0.3, abs=0.001)


def test_a_frame_sequence_is_sent_to_workers_and_every_frame_counts_for_the_cache(cli, farm):
    Path("callers-own/frames").mkdir(parents=True)
    run_ffmpeg(["-i", SWIRL, "-frames:v", 3, "callers-own/frames/%03d.png"])
    path = preset("callers-own/a.toml", effect="picture", params={"image": "frames/%03d.png"}, outputs=["a.mp4"])
    assert drawn(cli("batch", path, "--out", "far", "--cluster", farm.address, "--json")) == ["a"]
    assert drawn(cli("batch", path, "--out", "near", "--json")) == ["a"]
    assert hashes("far") == hashes("near")
    assert drawn(cli("batch", path, "--out", "near", "--json")) == []
    shutil.copy("callers-own/frames/001.png", "callers-own/frames/003.png")
    assert drawn(cli("batch", path, "--out", "near", "--json")) == ["a"]


def test_whole_jobs_are_sent_with_their_inputs_and_fail_independently(cli, farm):
    preset("callers-own/m.toml", timeline="moves.toml", matrix={"seed": [1, 2, 3, 4, 5]}, outputs=["m.png"])
    write("callers-own/moves.toml", "[[pointer]]\nat = 0\nx = 0.2\ny = 0.9\n")
    shader_preset("callers-own/fine")
    shader_preset("callers-own/typo")
    write("callers-own/typo/glsl/lib/tint.glsl", "vec4 tint(vec2 uv) { return nothing; }\n")
    preset("callers-own/slow.toml", timeline="moves.toml", expect=[{"peak_at": [50, 60]}])
    far = cli("batch", "callers-own", "--out", "far", "--cluster", farm.address, "--json", "--root", ".")
    near = cli("batch", "callers-own", "--out", "near", "--json")
    assert far.json["counts"] == {"drawn": 6, "skipped": 0, "failed": 2}
    assert (statuses(far), hashes("far")) == (statuses(near), hashes("near"))
    assert far.json["jobs"][-1]["error"] == near.json["jobs"][-1]["error"]
    assert "peak_at" in far.err
    again = cli("batch", "callers-own", "--out", "far", "--cluster", farm.address, "--json")
    assert again.json["counts"]["skipped"] == 6


def test_installed_fonts_are_sent_to_workers_that_lack_them(cli, farm, monkeypatch):
    (fonts := Path("callers-own/share/fonts").absolute()).mkdir(parents=True)
    monkeypatch.setenv("XDG_DATA_HOME", str(fonts.parent))  # the workers are running already
    box_font(fonts / "named.ttf", "a", family="Brand")
    box_font(fonts / "fallback.ttf", UNASSIGNED, family="Rare")
    path = preset("callers-own/a.toml", outputs=["a.png"], params={"word": f"ab{UNASSIGNED}", "font": "Brand, sans"})
    far = cli("batch", path, "--out", "far", "--cluster", farm.address, "--json")
    near = cli("batch", path, "--out", "near", "--json")
    assert drawn(far) == drawn(near) == ["a"]
    assert hashes("far") == hashes("near")


@pytest.mark.llvmpipe
def test_a_split_clip_keeps_its_sound(cli, farm):
    Path("callers-own").mkdir()
    run_ffmpeg(["-f", "lavfi", "-i", "sine=220:duration=1", "callers-own/song.wav"])
    path = preset(
        "callers-own/a.toml", effect="particles", seconds=0.6, params={"audio": "song.wav", "mode": "sphere"}, **CPU
    )
    assert drawn(cli("batch", path, "--out", "far", "--cluster", farm.address, "--json")) == ["a"]
    assert drawn(cli("batch", path, "--out", "near", "--json")) == ["a"]
    assert hashes("far") == hashes("near")
    assert b"mp4a" in Path("far/a.mp4").read_bytes()


@pytest.mark.llvmpipe
def test_a_value_that_follows_the_sound_is_the_same_in_every_chunk(cli, farm):
    Path("callers-own").mkdir()
    run_ffmpeg(["-f", "lavfi", "-i", "aevalsrc=sin(900*t)*sin(3*t)^2:duration=3", "callers-own/song.wav"])
    meter = {"effect": "fill", "params": {"color": "white"}, "opacity": "{{ loudness }}"}
    path = preset("callers-own/a.toml", seconds=2.5, sound="song.wav", layer=[meter], outputs=["%02d.png"], **CPU)
    before = sum(map(farm.chunks, farm.workers))
    assert drawn(cli("batch", path, "--out", "far", "--cluster", farm.address, "--json")) == ["a"]
    assert drawn(cli("batch", path, "--out", "near", "--json")) == ["a"]
    assert sum(map(farm.chunks, farm.workers)) > before + 1
    assert hashes("far") == hashes("near")
    corners = [Image.open(frame).getpixel((0, 0))[1] for frame in Path("far").glob("*.png")]
    assert max(corners) - min(corners) > 100


@pytest.mark.llvmpipe
def test_a_worker_with_another_renderer_draws_no_part_of_a_clip(cli, farm, monkeypatch, request):
    with monkeypatch.context() as patch:
        patch.setenv("MESA_GL_VERSION_OVERRIDE", "4.1")
        farm.add_workers("odd")
    request.addfinalizer(lambda: farm.kill("odd"))
    ran = cli("batch", preset("a.toml", seconds=2.5, **CPU), "--out", "far", "--cluster", farm.address, "--json")
    assert (drawn(ran), farm.chunks("odd")) == (["a"], 0)
    assert "only 2 of the 3 workers draw" in ran.err
    assert "OpenGL 4.1" not in ran.json["jobs"][0]["renderer"]


def test_a_worker_with_other_code_is_refused(cli, farm, monkeypatch):
    monkeypatch.setattr(connection.Connection, "ask_workers", lambda *_: {"tcp://old": "another digest"})
    ran = cli("batch", preset("a.toml"), "--cluster", farm.address)
    assert (ran.status, "tcp://old does not have this copy of lightrender" in ran.err) == (1, True)


@pytest.mark.llvmpipe
def test_a_split_clip_survives_the_loss_of_a_worker(cli, farm):
    path = preset("callers-own/a.toml", seconds=2.5, **CPU)
    lost = farm.workers[0]
    process = start_stalled(farm, path, [lost])
    farm.kill(lost)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert drawn(cli("batch", path, "--out", "near", "--json")) == ["a"]
    assert hashes("far") == hashes("near")
    assert len(decode("far/a.mp4").frames) == 75


def test_a_lost_scheduler_fails_the_jobs_and_leaves_a_manifest(cli, farm):
    path = preset("a.toml", seconds=2.5, matrix={"size": ["64x36", "2x2"]})
    process = start_stalled(farm, path, farm.workers)
    for name in ["scheduler", *farm.workers]:
        farm.kill(name)
    message = process.communicate()[1].splitlines()
    assert process.returncode == 1
    assert [line.endswith("the scheduler has stopped answering") for line in message] == [True, True], message
    assert manifest("far")["counts"]["failed"] == 2
    assert not leftovers("far")


def test_a_scheduler_without_workers_is_an_error(cli, shared_farm, monkeypatch):
    for name in shared_farm.workers:
        shared_farm.kill(name)
    if not shared_farm.processes:
        shared_farm.start_scheduler()
    monkeypatch.setattr(connection, "SECONDS_WITHOUT_WORKERS", 0.2)
    ran = cli("batch", preset("a.toml"), "--cluster", shared_farm.address)
    assert (ran.status, "has no workers" in ran.err) == (1, True)


@pytest.mark.parametrize("silent", [False, True], ids=["closed", "open but silent"])
def test_an_unreachable_scheduler_is_reported_in_one_line(cli, monkeypatch, silent):
    monkeypatch.setattr(connection, "SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if silent:
            own.listen()
        address = f"127.0.0.1:{own.getsockname()[1]}"
        ran = cli("batch", preset("a.toml"), "--out", "out", "--cluster", address)
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert ran.err.startswith(f"error: --cluster {address}: no Dask scheduler answers there.")
    assert not Path("out").exists()
