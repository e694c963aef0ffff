"""From a flat scene to its tree of layers, in which all that a layer takes from its parent is worked out."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from .clock import LayerClock
from .film import FILM, Content, Entry, Overlay, Shot, shot_spans
from .input import Input
from .layer import Layer, Transition
from .placement import INSTANT, Entrance, Placement, Pose, Timing
from .signal import Signal, SignalKey
from .timeline import POSE_RANGES, Keyframe, Message, PointerKey, Tap
from .units import Size

if TYPE_CHECKING:
    from .scene import Scene

Pointed = TypeVar("Pointed", PointerKey, Tap)


def tree_of(scene: "Scene", still: bool) -> Layer:
    clock = scene.clock.for_layer
    root = Layer(
        effect=_effect_of(scene),
        params=scene.params,
        size=scene.size,
        input=Input(clock, scene.pointer, scene.tap, scene.message, scene.ghost),
        keyframes=scene.keyframe,
        seed=scene.seed,
        transparent=scene.transparent,
        reduced_motion=scene.reduced_motion,
        quality=scene.quality,
        still=still,
        still_time=scene.at,
        dots=scene.dots,
        cursor=scene.cursor,
        sounds=scene.sound,
        timing=Timing(end=_film_end(scene)),
    )
    return replace(root, layers=tuple(_layers_in(scene, root, root.cursor)))


def _film_end(scene: "Scene") -> float:
    """By the seconds that were asked for, not by whole frames, so that it is the same at any rate."""
    return max(scene.film_end or 0, scene.start + scene.seconds * scene.speed)


def _effect_of(content: Content) -> str | None:
    return None if content.effect == FILM else content.effect


def _layers_in(content: Content, parent: Layer, cursor: bool) -> Iterator[Layer]:
    lowest = parent.effect is None
    spans = shot_spans(content.shot)
    for span in spans:
        at, end = float(span.at), float(span.end)
        holds = span is spans[-1] and end >= _own_end(parent) - INSTANT
        timing = Timing(at, end, holds, span.shot.start, span.shot.speed)
        layer = _layer(span.shot, f"shot {span.number}", timing, parent, lowest, cursor)
        yield replace(layer, is_shot=True, transition=_transition(span.shot, layer, parent))
    lowest = lowest and not spans
    for number, entry in enumerate(content.layer, 1):
        if not entry.hidden:
            yield _layer(entry, f"layer {number}", _timing(entry, parent), parent, lowest, cursor)
            lowest = False


def _own_end(layer: Layer) -> float:
    return layer.timing.own(layer.timing.end)


def _timing(entry: Overlay, parent: Layer) -> Timing:
    parents_end = _own_end(parent)
    end = parents_end if entry.seconds is None else entry.at + entry.seconds
    holds = entry.seconds is None or abs(end - parents_end) < INSTANT
    return Timing(entry.at, end, holds, entry.start, entry.speed)


def _layer(entry: Entry, name: str, timing: Timing, parent: Layer, lowest: bool, cursor: bool) -> Layer:
    """`cursor` is that of the nearest parent that says."""
    size = Size(max(1, round(entry.width * parent.size.width)), max(1, round(entry.height * parent.size.height)))
    reduced_motion = entry.reduced_motion or parent.reduced_motion
    placement = _placement(entry, reduced_motion)
    follows_loop = parent.clock.loop and _fills_loop(timing, placement, parent.clock)
    cursor = cursor if entry.cursor is None else entry.cursor
    layer = Layer(
        effect=_effect_of(entry),
        params=entry.params,
        size=size,
        input=Input(
            _clock(entry, timing, parent.clock, follows_loop),
            entry.pointer,
            entry.tap,
            entry.message,
            parent.input.ghost if entry.ghost is None else entry.ghost,
        ),
        keyframes=tuple(keyframe for keyframe in entry.keyframe if keyframe.params),
        seed=parent.seed if entry.seed is None else entry.seed,
        transparent=(parent.transparent or not lowest) if entry.transparent is None else entry.transparent,
        reduced_motion=reduced_motion,
        quality=parent.quality,
        still=parent.still,
        dots=entry.dots,
        # A parent's pointer is drawn once, over all of its layers.
        cursor=cursor and bool(entry.cursor or entry.pointer or entry.tap),
        sounds=entry.sound,
        name=f"{parent.name}, {name}" if parent.name else name,
        timing=timing,
        placement=placement,
        follows_loop=follows_loop,
    )
    layer = replace(layer, input=_with_parents_input(layer, parent))
    mask = None
    if entry.mask and not entry.mask.hidden:
        cutter = _layer(entry.mask, "mask", _timing(entry.mask, layer), layer, lowest=False, cursor=False)
        mask = replace(layer.empty_group(), layers=(cutter,))
    return replace(layer, layers=tuple(_layers_in(entry, layer, cursor)), mask=mask)


def _placement(entry: Entry, reduced_motion: bool) -> Placement:
    """With reduced motion, it is where its keyframes end, and neither enters nor leaves."""
    tracks = {name: _track(name, getattr(entry, name), entry.keyframe) for name in Pose._fields}
    if reduced_motion:
        return Placement({name: Signal(track.at(math.inf)) for name, track in tracks.items()}, entry.blend)
    enter = Entrance(entry.enter, entry.enter_seconds) if entry.enter else None
    exit = Entrance(entry.exit, entry.exit_seconds) if entry.exit else None
    return Placement(tracks, entry.blend, enter, exit)


def _track(name: str, first: float, keyframes: tuple[Keyframe, ...]) -> Signal:
    keys = (
        SignalKey(keyframe.at, keyframe.ease, keyframe.pose[name]) for keyframe in keyframes if name in keyframe.pose
    )
    return Signal(first, tuple(keys), POSE_RANGES[name])


def _fills_loop(timing: Timing, placement: Placement, loop: LayerClock) -> bool:
    return timing.holds and timing.at <= loop.start and not placement.enter and not placement.exit


def _clock(entry: Entry, timing: Timing, parents: LayerClock, follows_loop: bool) -> LayerClock:
    if follows_loop:
        return LayerClock(timing.own(parents.start), parents.span * timing.speed, loop=True)
    if entry.loop_seconds:
        return LayerClock(timing.start, entry.loop_seconds, loop=True)
    return LayerClock(timing.start, max(timing.end - timing.at, INSTANT) * timing.speed, loop=False)


def _with_parents_input(layer: Layer, parent: Layer) -> Input:
    """Each list that the layer lacks, in its own time and box."""
    own, theirs = layer.input, parent.input
    return replace(
        own,
        pointer=own.pointer or tuple(_in_box(key, layer, parent.size) for key in theirs.pointer),
        taps=own.taps or tuple(_in_box(tap, layer, parent.size) for tap in theirs.taps),
        messages=own.messages or tuple(_in_time(message, layer.timing) for message in theirs.messages),
    )


def _in_time(message: Message, timing: Timing) -> Message:
    return message.model_copy(update={"at": timing.own(message.at), "duration": message.duration * timing.speed})


def _in_box(key: Pointed, layer: Layer, parents_size: Size) -> Pointed:
    at = layer.timing.own(key.at)
    if key.x is None or key.y is None:
        return key.model_copy(update={"at": at})
    pose = layer.placement.pose(at)
    from_centre = complex((key.x - pose.x) * parents_size.width, (key.y - pose.y) * parents_size.height)
    upright = from_centre / cmath.rect(max(pose.scale, 1e-3), math.radians(pose.rotate))
    x = 0.5 + upright.real / layer.size.width
    y = 0.5 + upright.imag / layer.size.height
    return key.model_copy(update={"at": at, "x": x, "y": y})


def _transition(shot: Shot, layer: Layer, parent: Layer) -> Transition | None:
    if shot.transition == "cut" or parent.reduced_motion:
        return None
    if isinstance(shot.transition, str):
        return Transition(shot.transition, shot.transition_seconds)
    shader = Layer(
        "shader",
        shot.transition,
        parent.size,
        Input(LayerClock(0.0, shot.transition_seconds, loop=False), ghost=False),
        seed=parent.seed,
        transparent=parent.transparent or parent.effect is not None,
        quality=parent.quality,
        name=f"{layer.name}, transition",
        is_transition=True,
    )
    return Transition(shader, shot.transition_seconds)
