"""Render targets and pixel rectangles. Row 0 is the top row everywhere: in targets, in textures and in arrays."""

import math
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..scene.units import Size
from .recorder import Clear, Copy, is_intercepted

NUMPY_TYPES = {"f1": np.uint8, "nu2": np.uint16, "u4": np.uint32, "f2": np.float16, "f4": np.float32}


class Box(NamedTuple):
    """A rectangle of whole pixels. `right` and `bottom` are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        return cls(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))

    @property
    def size(self) -> Size:
        return Size(self.right - self.left, self.bottom - self.top)

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    @property
    def area(self) -> int:
        return 0 if self.empty else self.size.width * self.size.height

    def grown(self, margin: float) -> "Box":
        return Box.around(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def aligned(self, step: int) -> "Box":
        """Grows the box up and to the left until its corner lies on a multiple of `step`."""
        return self._replace(left=self.left // step * step, top=self.top // step * step)

    def joined(self, other: "Box") -> "Box":
        """The smallest box that contains both."""
        if self.empty or other.empty:
            return other if self.empty else self
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def extended(self, frame: "Box", outer: "Box") -> "Box":
        """Moves each side that touches the edge of `frame` out to the edge of `outer`, as for a print's bleed."""
        return Box(
            min(self.left, outer.left) if self.left <= frame.left else self.left,
            min(self.top, outer.top) if self.top <= frame.top else self.top,
            max(self.right, outer.right) if self.right >= frame.right else self.right,
            max(self.bottom, outer.bottom) if self.bottom >= frame.bottom else self.bottom,
        )

    def contains(self, other: "Box") -> bool:
        return other.within(self) == other

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def within(self, other: "Box") -> "Box":
        """The intersection, which may be empty."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def without(self, hole: "Box") -> list["Box"]:
        """The part of this box outside `hole`, as up to four boxes."""
        hole = hole.within(self)
        if hole.empty:
            return [] if self.empty else [self]
        parts = (
            Box(self.left, self.top, self.right, hole.top),
            Box(self.left, hole.bottom, self.right, self.bottom),
            Box(self.left, hole.top, hole.left, hole.bottom),
            Box(hole.right, hole.top, self.right, hole.bottom),
        )
        return [part for part in parts if not part.empty]


class Target:
    """A texture together with a framebuffer for drawing on it."""

    def __init__(self, texture: moderngl.Texture) -> None:
        self.texture = texture
        self.size = Size(*texture.size)
        self.framebuffer = texture.ctx.framebuffer(texture)

    def clear(self, color: tuple[float, ...] = (0, 0, 0, 0)) -> None:
        if is_intercepted(self.texture.ctx, Clear(self, color)):
            return
        self.framebuffer.scissor = (0, 0, *self.size)
        self.framebuffer.clear(color[0], color[1], color[2], color[3])

    def copy_from(self, texture: moderngl.Texture) -> None:
        """Copies a whole texture of the same size. No shader runs, so this is very cheap on a software renderer."""
        if is_intercepted(texture.ctx, Copy(self, texture)):
            return
        source = texture.ctx.framebuffer(texture)
        self.framebuffer.use()
        self.framebuffer.scissor = (0, 0, *self.size)
        texture.ctx.copy_framebuffer(self.framebuffer, source)

    def empty_array(self) -> NDArray[Any]:
        """An uninitialised (height, width, components) array of the texture's type."""
        return np.empty((self.size.height, self.size.width, self.texture.components), NUMPY_TYPES[self.texture.dtype])

    def read(self) -> NDArray[Any]:
        pixels = self.empty_array()
        self.framebuffer.read_into(pixels, components=self.texture.components, dtype=self.texture.dtype)
        return pixels


NOWHERE = Box(0, 0, 0, 0)
