"""Properties of a tree of layers that can be worked out without drawing it."""

from dataclasses import replace

from ..effects import effect_class
from ..scene.clock import INSTANT
from ..scene.layer import Layer


def is_filter(layer: Layer) -> bool:
    """Whether the layer redraws the layers beneath it."""
    return layer.effect is not None and effect_class(layer.effect).is_filter(layer)


def inputs_read(layer: Layer) -> set[str]:
    """`Effect.reads` of the layer's own effect, plus the timeline lists that move its box."""
    moves_box = layer.settings.click_zoom > 1 or layer.follows_pointer
    return {*(effect_class(layer.effect).reads if layer.effect else ()), *(("pointer", "tap") if moves_box else ())}


def effect_reads_sound(layer: Layer) -> bool:
    """Whether the layer's effect moves to the film's sound, if the film has any."""
    return layer.effect is not None and "sound" in effect_class(layer.effect).reads


def values_follow_sound(layer: Layer) -> bool:
    """Whether any of the layer's own values is an expression of the film's sound."""
    return any(formula.levels for formula in layer.formulas)


def is_crisp(layer: Layer) -> bool:
    """Whether all the layer's effects are `Effect.crisp`. A mask adds no colour, so it does not count."""
    own_is_crisp = effect_class(layer.effect).crisp if layer.effect else bool(layer.layers)
    return own_is_crisp and not layer.settings.dots and all(map(is_crisp, layer.layers))


def closes_loop(layer: Layer) -> bool:
    """Whether the layer looks the same at both ends of its loop. Otherwise the loop needs a cross-fade."""
    if layer.effect and not effect_class(layer.effect).closes_loop(layer):
        return False
    if layer.mask and not closes_loop(layer.mask):
        return False
    return all(_is_seamless(child, layer) for child in layer.layers)


def for_cross_fade(layer: Layer) -> Layer:
    """A looping tree in which only the effects that cannot repeat run on past the seam. The others keep the loop."""
    # A group that repeats wraps its time, and a filter in it would then read the first lap of the layers beneath.
    wraps_backdrop = is_filter(layer) and layer.layers
    repeats = not layer.effect or (effect_class(layer.effect).closes_loop(layer) and not layer.audio)
    return replace(
        layer if repeats and not wraps_backdrop else layer.unlooped(),
        layers=tuple(for_cross_fade(child) if child.follows_loop else child for child in layer.layers),
        mask=layer.mask and for_cross_fade(layer.mask),
    )


def _is_seamless(child: Layer, parent: Layer) -> bool:
    """Whether the child looks the same on both sides of its parent's loop seam, or is absent on both."""
    timing, settings, loop = child.timing, child.settings, parent.clock
    if child.follows_loop:
        signals = dict(child.transform)
        rotate = signals.pop("rotate")
        makes_whole_turns = (rotate.at(child.clock.end) - rotate.at(child.clock.start)) % 360 == 0
        returns = (
            makes_whole_turns
            and not (child.audio or values_follow_sound(child))
            and all(signal.is_periodic(child.clock) for signal in signals.values())
        )
        return returns and not child.transition and closes_loop(child)
    appears_later = timing.at > loop.start or (timing.at == loop.start and settings.enter is not None)
    has_exited = timing.end <= loop.end + INSTANT and settings.exit is not None
    return appears_later and (has_exited or not timing.is_visible(loop.end - 2 * INSTANT)) and not child.is_shot
