"""Finds plain SVG that resvg draws differently from Chromium, and either corrects it or reports it in a notice."""

import math
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from .filters import SPREADING_FUNCTION, correct_filter, is_directional, widened_filter
from .geometry import is_letterboxed, size_of, viewport_of
from .morphology import record_scale
from .omissions import Omissions

TransformStep = tuple[str, list[float]]  # one function of a transform list, and its arguments

LINK = re.compile(r"url\(#([^)]*)\)")
LINKED_TAGS = {"filter": "filter", "mask": "mask", "clip-path": "clipPath"}
OWN_SPACES = ("svg", "symbol", "pattern", "marker", "mask")
TRANSFORM_STEP = re.compile(r"(\w+)\s*\(([^)]*)\)")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)


class InheritedState(NamedTuple):
    is_dashed: bool = False
    is_rotated: bool = False
    filter_space: str = "linearRGB"
    scale: float | None = None  # relative to the outer <svg>; None if it is unknown or not needed

    def passed_to(self, element: Element) -> "InheritedState":
        steps = _parse_transform(element.get("transform", ""))
        dashes = element.get("stroke-dasharray")
        own_scale = None if element.tag in OWN_SPACES else _scale(steps)
        return InheritedState(
            is_dashed=self.is_dashed if dashes is None else dashes != "none",
            is_rotated=self.is_rotated or _rotates_or_mirrors(steps),
            filter_space=element.get("color-interpolation-filters", self.filter_space),
            scale=self.scale * own_scale if self.scale and own_scale else None,
        )


def correct_quirks(root: Element, omissions: Omissions) -> None:
    _fill_background(root)
    _QuirkCorrector(root, omissions)


def with_whole_size(root: Element, side: int) -> Element:
    """Replaces a fractional size, such as 2.4 by 1, with the size of the drawing in pixels.

    resvg rounds a file's own size to whole pixels before it scales it up, which would crop or pad the picture.
    """
    viewport = viewport_of(root)
    size = size_of(root) or viewport
    if not size or not viewport or size.width % 1 == size.height % 1 == 0:
        return root
    width, height = (
        max(round(side * length / max(size.width, size.height)), 1) for length in (size.width, size.height)
    )
    resized = Element("svg", root.attrib, width=str(width), height=str(height), viewBox=" ".join(map(str, viewport)))
    if not is_letterboxed(root):
        resized.set("preserveAspectRatio", "none")  # or the rounding would leave a translucent line along two edges
    resized.extend(root)
    return resized


class _QuirkCorrector:
    """Walks the plain tree when it is constructed, and corrects the elements in place."""

    def __init__(self, root: Element, omissions: Omissions) -> None:
        self._root = root
        self._omissions = omissions
        self._ids = {element.attrib["id"]: element for element in root.iter() if "id" in element.attrib}
        self._visited: set[tuple[Element, InheritedState]] = set()
        self._corrected: set[Element] = set()
        self._max_stroke_width = max(_stroke_width(element) for element in root.iter())

        needs_scale = root.find(".//feMorphology") is not None
        self._visit(root, InheritedState().passed_to(root)._replace(scale=1.0 if needs_scale else None))

    def _visit(self, element: Element, inherited: InheritedState) -> None:
        """Checks and corrects an element and its descendants.

        <use> can reach one element with several inherited states. Each state is checked, but corrections are made once.
        """
        if (element, inherited) in self._visited:
            return
        self._visited.add((element, inherited))
        if element not in self._corrected:
            self._corrected.add(element)
            self._correct(element, inherited.filter_space)

        if inherited.is_dashed and "pathLength" in element.attrib:
            self._omissions.add("pathLength")
        if inherited.is_rotated and self._has_directional_filter(element):
            self._omissions.add("the rotation or mirroring of a filter's offset")
        for filter_element in self._linked(element, "filter"):
            if filter_element is not None:
                record_scale(filter_element, inherited.scale)

        for child in list(element):
            self._visit(child, inherited.passed_to(child))
        if (used := self._used_by(element)) is not None:
            self._visit(used, inherited.passed_to(used))

    def _correct(self, element: Element, filter_space: str) -> None:
        for name, tag in LINKED_TAGS.items():
            # Browsers ignore a broken link, whereas resvg may hide the element.
            if any(target is None or target.tag != tag for target in self._linked(element, name)):
                del element.attrib[name]
        if element is self._root:
            self._check_root()
        if element.tag == "text" and "".join(element.itertext()).strip():
            self._omissions.has_text = True
        elif element.tag == "filter":
            correct_filter(element, filter_space, self._omissions)
        elif (used := self._used_by(element)) is not None and used.tag == "symbol":
            for name in ("width", "height"):
                if name in used.attrib:
                    element.attrib.setdefault(name, used.attrib[name])
            if any(float(number) for name in ("x", "y") for number in NUMBER.findall(used.get(name, ""))):
                self._omissions.add("the x and y of a <symbol>")
        if "filter" in element.attrib:
            self._widen_filter(element)

    def _check_root(self) -> None:
        """Lengths on the outer <svg> are in the page's pixels, but resvg reads them in the units of the viewBox."""
        if size_of(self._root) == viewport_of(self._root):
            return
        for name in LINKED_TAGS:
            value = self._root.get(name, "")
            if LINK.search(value) or SPREADING_FUNCTION.search(value):
                self._omissions.add(f"the true size of the {name} on the outer <svg>")

    def _widen_filter(self, element: Element) -> None:
        filter_element = widened_filter(element, self._max_stroke_width, self._omissions)
        if filter_element is not None:
            name = f"widened:{len(self._ids)}"  # unique, because `safe_id` escapes the colons in all other ids
            filter_element.set("id", name)
            element.set("filter", f"url(#{name})")
            self._ids[name] = filter_element
            self._corrected.add(filter_element)
            self._root.append(filter_element)

    def _has_directional_filter(self, element: Element) -> bool:
        filters = [filter_element for filter_element in self._linked(element, "filter") if filter_element is not None]
        return "drop-shadow" in element.get("filter", "") or any(map(is_directional, filters))

    def _linked(self, element: Element, name: str) -> list[Element | None]:
        return [self._ids.get(link) for link in LINK.findall(element.get(name, ""))]

    def _used_by(self, element: Element) -> Element | None:
        return self._ids.get(element.get("href", "")[1:]) if element.tag == "use" else None


def _stroke_width(element: Element) -> float:
    width = NUMBER.match(element.get("stroke-width", "1"))
    return float(width[0]) if width else 1.0


def _parse_transform(transform: str) -> list[TransformStep]:
    steps = TRANSFORM_STEP.findall(transform)
    return [(name, [float(number) for number in NUMBER.findall(arguments)]) for name, arguments in steps]


def _scale(steps: list[TransformStep]) -> float | None:
    """The scale factor of a transform, or None if it is not uniform."""
    scale = 1.0
    for step in steps:
        match step:
            case "translate" | "rotate", _:
                pass
            case "scale", [first, *rest] if all(abs(other) == abs(first) for other in rest):
                scale *= abs(first)
            case "matrix", [a, b, c, d, *_] if (abs(a), abs(b)) == (abs(d), abs(c)):
                scale *= math.hypot(a, b)
            case _:
                return None
    return scale


def _rotates_or_mirrors(steps: list[TransformStep]) -> bool:
    for step in steps:
        match step:
            case "rotate" | "skewX" | "skewY", [angle, *_] if angle % 360:
                return True
            case "scale", factors if any(factor < 0 for factor in factors):
                return True
            case "matrix", [a, b, c, d, *_] if abs(b) > 0.01 * a or abs(c) > 0.01 * d:
                return True
    return False


def _fill_background(root: Element) -> None:
    """Extends the background colour over the whole picture. resvg fills only the viewBox, whose shape may differ."""
    size, view = size_of(root), viewport_of(root)
    if "background-color" not in root.attrib or not size or not view or not is_letterboxed(root):
        return
    stretch = (size.width / size.height) / (view.width / view.height)
    across, down = view.width * stretch, view.height / stretch
    outline = (
        f"M{view.x - across} {view.y - down}h{2 * across + view.width}v{2 * down + view.height}H{view.x - across}z"
    )
    paint = {"fill": root.attrib.pop("background-color"), "fill-opacity": "1", "stroke": "none"}
    root.insert(0, Element("path", paint, d=outline))
