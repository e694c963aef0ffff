import numpy as np
import pytest
from clips import encode, number_of, numbered
from film_support import ink_box
from lightrender import Renderer, build_scene
from PIL import Image
from support import frame


@pytest.fixture
def noise(tmp_path):
    pixels = np.random.default_rng(0).integers(130, 256, (40, 60, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    return tmp_path / "a.png", pixels


def test_an_image_at_its_own_size_keeps_every_pixel(noise):
    path, pixels = noise
    assert (frame(build_scene("picture", image=path, size="60x40")) == pixels).all()
    assert (frame(build_scene("picture", image=path, size="100x40"))[:, 20:80] == pixels).all()


def test_fit_and_focus(noise):
    path, pixels = noise
    assert ink_box(frame(build_scene("picture", image=path, size="30x60"))) == (0, 20, 30, 40)
    for focus, left in ((0, 0), (0.5, 20), (1, 40)):
        crop = frame(build_scene("picture", image=path, size="20x40", fit="cover", focus=focus))
        assert (crop == pixels[:, left : left + 20]).all()


def test_alpha_is_composited_over_the_ground_or_kept_when_transparent(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 0, 102)).save(path := tmp_path / "a.png")
    assert (frame(build_scene("picture", image=path, size="8x8", ground="blue")) == (102, 0, 153)).all()
    assert (frame(build_scene("picture", image=path, size="8x8", transparent=True)) == (255, 0, 0, 102)).all()


@pytest.mark.parametrize(("repeat", "late"), [(False, 29), (True, 6)])
def test_footage_is_frame_exact_and_holds_or_repeats(tmp_path, repeat, late):
    clip = encode(tmp_path / "a.mp4", numbered(30))
    with Renderer(build_scene("picture", image=clip, size="64x32", repeat=repeat)) as renderer:
        assert [number_of(renderer.frame(time)) for time in (0.5, 0.1, 0.132, 1.2)] == [15, 3, 3, late]


def test_a_truncated_clip_is_refused_and_the_old_output_is_kept(cli, tmp_path):
    clip = encode(tmp_path / "a.mp4", numbered(60), "-c:v libx264 -movflags +faststart")
    clip.write_bytes(clip.read_bytes()[:-300])
    (tmp_path / "out.mp4").write_text("old")
    ran = cli("picture", "--image", clip, "--size", "64x32", "-o", "out.mp4")
    assert (ran.status, (tmp_path / "out.mp4").read_text()) == (2, "old")
    assert "a.mp4" in ran.err
