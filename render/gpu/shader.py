"""A compiled program, and drawing with it."""

from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np

from ..errors import RenderError
from .carry import PREFIX
from .source import Line, explain, generated, text_of
from .target import Box, Target

VERSION = generated(["#version 330 core"])
# Colours are premultiplied, so one pair of factors serves colour and alpha alike.
BLENDS = {"over": (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA), "add": (moderngl.ONE, moderngl.ONE)}


class CompileError(RenderError):
    """GLSL was refused; the message has its author's file and line."""


class Shader:
    def __init__(self, context: moderngl.Context, vertex: Sequence[Line], fragment: Sequence[Line]) -> None:
        self._context = context
        vertex, fragment = [*VERSION, *vertex], [*VERSION, *fragment]
        try:
            self.program = context.program(vertex_shader=text_of(vertex), fragment_shader=text_of(fragment))
        except moderngl.Error as error:
            raise CompileError(explain(str(error), vertex if "vertex_shader" in str(error) else fragment)) from None
        members = {name.removeprefix(PREFIX): self.program[name] for name in self.program}
        self.uniforms = {name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)}
        self._textures: dict[str, moderngl.Texture] = {}
        self._geometry = context.vertex_array(self.program, [])

    def bind(self, *buffers: tuple[Any, ...]) -> None:
        """Vertex data, as moderngl takes it: `(buffer, "2f 4f /i", "place", "tint")`."""
        self._geometry = self._context.vertex_array(self.program, list(buffers), skip_errors=True)

    def set(self, **uniforms: Any) -> None:
        """Values stay until set again. Uniforms and array ends that the compiler dropped as unused are passed over."""
        for name, value in uniforms.items():
            if (uniform := self.uniforms.get(name)) is None:
                continue
            if isinstance(value, Target | moderngl.Texture):
                self._textures[name] = value.texture if isinstance(value, Target) else value
            elif isinstance(value, np.ndarray | list):
                rows = np.reshape(value, (-1, uniform.dimension))[: uniform.array_length].tolist()
                items = [row[0] if uniform.dimension == 1 else tuple(row) for row in rows]
                uniform.value = items if uniform.array_length > 1 else items[0]
            else:
                uniform.value = value

    def draw(
        self,
        target: Target,
        region: Box | None = None,
        /,
        *,
        blend: str | None = None,
        mode: int = moderngl.TRIANGLES,
        vertices: int = 3,
        instances: int = 1,
        **uniforms: Any,
    ) -> None:
        """By default, one triangle that covers the target. `region` limits it; `blend` is `over` or `add`."""
        whole = Box(0, 0, *target.size)
        region = region.within(whole) if region else whole
        if region.empty:
            return
        self.set(**uniforms)
        for unit, (name, texture) in enumerate(self._textures.items()):
            texture.use(unit)
            self.uniforms[name].value = unit
        target.framebuffer.use()
        target.framebuffer.scissor = (region.left, region.top, *region.size)
        self._context.enable_only(moderngl.PROGRAM_POINT_SIZE | (moderngl.BLEND if blend else 0))
        if blend:
            self._context.blend_func = BLENDS[blend]
        self._geometry.render(mode, vertices=vertices, instances=instances)
