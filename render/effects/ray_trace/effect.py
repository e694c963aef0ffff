"""Draws ray-trace. Each tile is path traced, denoised, and then tone mapped onto the canvas."""

import math
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...gpu.blur import gaussian
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.capabilities import Total
from ..kit.effect import Effect
from .accumulator import DENOISE_RADIUS, UNCLAMPED, Accumulator, Tracer, TraceView
from .camera import CameraPose, Orbit
from .params import CONVERGED_SAMPLES, SAMPLES, TONEMAPS, RayTraceParams
from .program import compile_world
from .stats import draw_stats, stats_line
from .world import load_world

# The bloom and the overlay's ray count depend on the whole frame, so all tiles take them from one traced thumbnail.
THUMBNAIL_SIDE, THUMBNAIL_SAMPLES = 128, 16
# The bloom is the mean of three Gaussians, which together fall off like the glare of a lens. These are their standard
# deviations, as fractions of the frame's short side.
BLOOM_SIGMAS = (0.02, 0.06, 0.18)
# Few of the thumbnail's rays hit a tiny, intense light. Without this limit, its glow would flicker.
MAX_BLOOM_RADIANCE = 24
# A larger tile is traced in bands. Each pixel takes 64 bytes, including the denoiser's buffers.
MAX_TRACED_PIXELS = 1920 * 1152
# Denoising clamps each sample to this multiple of white, which keeps the edges of lights from looking jagged. A tone
# curve hides the loss.
MAX_SAMPLE_RADIANCE = 7
# Keeps a time such as 0.7, which is slightly less as a float, from losing a sample to rounding.
EPSILON = 1e-6


class TraceState(NamedTuple):
    pose: CameraPose
    samples: int
    gain: float
    bloom: float
    glow: moderngl.Texture | None
    stats: str


class RayTrace(Effect[RayTraceParams, TraceState]):
    runs_live = False
    bleeds = True

    reads = ("pointer",)

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        params = self.params
        world = load_world(params.scene)
        compiled = workspace.bake(
            compile_world, self.gpu, world, params.lighting, params.sharp_caustics, layer.transparent
        )
        tracer = Tracer(compiled, world, params.bounces, layer.seed)
        self._accumulator = workspace.keep(Accumulator, self.gpu, tracer, params.progressive)
        self._thumbnail = workspace.part("thumbnail", None).keep(Accumulator, self.gpu, tracer, False)
        self._earlier_rays = self._accumulator.total_rays()
        self._orbit = Orbit(layer, self.params_at)
        self._planned_samples = params.samples or _default_samples(layer, params)
        self._denoises = params.denoise and params.lighting != "plain" and not params.progressive

    @classmethod
    def check(cls, layer: Layer) -> None:
        load_world(layer.params_of(RayTraceParams).scene)

    @classmethod
    def splits_well(cls, layer: Layer) -> bool:
        return False  # nearly all the time is spent in the driver, which already uses every core

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        if layer.params_of(RayTraceParams).progressive or layer.input.pointer:
            return False
        first, last = (dict(layer.signals.at(time)) for time in (layer.clock.start, layer.clock.end))
        whole_turns = math.remainder(last.pop("yaw") - first.pop("yaw"), 360) == 0
        return whole_turns and first == last

    def best_moment(self) -> float:
        return self._orbit.first_rest_seconds if self.params.progressive else 0.0

    def picture_key(self, time: float) -> object:
        return self._orbit.at(time), self._samples_at(time)

    def shown_values(self, time: float) -> dict[str, Any]:
        return super().shown_values(time) | {"samples": self._planned_samples}

    def state(self, time: float) -> TraceState:
        params = self.params_at(time)
        pose = self._orbit.at(time)
        samples = self._samples_at(time)
        gain = 2**params.exposure
        glow, stats = None, ""
        shows_stats = params.stats and not self.layer.settings.dots
        if params.bloom or shows_stats:
            small = self.layer.size.scaled(THUMBNAIL_SIDE / max(self.layer.size))
            self._thumbnail.trace(TraceView(pose, small, Box(0, 0, *small), THUMBNAIL_SAMPLES), THUMBNAIL_SAMPLES)
            radiance = self._thumbnail.light.read()[..., :3] * (gain / THUMBNAIL_SAMPLES)
            glow = self.gpu.texture(_glow(self.workspace, radiance))
            if shows_stats:
                rays_per_sample = self._thumbnail.rays() / (small.width * small.height * THUMBNAIL_SAMPLES)
                stats = stats_line(samples, rays_per_sample * samples * self.size.width * self.size.height, self.size)
        return TraceState(pose, samples, gain, params.bloom, glow, stats)

    def draw(self, state: TraceState, canvas: Canvas) -> None:
        tile = canvas.tile
        # A progressive clip adds to the samples of the previous frame, so its tile is not split into bands.
        rows = tile.size.height if self.params.progressive else MAX_TRACED_PIXELS // tile.size.width // 2 * 2
        for top in range(tile.top, tile.bottom, rows):
            self._draw_band(state, canvas, tile._replace(top=top, bottom=min(top + rows, tile.bottom)))
        if state.stats:
            draw_stats(self.gpu, state.stats, canvas)

    def _draw_band(self, state: TraceState, canvas: Canvas, band: Box) -> None:
        def report(done: float) -> None:
            self.progress((band.top - canvas.tile.top + done * band.size.height) / canvas.tile.size.height)

        sums = self._accumulator
        region = band.grown(DENOISE_RADIUS if self._denoises else 0).within(canvas.bounds)
        clamps = self._denoises and self.params.tonemap != "none"
        max_radiance = MAX_SAMPLE_RADIANCE / state.gain if clamps else UNCLAMPED
        sums.trace(TraceView(state.pose, self.size, region, self._planned_samples, max_radiance), state.samples, report)
        canvas.draw(
            self.gpu.program(
                "ray_trace/tonemap.frag",
                TONEMAP=TONEMAPS.index(self.params.tonemap),
                BLOOM=state.bloom > 0,
                TRANSPARENT=self.layer.transparent,
            ),
            band,
            light=sums.denoised(self.workspace) if self._denoises else sums.light,
            coverage=sums.light,
            region_origin=region[:2],
            samples=state.samples,
            gain=state.gain,
            glow=state.glow,
            bloom=state.bloom,
        )

    def report(self) -> dict[str, Any]:
        with self.gpu:
            rays = self._accumulator.total_rays() - self._earlier_rays
        return {"samples": self._accumulator.samples, "rays": Total(rays), "traced_size": str(self.size)}

    def _samples_at(self, time: float) -> int:
        if not self.params.progressive or self.layer.reduced_motion:
            return self._planned_samples
        accumulated = int(self._orbit.rest_seconds(time) * self.params.sample_rate + EPSILON)
        return min(1 + accumulated, self._planned_samples)


def _default_samples(layer: Layer, params: RayTraceParams) -> int:
    converges = params.progressive or (layer.still and layer.quality == "best")
    return CONVERGED_SAMPLES if converges else SAMPLES[layer.quality]


def _glow(workspace: Workspace, radiance: NDArray[np.float32]) -> NDArray[np.float32]:
    """Blurs the light that is brighter than white. Takes (height, width, 3) and returns (height, width, 4)."""
    peak = np.maximum(radiance.max(axis=2), 1)
    excess = radiance * ((np.minimum(peak, MAX_BLOOM_RADIANCE) - 1) / peak)[..., None]
    # The blur repeats the edge texels outwards, so a black border keeps light from entering from outside the frame.
    source = workspace.upload("bloom source", np.pad(excess, ((1, 1), (1, 1), (0, 1))))
    scratch, result = (workspace.scratch(f"bloom {axis}", Size(*source.size), smooth=True) for axis in "xy")
    glow = np.zeros((*peak.shape, 4), np.float32)
    for sigma in BLOOM_SIGMAS:
        gaussian(workspace.gpu, source, sigma * min(peak.shape), scratch, result)
        glow += result.read()[1:-1, 1:-1] / len(BLOOM_SIGMAS)
    return glow
