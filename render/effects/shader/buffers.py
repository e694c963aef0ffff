"""The buffers that passes draw into. Row 0 is the bottom of the picture, as users' shaders expect."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import moderngl
import numpy as np

from ...gpu.context import Gpu
from ...gpu.recorder import baking, recorder_of
from ...gpu.target import NUMPY_TYPES, Target
from ...scene.clock import LayerClock
from ...scene.units import Size
from ..kit.stepping import PingPong, Stepper
from .inputs.cubes import FACES
from .plan import BufferSpec

# A GPU queues work much faster than it finishes it, so progress reports wait for the GPU after this many steps.
STEPS_PER_REPORT = 32


def bytes_needed(spec: BufferSpec, size: Size) -> int:
    """The memory that a buffer takes: two targets if it is flat, or two sets of faces and a target for a cube map."""
    copies = 2 * len(FACES) + 1 if spec.cube_side else 2
    return copies * _target_bytes(size, spec.dtype)


def _target_bytes(size: Size, dtype: str) -> int:
    return size.width * size.height * 4 * np.dtype(NUMPY_TYPES[dtype]).itemsize


def _cleared_target(gpu: Gpu, size: Size, dtype: str) -> Target:
    target = gpu.target(size, dtype=dtype)
    target.clear()
    return target


class FlatBuffer:
    """Two targets that alternate: one is read while the other is drawn. The size may change between draws."""

    def __init__(self, gpu: Gpu, dtype: str, size: Size) -> None:
        self._gpu = gpu
        self._dtype = dtype
        self._first_size = size
        self.pair = PingPong(gpu, size, dtype=dtype)
        self.clear()

    @property
    def latest(self) -> moderngl.Texture:
        return self.pair.latest.texture

    def draw(self, size: Size, draw: Callable[[Target, int], None]) -> None:
        self.pair.previous = self._sized(self.pair.previous, size)
        draw(self.pair.previous, 0)
        self.pair.swap()

    def clear(self) -> None:
        self._resize(self._first_size, self._first_size)
        for target in self.pair.targets:
            target.clear()

    def save(self) -> list[tuple[Size, bytes]]:
        return [(target.size, target.texture.read()) for target in self.pair.targets]

    def restore(self, saved: list[tuple[Size, bytes]]) -> None:
        self._resize(*(size for size, _ in saved))
        for target, (_, pixels) in zip(self.pair.targets, saved, strict=True):
            target.texture.write(pixels)

    def _resize(self, *sizes: Size) -> None:
        self.pair.latest, self.pair.previous = map(self._sized, self.pair.targets, sizes)

    def _sized(self, target: Target, size: Size) -> Target:
        return target if target.size == size else _cleared_target(self._gpu, size, self._dtype)


class CubeBuffer:
    """Two cube maps that alternate. moderngl cannot draw into a face, so each face is drawn on a target and copied."""

    def __init__(self, gpu: Gpu, dtype: str, size: Size) -> None:
        self._target = gpu.target(size, dtype=dtype)
        self._pair = [gpu.own(gpu.context.texture_cube(size, 4, dtype=dtype)) for _ in range(2)]
        self._copy_buffer = gpu.own(gpu.context.buffer(reserve=_target_bytes(size, dtype)))
        self.clear()

    @property
    def latest(self) -> moderngl.TextureCube:
        return self._pair[0]

    def draw(self, size: Size, draw: Callable[[Target, int], None]) -> None:
        for face in range(len(FACES)):
            self._pair[1].read_into(self._copy_buffer, face)  # discarded pixels must keep their old values
            self._target.texture.write(self._copy_buffer)
            draw(self._target, face)
            self._target.texture.read_into(self._copy_buffer)
            self._pair[1].write(face, self._copy_buffer)
        self._pair.reverse()

    def clear(self) -> None:
        self._copy_buffer.clear()
        for cube, face in product(self._pair, range(len(FACES))):
            cube.write(face, self._copy_buffer)

    def save(self) -> list[bytes]:
        return [cube.read(face) for cube, face in product(self._pair, range(len(FACES)))]

    def restore(self, saved: list[bytes]) -> None:
        for (cube, face), pixels in zip(product(self._pair, range(len(FACES))), saved, strict=True):
            cube.write(face, pixels)


class Buffers:
    """All the buffers of a plan, and the feedback step that they have reached."""

    def __init__(self, gpu: Gpu, first_sizes: Mapping[BufferSpec, Size], rate: float) -> None:
        self._gpu = gpu
        self.by_name: dict[str, FlatBuffer | CubeBuffer] = {}
        for spec, size in first_sizes.items():
            kind = CubeBuffer if spec.cube_side else FlatBuffer
            self.by_name[spec.name] = kind(gpu, spec.dtype, size)
        self._clear_targets: dict[str, Target] = {}
        pairs = [buffer.pair for buffer in self.by_name.values() if isinstance(buffer, FlatBuffer)]
        self._stepper = Stepper(gpu, LayerClock(0, math.inf, loop=False), rate, pairs)  # feedback never repeats
        self._next_step = 0
        self._saved: tuple[int, list[Any]] | None = None

    def clear_texture(self, name: str, size: Size) -> moderngl.Texture:
        """A transparent texture that stands for a buffer which has not been drawn yet."""
        if name not in self._clear_targets or self._clear_targets[name].size != size:
            with baking(self._gpu.context):
                self._clear_targets[name] = _cleared_target(self._gpu, size, "f1")
        return self._clear_targets[name].texture

    def step_to(
        self,
        time: float,
        draw: Callable[[float], None],
        breakpoints: Sequence[float],
        progress: Callable[[float], None],
    ) -> None:
        """Calls `draw` with the time of each step up to `time`. `breakpoints` are those of the signals that it reads.

        Going back in time means starting again from step 0. Tiles with motion blur go back in every frame, so the
        buffers are saved after going back, and the next rewind can start from there.
        """
        stepper = self._stepper
        if recorder_of(self._gpu.context):  # a page's player keeps its own count of the steps
            stepper.advance(time, lambda number: draw(stepper.time_of(number)), breakpoints)
            return
        end = max(math.floor(stepper.ticks_at(time)) + 1, 0)
        going_back = end < self._next_step
        if going_back:
            self._rewind(end)
        first = self._next_step

        def step(number: int) -> None:
            self._next_step = sys.maxsize  # if the step fails half way, the next call must rewind
            draw(stepper.time_of(number))
            self._next_step = number + 1
            if (done := self._next_step - first) % STEPS_PER_REPORT == 0:
                self._gpu.context.finish()
                self._gpu.context.gc()
                progress(done / (end - first))

        stepper.resume_after(first - 1)
        stepper.advance(time, step)
        if going_back:
            self._saved = self._next_step, [buffer.save() for buffer in self.by_name.values()]

    def _rewind(self, latest_step: int) -> None:
        if self._saved and self._saved[0] <= latest_step:
            self._next_step, contents = self._saved
            for buffer, content in zip(self.by_name.values(), contents, strict=True):
                buffer.restore(content)
            return
        self._next_step = 0
        for buffer in self.by_name.values():
            buffer.clear()
