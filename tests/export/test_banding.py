"""Default video does not band, in the clips that are hardest to encode. `python -m bench banding` covers every preset."""

import pytest
from lightrender import Renderer, build_scene, load_scene, render
from support import cambi

VISIBLE = 3


def worst_cambi(scene, start, seconds, path, **settings):
    """Encodes part of a loop. Every frame is scored, because bands often last for only a few frames."""
    part = scene.replace(loop=False, seconds=seconds, **settings)
    with Renderer(scene) as renderer:
        frames = (renderer.pictures(start + index / 30, [8]) for index in range(part.clock.frames))
        render(part, path, frames=frames)
    return max(cambi(path, every=1))


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "h264"), ("a.mp4", "av1"), ("a.webm", "vp9")])
def test_a_soft_shadow_does_not_band_while_the_background_changes_colour(tmp_path, name, codec):
    assert worst_cambi(load_scene("box-shadows/css"), 4.9, 0.55, tmp_path / name, codec=codec) < VISIBLE


def test_the_glow_of_relay_does_not_band_in_webm(tmp_path):
    assert worst_cambi(build_scene("relay", loop=True), 0, 0.8, tmp_path / "a.webm") < VISIBLE


def test_a_change_of_colour_does_not_band_just_after_a_chunk_of_webm_begins(tmp_path):
    assert worst_cambi(load_scene("relay/layers"), 5, 0.75, tmp_path / "a.webm") < VISIBLE


def test_a_change_of_palette_does_not_band_in_a_webm_with_a_budget(tmp_path):
    """The budget is too small for the default file."""
    assert worst_cambi(build_scene("fade-motion", loop=True), 4.4, 0.6, tmp_path / "a.webm", max_size="450kB") < VISIBLE
