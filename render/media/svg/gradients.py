"""Interpolates a gradient in Oklab, as browsers do when a stop has a non-legacy colour such as Figma's Display P3."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...scene.css_color import is_legacy, rgba_of
from .values import ValueReferences, hex_of, number, tokens_of

STEPS = 32  # the number of stops that approximate each segment; resvg interpolates between them in sRGB


class GradientStop(NamedTuple):
    offset: float
    color: str  # kept as CSS text, so that a wide-gamut colour is clipped only after interpolation
    opacity: float


def blend_in_oklab(gradient: Element, colors: Mapping[Element, str], references: ValueReferences) -> None:
    """Replaces the gradient's stops if any has a non-legacy colour. `colors` holds each stop's colour as CSS text."""
    elements = gradient.findall("stop")
    if len(elements) < 2 or all(is_legacy(tokens_of(colors[element])[0]) for element in elements):
        return
    stops: list[GradientStop] = []
    for element in elements:
        previous_offset = stops[-1].offset if stops else 0.0
        offset = max(_fraction(element.get("offset", "0"), 0.0), previous_offset)
        alpha = rgba_of(tokens_of(colors[element])[0], references.color)[3]
        stops.append(GradientStop(offset, colors[element], alpha * _fraction(element.get("stop-opacity", "1"), 1.0)))

    gradient[:] = [_interpolated_stop(stops[0], stops[1], 0, references)]
    for first, second in pairwise(stops):
        steps = STEPS if second.offset > first.offset else 1
        gradient.extend([_interpolated_stop(first, second, step / steps, references) for step in range(1, steps + 1)])


def _interpolated_stop(
    first: GradientStop, second: GradientStop, amount: float, references: ValueReferences
) -> Element:
    """A stop between two others. Unlike CSS gradients, SVG gradients do not premultiply alpha."""
    mix = f"color-mix(in oklab, alpha(from {first.color} / 1), alpha(from {second.color} / 1) {amount:%})"
    attributes = {
        "offset": str(first.offset + (second.offset - first.offset) * amount),
        "stop-color": hex_of(rgba_of(tokens_of(mix)[0], references.color)),
        "stop-opacity": str(first.opacity + (second.opacity - first.opacity) * amount),
    }
    return Element("stop", attributes)


def _fraction(text: str, default: float) -> float:
    try:
        return min(max(float(number(tokens_of(text), ValueReferences())), 0.0), 1.0)
    except ValueError:
        return default
