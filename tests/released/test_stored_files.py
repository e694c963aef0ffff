"""Files that users stored with a released version still open. Each folder here holds the files of one release."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/batch"))

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def outputs_of(manifest):
    return {job["name"]: [(one["path"], one["frames"]) for one in job["outputs"]] for job in manifest["jobs"]}


@every_release
def test_a_released_batch_folder_is_carried_on_and_compared_with(release, cli, tmp_path):
    shutil.copytree(release / "batch", tmp_path, dirs_exist_ok=True)
    kept, out = release / "batch/out", tmp_path / "out"
    (out / "notes.txt").write_text("the user's own")
    before = {path.relative_to(out) for path in out.rglob("*")}

    ran = cli("batch", "presets", "--out", "out", "--compare", kept, "--tolerance", 255, "--json")
    assert ran.status == 0, ran.err
    assert outputs_of(ran.json) == outputs_of(json.loads((kept / "manifest.json").read_text()))
    assert before <= {path.relative_to(out) for path in out.rglob("*")}
    assert (out / "notes.txt").read_text() == "the user's own"
    for job in ran.json["jobs"]:
        assert [comparison["status"] for comparison in job["comparisons"]] == ["same"]
        assert all(digest(out / output["path"]) == output["sha256"] for output in job["outputs"])

    # A fingerprint covers the code, so new code draws again. Given today's fingerprints, the old records must be reused.
    today = {path.name: json.loads(path.read_text()) for path in (out / "batch-files/records").iterdir()}
    shutil.copytree(kept, out, dirs_exist_ok=True)
    for path in (out / "batch-files/records").iterdir():
        record = json.loads(path.read_text())
        record["fingerprint"] = today[path.name]["fingerprint"]
        path.write_text(json.dumps(record))
    again = cli("batch", "presets", "--out", "out", "--json")
    assert {job["status"] for job in again.json["jobs"]} == {"skipped"}
    assert outputs_of(again.json) == outputs_of(ran.json)
