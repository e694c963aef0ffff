"""The particle sphere moves to a sound file, and the video plays that sound in sync."""

import wave

import lightrender
import numpy as np
import pytest
from lightrender import Renderer, build_scene
from lightrender.media.ffmpeg import run_ffmpeg, url_of
from lightrender.media.sound_file import open_sound
from lightrender.media.spectrum import FREQUENCIES, Spectrum
from PIL import Image
from support import decode, frame

CLOCK = build_scene("particles").clock.for_layer


def saved(path, samples, rate=44100, *encoding):
    """`samples` is (n,) or (n, channels)."""
    source = path.with_name("source.wav")
    with wave.open(str(source), "wb") as file:
        file.setparams((samples[0].size, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    run_ffmpeg(["-i", url_of(source), *encoding, url_of(path)])
    return path


def tone(hertz, seconds=1.0, rate=44100):
    return 0.2 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)


def click(at, seconds, rate=44100):
    samples = np.zeros(int(seconds * rate))
    samples[int(at * rate) :][: rate // 250] = np.random.default_rng(0).uniform(-0.9, 0.9, rate // 250)
    return samples


def sphere(audio, **settings):
    still = {"ghost": False, "orbit": 0, "palette": "white", "glow": 0, "size": "128x72", "count": 1500}
    return build_scene("particles", mode="sphere", audio=audio, **still | settings)


def heard(path):
    """A file's sound, placed by its timestamps as a player would place it."""
    chain = "aresample=48000:async=1:min_hard_comp=0.001:first_pts=0"
    return np.frombuffer(run_ffmpeg(["-i", url_of(path), "-af", chain, "-ac", 1, "-f", "f32le", "-"])[0], "<f4")


@pytest.mark.parametrize(
    ("name", "rate", "channels", "encoding"),
    [
        ("a.wav", 8000, 1, ()),
        ("deep.wav", 192000, 2, ("-c:a", "pcm_s24le")),
        ("surround.wav", 48000, 6, ("-c:a", "pcm_f32le")),
        ("a.mp3", 44100, 2, ()),
        ("-a b:c's é.MP3", 22050, 1, ()),
        ("a.flac", 96000, 2, ()),
        ("a.m4a", 48000, 1, ()),
        ("a.m4a", 44100, 2, ()),
    ],
)
def test_every_format_gives_the_same_note_at_the_same_time(tmp_path, name, rate, channels, encoding):
    samples = np.tile(np.r_[np.zeros(rate // 2), tone(2000, 0.5, rate)][:, None], channels)
    spectrum = Spectrum(open_sound(saved(tmp_path / name, samples, rate, *encoding)), 0.5, CLOCK)
    assert spectrum.levels(0.475).max() < 0.02
    assert spectrum.levels(0.51).max() > 0.5
    assert FREQUENCIES[spectrum.levels(0.9).argmax()] == pytest.approx(2000, rel=0.1)


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    assert (
        Spectrum(open_sound(saved(tmp_path / "a.wav", np.c_[tone(500), -tone(500)])), 0.5, CLOCK).levels(0.5).max()
        > 0.5
    )


@pytest.mark.parametrize("hertz", [80, 440, 2000, 9000])
def test_a_tone_moves_its_own_part_of_the_spiral(tmp_path, hertz):
    with Renderer(sphere(saved(tmp_path / "a.wav", tone(hertz)))) as renderer:
        swell = renderer.effect.mode.swell(0.5, renderer.scene.params)
    along, expected = np.linspace(0, 1, len(swell)), np.log(hertz / 40) / np.log(14000 / 40)
    assert along[swell.argmax()] == pytest.approx(expected, abs=0.015)
    assert swell[np.abs(along - expected) > 0.2].max() < 0.1 * swell.max()


def test_bass_shows_at_the_bottom_and_treble_at_the_top(tmp_path):
    def height(hertz):
        with Renderer(sphere(saved(tmp_path / "a.wav", tone(hertz)))) as renderer:
            change = np.abs(renderer.frame(0.5).astype(int) - renderer.frame(3)).sum(axis=(1, 2))
        return np.average(np.linspace(0, 1, 72), weights=change)

    assert height(60) > 0.65
    assert height(10000) < 0.35


def test_attack_is_quick_and_release_slow(tmp_path):
    spectrum = Spectrum(open_sound(saved(tmp_path / "a.wav", click(0.5, 2))), 0.6, CLOCK)
    before, peak, falling, gone = (spectrum.levels(time)[-20] for time in (0.48, 0.51, 0.7, 1.15))
    assert before == gone == 0
    assert 0.3 * peak < falling < 0.6 * peak


@pytest.mark.parametrize(
    ("name", "start", "speed", "video"),
    [
        ("a.wav", 0, 1, "a.mp4"),
        ("a.mp3", 0, 1, "a.mp4"),
        ("a.mp3", 0.71, 1, "a.mp4"),
        ("a.m4a", 0.6, 1, "a.mp4"),
        ("a.flac", 0.2, 2, "a.mp4"),
        ("a.mp3", 0.71, 1, "a.webm"),
        ("a.m4a", 0.71, 1, "a.mov"),
    ],
)
def test_a_click_is_seen_within_a_frame_of_when_it_is_heard(tmp_path, name, start, speed, video):
    scene = sphere(saved(tmp_path / name, click(1.02, 1.2)), start=start, speed=speed, seconds=1.5)
    lightrender.render(scene, tmp_path / video)
    pictures, sound = decode(tmp_path / video), heard(tmp_path / video)
    change = np.abs(pictures.frames.astype(int) - pictures.frames[0]).mean(axis=(1, 2, 3))
    seen_at = pictures.times[np.argmax(change > change.max() / 2)]
    heard_at = np.argmax(np.abs(sound) > np.abs(sound).max() / 3) / 48000
    assert heard_at == pytest.approx((1.02 - start) / speed, abs=0.003)
    assert abs(seen_at - heard_at) <= 1 / 30
    # The file is shorter than the clip.
    assert len(pictures.frames) == 45
    assert len(sound) / 48000 == pytest.approx(1.5, abs=0.03)


def test_silence_and_the_time_after_the_end_leave_the_sphere_at_rest(tmp_path):
    silent = frame(sphere(saved(tmp_path / "silent.wav", np.zeros(4000))), 0.05)
    scene = sphere(saved(tmp_path / "short.wav", tone(440, 0.2)), start=500, seconds=0.2)
    assert np.array_equal(silent, frame(scene, 500))
    lightrender.render(scene, tmp_path / "late.mp4")
    assert not heard(tmp_path / "late.mp4").any()


def test_a_song_with_cover_art_goes_into_the_video_without_it(tmp_path):
    Image.new("RGB", (300, 300), "red").save(tmp_path / "cover.png")
    song = saved(tmp_path / "a.mp3", tone(440), 44100, "-i", tmp_path / "cover.png", "-map", 0, "-map", 1)
    lightrender.render(sphere(song, seconds=0.3), tmp_path / "a.mp4")
    assert decode(tmp_path / "a.mp4").frames.shape == (9, 72, 128, 3)
    assert heard(tmp_path / "a.mp4").max() > 0.1


@pytest.mark.parametrize("name", ["mute.mp4", "bare.wav", "text.mp3"])
def test_a_file_with_no_sound_is_refused(cli, tmp_path, name):
    run_ffmpeg(["-f", "lavfi", "-i", "color=s=16x16:d=0.1", tmp_path / "mute.mp4"])
    with wave.open(str(tmp_path / "bare.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
    (tmp_path / "text.mp3").write_text("not a song")
    ran = cli("particles", "--mode", "sphere", "--audio", name, "-o", "out.mp4")
    assert ran.status == 2
    assert f"{name}: has no sound" in " ".join(ran.err.split())
    assert not (tmp_path / "out.mp4").exists()
