"""With --root, a preset written by someone else can neither read nor write outside that folder."""

import shutil
from pathlib import Path

import pytest
from batch_support import manifest, preset, shader_preset, write
from lightrender import InputError
from lightrender.media.ffmpeg import run_ffmpeg
from lightrender.media.text import font_file
from lightrender.scene.paths import confined_to, readable
from PIL import Image
from support import files_under

SECRET = "the-private-word"
REFUSAL = "is outside the folder given as --root"
MAIN = "void mainImage(out vec4 o, in vec2 p) { o = vec4(1); }\n"


@pytest.fixture
def private(cli, tmp_path, monkeypatch):
    """A folder beside the root, which is the working folder. Checks afterwards that no file in it has changed."""
    folder = tmp_path / "project-private"
    write(folder / "text.toml", f'effect = "{SECRET}"\n{SECRET} = 1\n')
    Image.new("RGB", (4, 4)).save(folder / "a.png")
    shutil.copy(font_file("sans"), folder / "a.ttf")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    Path("link").symlink_to(folder)
    Path("loop").symlink_to("loop")
    before = files_under(folder)
    yield folder
    assert files_under(folder) == before


def assert_refused(ran):
    assert (ran.status, REFUSAL in ran.err, SECRET in ran.err + ran.out) == (2, True, False), ran.err


@pytest.mark.parametrize("command", ["run", "timing", "batch"])
def test_no_input_can_be_read_from_outside_the_root(cli, private, command):
    for way in ("../project-private", "link", str(private), "link/../project-private"):
        write("own.frag", f'#include "{way}/text.toml"\n{MAIN}')
        write("plain.frag", MAIN)
        for settings in [
            {"timeline": f"{way}/text.toml"},
            {"timeline": f"{way}/missing.toml"},  # the error must not reveal whether a file exists
            {"profile": f"{way}/a.icc"},
            {"params": {"font": f"{way}/a.ttf"}},
            {"effect": "particles", "params": {"image": f"{way}/a.png"}},
            {"effect": "ray-trace", "params": {"scene": f"{way}/text.toml"}},
            {"effect": "shader", "params": {"source": "own.frag"}},
            {"effect": "shader", "params": {"source": "plain.frag", "channel0": f"{way}/a.png"}},
        ]:
            assert_refused(cli(command, preset("a.toml", **settings), "--root", "."))
        assert_refused(cli(command, f"{way}/text.toml", "--root", "."))
        assert_refused(cli(command, "--root=.", f"{way}/text.toml"))


@pytest.mark.parametrize(
    "command",
    [
        "run a.toml -o link/a.png",
        "run a.toml -o ../new/%d.png",
        "run a.toml -o loop/../link/a.png",
        "run a.toml -o frames/%d.png",
        "run writes.toml",
        "timing a.toml --plot link/a.png",
        "timing link/a.png",
        "batch a.toml --out link",
        "batch a.toml --junit link/a.xml",
        "batch a.toml --compare link",
        "batch link",
        "batch link/*.toml",
        "batch found",
    ],
)
def test_no_flag_or_output_can_reach_outside_the_root(cli, private, command):
    preset("a.toml")
    preset("writes.toml", outputs=["link/a.png"])
    for link, target in [("found/a.toml", "text.toml"), ("frames/1.png", "a.png")]:
        Path(link).parent.mkdir()
        Path(link).symlink_to(private / target)
    assert_refused(cli(*command.split(), "--root", "."))
    assert sorted(path.name for path in private.parent.iterdir()) == ["project", "project-private"]


def test_an_include_cannot_climb_out_of_the_bundled_shaders(cli, private):
    write("deep/own.frag", f'#include "../pyproject.toml"\n{MAIN}')
    assert_refused(cli("run", preset("a.toml", effect="shader", params={"source": "deep/own.frag"}), "--root", "."))


def test_a_playlist_cannot_bring_sound_from_outside(cli, private):
    run_ffmpeg(["-f", "lavfi", "-i", "sine=duration=0.2", private.parent / "song.wav"])
    Path("linked.wav").symlink_to(private.parent / "song.wav")
    write("list.wav", "ffconcat version 1.0\nfile linked.wav\n")
    shutil.copy("linked.wav", "own.wav")
    options = ["--root", ".", "-o", "a.mov"]
    assert cli("run", preset("a.toml", effect="fill", sound="own.wav"), *options).status == 0
    assert "has no sound" in cli("run", preset("b.toml", effect="fill", sound="list.wav"), *options).err


def test_files_inside_the_root_or_built_in_are_allowed_and_published_with_relative_paths(cli, private):
    shader_preset("scenes", outputs=["a.png"])
    write("scenes/glsl/own.frag", '#include "lib/hash.glsl"\n' + MAIN)
    write("scenes/typo.frag", MAIN + "nonsense\n")
    preset("scenes/typo.toml", effect="shader", params={"source": "typo.frag"})
    Path("old").mkdir()
    Path("old/a.png").symlink_to(private / "a.png")
    cli("batch", "scenes", "--out", "site", "--root", ".", "--compare", "old")
    own, typo = manifest("site")["jobs"]
    assert own["notices"] == ["scenes/glsl/own.frag: channel0 is set, but no pass reads it"]
    assert REFUSAL in own["comparisons"][0]["failure"]
    assert "scenes/typo.frag:2" in typo["error"]
    assert str(private.parent) not in Path("site/index.html").read_text()
    assert cli("run", "fade-motion/amber", "--size", "16x16", "-o", "a.png", "--root", ".").status == 0


def test_a_root_must_exist_must_be_inside_the_current_root_and_ends_with_its_block(private):
    with pytest.raises(InputError, match="no such folder"), confined_to("missing"):
        pass
    with confined_to("."), pytest.raises(InputError, match=REFUSAL), confined_to(".."):
        pass
    assert readable(private) == private
