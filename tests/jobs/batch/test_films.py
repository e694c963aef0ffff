"""Films in a batch: matrix keys for layers, and the files that layers read."""

import shutil

import numpy as np
import pytest
from batch_support import drawn, write
from PIL import Image
from support import SWIRL

FILM = """
size = "32x18"
outputs = ["a.png"]
[[shot]]
seconds = 0.1
preset = "parts/clip.toml"
[[shot.layer]]
effect = "fill"
width = 0.5
"""


@pytest.fixture
def film(tmp_path):
    write(tmp_path / "parts/clip.toml", 'effect = "picture"\nparams = { image = "clip.mp4" }')
    shutil.copy(SWIRL, tmp_path / "parts/clip.mp4")
    return write(tmp_path / "film.toml", FILM)


def test_a_matrix_can_set_the_parameters_and_keys_of_a_layer(cli, film):
    write(film, FILM + '[matrix]\nshot.1.layer.1.color = ["red", "blue"]\n"shot.1.layer.1.opacity" = [1]')
    assert drawn(cli("batch", film, "--out", "out", "--json")) == ["film-blue-1", "film-red-1"]
    middles = [np.asarray(Image.open(f"out/a-{color}-1.png"))[9, 16].tolist() for color in ("red", "blue")]
    assert middles == [[255, 0, 0], [0, 0, 255]]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("shot.2.color", "there is no shot 2"),
        ("shot.1.layer.1.colour", "Did you mean 'color'"),
        ("color", "layer.1.word"),
    ],
)
def test_a_matrix_key_that_names_no_setting_is_refused(cli, film, key, message):
    write(film, FILM + f'[matrix]\n"{key}" = ["red"]')
    ran = cli("batch", film, "--out", "out")
    assert ran.status == 2
    assert message in ran.err


def test_a_batch_notices_a_changed_clip_or_nested_preset(cli, film, tmp_path):
    def batch():
        return drawn(cli("batch", film, "--out", "out", "--json"))

    assert batch() == ["film"]
    assert batch() == []
    with (tmp_path / "parts/clip.mp4").open("ab") as clip:
        clip.write(b"\0\0\0\x08free")
    assert batch() == ["film"]
    write(tmp_path / "parts/clip.toml", 'effect = "picture"\nparams = { image = "clip.mp4", fit = "cover" }')
    assert batch() == ["film"]


def test_an_output_may_not_be_a_layers_input(cli, film):
    ran = cli("run", film, "-o", "parts/clip.mp4")
    assert ran.status == 2
    assert "is an input of this scene" in ran.err
