"""resvg 0.48's faults in filters. What makes up for one would itself be a fault in a resvg without it."""

import math
import re
from xml.etree.ElementTree import Element, SubElement

from ...scene.color import Color
from ...scene.css_color import rgba_of
from .findings import Findings
from .geometry import bounds_of
from .values import hex_of, tokens_of

FUNCTION = re.compile(r"([\w-]+)\(([^)]*)\)")
SPREADING_FUNCTION = re.compile(r"blur\(|drop-shadow\(")
UNDRAWN_INPUTS = ("BackgroundImage", "BackgroundAlpha", "FillPaint", "StrokePaint")
LIGHTING = ("feDiffuseLighting", "feSpecularLighting")
SPREADING = ("feOffset", "feGaussianBlur", "feMorphology")
DIRECTED = ("feDropShadow", "feTurbulence", "feDisplacementMap", "feConvolveMatrix", "feTile", "feImage")
# The share of an element's box by which resvg lets a filter function spread past it.
BLUR_MARGIN, COLOR_MARGIN = 0.5, 0.1
BLUR_REACH = 3  # standard deviations


def mend_filter(chain: Element, space: str, findings: Findings) -> None:
    """`space` is its color-interpolation-filters."""
    was_cropped = False
    for primitive in chain:
        for name in ("in", "in2"):
            if primitive.get(name) in UNDRAWN_INPUTS:
                findings.leave_out(f"the filter input {primitive.get(name)}")
        is_cropped = "x" in primitive.attrib or "y" in primitive.attrib
        if was_cropped and not is_cropped and primitive.tag in SPREADING and "in" not in primitive.attrib:
            findings.leave_out(f"the crop that <{primitive.tag}> takes from its input")
        was_cropped = is_cropped

        if primitive.tag in LIGHTING:
            findings.leave_out(f"the exact shading of <{primitive.tag}>")
        elif primitive.tag == "feTurbulence" and primitive.get("stitchTiles") == "stitch":
            findings.leave_out("the exact grain of <feTurbulence>")
        elif primitive.tag == "feComposite" and primitive.get("operator") == "lighter":
            primitive.attrib |= {"operator": "arithmetic", "k1": "0", "k2": "1", "k3": "1", "k4": "0"}
        elif primitive.tag == "feDisplacementMap":
            _mend_displacement(primitive)
            findings.leave_out("the exact shape of <feDisplacementMap>")  # resvg reads its map premultiplied
        elif primitive.tag == "feColorMatrix" and primitive.get("type") == "saturate":
            _mend_saturation(primitive)
        elif primitive.tag == "feDropShadow" and primitive.get("color-interpolation-filters", space) == "sRGB":
            color = primitive.get("flood-color", "inherit")
            if color != "inherit":
                primitive.set("flood-color", _shadow_color(color))


def has_direction(chain: Element) -> bool:
    """resvg runs a filter along the picture's axes, and not along its element's."""
    for primitive in chain:
        is_moved = any(primitive.get(name, "0").strip("0.") for name in ("dx", "dy"))
        is_streaked = len(set(primitive.get("stdDeviation", "").replace(",", " ").split())) > 1
        if is_moved or is_streaked or primitive.tag in DIRECTED:
            return True
    return False


def widened_filter(element: Element, stroke_width: float, findings: Findings) -> Element | None:
    """A <filter> to stand for the element's filter functions, if resvg would cut them short and one can.

    `stroke_width` is the most that the element may have.
    """
    functions = [(name, arguments.split()) for name, arguments in FUNCTION.findall(element.attrib["filter"])]
    if all(name == "url" for name, _ in functions):
        return None
    chain = Element("filter", {"filterUnits": "userSpaceOnUse", "color-interpolation-filters": "sRGB"})
    reach = 0.0
    for name, arguments in functions:
        if name == "blur":
            SubElement(chain, "feGaussianBlur", stdDeviation=arguments[0])
            reach += BLUR_REACH * float(arguments[0])
        elif name == "drop-shadow":
            dx, dy, blur, color = arguments
            arguments[3] = _shadow_color(color)
            SubElement(chain, "feDropShadow", {"flood-color": arguments[3]}, dx=dx, dy=dy, stdDeviation=blur)
            reach += BLUR_REACH * float(blur) + max(abs(float(dx)), abs(float(dy)))
    element.set("filter", " ".join(f"{name}({' '.join(arguments)})" for name, arguments in functions))

    only_spreads = len(chain) == len(functions)
    try:
        box = bounds_of(element)
    except ValueError:
        if len(chain):
            findings.leave_out("the far edge of a CSS blur() or drop-shadow()")
        return None
    margin = BLUR_MARGIN if only_spreads else COLOR_MARGIN
    if reach + stroke_width / 2 <= margin * min(box.width, box.height):
        return None
    if not only_spreads:
        findings.leave_out(f"the far edge of filter: {element.get('filter')}")
        return None
    reach += 2 * stroke_width  # as far as a mitre usually reaches
    region = {"x": box.x - reach, "y": box.y - reach, "width": box.width + 2 * reach, "height": box.height + 2 * reach}
    chain.attrib |= {name: str(value) for name, value in region.items()}
    return chain


def _shadow_color(css: str) -> str:
    """In sRGB, resvg takes a shadow's colour for linear light."""
    *channels, alpha = rgba_of(tokens_of(css)[0])
    if all(channel in (0, 1) for channel in channels):
        return css
    return hex_of((*Color(*channels).linear, alpha))


def _mend_displacement(primitive: Element) -> None:
    """resvg applies the scale twice."""
    primitive.set("scale", str(math.sqrt(max(_number(primitive.get("scale", "")), 0))))


def _mend_saturation(primitive: Element) -> None:
    """resvg can only take saturation away. The matrix is the one in Filter Effects 1."""
    saturation = _number(primitive.get("values", ""))
    if saturation <= 1:
        return
    rows = []
    for channel in range(3):
        row = [weight * (1 - saturation) for weight in (0.213, 0.715, 0.072, 0, 0)]
        row[channel] += saturation
        rows += row
    primitive.attrib |= {"type": "matrix", "values": " ".join(map(str, [*rows, 0, 0, 0, 1, 0]))}


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return 0.0
