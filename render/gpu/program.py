"""A compiled program, and drawing with it. A draw is given all its uniforms, so none is left over from another."""

import difflib
from collections.abc import Collection, Mapping, Sequence, Set
from types import MappingProxyType
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..errors import RenderError
from .carry import PREFIX
from .source import Line, explain, generated, text_of
from .target import Box, Target

VERSION = generated(["#version 330 core"])
# Colours are premultiplied, so one pair of factors serves colour and alpha alike.
BLENDS = {"over": (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA), "add": (moderngl.ONE, moderngl.ONE)}
NOTHING: Mapping[str, Any] = MappingProxyType({})

Region = Box | list[Box] | None
AnyTexture = moderngl.Texture | moderngl.TextureCube | moderngl.Texture3D
LISTS = (np.ndarray, list)


class CompileError(RenderError):
    """GLSL was refused; the message has its author's file and line."""


class Geometry(NamedTuple):
    """By default, one triangle that covers the target."""

    mode: int = moderngl.TRIANGLES
    vertices: int = 3
    instances: int = 1
    table: NDArray[np.float32] | None = None  # vertex data
    layout: tuple[str, ...] = ()  # of the table, as moderngl takes it: ("2f 4f /i", "place", "tint")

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
    ) -> None:
        """`declared` names the uniforms that every draw must give. It is None for users' code, which may leave some unset."""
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
        # Those that the compiler kept.
        self.uniforms = {name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)}
        self._held: dict[moderngl.Uniform, Any] = {}  # what each was last set to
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
        """`region` limits it to a box, or several. `blend` is `over` or `add`.

        `shared` holds the values of several programs, of which this one takes those that it declares.
        A uniform that this draw does not read is given as None.
        """
        values = {**shared, **uniforms}
        self._check_names(uniforms.keys(), values.keys())
        whole = Box(0, 0, *target.size)
        boxes = [box.within(whole) for box in boxes_of(region, whole)]
        boxes = [box for box in boxes if not box.empty]
        if not boxes:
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

    def _check_names(self, own: Set[str], given: Set[str]) -> None:
        """By the source's declarations, since each driver drops other uniforms as unused."""
        if self._declared is None:
            return
        if unknown := own - self._declared:
            name = min(unknown)
            raise RenderError(f"{self._file}: has no uniform {name!r}{_nearest(name, self._declared)}")
        if missing := self._declared.difference(given):
            name = min(missing)
            raise RenderError(f"{self._file}: its uniform {name!r} is not given{_nearest(name, given)}")

    def _set(self, values: Mapping[str, Any]) -> None:
        texture_unit = 0
        for name, uniform in self.uniforms.items():
            value = values.get(name)
            # A caller's list or array is never held itself, so the same object is still the same value.
            if value is None or value is self._held.get(uniform):
                continue
            if isinstance(value, Target):
                value = value.texture
            if isinstance(value, AnyTexture):
                value.use(texture_unit)
                value = texture_unit
                texture_unit += 1
            elif isinstance(value, LISTS):
                value = _from_array(value, uniform)
            uniform.value = value
            self._held[uniform] = value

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
    """A compiler drops the unused end of an array."""
    if uniform.array_length == 1 and uniform.dimension > 1:
        return tuple(np.ravel(array)[: uniform.dimension].tolist())
    rows = np.asarray(array).reshape(-1, uniform.dimension)[: uniform.array_length].tolist()
    items = [row[0] if uniform.dimension == 1 else tuple(row) for row in rows]
    return items if uniform.array_length > 1 else items[0]


def _nearest(name: str, others: Collection[str]) -> str:
    nearest = difflib.get_close_matches(name, others, n=1)
    return f"; there is {nearest[0]!r}" if nearest else ""
