import wave

import numpy as np
import pytest
from effects.measures import centre_of, change, height_of, lightness, picture
from lightrender import InputError, Renderer, build_scene, render
from lightrender.gpu.program import Program
from support import frame, mean_difference

RATE = 32000
PLAIN = {"glow": 0, "ground": "black", "colors": "white"}


@pytest.fixture(scope="module")
def tones(tmp_path_factory):
    """One second each of silence, a low note, a high note, and the high note 12 dB quieter."""
    times = np.arange(RATE) / RATE
    notes = [
        level * np.sin(2 * np.pi * hertz * times) for hertz, level in ((0, 0), (200, 0.2), (4000, 0.1), (4000, 0.025))
    ]
    path = tmp_path_factory.mktemp("sound") / "tones.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.concatenate(notes) * 32767).astype("<i2").tobytes())
    return str(path)


def waveform(time, **settings):
    return lightness(picture("waveform", time, **PLAIN | settings))


def test_a_note_raises_the_bars_at_its_own_pitch(tones):
    silent, low, high = (waveform(time, sound=tones, mirror=False, margin=0) for time in (0.5, 1.8, 2.8))
    for pixels, hertz in ((low, 200), (high, 4000)):
        assert centre_of(np.abs(pixels - silent)[:60])[0] == pytest.approx(
            np.log(hertz / 90) / np.log(6000 / 90), abs=0.03
        )


@pytest.mark.parametrize("mode", ["bars", "line", "ring"])
def test_louder_sound_makes_longer_strokes_and_silence_stands_still(tones, mode):
    silent, just_before, loud, quiet = (waveform(time, sound=tones, mode=mode) for time in (0.3, 0.97, 2.8, 3.8))
    assert silent.max() > 200
    assert mean_difference(silent, just_before) == 0
    assert mean_difference(loud, silent) > mean_difference(quiet, silent) > 0


def test_bars_follow_a_sound_within_two_frames_and_never_leave_their_margin(tones):
    silent, onset, held = (height_of(waveform(time, sound=tones) > 50) for time in (0.5, 1.066, 1.8))
    assert onset > 0.8 * held > 3 * silent
    assert height_of(waveform(1.8, sound=tones, sensitivity=8, size="400x100", margin=0.2) > 50) == pytest.approx(
        60, abs=1
    )


def test_a_layer_that_starts_late_follows_the_films_sound(tones):
    layer = {"effect": "waveform", "at": 1.5, "params": PLAIN}
    film = build_scene("fill", color="black", layer=[layer], sound=tones, size="320x180", quality="draft")
    assert mean_difference(lightness(frame(film, 2.8)), waveform(2.8, sound=tones)) < 0.2


def test_a_still_shows_a_loud_moment(tones):
    assert height_of(waveform(None, sound=tones) > 50) > 40


@pytest.mark.parametrize("ground", ["black", "white"])
@pytest.mark.parametrize("look", ["warm", "siri"])
def test_the_light_shows_on_any_ground(ground, look):
    pixels = picture("waveform", 1, ground=ground, look=look)
    assert change(pixels[0, 0], pixels).max() > 150


def test_no_bar_is_grey_between_two_opposite_colours():
    pixels = picture("waveform", 1, glow=0, ground="black", bands=1, count=64, thickness=1)[90, 30:290]
    assert np.ptp(pixels, axis=-1).min() > 0.3 * pixels.max(axis=-1).min()


def test_only_a_silent_scene_loops_exactly_and_runs_live(tones, tmp_path, cli):
    scene = build_scene(layer=[{"effect": "waveform"}], size="64x36", loop=True, seconds=2)
    with Renderer(scene) as silent, Renderer(scene.replace(sound=tones)) as sounding:
        assert not silent.cross_fades
        assert sounding.cross_fades
    ran = cli("waveform", "--size", "64x36", "-o", "a.js")
    assert ran.status == 0
    assert "sound" not in ran.err
    with pytest.raises(InputError, match=r"layer 1: .* follows the sound cannot run live"):
        render(scene.replace(sound=tones), tmp_path / "b.js")


def test_the_glow_of_a_small_box_is_much_less_work_than_a_whole_frames(monkeypatch):
    targets, draw = [], Program.draw

    def counted(program, target, *arguments, **uniforms):
        targets.append(tuple(target.size))
        draw(program, target, *arguments, **uniforms)

    def glow_texels(*size):
        targets.clear()
        frame(build_scene("waveform", size=size), 1)
        return sum(width * height for width, height in targets if (width, height) != size)

    monkeypatch.setattr(Program, "draw", counted)
    assert glow_texels(864, 288) < 0.75 * glow_texels(1280, 720)
