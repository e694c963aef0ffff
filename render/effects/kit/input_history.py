"""A layer's recent input as a texture, from which shaders compute an effect's response.

    history = kept_history(workspace, layer, HistorySpec(ghost, rate=240, seconds=1))
    canvas.draw(program, input_history=history.at(time))

shaders/lib/input_history.glsl describes the layout and reads it. On a live page, the player fills the same texture
from the visitor's input. So an effect that reads input only through this texture works there without any JavaScript.
"""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...gpu.context import Gpu
from ...gpu.recorder import is_intercepted
from ...gpu.workspace import Workspace
from ...scene.ghost import Ghost
from ...scene.input import Input
from ...scene.layer import Layer

POINTER, VISITOR, WANDERERS, TAPS, MESSAGES, HEADER = range(6)  # the rows of the texture
MAX_EVENTS = 32
NEVER = 1e6
CLICK_SECONDS = 0.1  # a tap counts as a press of this length, so that some frame sees it at any frame rate
TICKS_PER_BLOCK = 1024  # the pointers are sampled a block at a time, since one numpy call costs the same as a thousand
TICK_MARGIN = 1e-6  # keeps a time that falls exactly on a tick from being rounded down to the previous tick


class HistorySpec(NamedTuple):
    ghost: Ghost
    rate: float = 1.0  # pointer samples per second. A loop adjusts the rate so that it holds a whole number of them
    seconds: float = 0.0  # how far back the pointer samples go
    memory_seconds: float = 5.0  # taps and messages are forgotten after this long, and so is the visitor's last move
    presses: bool = False  # whether to fill in the exact current pointer and the latest press
    event_count: int = MAX_EVENTS  # how many of the latest taps, and how many of the latest messages, are listed


class ReadInput(NamedTuple):
    """The recorded command that fills a history's texture for a time."""

    history: "InputHistory"
    time: float


class InputHistory:
    def __init__(self, gpu: Gpu, input: Input, spec: HistorySpec, layer_name: str) -> None:
        self.input, self.spec, self.layer_name = input, spec, layer_name
        self.source = input.with_ghost(spec.ghost)
        clock = input.clock
        self.rate = clock.fit(spec.rate, cycle=1)
        self.origin = clock.origin
        self.sample_count = math.ceil(spec.seconds * spec.rate) + 1
        self._context = gpu.context
        self._texels = np.zeros((HEADER + 1, max(self.sample_count, spec.event_count), 4), np.float32)
        # Two textures alternate, so that writing one does not wait for the draws that still read the other.
        self.textures = [gpu.texture(self._texels, smooth=False) for _ in range(2)]
        self._block = lru_cache(maxsize=2)(self._sample_block)

    def at(self, time: float) -> moderngl.Texture:
        """The input up to this time. The texture is valid until the second call after this one."""
        if is_intercepted(self._context, ReadInput(self, time)):
            return self.textures[0]
        time = self.input.clock.wrap(time)
        ticks = (time - self.origin) * self.rate
        tick = math.floor(ticks + TICK_MARGIN)
        block, index = divmod(tick, TICKS_PER_BLOCK)
        first = TICKS_PER_BLOCK - 1 - index
        texels = self._texels
        texels[:TAPS, : self.sample_count] = self._block(block)[:, first : first + self.sample_count]
        texels[HEADER, 0, :2] = max(ticks - tick, 0) / self.rate, 1 / self.rate
        texels[HEADER, 0, 3] = self.input.tap_table[:, 0].searchsorted(time + TICK_MARGIN / self.rate, side="right")
        for row, events in ((TAPS, self.source.taps), (MESSAGES, self.source.messages)):
            end = events.count(time + TICK_MARGIN / self.rate)
            start = max(events.count(time - self.spec.memory_seconds), end - self.spec.event_count)
            recent = events.numbered(start, end)[::-1]
            texels[row] = NEVER, 0, 0, 0
            texels[row, : len(recent), : recent.shape[1]] = recent
            texels[row, : len(recent), 0] = np.maximum(time - recent[:, 0], 0)
        if self.spec.presses:
            self._fill_presses(time)
        self.textures.reverse()
        self.textures[0].write(texels)
        return self.textures[0]

    def samples(self, ticks: NDArray[np.int64]) -> NDArray[np.float32]:
        """The first three rows of the texture at these ticks."""
        clock = self.input.clock
        times = self.origin + ticks / self.rate
        rows = np.zeros((TAPS, len(ticks), 4), np.float32)
        for index, positions in enumerate(self.source.wanderers(times)[:2]):
            rows[WANDERERS, :, 2 * index : 2 * index + 2] = positions
        if clock.loop:
            in_lap = ticks % round(clock.span * self.rate)
            times = self.origin + in_lap / self.rate
            rows[POINTER, :, 3] = in_lap == 0
        rows[POINTER, :, :3] = self.source.pointer(times)
        rows[VISITOR] = np.column_stack(self.input.path.at(times))
        return rows

    @cached_property
    def presses(self) -> NDArray[np.float64]:
        """The scripted presses and taps in order. A row has the start and end times, the position at each, and 1 for a tap."""
        path, (starts, ends), taps = self.input.path, self.input.holds.T, self.input.tap_table
        ends = np.minimum(ends, NEVER)
        held = [starts, ends, path.at(starts).place, path.at(np.nextafter(ends, -np.inf)).place, np.zeros(len(ends))]
        tapped = [taps[:, 0], taps[:, 0] + CLICK_SECONDS, taps[:, 1:], taps[:, 1:], np.ones(len(taps))]
        rows = np.concatenate([np.column_stack(held), np.column_stack(tapped)])
        ordered: NDArray[np.float64] = rows[np.argsort(rows[:, 0], kind="stable")]
        return ordered

    def _sample_block(self, block: int) -> NDArray[np.float32]:
        """The samples that the ticks of one block need, newest first."""
        last = (block + 1) * TICKS_PER_BLOCK - 1
        return self.samples(last - np.arange(TICKS_PER_BLOCK + self.sample_count - 1))

    def _fill_presses(self, time: float) -> None:
        header, path = self._texels[HEADER], self.input.path
        header[0, 2] = len(path.visits) > 0 and time >= path.visits[0]
        header[1] = np.column_stack(path.at(time))[0]
        header[2] = NEVER, NEVER, 0, 0
        if begun := int(self.presses[:, 0].searchsorted(time + 1e-9)):
            start, end, x, y, *last, is_tap = self.presses[begun - 1]
            header[2] = max(time - start, 0), max(time - end, -1), x, y
            header[3, :2] = last if is_tap or time >= end else path.at(max(time, start)).place[0]


def kept_history(workspace: Workspace, layer: Layer, spec: HistorySpec) -> InputHistory:
    """The layer's history. A workspace holds one, so use `workspace.part` for a second one with another spec."""
    return workspace.keep(InputHistory, workspace.gpu, layer.input, spec, layer.name)
