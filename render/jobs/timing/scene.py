"""Timing a scene: it is rendered at each rate, frame by frame as for a clip, but only at the probes."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...gpu.target import Box
from ...scene.scene import Scene
from ..renderer import Renderer
from .report import Report, probes_of
from .signal import FAINTEST, SHARES, Probe, Signal, level_between, patch_of

RATES = (24, 30, 60)
PEAK_STEPS = 8  # moments tried in each frame's time beside the highest frame


def check_timing(
    scene: Scene,
    rates: Iterable[float | str | Fraction] = RATES,
    probe: Probe | None = None,
    *,
    progress: Callable[[str, float], None] = lambda *_: None,
) -> Report:
    """Measures at `probe` and at the probes of `scene.expect`, and checks those and that the rates agree."""
    probes = probes_of(probe, scene.expect)
    # Motion blur is meant to differ between rates: it spans a share of each frame's time.
    scenes = {own.fps: own for own in (scene.replace(fps=rate, motion_blur=1) for rate in rates)}
    if not scenes:
        raise InputError("timing needs at least one frame rate")
    with ExitStack() as resources:
        watches = {rate: Watch(resources.enter_context(Renderer(own)), probes) for rate, own in scenes.items()}
        signals: dict[Probe, dict[Fraction, Signal]] = {probe: {} for probe in probes}
        for done, (rate, watch) in enumerate(watches.items()):
            clock, levels = scenes[rate].clock, []
            for frame in range(clock.frames):
                levels.append(watch.levels(clock.time_of(frame)))
                progress("timing", (done + (frame + 1) / clock.frames) / len(watches))
            times = np.arange(clock.frames) / float(rate)
            for probe in probes:
                signals[probe][rate] = Signal(times, np.array([level[probe] for level in levels]))
        return Report({probe: _between_frames(watches, probe, signals[probe]) for probe in probes}, scene.expect)


class Watch:
    """The probes of one renderer. Each moment is drawn once, however many probes there are."""

    def __init__(self, renderer: Renderer, probes: list[Probe]) -> None:
        self._renderer = renderer
        self._patches = {probe: patch_of(probe, renderer.scene.size) for probe in probes}
        lefts, tops, rights, bottoms = zip(*self._patches.values(), strict=True)
        self._region = Box(min(lefts), min(tops), max(rights), max(bottoms))
        self._first: dict[Probe, NDArray[Any]] = {}

    def levels(self, scene_time: float) -> dict[Probe, float]:
        """The first call gives the picture that later ones are compared with."""
        pixels, (x, y, *_) = self._renderer.region(scene_time, self._region), self._region
        patches = {
            probe: pixels[box.top - y : box.bottom - y, box.left - x : box.right - x]
            for probe, box in self._patches.items()
        }
        self._first = self._first or {probe: patch.copy() for probe, patch in patches.items()}
        return {probe: level_between(self._first[probe], patch) for probe, patch in patches.items()}

    def at(self, probe: Probe, clip_times: list[float]) -> list[float]:
        scene = self._renderer.scene
        return [self.levels(scene.start + time * scene.speed)[probe] for time in clip_times]


def _between_frames(
    watches: dict[Fraction, Watch], probe: Probe, signals: dict[Fraction, Signal]
) -> dict[Fraction, Signal]:
    """Adds the moments that decide a figure at any rate to every rate's signal, each drawn by its own renderer.

    A thin line can pass between two frames. Without this, a rate that happened to catch it would disagree with the rest.
    """
    for rate, signal in signals.items():
        # An effect that counts its frames would answer differently now, and is judged by its frames alone.
        again = watches[rate].at(probe, [signal.times[signal.peak]])[0]
        if abs(again - signal.levels.max()) > FAINTEST / 2:
            return signals

    def with_moments(times: Iterable[float]) -> dict[Fraction, Signal]:
        moments = sorted(set(times))
        return {rate: own.including(moments, watches[rate].at(probe, moments)) for rate, own in signals.items()}

    rate, highest = max(signals.items(), key=lambda item: item[1].levels.max())
    around = highest.times[highest.peak] + np.linspace(-1, 1, 2 * PEAK_STEPS + 1) / float(rate)
    tried = np.clip(around, 0, highest.times[-1]).tolist()
    signals = with_moments([tried[int(np.argmax(watches[rate].at(probe, tried)))]])
    return with_moments(own.times[own.last_above(share)] for own in signals.values() for share in SHARES.values())
