"""Speeds up <feMorphology>. resvg reads a whole square for each pixel, so its time grows with the fourth power of the size.

A horizontal pass and a vertical pass give the same result. But resvg's window runs from r pixels before to r - 1 after,
and its smallest radius is 1, so each pass also spreads along the other axis. To compensate, the radii are reduced by a
pixel, and a third pass and an offset restore the original window exactly.
"""

import copy
from xml.etree.ElementTree import Element

from ...errors import InputError
from .geometry import is_letterboxed, viewport_of

MAX_SINGLE_PASS_RADIUS = 6  # in pixels. Up to this radius, a single pass is just as fast
MAX_RADIUS_FRACTION = 0.25  # of the picture's longer side
ONE_PIXEL = 1e-5  # any small radius is rounded up to a pixel
SCALE_ATTRIBUTE = "data-drawn-at-scale"  # set on a <filter>; empty if its scale is unknown or differs between its uses


def record_scale(filter_element: Element, scale: float | None) -> None:
    """Records the scale of an element that uses this filter. It is needed to convert radii to pixels."""
    text = str(scale or "")
    if filter_element.attrib.setdefault(SCALE_ATTRIBUTE, text) != text:
        filter_element.set(SCALE_ATTRIBUTE, "")


def with_fast_morphology(root: Element, side: int) -> Element:
    """Returns the tree with each large <feMorphology> split into passes, for drawing at `side` pixels."""
    viewport = viewport_of(root)
    if root.find(".//feMorphology") is None or not viewport or is_letterboxed(root):
        return root
    root = copy.deepcopy(root)
    pixel = max(viewport.width, viewport.height) / side
    for filter_element in root.iter("filter"):
        scale = filter_element.get(SCALE_ATTRIBUTE)
        if scale and filter_element.get("primitiveUnits") != "objectBoundingBox":
            filter_element[:] = [
                step for primitive in filter_element for step in _separated(primitive, pixel / float(scale), side)
            ]
    return root


def _separated(primitive: Element, pixel: float, side: int) -> list[Element]:
    if primitive.tag != "feMorphology":
        return [primitive]
    try:
        radii = [float(radius) for radius in primitive.get("radius", "").replace(",", " ").split()]
    except ValueError:
        return [primitive]
    if radii and max(radii) / pixel > MAX_RADIUS_FRACTION * side:
        raise InputError(f"a radius of <feMorphology> is over the limit, {MAX_RADIUS_FRACTION:.0%} of the picture")
    if not radii or not min(radii) / pixel > MAX_SINGLE_PASS_RADIUS:
        return [primitive]

    shared = {name: value for name, value in primitive.items() if name not in ("in", "result", "id")}
    passes = [(radii[0] - pixel, ONE_PIXEL), (ONE_PIXEL, radii[-1] - pixel), (ONE_PIXEL, ONE_PIXEL)]
    steps = [Element("feMorphology", shared, radius=f"{across} {down}") for across, down in passes]
    shift = str(-1.4 * pixel)  # resvg truncates this to one pixel
    steps.append(Element("feOffset", shared, dx=shift, dy=shift))
    if "in" in primitive.attrib:
        steps[0].set("in", primitive.attrib["in"])
    if "result" in primitive.attrib:
        steps[-1].set("result", primitive.attrib["result"])
    return steps
