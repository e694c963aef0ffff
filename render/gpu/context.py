"""The OpenGL context, and the creation of programs, textures and targets. One context serves many scenes in turn."""

import copy
import ctypes
import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self, TypeVar
from weakref import WeakSet

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..errors import RenderError
from ..scene.units import Size
from . import source
from .devices import function_address, open_device
from .program import CompileError, Program
from .target import NUMPY_TYPES, Target
from .uniforms import declared_uniforms

FULL_SCREEN_VERTEX_SHADER = "lib/cover.vert"
# A line that marks a vertex shader for large shapes. Such a shader can afford to pass on uniforms: see uniforms.py.
FEW_VERTICES = "#pragma few_vertices"
COPY_READ_BUFFER = 0x8F36  # a binding point that moderngl sets again before each of its own uses

# How many long draws `Gpu.submit` lets wait for the driver. A GPU needs more to stay busy, and finishes them sooner.
QUEUED_IN_SOFTWARE, QUEUED_ON_GPU = 1, 8
SYNC_GPU_COMMANDS_COMPLETE, LONGEST_WAIT = 0x9117, 2**62

T = TypeVar("T")


class _ContextStack(threading.local):
    """The contexts whose `with` blocks the thread is inside, outermost first. The last one is current."""

    def __init__(self) -> None:
        self.contexts: list[Any] = []

    def make_last_current(self) -> None:
        if self.contexts:
            self.contexts[-1].__enter__()


_stack = _ContextStack()


@dataclass
class _SharedState:
    """The mutable state that a `Gpu` shares with all the owners that are derived from it."""

    is_closed: bool = False
    deferred: list[Callable[[], None]] = field(default_factory=list)  # to run when the outermost block ends
    postponed: list[Callable[[], None]] = field(default_factory=list)  # deferred by a rebuild that then failed


class Gpu:
    """An OpenGL context. Use it only inside `with gpu:`, which makes it current and makes other threads wait.

    A GL object is freed at the end of that block if nothing refers to it any more. It also has an owner, the `Gpu` that
    created it, which can free it regardless of references: see `new_owner`.
    """

    def __init__(self, device: str = "auto") -> None:
        self._device = opened = open_device(device)
        assert opened.context
        self.context = opened.context
        self.name = opened.name
        self.software = opened.software
        self.context.gc_mode = "context_gc"
        self.bakes: dict[Hashable, Any] = {}  # the entries that workspaces share, by the inputs they were made from
        self._owned: WeakSet[Any] = WeakSet()
        self._to_close: list[Any] = []  # held strongly, because losing the last reference would not close them
        self._programs: dict[Hashable, Program] = {}
        self._functions: dict[str, Callable[..., Any]] = {}
        self._source = cache(lambda name: source.load(source.shader_folder() / name))
        self._fences: deque[int] = deque()
        self._lock = threading.RLock()
        self._state = _SharedState()
        with self:
            self.largest_texture: int = self.context.info["GL_MAX_TEXTURE_SIZE"]
            self.widest_point: float = self.context.info["GL_POINT_SIZE_RANGE"][1]
            self._clear_errors()
            self._idle_framebuffer = self.context.simple_framebuffer((1, 1))

    def __eq__(self, other: object) -> bool:
        """All owners of one context are equal, so that a cache key may contain any of them."""
        return isinstance(other, Gpu) and other.context is self.context

    def __hash__(self) -> int:
        return id(self.context)

    def __enter__(self) -> Self:
        self._lock.acquire()
        if self._state.is_closed:
            self._lock.release()
            raise RenderError("this renderer is closed")
        _stack.contexts.append(self.context)
        _stack.make_last_current()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            is_outermost = _stack.contexts.count(self.context) == 1
            while is_outermost and self._state.deferred:
                self._state.deferred.pop(0)()
            self.context.gc()
        finally:
            _stack.contexts.pop()
            if _stack.contexts:
                _stack.make_last_current()
            else:
                self._device.unbind()  # another thread cannot use a context that is still current on this one
            self._lock.release()

    def close(self) -> None:
        """Destroys the context, and with it every GL object."""
        with self._lock:
            if self._state.is_closed:
                return
            with self:
                self._state.deferred += self._state.postponed
                self._programs.clear()
            self._state.is_closed = True
            self._device.release()
            _stack.make_last_current()

    def new_owner(self) -> Self:
        """Returns a `Gpu` for the same context that keeps its own record of the objects that it creates."""
        owner = copy.copy(self)
        owner._owned, owner._to_close = WeakSet(), []
        return owner

    def own(self, resource: T) -> T:
        """Takes ownership of an object that was created directly on `context`, or of one that has a `close` method."""
        if hasattr(resource, "close"):
            self._to_close.append(resource)
        else:
            self._owned.add(resource)
        return resource

    def release_owned(self) -> None:
        """Frees all that this owner has created. Any reference to those objects becomes invalid."""
        while self._to_close:
            self._to_close.pop().close()
        for resource in list(self._owned):
            if resource is self.context.fbo:
                self._idle_framebuffer.use()  # moderngl binds its current framebuffer again after many calls
            resource.release()
            del resource.ctx  # otherwise moderngl's finaliser would release the object a second time, and fail
        self._owned.clear()

    def defer(self, clean_up: Callable[[], None]) -> None:
        """Calls `clean_up` when the outermost `with` block ends, by which time no draw is using the resources."""
        self._state.deferred.append(clean_up)

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        """A `with` block for building a new scene. If that fails, the old scene is still in use, so nothing is freed."""
        state = self._state
        with self:
            try:
                yield
            except BaseException:
                state.postponed, state.deferred = state.postponed + state.deferred, []
                raise
            state.postponed, state.deferred = [], state.postponed + state.deferred

    def flush(self) -> None:
        """Tells the driver to start the queued work, without waiting for it to finish."""
        self._function("glFlush")()

    def finish(self) -> None:
        """Waits for all queued work. Unlike moderngl's `finish`, this lets other threads run meanwhile."""
        self._function("glFinish")()

    def submit(self) -> None:
        """Hands a long draw to the driver on its own, so that Windows does not time several of them as one.

        It then waits for an earlier such draw, but not for this one. The driver therefore always has work, and yet the
        queue is short enough for progress to be true and for cancelling to be quick.
        """
        new_fence = self._function("glFenceSync", ctypes.c_uint, ctypes.c_uint, result=ctypes.c_void_p)
        self._fences.append(new_fence(SYNC_GPU_COMMANDS_COMPLETE, 0))
        self.flush()
        if len(self._fences) > (QUEUED_IN_SOFTWARE if self.software else QUEUED_ON_GPU):
            oldest = self._fences.popleft()
            self._function("glClientWaitSync", ctypes.c_void_p, ctypes.c_uint, ctypes.c_uint64)(oldest, 0, LONGEST_WAIT)
            self._function("glDeleteSync", ctypes.c_void_p)(oldest)

    def read_buffer(self, buffer: moderngl.Buffer, array: NDArray[Any]) -> None:
        """Fills an array from the start of a buffer, and lets other threads run while it waits and copies."""
        self._function("glBindBuffer", ctypes.c_uint, ctypes.c_uint)(COPY_READ_BUFFER, buffer.glo)
        read = self._function("glGetBufferSubData", ctypes.c_uint, ctypes.c_ssize_t, ctypes.c_ssize_t, ctypes.c_void_p)
        read(COPY_READ_BUFFER, 0, array.nbytes, array.ctypes.data)

    def check(self) -> None:
        """Raises any pending GL error. moderngl never checks, and a failed call would silently produce black frames."""
        if (error := self.context.error) != "GL_NO_ERROR":
            raise RenderError(f"the GL driver ({self.name}) reported {error}")

    def program(self, fragment: str, vertex: str | None = None, **constants: bool | int | float) -> Program:
        """Compiles files from shaders/ once per context. `constants` are declared at the top of both stages."""
        key = (fragment, vertex, *constants.items())
        if key not in self._programs:
            head = source.generated(source.declared(constants))
            stages = [head + self._source(name) for name in (fragment, vertex) if name]
            self._programs[key] = self.new_owner().compile(*stages)  # lasts as long as the context
        return self._programs[key]

    def compile(
        self, fragment: Sequence[source.Line], vertex: Sequence[source.Line] | None = None, *, ours: bool = True
    ) -> Program:
        """Compiles a program.

        Without a vertex stage, it covers its whole target. Uniform names are checked only if `ours`.
        """
        declared = declared_uniforms([*fragment, *(vertex or ())]) if ours else None
        vertex = vertex or self._source(FULL_SCREEN_VERTEX_SHADER)
        if self.software and any(line.code.strip() == FEW_VERTICES for line in vertex):
            # The rewrite fails if it needs too many varyings. A real error is then reported for the original source.
            with suppress(CompileError):
                return self.own(Program(self.context, vertex, fragment, declared, as_varyings=True))
        return self.own(Program(self.context, vertex, fragment, declared))

    def texture(self, pixels: NDArray[Any], *, smooth: bool = True) -> moderngl.Texture:
        """Uploads (height, width) or (height, width, 1 to 4) of uint8, uint16, uint32, float16 or float32. Edges clamp."""
        dtype = next(name for name, kind in NUMPY_TYPES.items() if kind == pixels.dtype)
        height, width, components = np.atleast_3d(pixels).shape
        return self._texture(Size(width, height), components, dtype, smooth, np.ascontiguousarray(pixels))

    def padded_texture(self, texels: NDArray[np.uint8]) -> moderngl.Texture:
        """Uploads a mask or colours with a transparent border of one texel, at 16 bits, which llvmpipe filters faster."""
        padded = np.pad(np.atleast_3d(texels), ((1, 1), (1, 1), (0, 0)))
        return self.texture(padded * np.uint16(257))

    def target(self, size: Size, components: int = 4, dtype: str = "f4", *, smooth: bool = False) -> Target:
        """Creates a render target with undefined contents. `dtype` is moderngl's name: f1, nu2, f2 or f4."""
        target = Target(self._texture(size, components, dtype, smooth, None))
        self.own(target.framebuffer)
        return target

    def _texture(self, size: Size, components: int, dtype: str, smooth: bool, pixels: Any) -> moderngl.Texture:
        if max(size) > self.largest_texture:
            raise RenderError(f"a {size} texture is needed, but {self.name} allows {self.largest_texture} a side")
        texture = self.own(self.context.texture(size, components, pixels, dtype=dtype))
        sampling = moderngl.LINEAR if smooth else moderngl.NEAREST
        texture.filter = (sampling, sampling)
        texture.repeat_x = texture.repeat_y = False
        self.check()
        return texture

    def _function(self, name: str, *parameters: Any, result: Any = None) -> Callable[..., Any]:
        """An OpenGL function, called through ctypes, which releases the global interpreter lock. moderngl never does."""
        if name not in self._functions:
            self._functions[name] = ctypes.CFUNCTYPE(result, *parameters)(function_address(self.context, name))
        return self._functions[name]

    def _clear_errors(self) -> None:
        """Clears GL's error flags, of which there is one for each kind of error.

        moderngl's `info` sets them by querying limits that a plain 3.3 driver lacks.
        """
        for _ in range(8):
            if self.context.error == "GL_NO_ERROR":
                return
