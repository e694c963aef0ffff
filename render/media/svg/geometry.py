"""Works out viewports and bounding boxes from elements' attributes, without drawing them."""

import math
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...scene.css_math import PIXELS, number_of
from .values import tokens_of


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def viewport_of(element: Element) -> Rect | None:
    """The coordinate system of an <svg> or a <symbol>: its viewBox, or else its size. None if it has neither."""
    if "viewBox" not in element.attrib:
        return size_of(element)
    try:
        x, y, width, height = map(float, element.attrib["viewBox"].replace(",", " ").split())
    except ValueError:
        return None
    return Rect(x, y, width, height) if width > 0 and height > 0 else None


def is_letterboxed(element: Element) -> bool:
    """Whether the element's viewBox has a different aspect ratio from its width and height."""
    size, view = size_of(element), viewport_of(element)
    if not size or not view:
        return False
    return not math.isclose(size.width * view.height, size.height * view.width, rel_tol=0.001)


def size_of(element: Element) -> Rect | None:
    """The element's width and height in CSS pixels, or None if they are missing or relative."""
    try:
        (across,), (down,) = (tokens_of(element.get(name, "")) for name in ("width", "height"))
        width, height = number_of(across, PIXELS), number_of(down, PIXELS)
    except ValueError:
        return None
    return Rect(0, 0, width, height) if width > 0 and height > 0 else None


def bounds_of(element: Element) -> Rect:
    """The bounding box, without the stroke. Raises ValueError if it cannot be known without drawing the element."""
    if element.tag in ("g", "a"):
        return _bounds_of_group(element)
    if element.tag in ("rect", "image"):
        return Rect(*_numbers(element.attrib, "x y width height"))
    if element.tag in ("circle", "ellipse"):
        x, y, across, down = _numbers(element.attrib, "cx cy r r" if element.tag == "circle" else "cx cy rx ry")
        return Rect(x - across, y - down, 2 * across, 2 * down)
    if element.tag == "line":
        return _bounds_of_path("M{} {} {} {}".format(*_numbers(element.attrib, "x1 y1 x2 y2")))
    if element.tag in ("polygon", "polyline"):
        return _bounds_of_path("M" + element.get("points", ""))
    if element.tag == "path":
        return _bounds_of_path(element.get("d", ""))
    raise ValueError("the bounding box is unknown")


def _bounds_of_group(group: Element) -> Rect:
    if any("transform" in child.attrib for child in group):
        raise ValueError("the bounding box is unknown")
    boxes = [bounds_of(child) for child in group if child.get("display") != "none"]
    left, right = min(box.x for box in boxes), max(box.x + box.width for box in boxes)
    top, bottom = min(box.y for box in boxes), max(box.y + box.height for box in boxes)
    return Rect(left, top, right - left, bottom - top)


def _bounds_of_path(data: str) -> Rect:
    # These take a while to load, and few files need them.
    from fontTools.pens.boundsPen import BoundsPen
    from fontTools.svgLib.path import parse_path

    pen = BoundsPen(None)
    try:
        parse_path(data, pen)
        left, top, right, bottom = pen.bounds
    except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise ValueError("not a path") from error
    return Rect(left, top, right - left, bottom - top)


def _numbers(attributes: Mapping[str, str], names: str) -> list[float]:
    return [float(attributes.get(name, "0").removesuffix("px")) for name in names.split()]
