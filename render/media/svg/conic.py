"""Draws Figma's angular gradient, which it exports as HTML in a <foreignObject>. No other HTML can be drawn."""

import math
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from ...scene.css_color import Rgba, is_legacy, rgba_of
from ...scene.css_math import DEGREES, Token, number_of, split_at_commas, word_of
from .cascade import inline_style
from .document import XHTML
from .values import hex_of, tokens_of

WEDGES = 720
ANGLES = DEGREES | {"%": 3.6}


class ConicGradient(NamedTuple):
    start: float  # degrees, clockwise from the top
    angles: list[float]
    colors: list[Rgba]
    opacity: float

    def color_at(self, angle: float) -> Rgba:
        """Interpolates with premultiplied alpha, as CSS does."""
        after = bisect_right(self.angles, angle)
        if after in (0, len(self.angles)):
            return self.colors[-1 if after else 0]
        amount = (angle - self.angles[after - 1]) / (self.angles[after] - self.angles[after - 1])
        (*first, first_alpha), (*second, second_alpha) = self.colors[after - 1 : after + 1]
        alpha = first_alpha + (second_alpha - first_alpha) * amount
        weighted_amount = amount * second_alpha / alpha if alpha else amount
        return *(a + (b - a) * weighted_amount for a, b in zip(first, second, strict=True)), alpha


def describe_unsupported(foreign: Element) -> str:
    """Describes a <foreignObject> for a notice, or returns "" if it can be drawn."""
    try:
        _parse_gradient(foreign)
        _box(foreign)
    except (ValueError, LookupError):
        styles = " ".join(element.get("style", "") for element in foreign.iter())
        known = [name for name in ("backdrop-filter", "conic-gradient") if name in styles]
        return f"<foreignObject> ({known[0] if known else 'HTML'})"
    return ""


def draw_conic_gradient(foreign: Element, group: Element) -> None:
    """Turns `group` into a fan of thin wedges, which stays sharp at any size."""
    conic = _parse_gradient(foreign)
    x, y, width, height = _box(foreign)
    group.tag = "g"
    window = {"x": x, "y": y, "width": width, "height": height, "opacity": conic.opacity}
    fan = SubElement(group, "svg", {name: str(value) for name, value in window.items()})
    # Antialiased edges would let the background show between the wedges.
    fan.attrib |= {"shape-rendering": "crispEdges", "stroke": "none", "fill-opacity": "1"}

    def corner(wedge: int) -> str:
        angle = math.radians(conic.start + 360 * wedge / WEDGES)
        radius = width + height
        return f"{width / 2 + radius * math.sin(angle):.4f} {height / 2 - radius * math.cos(angle):.4f}"

    for wedge in range(WEDGES):
        outline = f"M{width / 2} {height / 2} {corner(wedge)} {corner(wedge + 1)}Z"
        SubElement(fan, "path", d=outline, fill=hex_of(conic.color_at(360 * (wedge + 0.5) / WEDGES)))


def _box(foreign: Element) -> list[float]:
    return [float(foreign.get(name, "0")) for name in ("x", "y", "width", "height")]


def _parse_gradient(foreign: Element) -> ConicGradient:
    (div,) = foreign
    is_bare = div.tag == f"{{{XHTML}}}div" and div.keys() == ["style"] and not len(div)
    if not is_bare or "".join(foreign.itertext()).strip():
        raise ValueError("the HTML is more than one empty <div>")
    style = {declaration.name: declaration.value for declaration in inline_style(div.attrib["style"])}
    (gradient,) = tokens_of(style.pop("background-color"))  # `longhands` renames `background` to this
    opacity = float(style.pop("opacity", 1))
    if style != {"width": "100%", "height": "100%"} or getattr(gradient, "lower_name", "") != "conic-gradient":
        raise ValueError("the <div> has styles besides the gradient")

    stops = split_at_commas(gradient.arguments)
    start = 0.0
    if word_of(stops[0][0]) == "from":
        _, angle = stops.pop(0)
        start = number_of(angle, DEGREES)
    return ConicGradient(start, *_stops(stops), opacity)


def _stops(stops: list[list[Token]]) -> tuple[list[float], list[Rgba]]:
    colors: list[Rgba] = []
    placed: dict[int, float] = {}
    for color, *positions in stops:
        if not is_legacy(color):
            raise ValueError("a gradient with non-legacy colours would have to be interpolated in Oklab")
        for position in positions or [None]:
            if position:
                placed[len(colors)] = max([number_of(position, ANGLES), *placed.values()])
            colors.append(rgba_of(color))
    placed.setdefault(0, 0.0)
    placed.setdefault(len(colors) - 1, max(360.0, *placed.values()))

    # Stops with no angle are spread evenly between their neighbours.
    angles = []
    for first, last in pairwise(sorted(placed)):
        step = (placed[last] - placed[first]) / (last - first)
        angles += [placed[first] + step * count for count in range(last - first)]
    return [*angles, placed[len(colors) - 1]], colors
