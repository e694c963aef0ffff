"""Generates the sound for `particles --audio demo`: a loop of four bars at 120 beats per minute.

Run `python tools/demo_sound.py`.
"""

from pathlib import Path

import numpy as np
from lightrender.media.ffmpeg import Ffmpeg, url_of

RATE, BEAT, SECONDS = 48000, 0.5, 8
OUT = Path(__file__).parent.parent / "render/effects/particles/demo.m4a"
# A minor, F, C and G: a bass note, then an arpeggio, as MIDI numbers.
CHORDS = ((45, 69, 72, 76, 81), (41, 65, 69, 72, 77), (48, 67, 72, 76, 79), (43, 67, 71, 74, 83))

time = np.arange(RATE) / RATE
track = np.zeros(RATE * SECONDS)
noise = np.random.default_rng(0).normal(size=RATE)


def play(at: float, sound: np.ndarray, decay: float, gain: float) -> None:
    envelope = np.minimum(time / 0.002, 1) * np.exp(-decay * time) * (1 - time)
    track[(round(at * RATE) + np.arange(RATE)) % len(track)] += gain * sound * envelope


def note(number: int, overtones: tuple[float, ...]) -> np.ndarray:
    phase = 2 * np.pi * 440 * 2 ** ((number - 69) / 12) * time
    return sum(weight * np.sin(n * phase) * np.exp(-3 * (n - 1) * time) for n, weight in enumerate(overtones, 1))


def hiss(hertz: float, octaves: float) -> np.ndarray:
    band = np.exp(-((np.log2(np.arange(1, RATE // 2 + 2) / hertz) / octaves) ** 2))
    sound = np.fft.irfft(np.fft.rfft(noise) * band)
    return sound / sound.std()


for bar, (bass, *arpeggio) in enumerate(CHORDS):
    for beat in range(4):
        at = (4 * bar + beat) * BEAT
        play(at, np.sin(2 * np.pi * (48 * time + 1.6 * (1 - np.exp(-45 * time)))), 11, 0.42)
        play(at + BEAT / 2, note(bass, (1, 0.4)), 8, 0.2)
        play(at + BEAT / 2, hiss(10000, 0.3), 40, 0.07)
        if beat % 2:
            play(at, hiss(3200, 0.5), 22, 0.08)
        for half in range(2):
            play(at + half * BEAT / 2, note(arpeggio[(0, 2, 1, 3, 2, 0, 3, 1)[2 * beat + half]], (1, 0.2)), 6, 0.17)

encoding = f"-f f32le -ar {RATE} -ac 1 -i pipe:0 -c:a aac -b:a 80k -fflags +bitexact"
with Ffmpeg([*encoding.split(), url_of(OUT)], feed=True) as ffmpeg:
    ffmpeg.write(track.astype("<f4").tobytes())
    ffmpeg.wait()
