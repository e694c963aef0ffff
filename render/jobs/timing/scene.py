"""Times a scene by rendering it frame by frame at each frame rate. Only the pixels around the probes are drawn."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...effects.shader.params import ShaderParams
from ...errors import InputError
from ...gpu.target import Box
from ...scene.film import EffectTransition, LayerSettings
from ...scene.scene import Scene
from ..renderer import Renderer
from .curve import NOISE_FLOOR, Probe, ProbeCurve, mean_difference, patch_at
from .report import TimingReport, probes_to_measure

C = TypeVar("C", Scene, LayerSettings)

DEFAULT_RATES = (24, 30, 60)
PEAK_SUBSAMPLES = 8  # how many times per frame the peak is searched for, on each side of the highest frame
SHADER_ADVICE = (
    "Shaders are stepped once per frame here, as in a browser. "
    "If yours counts frames, make it fade by iTime or iTimeDelta, or set buffer_rate"
)


def check_timing(
    scene: Scene,
    rates: Iterable[float | str | Fraction] = DEFAULT_RATES,
    probe: Probe | None = None,
    *,
    progress: Callable[[str, float], None] = lambda *_: None,
    step_shaders_per_frame: bool = True,
) -> TimingReport:
    """Measures the scene at `probe` and at the probes of `scene.expect`.

    The report fails if an expectation is not met, or if the frame rates disagree. With `step_shaders_per_frame`, a
    shader that sets no `buffer_rate` takes one step per frame, which exposes code that counts frames. Without it,
    the shader steps at the fixed rate that renders use.
    """
    probes = probes_to_measure(probe, scene.expect)
    # Motion blur spans a fraction of a frame, so it would rightly differ between rates.
    scenes = {variant.fps: variant for variant in (scene.replace(fps=rate, motion_blur=1) for rate in rates)}
    if not scenes:
        raise InputError("timing needs at least one frame rate")
    advice = ""
    if step_shaders_per_frame:
        stepped = {rate: _with_shaders_stepped(variant, float(rate)) for rate, variant in scenes.items()}
        advice = SHADER_ADVICE if stepped != scenes else ""
        scenes = stepped

    with ExitStack() as resources:
        samplers = {rate: ProbeSampler(resources.enter_context(Renderer(scenes[rate])), probes) for rate in scenes}
        curves: dict[Probe, dict[Fraction, ProbeCurve]] = {probe: {} for probe in probes}
        for done, (rate, sampler) in enumerate(samplers.items()):
            clock, levels = scenes[rate].clock, []
            for frame in range(clock.frames):
                levels.append(sampler.levels(clock.time_of(frame)))
                progress("timing", (done + (frame + 1) / clock.frames) / len(samplers))
            times = np.arange(clock.frames) / float(rate)
            for probe in probes:
                curves[probe][rate] = ProbeCurve(times, np.array([level[probe] for level in levels]))
        refined = {probe: _refined_between_frames(samplers, probe, curves[probe]) for probe in probes}
    return TimingReport({probe: dict(by_rate.items()) for probe, by_rate in refined.items()}, scene.expect, advice)


def _with_shaders_stepped(content: C, parent_rate: float) -> C:
    """Returns a copy of a scene, shot, layer or mask in which each shader without a `buffer_rate` steps once per frame.

    `parent_rate` is the number of frames in one second of the parent's time.
    """
    rate = parent_rate / content.speed
    changes: dict[str, Any] = {
        "shot": tuple(_with_shaders_stepped(shot, rate) for shot in content.shot),
        "layer": tuple(_with_shaders_stepped(layer, rate) for layer in content.layer),
    }
    if isinstance(content.params, ShaderParams):
        changes["params"] = content.params.with_default_step_rate(rate)
    if isinstance(content, LayerSettings):
        changes["mask"] = content.mask and _with_shaders_stepped(content.mask, rate)
        if isinstance(transition := content.transition, EffectTransition):  # it runs in the parent's time
            changes["transition"] = transition._replace(
                settings=_with_shaders_stepped(transition.settings, parent_rate)
            )
    return content.model_copy(update=changes)


class ProbeSampler:
    """Measures all probes with one renderer. Each time is drawn once, however many probes there are."""

    def __init__(self, renderer: Renderer, probes: list[Probe]) -> None:
        self._renderer = renderer
        self._patches = {probe: patch_at(probe, renderer.scene.size) for probe in probes}
        lefts, tops, rights, bottoms = zip(*self._patches.values(), strict=True)
        self._region = Box(min(lefts), min(tops), max(rights), max(bottoms))
        self._first: dict[Probe, NDArray[Any]] = {}

    def levels(self, scene_time: float) -> dict[Probe, float]:
        """The level at each probe. The first call draws the reference picture that later calls are compared with."""
        pixels = self._renderer.region(scene_time, self._region)
        x, y = self._region.left, self._region.top
        patches = {
            probe: _premultiplied(pixels[box.top - y : box.bottom - y, box.left - x : box.right - x])
            for probe, box in self._patches.items()
        }
        self._first = self._first or patches
        return {probe: mean_difference(self._first[probe], patch) for probe, patch in patches.items()}

    def levels_at(self, probe: Probe, clip_times: list[float]) -> list[float]:
        """One probe's levels at times that count from the clip's first frame."""
        scene = self._renderer.scene
        return [self.levels(scene.start + time * scene.speed)[probe] for time in clip_times]


def _premultiplied(rgba: NDArray[Any]) -> NDArray[Any]:
    return np.dstack([rgba[..., :3] * (rgba[..., 3:] / 255), rgba[..., 3]])


def _refined_between_frames(
    samplers: dict[Fraction, ProbeSampler], probe: Probe, by_frames: dict[Fraction, ProbeCurve]
) -> dict[Fraction, ProbeCurve]:
    """Finds the peak between frames, and draws the times that decide a figure at any rate at all the other rates too.

    A thin line can pass between two frames, so a rate that happened to catch it would otherwise disagree with the rest.
    If a time looks different when it is drawn again or at another rate, the scene depends on its frames, and the
    curves are returned as they are.
    """

    def peak_samples(curves: dict[Fraction, ProbeCurve]) -> dict[float, float]:
        rate, curve = max(curves.items(), key=lambda item: item[1].levels.max())
        highest_time = float(curve.times[curve.highest])
        offsets = np.linspace(-1, 1, 2 * PEAK_SUBSAMPLES + 1) / float(rate)
        times = np.clip(highest_time + offsets, 0, curve.times[-1]).tolist()
        levels = samplers[rate].levels_at(probe, times)
        best = int(np.argmax(levels))
        return {times[best]: levels[best], highest_time: float(curve.levels.max())}

    def deciding_samples(curves: dict[Fraction, ProbeCurve]) -> dict[float, float]:
        return {curve.times[at]: curve.levels[at] for curve in curves.values() for at in curve.deciding_samples()}

    curves = dict(by_frames)
    for find_samples in (peak_samples, deciding_samples):
        samples = find_samples(curves)
        times = sorted(samples)
        for rate, sampler in samplers.items():
            levels = sampler.levels_at(probe, times)
            if any(abs(level - samples[time]) > NOISE_FLOOR / 2 for time, level in zip(times, levels, strict=True)):
                return by_frames
            curves[rate] = curves[rate].with_samples(times, levels)
    return curves
