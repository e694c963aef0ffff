"""Reads a render target back into an array, in two steps that are timed separately: `wait` for the driver, then `read`."""

from collections import deque
from typing import NamedTuple

import moderngl
import numpy as np

from ..arrays import Pixels
from .context import Gpu
from .target import NUMPY_TYPES, Target

RING_LENGTH = 2


class DirectReadback(NamedTuple):
    """Reads a software renderer's target straight from main memory. Call `read` before the target is drawn on again."""

    gpu: Gpu
    target: Target

    def wait(self) -> None:
        self.gpu.finish()

    def read(self) -> Pixels:
        return self.target.read()


class BufferedReadback(NamedTuple):
    """An asynchronous copy into a pixel buffer. The target may be drawn on again while the copy is pending."""

    gpu: Gpu
    target: Target
    buffer: moderngl.Buffer

    def wait(self) -> None:
        """Waits only for this copy, and not for later draws."""
        self.gpu.read_buffer(self.buffer, np.empty(1, np.uint8))

    def read(self) -> Pixels:
        pixels = self.target.empty_array()
        self.gpu.read_buffer(self.buffer, pixels)
        return pixels


Readback = DirectReadback | BufferedReadback


class PixelRing:
    """Pixel buffers that are used in rotation, so that a GPU draws the next frame while the previous one is copied out."""

    def __init__(self, gpu: Gpu, target: Target) -> None:
        texture = target.texture
        length = texture.width * texture.height * texture.components * np.dtype(NUMPY_TYPES[texture.dtype]).itemsize
        self._gpu, self._target = gpu, target
        self._buffers = deque(texture.ctx.buffer(reserve=length, dynamic=True) for _ in range(RING_LENGTH))

    def fetch(self) -> BufferedReadback:
        self._buffers.rotate()
        buffer, texture = self._buffers[0], self._target.texture
        self._target.framebuffer.read_into(buffer, components=texture.components, dtype=texture.dtype)
        return BufferedReadback(self._gpu, self._target, buffer)
