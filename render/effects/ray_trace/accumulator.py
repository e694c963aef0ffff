"""Accumulates path-traced samples in float textures, in draw calls that are each short enough for any driver."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.target import Box, Target
from ...gpu.workspace import Workspace
from ...scene.units import Size
from .camera import CameraPose, hidden_sphere, lens_uniforms
from .program import CompiledWorld
from .world import World

# llvmpipe silently ends a shader's loops after 65,535 iterations in total, which several groups of pixels share.
MAX_LOOP_ITERATIONS = 4096
# The number of ray-object tests in one draw call, which takes a CPU a fraction of a second. Shading a hit costs about
# as much as SHADING_COST tests.
MAX_TESTS_PER_DRAW, SHADING_COST = 6e8, 16
COUNTERS = Size(128, 128)  # of rays. With this many, each one's loop stays within MAX_LOOP_ITERATIONS
UNCLAMPED = 1e30
DENOISE_STEPS = (1, 2, 4, 8)
# The distance in pixels from which the denoiser reads: the sum of its steps, and one for the variance estimate.
DENOISE_RADIUS = sum(DENOISE_STEPS) + 1


class TraceView(NamedTuple):
    """The settings that samples must share in order to be added together."""

    pose: CameraPose
    frame_size: Size
    region: Box
    planned_samples: int
    max_radiance: float = UNCLAMPED  # of one sample


class Tracer(NamedTuple):
    """A compiled world, with the settings that stay the same in every frame."""

    compiled: CompiledWorld
    world: World
    bounces: int
    seed: int


class Accumulator:
    """Holds the samples of one view.

    `light` has the sums of radiance and coverage. `guides` has the denoiser's guides and the ray count, as described
    in trace.frag.
    """

    def __init__(self, gpu: Gpu, tracer: Tracer, one_sample_per_draw: bool) -> None:
        """With `one_sample_per_draw`, the sums are rounded the same way however many samples each call adds."""
        self._gpu = gpu
        self._tracer = tracer
        self._tests_per_sample = (2 * tracer.bounces + 1) * (len(tracer.world.shapes) + SHADING_COST)
        iterations = (tracer.bounces + 1) * tracer.compiled.iterations_per_bounce
        self._samples_per_draw = 1 if one_sample_per_draw else min(max(MAX_LOOP_ITERATIONS // iterations, 1), 64)
        self._view: TraceView | None = None
        self._allocate(Size(1, 1))
        self.samples = 0
        self._earlier_rays, self._current_rays = (gpu.target(COUNTERS, components=1) for _ in range(2))
        self._earlier_rays.clear()
        self._both.clear()

    def trace(self, view: TraceView, samples: int, progress: Callable[[float], None] = lambda _: None) -> None:
        """Brings the sums up to `samples` samples per pixel. Samples that are already there are not traced again."""
        size = view.region.size
        if view != self._view or samples < self.samples:
            self._count_rays(self._earlier_rays)
            if size != self.light.size:
                self._allocate(size)
            self._both.clear()
            self.samples = 0
        if samples == self.samples:
            return
        self._view = None  # if tracing is interrupted, the partial sums must not be reused
        compiled, world, bounces, seed = self._tracer
        canvas = Canvas(self._both, view.frame_size, view.region, seed=seed)
        lens = lens_uniforms(world, view.pose, view.frame_size.aspect)
        uniforms: dict[str, Any] = {
            **compiled.uniforms,
            **lens,
            "hidden_sphere": hidden_sphere(world, lens, view.frame_size),
            "bounces": bounces,
            "planned_samples": view.planned_samples,
            "max_radiance": view.max_radiance,
            "sample_bits": (view.planned_samples - 1).bit_length(),
        }
        for first in range(self.samples, samples, self._samples_per_draw):
            count = min(self._samples_per_draw, samples - first)
            # llvmpipe gives its threads tiles of 64 pixels, so only a very heavy scene is drawn in thinner strips.
            rows = max(1, int(MAX_TESTS_PER_DRAW / (size.width * count * self._tests_per_sample)))
            if rows > 64:
                rows -= rows % 64
            for top in range(0, size.height, rows):
                strip = Box(0, top, size.width, min(top + rows, size.height))
                in_frame = strip.moved(view.region.left, view.region.top)
                canvas.draw(
                    compiled.program, in_frame, blend="add", first_sample=first, end_sample=first + count, **uniforms
                )
                self._gpu.submit()
                progress((first + count * strip.bottom / size.height - self.samples) / (samples - self.samples))
        self._view, self.samples = view, samples

    def rays(self) -> int:
        """The number of rays cast for the current samples. This waits for the driver."""
        self._current_rays.clear()
        self._count_rays(self._current_rays)
        return int(self._current_rays.read().sum(dtype=np.float64))

    def total_rays(self) -> int:
        """The same as `rays`, for all views so far."""
        return self.rays() + int(self._earlier_rays.read().sum(dtype=np.float64))

    def denoised(self, workspace: Workspace) -> Target:
        """Returns the sums of radiance with less noise. Pixels within DENOISE_RADIUS of the edge are smoothed less."""
        gpu, size = self._gpu, self.light.size
        done, spare = workspace.scratch("filtered", size), workspace.scratch("spare", size)
        gpu.program("ray_trace/variance.frag").draw(done, light=self.light, guides=self.guides, size=size)
        for step in DENOISE_STEPS:
            gpu.program("ray_trace/denoise.frag").draw(
                spare, noisy=done, guides=self.guides, size=size, step_pixels=step, samples=self.samples
            )
            done, spare = spare, done
        return done

    def _count_rays(self, counters: Target) -> None:
        size = self.guides.size
        block = [math.ceil(side / count) for side, count in zip(size, COUNTERS, strict=True)]
        self._gpu.program("ray_trace/count.frag").draw(
            counters, blend="add", guides=self.guides, size=size, block=tuple(block)
        )

    def _allocate(self, size: Size) -> None:
        self.light, self.guides = self._gpu.target(size), self._gpu.target(size)
        self._both = Target(self.light.texture)
        self._both.framebuffer = self._gpu.own(self._gpu.context.framebuffer([self.light.texture, self.guides.texture]))
        self._gpu.context.gc()
