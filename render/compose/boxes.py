"""Rewrites the layers that have a background, padding or a stack into plain groups, which the compositor can draw."""

from dataclasses import replace

from ..effects import params_class
from ..scene.entrance import STAGGERED
from ..scene.fields import FILM, Params
from ..scene.layer import Layer, Timing
from ..scene.layout import Placement
from ..scene.signal import Signal
from ..scene.units import Size
from .traits import is_filter


def with_boxes(layer: Layer, frame: Size | None = None) -> Layer:
    """Returns the tree to draw. A layer with no background, padding or stack stays as it is."""
    frame = frame or layer.size
    if layer.layers or layer.mask:
        children = tuple(part for child in layer.layers for part in _parts_of(child, layer, frame))
        layer = replace(layer, layers=children, mask=layer.mask and with_boxes(layer.mask, frame))
    settings = layer.settings
    if settings.stack and not _clips(layer) and any(map(_may_leave_its_box, layer.layers)):
        return _with_overflow(layer, min(frame) // 2)
    is_inset = any(layer.placement.insets) and not settings.stack
    parts = [_background(layer)] if settings.background else []
    # A filter stays the group's own effect, so the background lies over it, as over CSS's backdrop-filter.
    if layer.effect and (parts or is_inset) and not is_filter(layer):
        parts.append(_effect_alone(layer, is_inset))
        layer = _without_effect(layer)
    return replace(layer, layers=(*parts, *layer.layers)) if parts else layer


def _parts_of(child: Layer, parent: Layer, frame: Size) -> list[Layer]:
    """The layers to draw for one layer. A stack that only arranges layers is replaced by them, which saves a pass."""
    settings, timing, transform = child.settings, child.timing, child.transform
    if not settings.stack or child.is_shot or _clips(child):
        return [with_boxes(child, frame)]
    shares_time = (timing.at, timing.start, timing.speed, timing.holds) == (0, 0, 1, True)
    shares_time &= child.follows_loop if child.clock.loop else not parent.clock.loop
    is_unchanged = child.stands_still and all(_stays_at(transform[name], 1) for name in ("scale", "opacity"))
    is_unchanged &= _stays_at(transform["rotate"], 0) and settings.blend == "normal"
    has_extras = settings.shadow or settings.enter or settings.exit or settings.sound
    isolates = any(one.settings.blend != "normal" or is_filter(one) for one in child.layers)
    if not (shares_time and is_unchanged) or has_extras or isolates:
        return [with_boxes(child, frame)]
    left, top, _, _ = child.box
    return [_moved(part, left, top) for one in child.layers for part in _parts_of(one, child, frame)]


def _stays_at(signal: Signal, value: object) -> bool:
    return signal.is_constant and bool(signal.initial == value)


def _moved(layer: Layer, across: int, down: int) -> Layer:
    x, y = layer.placement.offset
    return replace(layer, placement=layer.placement._replace(offset=(x + across, y + down)))


def _filling(layer: Layer, **settings: object) -> Layer:
    """A child that covers the layer and shares its time."""
    group = replace(layer.empty_group(), quality=layer.quality, still=layer.still, sequence_rate=layer.sequence_rate)
    return replace(group.with_settings(**settings), follows_loop=layer.clock.loop)


def _background(layer: Layer) -> Layer:
    params = params_class("fill").model_validate({"color": layer.settings.background})
    return replace(_filling(layer, effect="fill", params=params), name=f"{layer.name}, background")


def _effect_alone(layer: Layer, is_inset: bool) -> Layer:
    """The layer's effect as a child, which fills the box inside the border and the padding."""
    settings, timing = layer.settings, layer.timing
    keyframes = [one.model_copy(update=dict.fromkeys(one.pose)) for one in settings.keyframe if one.params]
    child = _filling(
        layer,
        effect=settings.effect,
        params=settings.params,
        keyframe=tuple(keyframes),
        reduced_motion=settings.reduced_motion,
        transparent=layer.transparent or bool(settings.background),
        # The effect plays entrances by words and letters itself, now in the layer's own time.
        enter=settings.enter if settings.enter in STAGGERED else None,
        exit=settings.exit if settings.exit in STAGGERED else None,
        enter_seconds=settings.enter_seconds * timing.speed,
        exit_seconds=settings.exit_seconds * timing.speed,
    )
    child = replace(child, timing=Timing(timing.start, timing.own_end, start=timing.start))
    if not is_inset:
        return child
    insets, size = layer.placement.insets, layer.placement.content_size(layer.size)
    child = replace(child, size=size, placement=Placement(size, (insets.left, insets.top)))
    if settings.padding and not settings.params.staggers:  # as in CSS, a picture follows the curve of the corners
        radius = layer.transform["radius"].at(0) * min(layer.size) - min(insets)
        child = child.with_settings(radius=max(radius, 0) / min(size))
    corner, scale = complex(insets.left, insets.top), layer.size

    def inside(point: complex, _: float) -> complex:
        pixel = complex(point.real * scale.width, point.imag * scale.height) - corner
        return complex(pixel.real / size.width, pixel.imag / size.height)

    return replace(child, input=layer.input.moved(inside))


def _without_effect(layer: Layer) -> Layer:
    keyframes = tuple(one.model_copy(update={"params": {}}) for one in layer.settings.keyframe if one.pose)
    return layer.with_settings(effect=FILM, params=Params.model_construct(), keyframe=keyframes)


def _clips(layer: Layer) -> bool:
    """Whether the box's own edge shows. Otherwise a stack only arranges its layers, and must not cut them."""
    settings = layer.settings
    is_painted = layer.effect or settings.background or settings.border or settings.dots or settings.cursor
    is_shaped = layer.mask or layer.transform["radius"].range[1] > 0
    return bool(is_painted or is_shaped or settings.shot or not layer.transparent)


def _may_leave_its_box(layer: Layer) -> bool:
    rest = {"x": 0.5, "y": 0.5, "scale": 1, "rotate": 0}
    moves = not all(_stays_at(layer.transform[name], value) for name, value in rest.items())
    placement, settings = layer.placement, layer.settings
    return moves or bool(placement.shadows or placement.overflow or settings.enter or settings.exit)


def _with_overflow(layer: Layer, margin: int) -> Layer:
    """Enlarges a group so that its layers can reach outside it. The empty part of the margin is never drawn."""
    return replace(
        layer,
        size=Size(layer.size.width + 2 * margin, layer.size.height + 2 * margin),
        placement=layer.placement._replace(overflow=margin),
        layers=tuple(_moved(child, margin, margin) for child in layer.layers),
    )
