"""Draws ray-trace: each tile is traced onto a film, smoothed and developed."""

from typing import Any, NamedTuple

import moderngl

from ...errors import notice
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from .bloom import glow_of
from .film import FILTER_REACH, UNLIMITED, Film, Shot, Tracer
from .orbit import Orbit, Pose, lens_uniforms
from .params import CONVERGED_SAMPLES, SAMPLES, TONEMAPS, RayTraceParams
from .program import compile_world
from .stats import draw_stats, stats_line
from .view import enclosing_sphere
from .world import load_world

# A tile knows only its own pixels. What needs the whole frame, the glow and the overlay's count, comes from a thumbnail.
THUMBNAIL_SIDE, THUMBNAIL_SAMPLES = 128, 16
MOST_FILM_PIXELS = 1920 * 1152  # at 64 bytes each, with the filter's
# In whites. Denoising dims samples to this, which a tone curve hardly shows: lights' edges would be jagged otherwise.
BRIGHTEST_SAMPLE = 7
# Keeps a time such as 0.7, which is a little less as a float, from losing a sample.
EPSILON = 1e-6


class State(NamedTuple):
    pose: Pose
    samples: int
    gain: float
    bloom: float
    glow: moderngl.Texture | None
    stats: str


class RayTrace(Effect[RayTraceParams, State]):
    bleeds = True

    reads = ("pointer",)
    totals = ("rays",)

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        params = self.params
        self._world = world = load_world(params.scene)
        self._told_of_sphere = False
        compiled = workspace.bake(
            compile_world, self.gpu, world, params.lighting, params.sharp_caustics, layer.transparent
        )
        tracer = Tracer(compiled, world, params.bounces, layer.seed)
        self._film = workspace.keep(Film, self.gpu, tracer, params.progressive)
        self._thumbnail = workspace.part("thumbnail", None).keep(Film, self.gpu, tracer, False)
        self._rays_before = self._film.rays_ever
        self._orbit = Orbit(layer, self.params_at)
        self._planned_samples = params.samples or _usual_samples(layer, params)
        self._denoises = params.denoise and params.lighting != "plain" and not params.progressive

    @classmethod
    def check(cls, layer: Layer) -> None:
        load_world(layer.params_of(RayTraceParams).scene)

    @classmethod
    def splits_well(cls, layer: Layer) -> bool:
        return False  # nearly all its time is the driver's, on every core

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return not (layer.params_of(RayTraceParams).progressive or layer.input.pointer)

    def best_moment(self) -> float:
        return self._orbit.first_rest_seconds if self.params.progressive else 0.0

    def picture_key(self, time: float) -> object:
        return self._orbit.at(time), self._samples_at(time)

    def state(self, time: float) -> State:
        params = self.params_at(time)
        pose = self._orbit.at(time)
        self._tell_if_enclosed(pose, time)
        samples = self._samples_at(time)
        gain = 2**params.exposure
        glow, stats = None, ""
        shows_stats = params.stats and not self.layer.settings.dots
        if params.bloom or shows_stats:
            small = self.layer.size.scaled(THUMBNAIL_SIDE / max(self.layer.size))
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
            draw_stats(self.gpu, state.stats, canvas)

    def _draw_band(self, state: State, canvas: Canvas, band: Box) -> None:
        def tell(done: float) -> None:
            self.progress((band.top - canvas.tile.top + done * band.size.height) / canvas.tile.size.height)

        film = self._film
        apron = FILTER_REACH if self._denoises else 0
        region = Box(band.left - apron, band.top - apron, band.right + apron, band.bottom + apron)
        region = region.within(canvas.room)
        brightest = BRIGHTEST_SAMPLE / state.gain if self._denoises and self.params.tonemap != "none" else UNLIMITED
        film.expose(Shot(state.pose, self.size, region, self._planned_samples, brightest), state.samples, tell)
        canvas.draw(
            self.gpu.program(
                "ray_trace/develop.frag",
                TONEMAP=TONEMAPS.index(self.params.tonemap),
                BLOOM=state.bloom > 0,
                TRANSPARENT=self.layer.transparent,
            ),
            band,
            light=film.denoised(self.workspace) if self._denoises else film.light,
            coverage=film.light,
            film_origin=region[:2],
            samples=state.samples,
            gain=state.gain,
            glow=state.glow,
            bloom=state.bloom,
        )

    def report(self) -> dict[str, Any]:
        rays = self._film.rays_ever - self._rays_before
        return {"samples": self._film.samples, "rays": rays, "traced_size": str(self.size)}

    def _tell_if_enclosed(self, pose: Pose, time: float) -> None:
        sphere = enclosing_sphere(self._world, lens_uniforms(self._world, pose))
        if sphere and not self._told_of_sphere:
            self._told_of_sphere = True
            centre = ", ".join(f"{coordinate:g}" for coordinate in sphere.position)
            notice(f"at {time:.3g} s the camera is inside the sphere at [{centre}]. Change pitch, yaw or dolly")

    def _samples_at(self, time: float) -> int:
        if not self.params.progressive or self.layer.reduced_motion:
            return self._planned_samples
        gathered = int(self._orbit.rest_seconds(time) * self.params.sample_rate + EPSILON)
        return min(1 + gathered, self._planned_samples)


def _usual_samples(layer: Layer, params: RayTraceParams) -> int:
    converges = params.progressive or (layer.still and layer.quality == "best")
    return CONVERGED_SAMPLES if converges else SAMPLES[layer.quality]
