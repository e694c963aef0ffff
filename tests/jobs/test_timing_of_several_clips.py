"""`lightrender timing` compares several recordings with each other."""

from fractions import Fraction

import numpy as np
import pytest
from clips import encode
from lightrender.jobs.timing.curve import ProbeCurve
from lightrender.jobs.timing.report import Recording, TimingReport
from PIL import Image


def fading(rate, begins, kept_per_second=0.05):
    """Three seconds of grey frames that flash and then decay."""
    ages = np.arange(3 * rate) / rate - begins
    levels = np.where(ages >= 0, 240 * kept_per_second ** np.maximum(ages, 0), 0)
    return np.broadcast_to(np.rint(levels).astype(np.uint8)[:, None, None, None], (len(ages), 16, 16, 3))


def save_sequence(folder, frames):
    folder.mkdir()
    for index, frame in enumerate(frames):
        Image.fromarray(frame).save(folder / f"{index:03d}.png")


def test_recordings_that_start_at_different_moments_agree_if_their_trails_do(cli, tmp_path):
    encode(tmp_path / "a.mov", fading(30, 0.2), "-c:v png", 30)
    encode(tmp_path / "b.mov", fading(30, 1), "-c:v png", 30)
    save_sequence(tmp_path / "c", fading(20, 0.5))
    ran = cli("timing", "a.mov", "b.mov", "c/%03d.png", "--fps", 20, "--json", "--plot", "plot.png")
    assert ran.status == 0, ran.out
    assert [(one["clip"], one["fps"]) for one in ran.json["rates"]] == [
        ("a.mov", 30),
        ("b.mov", 30),
        ("c/%03d.png", 20),
    ]
    half_life = np.log(0.5) / np.log(0.05)
    assert [one["half_life_seconds"] for one in ran.json["rates"]] == pytest.approx([half_life] * 3, abs=0.02)


@pytest.mark.parametrize(("offset", "half_life", "agrees"), [(0.9, 0.6, True), (-0.9, 0.6, True), (0, 0.7, False)])
def test_an_encoders_noise_in_a_faint_tail_is_not_a_disagreement(offset, half_life, agrees):
    def curve(fps, half_life, offset):
        times = np.arange(5 * fps) / fps
        return ProbeCurve(times, np.where(times < 0.5, 0, 100 * 0.5 ** ((times - 0.5) / half_life) + offset).clip(0))

    curves = {
        Recording("a", Fraction(60)): curve(60, 0.6, 0),
        Recording("b", Fraction(144)): curve(144, half_life, offset),
    }
    assert TimingReport({(0.5, 0.5): curves}, []).ok == agrees


def test_a_page_that_fades_by_frames_fails(cli, tmp_path):
    for rate in (30, 60):
        encode(tmp_path / f"{rate}.mov", fading(rate, 0.2, 0.9**rate), "-c:v png", rate)
    ran = cli("timing", "30.mov", "60.mov")
    assert ran.status == 1
    assert "half_life_seconds at 0.5,0.5 differs" in ran.out
    assert "in 60.mov at 60 fps" in ran.out


def test_each_frame_sequence_needs_a_rate(cli, tmp_path):
    save_sequence(tmp_path / "c", fading(2, 0.5))
    ran = cli("timing", "c/%03d.png")
    assert ran.status == 2
    assert "Give --fps one rate for each frame sequence" in ran.err
