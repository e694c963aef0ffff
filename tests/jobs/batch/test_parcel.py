"""Packing a job for a cluster, including a simulated Windows caller with Linux workers."""

import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest
from batch_support import shader_preset, write
from lightrender import InputError
from lightrender.jobs.batch import fingerprint
from lightrender.jobs.batch.cluster.parcel import Parcel
from lightrender.jobs.batch.plan import plan_jobs
from lightrender.scene.paths import confined_to, readable
from shader_support import SHOW, export, photo


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in/moves.toml", "[[tap]]\nat = 0\n")
    shader_preset("in", timeline="moves.toml", outputs=["deep/a.png"])
    return plan_jobs(["in"], Path("out"), {}, True)[0]


def test_no_path_is_pickled(job, tmp_path):
    output = replace(job.outputs[0], path=PureWindowsPath("deep\\a.png"))
    sent = pickle.dumps(Parcel.pack(replace(job, outputs=(output,), preset=PureWindowsPath("C:\\in\\own.toml"))))
    assert b"pathlib" not in sent
    shutil.rmtree("in")
    arrived = pickle.loads(sent).unpack(tmp_path / "worker")
    assert arrived.all_files == [Path("deep/a.png")]
    params = arrived.scene.params
    for path in (params.source, params.channel0.source, arrived.scene.timeline, *arrived.inputs.drawn):
        assert (path.is_relative_to(tmp_path / "worker"), path.is_file()) == (True, True)


def test_only_the_files_that_are_read_are_sent_from_a_media_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs = [{"channel": 0, "type": "texture", "filepath": "/media/a/wood.png"}]
    write("in/stock/unread.png", "")
    photo("in/stock/wood.png")
    params = {"source": f"../{export({'code': SHOW, 'inputs': inputs})}", "media": "stock"}
    write("in/own.json", json.dumps({"effect": "shader", "params": params}))
    parcel = Parcel.pack(plan_jobs(["in/own.json"], Path("out"), {}, True)[0])
    shutil.rmtree("in")
    assert [path.name for path in parcel.unpack(tmp_path / "worker").scene.params.media.iterdir()] == ["wood.png"]


def test_a_callers_root_confines_the_worker_to_its_parcel(job):
    with confined_to("."):
        parcel = Parcel.pack(job)
    with parcel.inside(Path("in")), pytest.raises(InputError, match="is outside"):
        readable(Path("other"))


def test_line_endings_do_not_change_the_hash_of_the_code(tmp_path, monkeypatch):
    before = fingerprint.code_digest("shader")
    shaders = shutil.copytree(fingerprint.shader_folder(), tmp_path / "shaders")
    for path in shaders.rglob("*.glsl"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setattr(fingerprint, "shader_folder", lambda: shaders)
    assert fingerprint.code_digest.__wrapped__("shader") == before
