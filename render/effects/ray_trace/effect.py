"""Draws ray-trace: each tile is traced onto a film, smoothed and developed."""

from typing import Any, NamedTuple

import moderngl

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box
from ...scene.scene import Scene
from ...scene.units import Size
from ..kit.effect import Effect
from .bloom import glow_of
from .film import FILTER_REACH, UNLIMITED, Film, Shot
from .orbit import Orbit, Pose
from .params import CONVERGED_SAMPLES, SAMPLES, TONEMAPS, RayTraceParams
from .program import compile_world
from .stats import draw_stats, stats_line
from .world import load_world

# A tile knows only its own pixels. What needs the whole frame, the glow and the overlay's count, comes from a thumbnail.
THUMBNAIL_SIDE, THUMBNAIL_SAMPLES = 128, 16
MOST_FILM_PIXELS = 1920 * 1152  # at 64 bytes each, with the filter's
# In whites. Denoising dims samples to this, which a tone curve hardly shows: lights' edges would be jagged otherwise.
BRIGHTEST_SAMPLE = 7


class State(NamedTuple):
    pose: Pose
    samples: int
    gain: float
    bloom: float
    glow: moderngl.Texture | None
    stats: str


class RayTrace(Effect[RayTraceParams, State]):
    reads = ("pointer",)

    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        super().__init__(scene, gpu, size)
        params, world = self.params, load_world(self.params.scene)
        shader = compile_world(gpu, world, params, scene.transparent)
        self._film = Film(gpu, shader, world, params.bounces, scene.seed, singly=params.progressive)
        self._thumbnail = Film(gpu, shader, world, params.bounces, scene.seed, singly=False)
        self._orbit = Orbit(scene, self.params_at)
        self._planned_samples = params.samples or (CONVERGED_SAMPLES if params.progressive else SAMPLES[scene.quality])
        self._denoises = params.denoise and params.lighting != "plain" and not params.progressive

    @classmethod
    def check(cls, scene: Scene) -> None:
        load_world(scene.params_of(RayTraceParams).scene)

    @classmethod
    def closes_loop(cls, scene: Scene) -> bool:
        return not (scene.params_of(RayTraceParams).progressive or scene.pointer)

    @classmethod
    def for_stills(cls, scene: Scene) -> Scene:
        converges = scene.quality == "best" and not scene.params_of(RayTraceParams).samples
        return scene.replace(samples=CONVERGED_SAMPLES) if converges else scene

    def best_moment(self) -> float:
        return self._orbit.first_rest_seconds if self.params.progressive else 0.0

    def picture_key(self, time: float) -> object:
        return self._orbit.at(time), self._samples_at(time)

    def state(self, time: float) -> State:
        params, pose, samples = self.params_at(time), self._orbit.at(time), self._samples_at(time)
        gain, glow, stats = 2**params.exposure, None, ""
        shows_stats = params.stats and not self.scene.dots
        if params.bloom or shows_stats:
            small = self.scene.size.scaled(THUMBNAIL_SIDE / max(self.scene.size))
            self._thumbnail.expose(Shot(pose, small, Box(0, 0, *small), THUMBNAIL_SAMPLES), THUMBNAIL_SAMPLES)
            glow = self.gpu.texture(glow_of(self._thumbnail.light.read()[..., :3] * (gain / THUMBNAIL_SAMPLES)))
            rays_a_sample = self._thumbnail.rays / (small.width * small.height * THUMBNAIL_SAMPLES)
            if shows_stats:
                stats = stats_line(samples, rays_a_sample * samples * self.size.width * self.size.height, self.size)
        return State(pose, samples, gain, params.bloom, glow, stats)

    def draw(self, state: State, canvas: Canvas) -> None:
        tile = canvas.tile
        # A progressive clip adds to the film of the frame before, so it keeps the tile whole.
        rows = tile.size.height if self.params.progressive else MOST_FILM_PIXELS // tile.size.width // 2 * 2
        for top in range(tile.top, tile.bottom, rows):
            self._draw_band(state, canvas, tile._replace(top=top, bottom=min(top + rows, tile.bottom)))
        if state.stats:
            draw_stats(state.stats, canvas)

    def _draw_band(self, state: State, canvas: Canvas, band: Box) -> None:
        def tell(done: float) -> None:
            self.progress((band.top - canvas.tile.top + done * band.size.height) / canvas.tile.size.height)

        film, apron = self._film, FILTER_REACH if self._denoises else 0
        region = Box(band.left - apron, band.top - apron, band.right + apron, band.bottom + apron)
        region = region.within(Box(0, 0, *self.size))
        brightest = BRIGHTEST_SAMPLE / state.gain if self._denoises and self.params.tonemap != "none" else UNLIMITED
        film.expose(Shot(state.pose, self.size, region, self._planned_samples, brightest), state.samples, tell)
        canvas.draw(
            self.gpu.shader(
                "ray_trace/develop.frag",
                TONEMAP=TONEMAPS.index(self.params.tonemap),
                BLOOM=state.bloom > 0,
                TRANSPARENT=self.scene.transparent,
            ),
            band,
            light=film.denoised() if self._denoises else film.light,
            coverage=film.light,
            film_origin=region[:2],
            samples=state.samples,
            gain=state.gain,
            glow=state.glow,
            bloom=state.bloom,
        )

    def report(self) -> dict[str, Any]:
        return {"samples": self._film.samples, "rays": self._film.rays_ever, "traced_size": str(self.size)}

    def _samples_at(self, time: float) -> int:
        if not self.params.progressive or self.scene.reduced_motion:
            return self._planned_samples
        # The hair keeps a time such as 0.7, which is a little less as a float, from losing a sample.
        return min(1 + int(self._orbit.rest_seconds(time) * self.params.sample_rate + 1e-6), self._planned_samples)
