"""Builds the tree of layers, in which each layer has inherited its size, time, seed and input from its parent."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from ..arrays import Floats
from ..errors import InputError
from .box_style import Pivot, Sides
from .clock import INSTANT, LayerClock
from .fields import AUTO, FILM
from .film import Content, EffectTransition, LayerSettings, shot_spans
from .input import Input
from .layer import Layer, Timing, Transition
from .layout import Slot, place, solve
from .timeline import POSE_RANGES, Keyframe, Message, PointerKey, Tap
from .units import Quality, Size

Pointed = TypeVar("Pointed", PointerKey, Tap)

# For `click_zoom`: how long a zoom in or out takes, and how long the layer stays enlarged after a click.
ZOOM_SECONDS, ZOOM_HOLD_SECONDS = 0.8, 0.9


class Surroundings(NamedTuple):
    """What a layer's children need besides the layer itself."""

    frame: Size  # of the output, which lengths count from
    cursor: bool  # the setting of the nearest ancestor that has one
    slots: Mapping[int, Slot]  # the boxes that a stack has given its layers
    solve: Callable[[LayerSettings, Size, Size], Slot]


def build_tree(
    content: Content,
    size: Size,
    clock: LayerClock,
    end: float,
    quality: Quality,
    still: bool,
    still_time: float | None,
    fps: float,
    laid_out: bool = True,
) -> Layer:
    """The layer of the whole scene, whose `content` ends at the scene time `end`.

    Without `laid_out`, the tree has the same layers, but their sizes are meaningless. It is much quicker to build.
    """
    solver = solve if laid_out else _as_large_as_parent
    settings = LayerSettings.model_construct(**{name: getattr(content, name) for name in Content.model_fields})
    settings, placement = place(settings, solver(settings, size, size), size, Sides(), size)
    root = Layer(settings, size, _input_of(settings, clock), quality, still, still_time, fps)
    root = replace(root, placement=placement, timing=Timing(end=end))
    return replace(root, layers=tuple(_children_of(root, Surroundings(size, bool(settings.cursor), {}, solver))))


def _as_large_as_parent(settings: LayerSettings, area: Size, frame: Size) -> Slot:
    layers = enumerate(settings.layer if settings.stack else ())
    return Slot(
        area, children={index: _as_large_as_parent(one, area, frame) for index, one in layers if not one.hidden}
    )


def _input_of(settings: LayerSettings, clock: LayerClock) -> Input:
    return Input(clock, settings.pointer, settings.tap, settings.message, bool(settings.ghost))


def _children_of(parent: Layer, around: Surroundings) -> Iterator[Layer]:
    is_lowest = parent.effect is None and not parent.settings.background
    spans = shot_spans(parent.settings.shot)
    for span in spans:
        at, end = float(span.at), float(span.end)
        holds = span is spans[-1] and end >= parent.timing.own_end - INSTANT
        timing = Timing(at, end, holds, span.shot.start, span.shot.speed)
        shot = _child(span.shot, f"shot {span.number}", timing, parent, is_lowest, around)
        yield replace(shot, is_shot=True, transition=_transition_into(shot, parent))
    is_lowest = is_lowest and not spans
    for number, settings in enumerate(parent.settings.layer, 1):
        slot = around.slots.get(number - 1)
        if slot or not (settings.hidden or parent.settings.stack):
            yield _child(settings, f"layer {number}", _timing(settings, parent), parent, is_lowest, around, slot)
            is_lowest = False


def _timing(settings: LayerSettings, parent: Layer) -> Timing:
    parent_end = parent.timing.own_end
    end = parent_end if settings.seconds is None else settings.at + settings.seconds
    return Timing(settings.at, end, abs(end - parent_end) < INSTANT, settings.start, settings.speed)


def _child(
    given: LayerSettings,
    name: str,
    timing: Timing,
    parent: Layer,
    is_lowest: bool,
    around: Surroundings,
    slot: Slot | None = None,
) -> Layer:
    """Builds the layer of a shot, layer or mask. `slot` is its box, if its parent is a stack."""
    name = f"{parent.name}, {name}" if parent.name else name
    if given.effect == FILM and AUTO in (given.width, given.height) and not (given.stack or given.aspect):
        raise InputError(
            f'{name}: only a stack takes an auto size from its layers. Add stack = "column", or give a size'
        )
    cursor = around.cursor if given.cursor is None else given.cursor
    area = parent.placement.content_size(parent.size)
    slot = slot or around.solve(given, area, around.frame)
    if given.stack and slot.corner and given.aspect:  # the parent has only decided the size of this stack
        fixed = given.model_copy(update={"width": 1, "height": 1, "aspect": None})
        slot = slot._replace(children=around.solve(fixed, slot.size, around.frame).children)
    settings = _with_inherited(given, parent, is_lowest, cursor)
    settings, placement = place(settings, slot, area, parent.placement.insets, around.frame)
    is_there_throughout = timing.holds and timing.at <= parent.clock.start and not (settings.enter or settings.exit)
    follows_loop = parent.clock.loop and is_there_throughout
    layer = Layer(
        settings,
        slot.size,
        _input_of(settings, _clock(settings, timing, parent.clock, follows_loop)),
        parent.quality,
        parent.still,
        sequence_rate=parent.sequence_rate,
        name=name,
        placement=placement,
        timing=timing,
        follows_loop=follows_loop,
    )
    if settings.click_zoom > 1:
        layer = _with_click_zoom(layer, _with_parent_input(layer, parent).clicks)
    if layer.follows_pointer:
        layer = replace(layer, followed=_with_parent_input(layer, parent, turned=False))
    layer = replace(layer, input=_with_parent_input(layer, parent))
    inside = around._replace(cursor=cursor, slots=slot.children)
    mask = None
    if given.mask and not given.mask.hidden:
        whole_box = replace(layer, placement=placement._replace(insets=Sides()))
        shape = _child(given.mask, "mask", _timing(given.mask, layer), whole_box, False, inside._replace(cursor=False))
        mask = replace(layer.empty_group(), layers=(shape,))
    return replace(layer, layers=tuple(_children_of(layer, inside)), mask=mask)


def _with_click_zoom(layer: Layer, clicks: Floats) -> Layer:
    """Adds the keyframes of `click_zoom`. Between two close clicks, the layer stays enlarged and pans instead."""
    settings, zoom = layer.settings, layer.settings.click_zoom
    if any(keyframe.pose.keys() & {"scale", "origin"} for keyframe in settings.keyframe):
        raise InputError(f"{layer.name}: click_zoom cannot be combined with a scale or origin that moves. Use a group")
    # The layer's own click moves to the middle, as far as the box's edges allow. A parent's stays under its cursor.
    reach = zoom / (zoom - 1) if len(layer.input.clicks) else 1
    far, near = settings.scale, min(settings.scale * zoom, POSE_RANGES["scale"][1])
    stops: list[tuple[float, float, Pivot]] = []
    for time, *point in clicks.tolist():
        origin = Pivot(*(min(max(0.5 + (side - 0.5) * reach, 0), 1) for side in point))
        if stops and time - ZOOM_SECONDS < stops[-1][0]:
            del stops[-2:]
            stops.append((max(stops[-1][0], time - ZOOM_SECONDS), *stops[-1][1:]))
        else:
            stops.append((time - ZOOM_SECONDS, far, origin))
        leaves = time + ZOOM_HOLD_SECONDS
        stops += [(time, near, origin), (leaves, near, origin), (leaves + ZOOM_SECONDS, far, origin)]
    zooms = [Keyframe(at=max(at, 0), ease="ease-in-out", scale=scale, origin=origin) for at, scale, origin in stops]
    return layer.with_settings(keyframe=tuple(sorted([*settings.keyframe, *zooms], key=lambda keyframe: keyframe.at)))


def _with_inherited(given: LayerSettings, parent: Layer, is_lowest: bool, cursor: bool) -> LayerSettings:
    """Fills in the settings that the user left `auto`."""
    is_lowest = is_lowest and not (given.stack and given.effect == FILM)  # a bare stack has no ground of its own
    inherited = {"seed": parent.seed, "ghost": parent.input.ghost, "transparent": parent.transparent or not is_lowest}
    changes: dict[str, object] = {name: value for name, value in inherited.items() if getattr(given, name) is None}
    # The parent's pointer is drawn once, over all its layers, so a layer draws only a pointer of its own.
    changes["cursor"] = cursor and bool(given.cursor or given.pointer or given.tap)
    if given.reduced_motion or parent.reduced_motion:
        changes |= {"reduced_motion": True, "enter": None, "exit": None}
    return given.model_copy(update=changes)


def _clock(settings: LayerSettings, timing: Timing, parent_clock: LayerClock, follows_loop: bool) -> LayerClock:
    if follows_loop:
        return LayerClock(timing.own_time(parent_clock.start), parent_clock.span * timing.speed, loop=True)
    if settings.loop_seconds:
        return LayerClock(timing.start, settings.loop_seconds, loop=True)
    return LayerClock(timing.start, max(timing.end - timing.at, INSTANT) * timing.speed, loop=False)


def _with_parent_input(layer: Layer, parent: Layer, turned: bool = True) -> Input:
    """A layer that has no pointer, taps or messages of its own gets its parent's, converted to its own time and box."""
    own, inherited = layer.input, parent.input
    in_box = partial(_in_box, layer=layer, parent_size=parent.size, turned=turned)
    return replace(
        own,
        pointer=own.pointer or tuple(map(in_box, inherited.pointer)),
        taps=own.taps or tuple(map(in_box, inherited.taps)),
        messages=own.messages or tuple(_in_own_time(message, layer.timing) for message in inherited.messages),
    )


def _in_own_time(message: Message, timing: Timing) -> Message:
    return message.model_copy(update={"at": timing.own_time(message.at), "duration": message.duration * timing.speed})


def _in_box(key: Pointed, layer: Layer, parent_size: Size, turned: bool) -> Pointed:
    at = layer.timing.own_time(key.at)
    if key.x is None or key.y is None:
        return key.model_copy(update={"at": at})
    point = layer.from_parent(complex(key.x * parent_size.width, key.y * parent_size.height), at, turned=turned)
    return key.model_copy(update={"at": at, "x": point.real, "y": point.imag})


def _transition_into(shot: Layer, parent: Layer) -> Transition | None:
    transition, seconds = shot.settings.transition, shot.settings.transition_seconds
    if transition == "cut" or parent.reduced_motion:
        return None
    if not isinstance(transition, EffectTransition):
        return Transition(transition, seconds)
    mixes_shots = transition.kind == "mix"
    transparent = parent.transparent or parent.effect is not None or not mixes_shots
    settings = transition.settings.model_copy(update={"seed": parent.seed, "transparent": transparent})
    layer = Layer(
        settings,
        parent.size,
        _input_of(settings, LayerClock(0.0, seconds, loop=False)),
        parent.quality,
        sequence_rate=parent.sequence_rate,
        name=f"{shot.name}, transition",
        is_transition=mixes_shots,
    )
    return Transition(transition.kind, seconds, layer)
