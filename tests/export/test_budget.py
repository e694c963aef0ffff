"""Fitting a clip under `max_size`."""

import re
import subprocess
from unittest.mock import Mock

import pytest
from lightrender import build_scene, render
from lightrender.export.video import WebmEncoder
from lightrender.media.ffmpeg import run_ffmpeg
from support import decode

CLIP = build_scene("fade-motion", size="320x180", seconds=2.5)


@pytest.mark.parametrize(
    ("name", "budget", "traded", "kept"),
    [
        ("a.mp4", 50_000, ["CRF"], ["fps", "320x180"]),
        ("a.mp4", 6_000, ["CRF 34", "15.2 fps", "of 320x180"], []),
        ("a.webm", 40_000, ["CRF"], ["fps", "320x180"]),
        ("a.gif", 450_000, ["loss"], ["fps", "320x180"]),
        ("a.gif", 220_000, ["15.2 fps instead of 30 fps"], ["320x180"]),
        ("a.gif", 100_000, ["loss 100%", "fps", "of 320x180"], []),
        ("a.webp", 150_000, ["quality"], ["fps", "320x180"]),
        ("a.apng", 900_000, ["fps", "of 320x180"], []),
    ],
)
def test_a_file_nearly_fills_its_budget_and_quality_is_lowered_first(tmp_path, name, budget, traded, kept):
    (written,) = render(CLIP.replace(max_size=budget), tmp_path / name).outputs
    assert 0.75 * budget <= (tmp_path / name).stat().st_size == written.bytes <= budget
    assert all(word in written.traded for word in traded), written.traded
    assert not any(word in written.traded for word in kept), written.traded
    assert [path.name for path in tmp_path.iterdir()] == [name]
    if name != "a.webp":
        clip = decode(tmp_path / name)
        assert (len(clip.frames), clip.seconds) == (written.frames, pytest.approx(2.5, abs=0.005))


@pytest.mark.parametrize("name", ["a.gif", "a.webm"])
def test_a_budget_that_the_file_already_meets_changes_nothing(tmp_path, name):
    clip = CLIP.replace(seconds=0.5)
    render(clip, tmp_path / "free" / name)
    assert render(clip.replace(max_size="50MB"), tmp_path / name).outputs[0].traded == ""
    assert (tmp_path / name).read_bytes() == (tmp_path / "free" / name).read_bytes()


@pytest.mark.parametrize(("share", "encodings"), [(1.0, 1), (0.97, 2)])
def test_a_video_that_fits_is_encoded_once_and_a_near_miss_twice(tmp_path, monkeypatch, share, encodings):
    (free,) = render(CLIP, tmp_path / "free.mp4").outputs
    popen = Mock(wraps=subprocess.Popen)
    monkeypatch.setattr(subprocess, "Popen", popen)
    render(CLIP.replace(max_size=int(share * free.bytes)), tmp_path / "a.mp4")
    assert sum("libx264" in call.args[0] for call in popen.call_args_list) == encodings


def test_a_webm_is_never_encoded_twice_with_the_same_settings_and_shares_its_intermediate_file(tmp_path, monkeypatch):
    clip = CLIP.replace(seconds=1)
    (free,) = render(clip, tmp_path / "free.webm").outputs
    popen = Mock(wraps=subprocess.Popen)
    monkeypatch.setattr(subprocess, "Popen", popen)
    monkeypatch.setattr(WebmEncoder, "budget_fill", 1)  # no file is close enough, so the search runs to its end
    render(clip.replace(max_size=free.bytes // 3), [tmp_path / "a.mp4", tmp_path / "a.webm"])
    commands = [" ".join(call.args[0]) for call in popen.call_args_list]
    settings = [re.search(r"-sharpness .* -crf \d+", command)[0] for command in commands if "libvpx" in command]
    assert len(set(settings)) == len(settings) <= 6
    assert sum("-c:v rawvideo" in command for command in commands) == 1


def test_a_slow_encoder_skips_full_quality_if_an_excerpt_shows_that_it_cannot_fit(tmp_path, monkeypatch):
    (free,) = render(CLIP, tmp_path / "free.webm").outputs
    attempts, original = [], WebmEncoder.finish
    monkeypatch.setattr(WebmEncoder, "finish", lambda self, *rest: attempts.append(self) or original(self, *rest))
    (written,) = render(CLIP.replace(max_size=free.bytes // 4), tmp_path / "a.webm").outputs
    assert free.bytes / 6 < written.bytes <= free.bytes / 4
    assert written.traded.endswith("instead of CRF 6")
    assert [one.frames for one in attempts if not one.settings.compression] == [9]


def test_a_clip_that_fits_keeps_its_full_quality_even_if_its_excerpt_is_its_busiest_part(tmp_path):
    burst = {"effect": "grain", "params": {"amount": 0.3}, "at": 2.5, "seconds": 0.3}
    clip = build_scene("fill", color="grey", size="160x90", seconds=5, layer=[burst])
    (free,) = render(clip, tmp_path / "free.webm").outputs
    (written,) = render(clip.replace(max_size=int(1.3 * free.bytes)), tmp_path / "a.webm").outputs
    assert written.traded == ""
    assert (tmp_path / "a.webm").read_bytes() == (tmp_path / "free.webm").read_bytes()


def test_a_narrow_clip_keeps_its_shape_when_it_is_scaled_down(cli):
    ran = cli("fill", "--size", "640x40", "--seconds", 1, "--max-size", "1kB", "-o", "a.mp4")
    assert "256x16 instead of 640x40" in ran.err


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_the_error_says_when_the_sound_takes_the_budget(cli, name):
    run_ffmpeg(["-f", "lavfi", "-i", "anoisesrc=d=10:c=pink:seed=1", "music.wav"])
    flags = "--size 16x16 --fps 2 --seconds 10 --sound music.wav --max-size 30kB"
    ran = cli("fill", *flags.split(), "-o", name)
    assert ran.status == 1
    # Ten seconds at 48 kbit/s are 60 kB, and Opus may use somewhat less.
    assert 30 < float(re.search(r"Its sound alone takes ([\d.]+) kB", ran.err)[1]) < 70
