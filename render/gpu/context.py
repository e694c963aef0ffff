"""One GL context, and what is made in it. It outlives the scenes that it draws."""

import ctypes
import threading
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Self
from weakref import WeakValueDictionary

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..errors import RenderError
from ..scene.units import Size
from . import source
from .carry import carry_uniforms
from .declarations import declared_uniforms
from .devices import open_device
from .program import CompileError, Program
from .target import NUMPY_TYPES, Target

COVER = "lib/cover.vert"


class _InUse(threading.local):
    """The contexts whose `with` blocks this thread is inside. The last is current."""

    def __init__(self) -> None:
        self.contexts: list[Any] = []

    def restore(self) -> None:
        if self.contexts:
            self.contexts[-1].__enter__()


_in_use = _InUse()


class Gpu:
    """Use inside `with gpu:`, which makes it current, and makes other threads wait their turn.

    Textures, targets and buffers are freed once nothing refers to them, at the end of that block.
    """

    def __init__(self, device: str = "auto") -> None:
        opened = open_device(device)
        assert opened.context
        self.context = opened.context
        self.name = opened.name
        self.software = opened.software
        self.context.gc_mode = "context_gc"
        # By what they were made from. Each lasts while a `Workspace` holds it.
        self.bakes: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._programs: dict[Hashable, Program] = {}
        self._source = cache(lambda name: source.load(source.shader_folder() / name))
        self._turn = threading.RLock()
        self._closed = False
        with self:
            self.largest_texture: int = self.context.info["GL_MAX_TEXTURE_SIZE"]
            self.widest_point: float = self.context.info["GL_POINT_SIZE_RANGE"][1]
            self._forget_errors()
            # moderngl has `finish`, which waits, but no `flush`.
            address = self.context.mglo._context.load_opengl_function("glFlush")
            self._gl_flush = ctypes.CFUNCTYPE(None)(address) if address else self.context.finish

    def __enter__(self) -> Self:
        self._turn.acquire()
        if self._closed:
            self._turn.release()
            raise RenderError("this renderer is closed")
        _in_use.contexts.append(self.context)
        _in_use.restore()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.context.gc()
            _in_use.contexts.pop().__exit__(None, None, None)
            _in_use.restore()
        finally:
            self._turn.release()

    def close(self) -> None:
        with self._turn:
            if self._closed:
                return
            with self:
                self._programs.clear()
            self._closed = True
            self.context.release()
            _in_use.restore()

    def flush(self) -> None:
        """Has the driver begin on what it was given, without waiting for it."""
        self._gl_flush()

    def check(self) -> None:
        """moderngl reports no GL error by itself, and a failed call would go on to give black frames."""
        if (error := self.context.error) != "GL_NO_ERROR":
            raise RenderError(f"the GL driver ({self.name}) reported {error}")

    def program(self, fragment: str, vertex: str | None = None, **constants: bool | int | float) -> Program:
        """From files under shaders/, compiled once. `constants` are declared ahead of both stages."""
        key = (fragment, vertex, *constants.items())
        if key not in self._programs:
            head = source.generated(source.declared(constants))
            stages = [head + self._source(name) for name in (fragment, vertex) if name]
            self._programs[key] = self.compile(*stages)
        return self._programs[key]

    def compile(
        self, fragment: Sequence[source.Line], vertex: Sequence[source.Line] | None = None, *, ours: bool = True
    ) -> Program:
        """Without a vertex stage, the program covers its target. Only draws of our own code have their names checked."""
        declared = declared_uniforms([*fragment, *(vertex or ())]) if ours else None
        if vertex is None:
            vertex = self._source(COVER)
            if self.software:
                # There may be more uniforms than varyings allow; and a real error is best told of the text as written.
                with suppress(CompileError):
                    return Program(self.context, *carry_uniforms(vertex, fragment), declared)
        return Program(self.context, vertex, fragment, declared)

    def texture(self, pixels: NDArray[Any], *, smooth: bool = True) -> moderngl.Texture:
        """From (height, width) or (height, width, 1 to 4) of uint8, uint16, uint32, float16 or float32. Edges clamp."""
        dtype = next(name for name, kind in NUMPY_TYPES.items() if kind == pixels.dtype)
        height, width, components = np.atleast_3d(pixels).shape
        return self._texture(Size(width, height), components, dtype, smooth, np.ascontiguousarray(pixels))

    def padded_texture(self, texels: NDArray[np.uint8]) -> moderngl.Texture:
        """A mask or colours with a clear texel all round. It has 16 bits, which llvmpipe filters faster than 8."""
        padded = np.pad(np.atleast_3d(texels), ((1, 1), (1, 1), (0, 0)))
        return self.texture(padded * np.uint16(257))

    def target(self, size: Size, components: int = 4, dtype: str = "f4", *, smooth: bool = False) -> Target:
        """Not cleared. `dtype` is moderngl's: f1, nu2, f2 or f4."""
        return Target(self._texture(size, components, dtype, smooth, None))

    def _texture(self, size: Size, components: int, dtype: str, smooth: bool, pixels: Any) -> moderngl.Texture:
        if max(size) > self.largest_texture:
            raise RenderError(f"a {size} texture is needed, but {self.name} allows {self.largest_texture} a side")
        texture = self.context.texture(size, components, pixels, dtype=dtype)
        sampling = moderngl.LINEAR if smooth else moderngl.NEAREST
        texture.filter = (sampling, sampling)
        texture.repeat_x = texture.repeat_y = False
        self.check()
        return texture

    def _forget_errors(self) -> None:
        """moderngl's `info` asks for limits that a plain 3.3 driver lacks. GL keeps one flag for each kind of error."""
        for _ in range(8):
            if self.context.error == "GL_NO_ERROR":
                return
