"""One GL context, and what is made in it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..errors import RenderError
from ..scene.units import Size
from . import source
from .carry import carry_uniforms
from .devices import open_device
from .shader import CompileError, Shader
from .target import NUMPY_TYPES, Target

COVER = "lib/cover.vert"


class Gpu:
    """Use inside `with gpu:`, which makes it current, so that two in one process do not read each other's pixels.

    Textures, targets and buffers are freed once nothing refers to them, at the end of that block.
    """

    def __init__(self, device: str = "auto") -> None:
        opened = open_device(device)
        assert opened.context
        self.context = opened.context
        self.name, self.software = opened.name, opened.software
        self.context.gc_mode = "context_gc"
        self._closed = False
        self._shaders: dict[tuple[Any, ...], Shader] = {}
        self._scratch: dict[tuple[Any, ...], Target] = {}
        with self:
            self.largest_texture: int = self.context.info["GL_MAX_TEXTURE_SIZE"]

    def __enter__(self) -> Self:
        if self._closed:
            raise RenderError("this renderer is closed")
        self.context.__enter__()  # type: ignore[no-untyped-call]
        return self

    def __exit__(self, *_: object) -> None:
        self.context.gc()
        self.context.__exit__(None, None, None)  # type: ignore[no-untyped-call]

    def close(self) -> None:
        if self._closed:
            return
        with self:
            self._shaders.clear()
            self._scratch.clear()
        self._closed = True
        self.context.release()

    def check(self) -> None:
        """moderngl reports no GL error by itself, and a failed call would go on to give black frames."""
        if (error := self.context.error) != "GL_NO_ERROR":
            raise RenderError(f"the GL driver ({self.name}) reported {error}")

    def shader(self, fragment: str, vertex: str | None = None, **constants: bool | int | float) -> Shader:
        """A program from files under shaders/, compiled once. `constants` are declared ahead of both stages."""
        key = (fragment, vertex, *constants.items())
        if key not in self._shaders:
            head = source.declared(constants)
            files = filter(None, (fragment, vertex))
            stages = (source.generated(head) + source.load(source.shader_folder() / name) for name in files)
            self._shaders[key] = self.compile(*stages)
        return self._shaders[key]

    def compile(self, fragment: Sequence[source.Line], vertex: Sequence[source.Line] | None = None) -> Shader:
        """Without a vertex stage, the program covers its target."""
        if vertex is None:
            vertex = source.load(source.shader_folder() / COVER)
            if self.software:
                # There may be more uniforms than varyings allow; and a real error is best told of the text as written.
                with suppress(CompileError):
                    return Shader(self.context, *carry_uniforms(vertex, fragment))
        return Shader(self.context, vertex, fragment)

    def texture(self, pixels: NDArray[Any], *, smooth: bool = True) -> moderngl.Texture:
        """From (height, width) or (height, width, 1 to 4) of uint8, uint16, float16 or float32. Edges clamp."""
        dtype = next(name for name, kind in NUMPY_TYPES.items() if kind == pixels.dtype)
        height, width, components = np.atleast_3d(pixels).shape
        return self._texture(Size(width, height), components, dtype, smooth, np.ascontiguousarray(pixels))

    def mask(self, texels: NDArray[np.uint8]) -> moderngl.Texture:
        """With a clear texel added all round, and widened to 16 bits, which llvmpipe filters faster than 8."""
        return self.texture(np.pad(np.atleast_3d(texels), ((1, 1), (1, 1), (0, 0))) * np.uint16(257))

    def target(self, size: Size, components: int = 4, dtype: str = "f4", *, smooth: bool = False) -> Target:
        """Not cleared. `dtype` is moderngl's: f1, nu2, f2 or f4."""
        return Target(self._texture(size, components, dtype, smooth, None))

    def scratch(self, name: str, size: Size, components: int = 4, dtype: str = "f4") -> Target:
        """The same target again for as long as the same size is asked for under this name."""
        key = (name, components, dtype)
        if key not in self._scratch or self._scratch[key].size != size:
            self._scratch.pop(key, None)
            self.context.gc()
            self._scratch[key] = self.target(size, components, dtype)
        return self._scratch[key]

    def _texture(self, size: Size, components: int, dtype: str, smooth: bool, pixels: Any) -> moderngl.Texture:
        if max(size) > self.largest_texture:
            raise RenderError(f"a {size} texture is needed, but {self.name} allows {self.largest_texture} a side")
        texture = self.context.texture(size, components, pixels, dtype=dtype)
        texture.filter = (moderngl.LINEAR,) * 2 if smooth else (moderngl.NEAREST,) * 2
        texture.repeat_x = texture.repeat_y = False
        self.check()
        return texture
