"""Shader programs and draw calls. Every draw supplies all of its uniforms, so no value is left over from another draw."""

import difflib
from collections.abc import Collection, Mapping, Sequence, Set
from types import MappingProxyType
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..errors import RenderError
from .recorder import Draw, is_intercepted
from .source import Line, explain, generated, text_of
from .target import Box, Target
from .uniforms import PREFIX, uniforms_to_varyings

VERSION = generated(["#version 330 core"])
# Colours are premultiplied, so one pair of factors serves colour and alpha alike.
BLENDS = {"over": (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA), "add": (moderngl.ONE, moderngl.ONE)}
NOTHING: Mapping[str, Any] = MappingProxyType({})

Region = Box | list[Box] | None
AnyTexture = moderngl.Texture | moderngl.TextureCube | moderngl.Texture3D
ARRAY_TYPES = (np.ndarray, list)


class CompileError(RenderError):
    """The driver rejected some GLSL. The message names the original file and line."""


class Geometry(NamedTuple):
    """The vertices of a draw call. The default is one triangle that covers the whole target."""

    mode: int = moderngl.TRIANGLES
    vertices: int = 3
    instances: int = 1
    table: NDArray[np.float32] | None = None  # vertex data
    layout: tuple[str, ...] = ()  # the table's layout, in moderngl's form: ("2f 4f /i", "place", "tint")

    @classmethod
    def quads(cls, count: int, table: NDArray[np.float32] | None = None, layout: tuple[str, ...] = ()) -> "Geometry":
        return cls(moderngl.TRIANGLE_STRIP, 4, count, table, layout)


COVER = Geometry()


class Program:
    def __init__(
        self,
        context: moderngl.Context,
        vertex: Sequence[Line],
        fragment: Sequence[Line],
        declared: Collection[str] | None,
        as_varyings: bool = False,
    ) -> None:
        """`declared` names the uniforms that every draw must give. It is None for users' shaders, where they are optional.

        With `as_varyings`, the uniforms reach the fragment stage as varyings, which a software renderer reads faster.
        """
        self.stages = vertex, fragment
        if as_varyings:
            vertex, fragment = uniforms_to_varyings(vertex, fragment)
        self._context = context
        self._declared = None if declared is None else frozenset(declared)
        self._file = next((line.file for line in reversed(fragment) if line.number), "a shader")
        vertex = [*VERSION, *vertex]
        fragment = [*VERSION, *fragment]
        try:
            self._program = context.program(vertex_shader=text_of(vertex), fragment_shader=text_of(fragment))
        except moderngl.Error as error:
            stage = vertex if "vertex_shader" in str(error) else fragment
            raise CompileError(explain(str(error), stage)) from None
        members = {name.removeprefix(PREFIX): self._program[name] for name in self._program}
        # Only the uniforms that the compiler did not optimise away.
        self.uniforms = {name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)}
        self._last_values: dict[moderngl.Uniform, Any] = {}
        self._no_vertices = context.vertex_array(self._program, [])

    def draw(
        self,
        target: Target,
        region: Region = None,
        /,
        *,
        blend: str | None = None,
        geometry: Geometry = COVER,
        shared: Mapping[str, Any] = NOTHING,
        **uniforms: Any,
    ) -> None:
        """Draws on `target`, limited to the box or boxes in `region`. `blend` is `over` or `add`.

        `shared` holds uniform values for several programs, and this program uses the ones that it declares.
        Pass None for a declared uniform that this draw does not read.
        """
        values = {**shared, **uniforms}
        self._check_names(uniforms.keys(), values.keys())
        whole = Box(0, 0, *target.size)
        boxes = [box.within(whole) for box in boxes_of(region, whole)]
        boxes = [box for box in boxes if not box.empty]
        if not boxes:
            return

        if is_intercepted(self._context, Draw(self, target, boxes, blend, geometry, values)):
            return
        self._set(values)
        target.framebuffer.use()
        if blend:
            self._context.enable_only(moderngl.PROGRAM_POINT_SIZE | moderngl.BLEND)
            self._context.blend_func = BLENDS[blend]
        else:
            self._context.enable_only(moderngl.PROGRAM_POINT_SIZE)
        vertices = self._vertices_of(geometry)
        for box in boxes:
            target.framebuffer.scissor = (box.left, box.top, *box.size)
            vertices.render(geometry.mode, vertices=geometry.vertices, instances=geometry.instances)

    def close(self) -> None:
        """Drops the GL objects, which moderngl then frees."""
        del self._no_vertices, self._program

    def _check_names(self, own: Set[str], given: Set[str]) -> None:
        """Checks that a draw gives exactly the uniforms that the source declares.

        The compiled program cannot be asked, because drivers differ in which unused uniforms they remove.
        """
        if self._declared is None:
            return
        if unknown := own - self._declared:
            name = min(unknown)
            raise RenderError(f"{self._file}: has no uniform {name!r}{_near_miss_hint(name, self._declared)}")
        if missing := self._declared.difference(given):
            name = min(missing)
            raise RenderError(f"{self._file}: its uniform {name!r} is not given{_near_miss_hint(name, given)}")

    def _set(self, values: Mapping[str, Any]) -> None:
        texture_unit = 0
        for name, uniform in self.uniforms.items():
            value = values.get(name)
            # Lists and arrays are converted before they are remembered, so an identical object means an unchanged value.
            if value is None or value is self._last_values.get(uniform):
                continue
            if isinstance(value, Target):
                value = value.texture
            if isinstance(value, AnyTexture):
                value.use(texture_unit)
                value = texture_unit
                texture_unit += 1
            elif isinstance(value, ARRAY_TYPES):
                value = _from_array(value, uniform)
            uniform.value = value
            self._last_values[uniform] = value

    def _vertices_of(self, geometry: Geometry) -> moderngl.VertexArray:
        if geometry.table is None:
            return self._no_vertices
        buffer = self._context.buffer(geometry.table)
        return self._context.vertex_array(self._program, [(buffer, *geometry.layout)], skip_errors=True)


def boxes_of(region: Region, whole: Box) -> list[Box]:
    if region is None:
        return [whole]
    return [region] if isinstance(region, Box) else region


def _from_array(array: Any, uniform: moderngl.Uniform) -> Any:
    """Converts an array to moderngl's form, and truncates it, because compilers drop the unused end of an array."""
    if uniform.array_length == 1 and uniform.dimension > 1:
        return tuple(np.ravel(array)[: uniform.dimension].tolist())
    rows = np.asarray(array).reshape(-1, uniform.dimension)[: uniform.array_length].tolist()
    items = [row[0] if uniform.dimension == 1 else tuple(row) for row in rows]
    return items if uniform.array_length > 1 else items[0]


def _near_miss_hint(name: str, others: Collection[str]) -> str:
    nearest = difflib.get_close_matches(name, others, n=1)
    return f"; there is {nearest[0]!r}" if nearest else ""
