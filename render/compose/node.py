"""The nodes of the render graph. Nodes nest: a cursor can wrap a grid of dots, which wraps a group of effects."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from ..effects.kit.capabilities import MadeOfShadows
from ..effects.kit.effect import Effect
from ..effects.kit.feed import Feed
from ..gpu.canvas import Canvas
from ..gpu.recorder import recorded_frame
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..media.stack import Stack
from ..scene.layer import Layer
from ..scene.units import Size

# A callback that receives how much of a drawing is done, from 0 to 1.
Progress = Callable[[float], None]
# Returns the input pictures of an effect whose frame has the given size in samples.
Feeds = Callable[[Size], Mapping[str, Feed]]
# Makes the node that draws a layer at the given size in samples.
BuildNode = Callable[[Layer, Workspace, Size, Feeds], "Node"]


def no_progress(done: float) -> None:
    """A `Progress` callback that does nothing."""


def sub_progress(progress: Progress, step: int, steps: int) -> Progress:
    """The callback for one of several equal steps."""
    return lambda done: progress((step + done) / steps)


def no_feeds(size: Size) -> Mapping[str, Feed]:
    return {}


class Stopwatch(Counter[str]):
    """Seconds spent in each stage of the pipeline. Time in a nested stage does not also count for the outer stage."""

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began = perf_counter()
        counted = self.total()
        yield
        inner = self.total() - counted
        self[stage] += perf_counter() - began - inner  # type: ignore[assignment]


class Node(ABC):
    """Draws a picture at any time, on any tile of the frame."""

    @property
    def effect(self) -> Effect[Any, Any] | None:
        """The layer's own effect, if it has one."""
        return None

    @abstractmethod
    def key(self, time: float) -> object:
        """The cache key. Times with equal keys show the same picture, so it is not drawn again."""

    @abstractmethod
    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        """Replaces every sample of the canvas's tile."""

    @abstractmethod
    def bounds(self, time: float) -> Box:
        """The picture is transparent outside this box of samples."""

    def prepare(self, time: float) -> None:
        """Tells the node that this time is drawn next, so that it can compute while the driver draws the previous frame."""

    def stack(self, time: float) -> Stack | None:
        """The picture as CSS box shadows, if it is made of them."""
        return None


class EffectNode(Node):
    """Draws an effect. The effect's state is computed once for each time, and shared by all tiles."""

    def __init__(self, effect: Effect[Any, Any], stopwatch: Stopwatch) -> None:
        self._effect = effect
        self._stopwatch = stopwatch
        self._latest_state: tuple[object, Any] | None = None
        self._prepared_key: object = None

    @property
    def effect(self) -> Effect[Any, Any]:
        return self._effect

    def key(self, time: float) -> object:
        feeds = [feed.key(time) for feed in self._effect.feeds.values()]
        return self._effect.picture_key(time), self._effect.params_at(time), feeds

    def bounds(self, time: float) -> Box:
        return self._effect.bounds(time)

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        self._effect.progress = progress
        draw = partial(self._effect.draw, self._state(time))
        canvas = replace(canvas, seed=self._effect.layer.seed)
        if self._effect.bleeds:
            draw(canvas)
        else:
            draw_mirrored(self._effect.workspace, canvas, draw)

    def prepare(self, time: float) -> None:
        # An effect that stands still under moving layers is copied from a cache, so it needs no new state.
        key, previous_key = self.key(time), self._prepared_key
        self._prepared_key = key
        if previous_key is not None and key != previous_key:
            self._state(time)

    def stack(self, time: float) -> Stack | None:
        if isinstance(self._effect, MadeOfShadows):
            return self._effect.stack(self._state(time))
        return None

    def _state(self, time: float) -> Any:
        key = time, recorded_frame(self._effect.gpu.context)
        if self._latest_state is None or self._latest_state[0] != key:
            self._latest_state = None  # the effect is about to overwrite the targets that the old state refers to
            with self._stopwatch.timing("state"):
                self._latest_state = key, self._effect.state(time)
        return self._latest_state[1]


def draw_mirrored(workspace: Workspace, canvas: Canvas, draw: Callable[[Canvas], None]) -> None:
    """Fills a print's bleed by mirroring the frame in its edges. `draw` only ever gets a tile inside the frame."""
    if not canvas.in_bleed:
        draw(canvas)
        return
    width, height = canvas.frame_size
    left, top, right, bottom = canvas.tile
    reflected = Box(2 * width - right, 2 * height - bottom, -left, -top)
    box = Box(*map(min, canvas.tile[:2], reflected[:2]), *map(max, canvas.tile[2:], reflected[2:]))
    box = box.within(Box(0, 0, width, height)).aligned(2)
    source = replace(canvas.on(workspace.scratch("mirrored", box.size, dtype="nu2")), tile=box)
    draw(source)
    canvas.draw(workspace.gpu.program("compose/mirror.frag"), source=source.target, source_origin=box[:2])
