"""Records a scene at one size: the commands that set it up, and its frames as a track over time."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Floats
from ..compose.cursor import RIPPLE_SECONDS
from ..compose.frame_renderer import TILE, FrameRenderer
from ..compose.node import Stopwatch
from ..compose.render_graph import RenderGraph
from ..compose.transform import scaling, signals_in_pixels, transform_at
from ..effects.kit.input_history import InputHistory
from ..errors import InputError, notice
from ..gpu.context import Gpu
from ..gpu.recorder import Recorder
from ..gpu.workspace import Workspace
from ..scene.frame import Frame
from ..scene.layer import Layer
from ..scene.signal import Signal
from .assets import Assets
from .capture import Capture
from .repetition import MovingValue, repetition_of
from .tracks import RecordedFrame, Sampler, track_of

MAX_RECORDED_SECONDS = 600
JUST_BEFORE = 1e-6
# A scene is at rest once its cache key has stayed the same for this long after the last scripted change.
REST_SECONDS, REST_PROBE_SECONDS = 30, 0.25

Ancestry = tuple[Layer, ...]  # from the whole scene down to a layer


def record(tree: Layer, frame: Frame, gpu: Gpu, assets: Assets) -> dict[str, Any]:
    """Records the scene for the player. Call it outside any `with gpu:` block."""
    capture = Capture(assets)
    # The end of this block frees the bakes. A later recording that reused one would lack the draws that made it.
    with gpu:
        recorder = gpu.context.extra = Recorder(capture)
        workspace = Workspace(gpu)
        try:
            with recorder.baking():
                graph = RenderGraph(tree, frame, workspace, Stopwatch())
            return _Recording(graph, workspace, capture, recorder).as_json()
        finally:
            gpu.context.extra = None
            workspace.close()


class _Recording:
    def __init__(self, graph: RenderGraph, workspace: Workspace, capture: Capture, recorder: Recorder) -> None:
        self._graph = graph
        self._capture = capture
        self._recorder = recorder
        self._frames = FrameRenderer(graph, TILE, workspace, Stopwatch())
        self._ancestries = list(_ancestries((graph.tree,)))

    def as_json(self) -> dict[str, Any]:
        clock = self._graph.tree.clock
        changes = [time for ancestry in self._ancestries for time in _changes(ancestry) if math.isfinite(time)]
        end = clock.end if clock.loop else max(clock.end, *changes, 0)
        begin = clock.origin
        motions = [] if clock.loop else [one for ancestry in self._ancestries for one in _endless_values(ancestry)]
        repetition = repetition_of(motions, end) if motions else None
        if repetition:
            end = repetition.at
            changes.append(end)
        if end - begin > MAX_RECORDED_SECONDS:
            raise InputError(f"a live scene's loop or keyframes are limited to {MAX_RECORDED_SECONDS} s")
        cuts = [
            begin,
            end - JUST_BEFORE,
            *(cut for time in changes for cut in (time - JUST_BEFORE, time) if begin < cut < end),
        ]
        sampler = Sampler(self._frame_at)
        if repetition and repetition.length:
            if repetition.is_mirrored:
                notice(f"the expressions never repeat, so the live scene plays them back and forth after {end:g} s")
            track = track_of(sampler.sample(cuts), is_endless=False) + sampler.repeated_track(end, repetition.length)
            timing = {"track": track, "loop": None, "repeat": repetition, "restsFrom": None}
            return self._capture.as_json(self._speed_of) | {"size": self._graph.frame.size} | timing
        samples = sampler.sample(cuts if clock.loop else [*cuts, end, end + 0.25, end + 0.5])
        is_endless = not clock.loop and sampler.continues_linearly(samples)
        if not clock.loop and not is_endless:
            notice(f"the live scene starts again after {end:g} s. Give loop to make that seamless")
        return self._capture.as_json(self._speed_of) | {
            "size": self._graph.frame.size,
            "track": track_of(samples, is_endless),
            "loop": None if is_endless else [begin, end - begin],
            "restsFrom": self._rests_from(begin, end, max([0, *changes]), is_endless),
        }

    def _frame_at(self, time: float) -> RecordedFrame:
        def draw() -> None:
            self._recorder.frame_number += 1
            output = self._frames.draw_whole(time)
            self._capture.show(output.texture, is_opaque=not self._graph.tree.transparent)

        return self._capture.frame(draw, lambda history: _layer_from_frame(self._ancestry_of(history), time)[:2])

    def _ancestry_of(self, history: InputHistory) -> Ancestry:
        found = (one for one in self._ancestries if one[-1].name == history.layer_name and one[-1].effect)
        return next(found, self._ancestries[0])

    def _speed_of(self, history: InputHistory) -> float:
        return math.prod(layer.timing.speed for layer in self._ancestry_of(history))

    def _rests_from(self, begin: float, end: float, last_change: float, is_endless: bool) -> float | None:
        """The scene time from which the picture stays the same unless a visitor acts, if there is such a time."""
        if is_endless:
            inputs = [(one, one[-1].input) for one in self._ancestries]
            scripted = (
                _scene_time(one, entry.at) for one, own in inputs for entry in (*own.pointer, *own.taps, *own.messages)
            )
            begin = max([last_change, *(time + self._capture.memory_seconds for time in scripted)])
            end = begin + REST_SECONDS
        with self._recorder.paused():
            first = self._graph.root.key(begin)
            if any(self._graph.root.key(time) != first for time in np.arange(begin, end, REST_PROBE_SECONDS).tolist()):
                return None
        return begin if is_endless else 0.0


def _ancestries(ancestry: Ancestry) -> Iterator[Ancestry]:
    yield ancestry
    for child in filter(None, (*ancestry[-1].layers, ancestry[-1].mask)):
        yield from _ancestries((*ancestry, child))


def _scene_time(ancestry: Sequence[Layer], own_time: float) -> float:
    for layer in reversed(ancestry):
        own_time = layer.timing.parent_time(own_time)
    return own_time


def _endless_values(ancestry: Ancestry) -> Iterator[MovingValue]:
    layer = ancestry[-1]

    def value_at(signal: Signal, time: float) -> Any:
        for one in ancestry:
            time = one.timing.own_time(time)
        return signal.at(time)

    if all(one.timing.holds for one in ancestry):
        for signal in (*layer.signals, *layer.transform.values()):
            if signal.is_endless:
                yield MovingValue(partial(value_at, signal), signal.formulas[-1].is_angle)


def _changes(ancestry: Ancestry) -> Iterator[float]:
    """The scene times at which a layer appears, disappears, or changes course."""
    *ancestors, layer = ancestry
    timing, settings = layer.timing, layer.settings
    own = [*layer.signals.breakpoints, *layer.transform_breakpoints]
    if layer.followed:
        own += layer.followed.focus_span
    if settings.cursor:
        own += [key.at for key in (*layer.input.pointer[:1], *layer.input.pointer[-1:])]
        own += [time for tap in layer.input.taps for time in (tap.at, tap.at + RIPPLE_SECONDS)]
    in_parent = [timing.at, *map(timing.parent_time, own)]
    if settings.enter:
        in_parent.append(timing.at + settings.enter_seconds)
    if settings.exit or not timing.holds:
        in_parent += [timing.end - settings.exit_seconds, timing.end]
    return (_scene_time(ancestors, time) for time in in_parent)


def _layer_from_frame(ancestry: Ancestry, time: float) -> Floats:
    """The matrix that maps a position in the frame to the layer's box, both in fractions."""
    matrix = scaling(*ancestry[0].size)
    for parent, layer in pairwise(ancestry):
        transform = transform_at(layer, signals_in_pixels(layer, parent.size), parent.size, time)
        transform = transform._replace(scale=max(transform.scale, 1e-3))
        matrix = np.linalg.inv(transform.parent_from_own(layer.size)) @ matrix
        time = layer.timing.own_time(time)
    width, height = ancestry[-1].size
    return scaling(1 / width, 1 / height) @ matrix
