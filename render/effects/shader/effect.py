"""Draws the user's passes: the buffers on a clock of their own, then the image, straight onto the canvas."""

from pathlib import Path
from typing import Any

import moderngl

from ...errors import InputError, notice
from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...gpu.source import shader_folder
from ...gpu.target import Box
from ...scene.fields import files_in
from ...scene.scene import Scene
from ...scene.units import Size
from ..kit.effect import Effect
from .buffers import BYTES_A_PIXEL, Buffers
from .channels import pixels_of, texture_of
from .inputs import CHANGING, SUPPLIED, Inputs, step_of
from .mouse import Mouse
from .params import BUFFERS, Channel, ShaderParams
from .passes import Passes
from .program import Program
from .uniforms import check_uniforms

MOST_BUFFER_BYTES = 2_000_000_000


class Shader(Effect[ShaderParams, float]):
    """Its state is a scene time, which the buffers have been brought up to."""

    reads = ("pointer", "tap", "message")

    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        super().__init__(scene, gpu, size)
        self._passes = passes = Passes(self.params)
        self._feedback = passes.has_feedback
        self._programs = {name: Program(gpu, one, "buffer") for name, one in passes.buffers.items()}
        self._image = Program(gpu, passes.image, "image" if scene.quality == "draft" else "dithered")
        self._inputs = Inputs(scene, gpu, self.params_at)
        # Buffers have the output's size whatever the sampling, since their code counts pixels.
        self._buffers = Buffers(gpu, passes.buffers, scene.size)
        self._media = {one: texture_of(gpu, one, size) for one in passes.channels if one.source not in BUFFERS}

    @classmethod
    def check(cls, scene: Scene) -> None:
        params = scene.params_of(ShaderParams)
        passes = Passes(params)
        needed = len(passes.buffers) * BYTES_A_PIXEL * scene.size.width * scene.size.height
        if needed > MOST_BUFFER_BYTES:
            fitting = scene.size.scaled(0.999 * (MOST_BUFFER_BYTES / needed) ** 0.5)
            raise InputError(
                f"size: at {scene.size} the buffers need {needed / 1e9:.1f} GB. The most that fits is {fitting}"
            )
        for channel in passes.channels:
            if isinstance(channel.source, Path):
                pixels_of(channel, 16)
        notices = [*passes.notices, *check_uniforms(scene, params, passes, SUPPLIED)]
        if scene.pointer and "iMouse" in passes.words and not (params.hover or Mouse(scene).ever_pressed):
            notices.append("iMouse moves only while pressed, and the timeline's pointer never is. Give --hover")
        for text in notices:
            notice(text)

    @classmethod
    def input_files(cls, scene: Scene) -> list[Path]:
        params = scene.params_of(ShaderParams)
        named = list(dict.fromkeys(files_in(params)))
        included = Passes(params).included - {path.resolve() for path in named}
        return named + sorted(path for path in included if not path.is_relative_to(shader_folder().resolve()))

    @classmethod
    def closes_loop(cls, scene: Scene) -> bool:
        params = scene.params_of(ShaderParams)
        passes = Passes(params)
        # The trail and the messages close their own loops, and a shader that calls loop_rate() is written to.
        repeats = params.seamless or "loop_rate" in passes.words or not passes.words & CHANGING
        return repeats and not scene.keyframe and not passes.has_feedback

    def picture_key(self, time: float) -> object:
        return None if self.scene.reduced_motion else time

    def state(self, time: float) -> float:
        if self.scene.reduced_motion:
            time = self.best_moment() if self.scene.at is None else self.scene.at
        rate = self.params.buffer_rate
        if self._feedback:
            self._buffers.step_to(step_of(time, rate), lambda step: self._draw_buffers(step / rate), self.progress)
        else:
            # No step leaves a mark on the next, so only this moment needs drawing, and it can be the exact one.
            self._draw_buffers(time)
        return time

    def draw(self, state: float, canvas: Canvas) -> None:
        transparent = self.scene.transparent
        if "discard" in self._passes.image.source.outline.words:
            canvas.clear((0, 0, 0, 0 if transparent else 1))
        # The canvas is a tile of samples with y down; the shader sees the output's pixels with y up.
        across, down = (pixels / samples for pixels, samples in zip(self.scene.size, self.size, strict=True))
        origin = canvas.tile.left * across, self.scene.size.height - canvas.tile.top * down
        self._draw(
            self._image, canvas, state, coord_scale=(across, -down), coord_origin=origin, opaque=float(not transparent)
        )

    def _draw_buffers(self, time: float) -> None:
        size = self.scene.size
        for name, program in self._programs.items():
            canvas = Canvas(self.gpu, self._buffers.spare(name), size, Box(0, 0, *size), seed=self.scene.seed)
            self._draw(program, canvas, time, coord_scale=(1, 1), coord_origin=(0, 0))
            self._buffers.swap(name)

    def _draw(self, program: Program, canvas: Canvas, time: float, **ours: Any) -> None:
        textures: dict[Channel, moderngl.Texture] = {
            one: self._media.get(one) or self._buffers.latest(str(one.source)) for one in self._passes.channels
        }
        supplied = self._inputs.for_theirs(time, program.theirs)
        ours |= self._inputs.for_ours(time, program.ours)
        program.draw(canvas, supplied, self.params_at(time).uniform, textures, **ours)
