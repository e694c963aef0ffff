"""Times finished videos, animated images and frame sequences, and compares them with each other."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...media.footage.base import Footage
from ...media.footage.reader import FrameReader
from ...media.identify import identify
from ...scene.paths import PathLike, is_readable_file, user_path
from ...scene.problems import validate
from ...scene.sequence import sequence_files
from ...scene.timeline import Expect
from ...scene.units import parse_rate
from .curve import Probe, ProbeCurve, mean_difference, patch_at
from .report import Recording, Series, TimingReport, probes_to_measure

# An encoder's noise moves the curve by up to about this many levels, over about this many seconds.
NOISE_LEVELS, NOISE_SECONDS = 1.0, 0.15
# A frame that lasts this many times as long as usual is a held frame, such as several equal frames merged by a GIF.
HELD_FRAME_RATIO = 1.75


def check_clip_timing(
    clip: PathLike | Sequence[PathLike],
    probe: Probe | None = None,
    expect: Sequence[Expect | Mapping[str, Any]] = (),
    rates: Sequence[float | str | Fraction] = (),
) -> TimingReport:
    """Measures one clip or several at `probe` and at the probes of `expect`.

    The report fails if an expectation is not met, or if the clips' durations disagree. A frame sequence has no
    timestamps, so `rates` gives the frame rate of each sequence in turn.
    """
    expected = [validate(Expect, entry, within=("expect", index)) for index, entry in enumerate(expect)]
    probes = probes_to_measure(probe, expected)
    paths = list(map(user_path, [clip] if isinstance(clip, str | os.PathLike) else clip))
    if not paths:
        raise InputError("timing needs at least one clip")
    sequences = [path for path in paths if not is_readable_file(path) and sequence_files(path)]
    if rates and not sequences:
        raise InputError("--fps: is for a preset or a frame sequence. A finished clip has its own frame rate")
    if len(rates) != len(sequences):
        raise InputError(f"{sequences[0]}: has no timestamps. Give --fps one rate for each frame sequence")
    rate_of_sequence = dict(zip(sequences, map(parse_rate, rates), strict=True))
    clips = {path: _open_clip(path, rate_of_sequence.get(path)) for path in paths}

    curves: dict[Probe, dict[Series, ProbeCurve]] = {point: {} for point in probes}
    for path, footage in clips.items():
        times = footage.starts - footage.starts[0]
        rate = rate_of_sequence.get(path) or _frame_rate(times)
        series = Recording(str(path), rate) if len(clips) > 1 else rate
        for point, levels in _measure(footage, probes).items():
            curve = _hold_long_frames(ProbeCurve(times, np.array(levels)), 1 / float(rate))
            curves[point][series] = _denoise(_extrapolate_peak(curve))
    return TimingReport(curves, expected)


def _open_clip(path: Path, sequence_rate: Fraction | None) -> Footage:
    if not sequence_rate and not is_readable_file(path):
        raise InputError(f"{path}: no such file")
    file = identify(path, float(sequence_rate)) if sequence_rate else identify(path)
    if file.kind in ("unknown", "sound"):
        raise InputError(f"{path}: is not a video or a GIF that can be read, nor a .toml or .json preset")
    if not file.footage or np.ptp(file.footage.starts) <= 0:
        raise InputError(f"{path}: is a still. Timing needs a video, a GIF or a preset")
    return file.footage


def _measure(footage: Footage, probes: list[Probe]) -> dict[Probe, list[float]]:
    """The level of each probe in every frame."""
    boxes = {probe: patch_at(probe, footage.size) for probe in probes}
    patches = {probe: np.s_[box.top : box.bottom, box.left : box.right] for probe, box in boxes.items()}
    levels: dict[Probe, list[float]] = {probe: [] for probe in probes}
    with FrameReader(footage, footage.size) as reader:
        first = reader.frame(0)
        for frame in map(reader.frame, range(len(footage.starts))):
            for probe, patch in patches.items():
                levels[probe].append(mean_difference(first[patch], frame[patch]))
    return levels


def _frame_rate(times: Floats) -> Fraction:
    """Estimates the frame rate from timestamps that GIF and WebM have rounded. Held frames are ignored."""
    steps = np.diff(times)
    steps = steps[steps > 0]
    steps = steps[steps < HELD_FRAME_RATIO * np.median(steps)]
    rate = float(1 / steps.mean())
    # The rate is a whole number if that explains the clip's length to within the precision of its timestamps.
    precision = 0.01 if np.allclose(times, times.round(2), atol=1e-6, rtol=0) else 0.001
    whole = round(rate)
    if whole > 0 and abs(len(steps) / whole - steps.sum()) <= 2 * precision:
        return Fraction(whole)
    return Fraction(f"{rate:.4g}")


def _hold_long_frames(curve: ProbeCurve, frame_seconds: float) -> ProbeCurve:
    """Repeats each held frame just before the next frame, so that it is not interpolated into a slow change."""
    held = np.flatnonzero(np.diff(curve.times) > HELD_FRAME_RATIO * frame_seconds)
    return curve.with_samples((curve.times[held + 1] - frame_seconds).tolist(), curve.levels[held].tolist())


def _extrapolate_peak(curve: ProbeCurve) -> ProbeCurve:
    """Estimates a peak that fell between two frames after a sudden rise, by extending the decay backwards."""
    peak, levels = curve.highest, curve.levels.copy()
    if 0 < peak < len(levels) - 2 and levels[peak - 1] < levels[peak] / 2:
        now, next_time, time_after = curve.times[peak : peak + 3]
        next_level, level_after = levels[peak + 1 : peak + 3]
        # Only a gentle decay can be extended reliably.
        if level_after > 0.6 * levels[peak]:
            steps_back = (next_time - now) / (time_after - next_time)
            top = next_level * (next_level / level_after) ** steps_back
            levels[peak] = max(levels[peak], top)
    return ProbeCurve(curve.times, levels)


def _denoise(curve: ProbeCurve) -> ProbeCurve:
    """Smooths encoder noise out of the decay, where the last blip would lengthen a figure. Larger changes are kept."""
    times, levels = curve
    since_peak = times - times[curve.highest]
    radius = np.clip(np.minimum(since_peak / 4, times[-1] - times), 0, NOISE_SECONDS)
    integral = np.r_[0, np.cumsum(np.diff(times) * (levels[:-1] + levels[1:]) / 2)]
    window_sums = np.interp(times + radius, times, integral) - np.interp(times - radius, times, integral)
    means = np.divide(window_sums, 2 * radius, out=levels.copy(), where=radius > 0)
    is_slight = np.abs(means - levels) < min(NOISE_LEVELS, levels.max() / 50)
    is_below_peak = means < levels.max() - NOISE_LEVELS
    return ProbeCurve(times, np.where(is_slight & is_below_peak, means, levels))
