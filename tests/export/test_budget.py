from unittest.mock import Mock

import numpy as np
import pytest
from lightrender import build_scene, render
from lightrender.export import budget
from support import cambi, decode, psnr

CLIP = build_scene("fade-motion", size="320x180", seconds=2.5)


@pytest.mark.parametrize(
    ("name", "budget", "traded", "kept"),
    [
        ("a.mp4", 50_000, ["CRF"], ["fps", "320x180"]),
        ("a.mp4", 6_000, ["CRF 34", "15.2 fps", "of 320x180"], []),
        ("a.webm", 40_000, ["CRF"], ["fps", "320x180"]),
        ("a.gif", 450_000, ["loss"], ["fps", "320x180"]),
        ("a.gif", 300_000, ["15.2 fps instead of 30 fps"], ["320x180"]),
        ("a.gif", 100_000, ["loss 100%", "fps", "of 320x180"], []),
        ("a.webp", 150_000, ["quality"], ["fps", "320x180"]),
        ("a.apng", 900_000, ["fps", "of 320x180"], []),
    ],
)
def test_a_budget_is_kept_and_used_and_quality_goes_first(tmp_path, name, budget, traded, kept):
    (written,) = render(CLIP.replace(max_size=budget), tmp_path / name).outputs
    assert 0.75 * budget <= (tmp_path / name).stat().st_size == written.bytes <= budget
    assert all(word in written.traded for word in traded), written.traded
    assert not any(word in written.traded for word in kept), written.traded
    assert [path.name for path in tmp_path.iterdir()] == [name]
    if name != "a.webp":
        clip = decode(tmp_path / name)
        assert (len(clip.frames), clip.seconds) == (written.frames, pytest.approx(2.5, abs=0.005))


def test_a_budget_that_does_not_bind_changes_nothing(tmp_path):
    render(CLIP, tmp_path / "free.gif")
    assert render(CLIP.replace(max_size="50MB"), tmp_path / "a.gif").outputs[0].traded == ""
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "free.gif").read_bytes()


@pytest.mark.parametrize(("share", "replays"), [(1.0, 0), (0.97, 1)])
def test_a_video_that_fits_is_encoded_once_and_a_near_miss_twice(tmp_path, monkeypatch, share, replays):
    (free,) = render(CLIP, tmp_path / "free.mp4").outputs
    replay = Mock(wraps=budget.replay)
    monkeypatch.setattr(budget, "replay", replay)
    render(CLIP.replace(max_size=int(share * free.bytes)), tmp_path / "a.mp4")
    assert replay.call_count == replays


def test_a_hurried_webm_spends_a_roomy_budget_on_keeping_the_dither(tmp_path):
    (clip,) = render(build_scene("fade-motion", loop=True, max_size="5MB"), tmp_path / "a.webm").outputs
    assert max(cambi(clip.path)) < 3


def test_a_hurried_webm_gets_back_the_dither_that_a_wash_took(tmp_path):
    (clip,) = render(build_scene("fade-motion", max_size="2MB"), tmp_path / "a.webm").outputs
    assert clip.traded == ""
    assert cambi(clip.path)[-1] < 3


def test_a_webm_is_hurried_only_where_the_budget_has_room(tmp_path):
    clip = CLIP.replace(seconds=1)
    (free,) = render(clip, tmp_path / "free.webm").outputs
    (roomy,) = render(clip.replace(max_size="5MB"), tmp_path / "roomy.webm").outputs
    (exact,) = render(clip.replace(max_size=free.bytes), tmp_path / "exact.webm").outputs
    assert roomy.bytes > free.bytes
    assert (roomy.traded, exact.traded) == ("", "")
    assert psnr(decode(tmp_path / "roomy.webm").frames, decode(tmp_path / "free.webm").frames) > 40
    assert np.array_equal(decode(tmp_path / "exact.webm").frames, decode(tmp_path / "free.webm").frames)
