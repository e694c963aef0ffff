"""Timing a finished video or GIF, by the file's own timestamps."""

import os
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import InputError, RenderError
from ...gpu.target import Box
from ...media.ffmpeg import Ffmpeg, ffmpeg_path, input_of, run_ffmpeg
from ...scene.paths import is_readable_file, user_path
from ...scene.problems import validate
from ...scene.timeline import Expect
from ...scene.units import Size
from .curve import Probe, ProbeCurve, mean_difference, patch_at
from .report import TimingReport, probes_to_measure

EVERY_FRAME = ("-map", "0:v:0", "-fps_mode", "passthrough")
# An encoder makes the curve wander by up to about this many levels, over about this many seconds.
NOISE_LEVELS, NOISE_SECONDS = 1.0, 0.15


def check_clip_timing(
    clip: str | os.PathLike[str], probe: Probe | None = None, expect: Sequence[Expect | Mapping[str, Any]] = ()
) -> TimingReport:
    expected = [validate(Expect, one, within=("expect", index)) for index, one in enumerate(expect)]
    path = user_path(clip)
    probes = probes_to_measure(probe, expected)
    if not is_readable_file(path):
        raise InputError(f"{path}: no such file")
    ffmpeg_path()  # what is wrong with ffmpeg itself must not be blamed on the clip
    source = input_of(path)
    try:
        _, log = run_ffmpeg([*source, *EVERY_FRAME, "-vf", "showinfo", "-frames:v", 1, "-f", "null", "-"], "info")
        if not (shown := re.search(r"showinfo.* s:(\d+)x(\d+)", log)):
            raise RenderError("it has no frames")
        if "Video: vp9" in log:
            source = ["-c:v", "libvpx-vp9", *source]  # the default decoder drops alpha
        size = Size(int(shown[1]), int(shown[2]))
        curves = {probe: _decode(source, patch_at(probe, size)) for probe in probes}
    except RenderError as error:
        raise InputError(f"{path}: is not a video or a GIF that can be read, nor a .toml or .json preset") from error
    times = curves[probes[0]].times
    if len(times) < 2 or times[-1] <= 0:
        raise InputError(f"{path}: is a still. Timing needs a video, a GIF or a preset")
    rate = _rate_of(times)
    cleaned = {}
    for place, curve in curves.items():
        curve = _hold_long_frames(curve, 1 / float(rate))
        curve = _extrapolate_peak(curve)
        cleaned[place] = {rate: _denoise(curve)}
    return TimingReport(cleaned, expected)


def _decode(source: list[str], patch: Box) -> ProbeCurve:
    width, height = patch.size
    chain = (
        "showinfo=checksum=0,scale=flags=accurate_rnd+full_chroma_int,format=rgba,"
        f"crop={width}:{height}:{patch.left}:{patch.top}"
    )
    first, levels = None, []
    with Ffmpeg([*source, *EVERY_FRAME, "-vf", chain, "-f", "rawvideo", "-"], drain=True, log="info") as ffmpeg:
        while len(data := ffmpeg.read(width * height * 4)) == width * height * 4:
            pixels = np.frombuffer(data, np.uint8).reshape(height, width, 4)
            first = pixels if first is None else first
            levels.append(mean_difference(first, pixels))
        times = np.array(re.findall(r"showinfo.* pts_time:(-?[\d.e-]+)", ffmpeg.wait()), np.float64)
    if not levels or len(times) != len(levels):
        raise RenderError("its frames have no timestamps")
    return ProbeCurve(times - times[0], np.array(levels))


def _rate_of(times: Floats) -> Fraction:
    """GIF and WebM round each frame's time, and a GIF shows equal frames as one long one, which is left out here."""
    steps = np.diff(times)
    steps = steps[steps > 0]
    steps = steps[steps < 1.75 * np.median(steps)]
    rate = float(1 / steps.mean())
    # Whole when the clip's length cannot tell the two apart, to the precision of its timestamps.
    precision = 0.01 if np.allclose(times, times.round(2), atol=1e-6, rtol=0) else 0.001
    whole = round(rate)
    if whole > 0 and abs(len(steps) / whole - steps.sum()) <= 2 * precision:
        return Fraction(whole)
    return Fraction(f"{rate:.4g}")


def _hold_long_frames(curve: ProbeCurve, frame_seconds: float) -> ProbeCurve:
    """A long frame stays as it is until shortly before the next, and must not be read as a slow change."""
    long = np.flatnonzero(np.diff(curve.times) > 1.75 * frame_seconds)
    return curve.with_samples((curve.times[long + 1] - frame_seconds).tolist(), curve.levels[long].tolist())


def _extrapolate_peak(curve: ProbeCurve) -> ProbeCurve:
    """After a sudden rise the highest frame may still have been rising. The fall after it shows where the top was."""
    peak, levels = curve.highest, curve.levels.copy()
    if 0 < peak < len(levels) - 2 and levels[peak - 1] < levels[peak] / 2:
        now, next_time, time_after = curve.times[peak : peak + 3]
        next_level, level_after = levels[peak + 1 : peak + 3]
        # Only a gentle fall can be followed back.
        if level_after > 0.6 * levels[peak]:
            steps_back = (next_time - now) / (time_after - next_time)
            top = next_level * (next_level / level_after) ** steps_back
            levels[peak] = max(levels[peak], top)
    return ProbeCurve(curve.times, levels)


def _denoise(curve: ProbeCurve) -> ProbeCurve:
    """Averages an encoder's noise out of the fall, whose last blip would otherwise count. Real changes are left alone."""
    times, levels = curve
    since_peak = times - times[curve.highest]
    reach = np.clip(np.minimum(since_peak / 4, times[-1] - times), 0, NOISE_SECONDS)
    area = np.r_[0, np.cumsum(np.diff(times) * (levels[:-1] + levels[1:]) / 2)]
    within = np.interp(times + reach, times, area) - np.interp(times - reach, times, area)
    means = np.divide(within, 2 * reach, out=levels.copy(), where=reach > 0)
    is_slight = np.abs(means - levels) < min(NOISE_LEVELS, levels.max() / 50)
    is_below_peak = means < levels.max() - NOISE_LEVELS
    return ProbeCurve(times, np.where(is_slight & is_below_peak, means, levels))
