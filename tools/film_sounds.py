"""Generates the sounds of the built-in films. Run `python tools/film_sounds.py`."""

import shutil
from pathlib import Path

import numpy as np
from lightrender.media.ffmpeg import Ffmpeg, url_of

RATE = 48000
FOLDER = Path(__file__).parent.parent / "presets/film"
# When each chord begins and ends, and its MIDI notes: D minor, B flat, C and F. They change with the teaser's shots.
CHORDS = (
    (0.0, 3.0, (50, 57, 62, 65)),
    (3.0, 4.8, (46, 58, 62, 65)),
    (4.8, 6.6, (48, 55, 64, 67)),
    (6.6, 9.0, (41, 53, 60, 69)),
)
BEAT = 0.45
random = np.random.default_rng(0)


def times(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE)) / RATE


def tone(note: int, time: np.ndarray, overtones: tuple[float, ...], detune: float = 0) -> np.ndarray:
    phase = 2 * np.pi * 440 * 2 ** ((note + detune - 69) / 12) * time
    return sum(weight * np.sin(number * phase) for number, weight in enumerate(overtones, 1))


def pad(note: int, seconds: float) -> np.ndarray:
    """A sustained note. The two channels are slightly detuned, which widens the stereo image."""
    time = times(seconds + 1)
    envelope = np.minimum(time / 0.5, 1) * np.minimum((seconds + 1 - time), 1) ** 2
    return np.array([tone(note, time, (1, 0.4, 0.2, 0.08), detune) for detune in (-0.06, 0.06)]) * envelope


def bell(note: int, decay: float = 4) -> np.ndarray:
    time = times(2)
    strike = tone(note, time, (1,)) + tone(note + 19, time, (0.25,)) * np.exp(-12 * time)
    return strike * np.minimum(time / 0.003, 1) * np.exp(-decay * time) * (1 - time / 2)


def thump() -> np.ndarray:
    time = times(1)
    return np.sin(2 * np.pi * (46 * time + 1.4 * (1 - np.exp(-40 * time)))) * np.exp(-7 * time) * (1 - time)


def whoosh(seconds: float) -> np.ndarray:
    """A swell of filtered noise that pans from left to right."""
    progress = times(seconds) / seconds
    hertz = np.fft.rfftfreq(len(progress), 1 / RATE) + 1
    noise = np.fft.irfft(np.fft.rfft(random.normal(size=len(progress))) * np.exp(-(np.log2(hertz / 1800) ** 2) / 2))
    return noise / noise.std() * np.sin(np.pi * progress) ** 4 * np.sqrt([1 - progress, progress])


def add(track: np.ndarray, at: float, sound: np.ndarray, gain: float) -> None:
    section = track[:, round(at * RATE) :][:, : sound.shape[-1]]
    section += gain * sound[..., : section.shape[1]]


def add_reverb(track: np.ndarray) -> np.ndarray:
    time = times(2)
    echo = random.normal(size=(2, len(time))) * np.exp(-3.5 * time) * 0.005
    length = track.shape[1] + len(time)
    wet = np.fft.irfft(np.fft.rfft(track, length) * np.fft.rfft(echo, length))
    return track + wet[:, : track.shape[1]]


def save(name: str, track: np.ndarray, peak: float) -> None:
    track = add_reverb(track) * np.minimum(times(track.shape[1] / RATE)[::-1] / 0.6, 1)
    encoding = f"-f f32le -ar {RATE} -ac 2 -i pipe:0 -c:a aac -b:a 96k -fflags +bitexact"
    with Ffmpeg([*encoding.split(), url_of(FOLDER / name)], feed=True) as ffmpeg:
        ffmpeg.write((track.T * peak / np.abs(track).max()).astype("<f4").tobytes())
        ffmpeg.wait()


theme = np.zeros((2, 10 * RATE))
for begin, end, notes in CHORDS:
    for note in notes:
        add(theme, begin, pad(note, end - begin), 0.07)
for begin, _, notes in CHORDS[1:3]:
    for half_beat in range(8):
        add(theme, begin + half_beat * BEAT / 2, bell(notes[(1, 3, 2, 3)[half_beat % 4]] + 12, decay=8), 0.13)
    for beat in range(4):
        add(theme, begin + beat * BEAT, thump(), 0.4)
for at, note in ((0.5, 74), (1.2, 77), (1.9, 81), (6.6, 77), (6.9, 81), (7.2, 84), (7.7, 89)):
    add(theme, at, bell(note, decay=2.5), 0.14)
add(theme, 2.4, whoosh(1.2), 0.1)
add(theme, 6.6, thump(), 0.55)
save("theme.m4a", theme, peak=0.7)
shutil.copy(FOLDER / "theme.m4a", FOLDER.with_name("waveform"))  # a preset is saved with the files in its own folder

chime = np.zeros((2, 2 * RATE))
add(chime, 0, whoosh(1.2), 0.12)
for at, note in ((0.1, 81), (0.22, 86)):
    add(chime, at, bell(note), 0.3)
save("chime.m4a", chime, peak=0.4)
