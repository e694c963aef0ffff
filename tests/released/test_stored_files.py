"""Files that users stored with a released version still open whole.

Each folder here holds the files of one release. That release accepted every preset in `scenes`, and wrote `batch/out`.
Never edit them: if a test fails, the program has broken a promise.
"""

import hashlib
import json
import re
import shutil
import tomllib
from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from lightrender import Renderer, load_scene
from lightrender.scene.color import Color
from PIL import ImageColor

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/batch"))
PRESETS = sorted(path for path in HERE.glob("*/scenes/*") if path.suffix in (".toml", ".json"))
TIMELINE_LISTS = ("pointer", "tap", "message", "keyframe")
# The meaning of each number that the presets write as text.
QUANTITIES = {
    **{"1m30s": 90, "500ms": 0.5, "250ms": 0.25, "25fps": 25, "30000/1001": Fraction(30000, 1001)},
    **{"0.25turn": 90, "90deg": 90, "50%": 0.5, "25%": 0.25, "0,5": 0.5, "0.1em": 0.1, "5MB": 5e6, "1mm": 1},
    "1920 × 1080 px": (1920, 1080),  # noqa: RUF001
}
# The time, x, y and button of each pointer key, as the releases read them.
PRESSED_ONCE = [(0, 0.1, 0.5, False), (0.4, 0.4, 0.25, True), (0.9, 0.85, 0.75, False)]
NO_BUTTON = [(at, x, y, None) for at, x, y, _ in PRESSED_ONCE]
TRACES = {
    "bd827a6": {
        **dict.fromkeys(["browser.csv", "spreadsheet.csv"], PRESSED_ONCE),
        **dict.fromkeys(["seconds.csv", "unordered.tsv", "dates.csv"], NO_BUTTON),
    },
    "758a2ce": {
        "recorded.csv": [
            (at, x / 1280, y / 720, at == 0.9)
            for at, x, y in [(0, 128, 360), (0.4, 520, 250), (0.9, 1100, 480), (1.4, 900, 600)]
        ],
        "spreadsheet.csv": [(0, 0.1, 0.5, False), (0.5, 0.4, 0.3, True), (1.5, 0.8, 0.7, True)],
    },
}

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
every_preset = pytest.mark.parametrize("preset", PRESETS, ids=lambda path: f"{path.parts[-3]}/{path.name}")


def read_table(path):
    return (json.loads if path.suffix == ".json" else tomllib.loads)(path.read_text(encoding="utf-8"))


def with_files_inlined(table, folder):
    """The table with the entries of its timeline file or trace, and with all timeline lists in time order."""
    table = {key: value for key, value in table.items() if key != "$schema"}
    if name := table.pop("timeline", None):
        if trace := TRACES[folder.parent.name].get(Path(name).name):
            script = {"pointer": [dict(zip(("at", "x", "y", "down"), key, strict=True)) for key in trace]}
        else:
            script = read_table(folder / name)
        table |= {key: table.get(key, []) + entries for key, entries in script.items()}
    for key in table.keys() & TIMELINE_LISTS:
        table[key] = sorted(table[key], key=lambda entry: QUANTITIES.get(entry["at"], entry["at"]))
    return table


def assert_kept(written, loaded, folder, place):
    """Asserts that `loaded`, a part of a scene, has every key and value of `written`, the same part of the file."""
    if isinstance(written, dict):
        if "transition" in written and not isinstance(loaded.transition, str):  # an effect draws it
            written = dict(written)
            given, settings = written.pop("transition"), loaded.transition.settings
            if given != settings.effect:
                assert_kept(given, settings.params, folder, f"{place}.transition")
        for key, value in with_files_inlined(written, folder).items():
            held = loaded[key] if isinstance(loaded, Mapping) else getattr(loaded, key)
            assert_kept(value, held, folder, f"{place}.{key}")
    elif isinstance(written, list):
        assert len(written) == len(loaded), place
        for index, (value, held) in enumerate(zip(written, loaded, strict=True)):
            assert_kept(value, held, folder, f"{place}[{index}]")
    elif isinstance(written, str) and not isinstance(loaded, str):
        assert_text_kept(written, loaded, folder, place)
    elif place.endswith(".ease"):
        assert loaded == written.replace(" ", ""), place
    else:
        assert loaded == pytest.approx(written), place


def assert_text_kept(text, loaded, folder, place):
    """For text that the scene holds in parsed form."""
    parts = list(parts_of(loaded))
    file = folder / text.partition(",")[0]
    if text in QUANTITIES:
        assert loaded == pytest.approx(QUANTITIES[text]), place
    elif re.fullmatch(r"\d+x\d+", text):
        assert tuple(loaded) == tuple(map(int, text.split("x"))), place
    elif isinstance(loaded, datetime):
        assert loaded.isoformat() == text, place
    elif re.fullmatch(r"[\w/-]+\.\w+", text.partition(",")[0]) and file.is_file():
        assert file in parts, place
    elif colors := [tuple(round(255 * channel) for channel in part) for part in parts if isinstance(part, Color)]:
        # A colour, or a gradient, palette or list of shadows. Pillow reads the colours independently.
        named = [word for word in re.findall(r"#?\w+", text) if word in ImageColor.colormap or word[0] == "#"]
        assert {ImageColor.getcolor(word, "RGBA") for word in named} <= set(colors), place
    else:
        assert any(parts), place


def parts_of(value):
    """The value and everything that it contains."""
    yield value
    for part in value if isinstance(value, tuple | list) else getattr(value, "__dict__", {}).values():
        yield from parts_of(part)


@every_preset
def test_a_stored_preset_keeps_every_key_and_value(preset):
    assert_kept(read_table(preset), load_scene(preset), preset.parent, preset.stem)


@every_preset
def test_a_stored_preset_draws(preset):
    scene = load_scene(preset, size="96x54")
    with Renderer(scene) as renderer:
        # No transition is shorter than this step, so each shot and each transition is drawn.
        times = np.arange(0.3, scene.seconds, 0.4) if scene.shot and not scene.preset else []
        for time in [None, *times]:
            assert np.ptp(renderer.frame(time), axis=(0, 1)).max() > 20, time


def digest(folder, output):
    """An output's hash as the manifest defines it. A sequence has the hash of its frames' hashes."""
    if "%" not in output["path"]:
        return hashlib.sha256((folder / output["path"]).read_bytes()).hexdigest()
    frames = [digest(folder, {"path": output["path"] % number}) for number in range(output["frames"])]
    return hashlib.sha256("\n".join(frames).encode()).hexdigest()


def described(manifest):
    """What a manifest says about its jobs, apart from how and when they were drawn."""
    return {
        job["name"]: [
            *(job[key] for key in ("preset", "matrix", "effect", "size", "fps")),
            [(output["path"], output["format"], output["frames"]) for output in job["outputs"]],
            job["timing"] and job["timing"]["ok"],
        ]
        for job in manifest["jobs"]
    }


def key_paths(value):
    if isinstance(value, dict):
        return {(key, *rest) for key, part in value.items() for rest in [(), *key_paths(part)]}
    return set().union(*map(key_paths, value)) if isinstance(value, list) else set()


@pytest.fixture
def batch(release, cli, tmp_path):
    """Runs the release's batch again, in a copy of its folder."""
    shutil.copytree(release / "batch", tmp_path, dirs_exist_ok=True)
    return lambda *flags: cli("batch", "presets", "--out", "out", "--device", "auto", "--jobs", 1, "--json", *flags)


@every_release
def test_a_stored_batch_folder_is_continued(release, batch):
    stored, out = release / "batch/out", Path("out")
    manifest = read_table(stored / "manifest.json")
    (out / "notes.txt").write_text("the user's own")
    before = set(out.rglob("*"))

    ran = batch()
    assert ran.status == 0, ran.err
    assert described(ran.json) == described(manifest)
    assert ran.json["version"] == manifest["version"]
    assert key_paths(ran.json) >= key_paths(manifest)
    assert set(out.rglob("*")) == before
    assert (out / "notes.txt").read_text() == "the user's own"
    assert all(digest(out, output) == output["sha256"] for job in ran.json["jobs"] for output in job["outputs"])

    # A fingerprint covers the code, so new code draws again. Given today's fingerprints, the old records must be reused.
    fingerprints = {path: read_table(path)["fingerprint"] for path in (out / "batch-files/records").iterdir()}
    shutil.copytree(stored, out, dirs_exist_ok=True)
    for path, fingerprint in fingerprints.items():
        path.write_text(json.dumps(read_table(path) | {"fingerprint": fingerprint}))
    for job, stored_job in zip(batch().json["jobs"], manifest["jobs"], strict=True):
        assert job["status"] == "skipped"
        for key in ("outputs", "timing", "notices", "renderer", "drawn_at", "draw_seconds"):
            assert job[key] == stored_job[key], key


@pytest.mark.parametrize("release", [HERE / "bd827a6"], ids=["bd827a6"])
def test_stored_posters_match_until_their_row_changes(release, batch):
    """This batch has only plain fills, which look the same in every version."""
    rows = Path("presets/cards/rows.csv")
    rows.write_bytes(rows.read_bytes().replace(b"gold", b"teal"))
    ran = batch("--compare", release / "batch/out")
    statuses = {job["name"]: [one["status"] for one in job["comparisons"]] for job in ran.json["jobs"]}
    assert statuses == {name: ["changed" if name.endswith("Dark one") else "same"] for name in statuses}
    assert (len(statuses), ran.status) == (7, 1)
