"""No output overwrites a file that a scene names, and no output mixes two versions of such a file."""

import os
import shutil
from pathlib import Path

import pytest
from batch_support import preset, write
from lightrender import InputError, Renderer, RenderError, build_scene, load_scene, render
from lightrender.jobs.batch.run import BatchRequest, run_batch
from lightrender.jobs.batch.start import batch_pool
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image
from support import SWIRL, files_under

MAIN = "void mainImage(out vec4 o, in vec2 p) { o = vec4(1); }\n"
INCLUDING = {"effect": "shader", "params": {"source": "including.frag"}}
FOOTAGE = {"effect": "picture", "params": {"image": "take.mp4"}}
FILL = {"effect": "fill"}
# Each of these scenes names take.mp4 without drawing it. The included files only borrow the name of a video.
UNDRAWN = {
    "layer": {"layer": [FOOTAGE | {"hidden": True}]},
    "shot": {"shot": [FILL, FOOTAGE | {"hidden": True}]},
    "mask": {"layer": [FILL | {"mask": FOOTAGE | {"hidden": True}}]},
    "child of a hidden layer": {"layer": [{"hidden": True, "layer": [FILL | {"mask": FOOTAGE}]}]},
    "sound": {"layer": [FILL | {"hidden": True, "sound": "take.mp4"}]},
    "nested preset": {"layer": [{"preset": "parts/footage.toml", "hidden": True}]},
    "overridden in a nested preset": {"layer": [{"preset": "parts/footage.toml", "params": {"image": str(SWIRL)}}]},
    "include": {"layer": [INCLUDING | {"hidden": True}]},
    "include of a broken shader": {
        "layer": [{"effect": "shader", "hidden": True, "params": {"source": "broken.frag"}}]
    },
    "include of a transition": {"reduced_motion": True, "shot": [FILL, FILL | {"transition": "including.frag"}]},
    "timeline": {"layer": [FILL | {"hidden": True, "timeline": "take.mp4"}]},
}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("kind", UNDRAWN)
def test_a_file_that_is_named_but_not_drawn_is_never_overwritten(cli, kind):
    shutil.copy(SWIRL, "take.mp4")
    if kind.startswith(("include", "timeline")):
        write("take.mp4", "[[tap]]\nat = 0\n" if kind == "timeline" else MAIN)
    write("including.frag", '#include "take.mp4"\n')
    write("broken.frag", '#include "take.mp4"\n#include "missing.glsl"\n')
    write("parts/footage.toml", 'effect = "picture"\nparams.image = "../take.mp4"')
    preset("a.toml", effect="fill", outputs=["take.mp4"], **UNDRAWN[kind])
    before = files_under(".")
    for command in (["run", "a.toml"], ["batch", "a.toml", "--out", "."]):
        ran = cli(*command)
        assert (ran.status, "take.mp4" in ran.err, "overwrit" in ran.err) == (2, True, True), ran.err
    with pytest.raises(InputError, match="is an input"):
        render(load_scene("a.toml"), "take.mp4")
    assert files_under(".") == before
    assert cli("run", "a.toml", "-o", "other.png").status == 0


@pytest.mark.parametrize("hidden", [False, True])
def test_no_frame_of_an_input_sequence_is_overwritten(hidden):
    for number in (1, 2):
        Image.new("RGB", (8, 8)).save(f"{number}.png")
    scene = build_scene(
        "fill", size="8x8", layer=[{"effect": "picture", "hidden": hidden, "params": {"image": "%d.png"}}]
    )
    for output in ("%d.png", "2.png"):
        with pytest.raises(InputError, match="is an input"):
            render(scene, output)


def test_write_sound_takes_a_string_and_never_overwrites_an_input():
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=0.2", "song.wav"])
    song = Path("song.wav").read_bytes()
    with Renderer(build_scene("fill", size="8x8", seconds=0.1, sound="song.wav")) as renderer:
        with pytest.raises(InputError, match="is an input"):
            renderer.write_sound("song.wav")
        assert renderer.write_sound("new/mix.wav")
    files = files_under(".")
    assert (files.keys(), files["song.wav"], files["new/mix.wav"][8:12]) == ({"song.wav", "new/mix.wav"}, song, b"WAVE")


def paint(color):
    """Writes v.bmp, which has the same size in bytes whatever its colour."""
    Image.new("RGB", (8, 8), color).save("v.bmp")


@pytest.fixture
def film():
    """Shows v.bmp in its first and last shots."""
    paint("red")
    picture = {"effect": "picture", "seconds": 0.1, "params": {"image": "v.bmp"}}
    shots = [picture, FILL | {"seconds": 0.3}, picture]
    return preset("a.toml", effect="fill", size="16x16", seconds=0.5, shot=shots, outputs=["a.mp4", "a.png"])


@pytest.mark.parametrize("restored", [False, True], ids=["replaced", "replaced and restored with its date"])
def test_a_render_fails_if_an_input_changes_and_keeps_the_earlier_output(film, restored):
    write("a.mp4", "earlier")
    original = Path("v.bmp").stat()

    def replace_input(stage, done):
        if stage == "frames" and done > 0.3:
            paint("blue")
        if stage == "frames" and done == 1 and restored:
            paint("red")
            os.utime("v.bmp", ns=(original.st_atime_ns, original.st_mtime_ns))

    with pytest.raises(RenderError, match=r"v\.bmp: changed while it was being rendered"):
        render(load_scene(film), "a.mp4", progress=replace_input)
    assert (sorted(files_under(".")), Path("a.mp4").read_text()) == (["a.mp4", "a.toml", "v.bmp"], "earlier")


def test_a_renderer_refuses_a_changed_input_until_it_is_updated(film):
    with Renderer(load_scene(film)) as renderer:
        frames = renderer.frames()
        next(frames)
        paint("blue")
        with pytest.raises(RenderError, match="changed while"):
            list(frames)
        renderer.update(renderer.scene)
        assert renderer.frame(0.45)[8, 8].tolist() == [0, 0, 255]


def test_a_batch_never_caches_a_job_whose_input_changed_after_it_was_hashed(film):
    preset("0-first.toml", outputs=["first.png"])

    def statuses(on_finished):
        request = BatchRequest(["."], Path("out"), tolerance=3, processes=1)
        with batch_pool() as pool:
            batch = run_batch(request, pool, on_finished, lambda _: None)
        return [outcome.status for outcome in batch.outcomes]

    assert statuses(lambda _: paint("blue")) == ["drawn", "failed"]
    assert not Path("out/a.mp4").exists()
    paint("red")
    assert statuses(lambda _: None) == ["skipped", "drawn"]
