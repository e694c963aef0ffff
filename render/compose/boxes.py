"""Rewrites the layers that have a background, padding or a stack into plain groups, which the compositor can draw."""

from dataclasses import replace

from ..effects import params_class
from ..scene.box_style import Pivot
from ..scene.entrance import STAGGERED
from ..scene.fields import FILM, Params
from ..scene.layer import Layer, Timing
from ..scene.layout import Placement
from ..scene.units import Size
from .traits import is_filter


def with_boxes(layer: Layer, frame: Size | None = None) -> Layer:
    """Returns the tree to draw. Layers without any of these keys stay as they are."""
    frame = frame or layer.size
    if layer.layers or layer.mask:
        children = tuple(with_boxes(child, frame) for child in layer.layers)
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
    rest = {"x": 0.5, "y": 0.5, "scale": 1, "rotate": 0, "origin": Pivot()}
    moves = any(not layer.transform[name].is_constant or layer.transform[name].at(0) != rest[name] for name in rest)
    return moves or bool(
        layer.placement.shadows or layer.placement.overflow or layer.settings.enter or layer.settings.exit
    )


def _with_overflow(layer: Layer, margin: int) -> Layer:
    """The margin costs nothing, because only the part of a group that its layers cover is drawn."""

    def moved(child: Layer) -> Layer:
        across, down = child.placement.offset
        return replace(child, placement=child.placement._replace(offset=(across + margin, down + margin)))

    return replace(
        layer,
        size=Size(layer.size.width + 2 * margin, layer.size.height + 2 * margin),
        placement=layer.placement._replace(overflow=margin),
        layers=tuple(map(moved, layer.layers)),
    )
