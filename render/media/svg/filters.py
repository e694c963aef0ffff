"""Works around the bugs in the filters of resvg 0.48.

A workaround would give wrong results with a resvg that lacks the bug, which is why pyproject.toml pins the version.
"""

import math
import re
from xml.etree.ElementTree import Element, SubElement

from ...scene.color import Color
from ...scene.css_color import rgba_of
from .geometry import bounds_of
from .omissions import Omissions
from .values import hex_of, tokens_of

FUNCTION = re.compile(r"([\w-]+)\(([^)]*)\)")
SPREADING_FUNCTION = re.compile(r"blur\(|drop-shadow\(")
UNDRAWN_INPUTS = ("BackgroundImage", "BackgroundAlpha", "FillPaint", "StrokePaint")
LIGHTING = ("feDiffuseLighting", "feSpecularLighting")
SPREADING = ("feOffset", "feGaussianBlur", "feMorphology")
DIRECTIONAL = ("feDropShadow", "feTurbulence", "feDisplacementMap", "feConvolveMatrix", "feTile", "feImage")
# resvg clips a CSS filter function at this distance outside the element, as a fraction of the element's size.
BLUR_MARGIN, COLOR_MARGIN = 0.5, 0.1
BLUR_REACH = 3  # standard deviations


def correct_filter(filter_element: Element, space: str, omissions: Omissions) -> None:
    """Corrects the primitives of a <filter>. `space` is its value of color-interpolation-filters."""
    was_cropped = False
    for primitive in filter_element:
        for name in ("in", "in2"):
            if primitive.get(name) in UNDRAWN_INPUTS:
                omissions.add(f"the filter input {primitive.get(name)}")
        is_cropped = "x" in primitive.attrib or "y" in primitive.attrib
        if was_cropped and not is_cropped and primitive.tag in SPREADING and "in" not in primitive.attrib:
            omissions.add(f"the crop that <{primitive.tag}> takes from its input")
        was_cropped = is_cropped

        if primitive.tag in LIGHTING:
            omissions.add(f"the exact shading of <{primitive.tag}>")
        elif primitive.tag == "feTurbulence" and primitive.get("stitchTiles") == "stitch":
            omissions.add("the exact grain of <feTurbulence>")
        elif primitive.tag == "feComposite" and primitive.get("operator") == "lighter":
            primitive.attrib |= {"operator": "arithmetic", "k1": "0", "k2": "1", "k3": "1", "k4": "0"}
        elif primitive.tag == "feDisplacementMap":
            _correct_displacement(primitive)
            omissions.add("the exact shape of <feDisplacementMap>")  # resvg reads its map premultiplied
        elif primitive.tag == "feColorMatrix" and primitive.get("type") == "saturate":
            _correct_saturation(primitive)
        elif primitive.tag == "feDropShadow" and primitive.get("color-interpolation-filters", space) == "sRGB":
            color = primitive.get("flood-color", "inherit")
            if color != "inherit":
                primitive.set("flood-color", _shadow_color(color))


def is_directional(filter_element: Element) -> bool:
    """Whether rotation would change the filter's result. resvg applies filters along the picture's axes, not the element's."""
    for primitive in filter_element:
        is_offset = any(primitive.get(name, "0").strip("0.") for name in ("dx", "dy"))
        is_anisotropic = len(set(primitive.get("stdDeviation", "").replace(",", " ").split())) > 1
        if is_offset or is_anisotropic or primitive.tag in DIRECTIONAL:
            return True
    return False


def widened_filter(element: Element, stroke_width: float, omissions: Omissions) -> Element | None:
    """Returns a <filter> with a large enough region to replace CSS filter functions that resvg would clip.

    Returns None if no replacement is needed or possible. `stroke_width` is an upper bound for the element's stroke.
    """
    functions = [(name, arguments.split()) for name, arguments in FUNCTION.findall(element.attrib["filter"])]
    if all(name == "url" for name, _ in functions):
        return None
    filter_element = Element("filter", {"filterUnits": "userSpaceOnUse", "color-interpolation-filters": "sRGB"})
    reach = 0.0
    for name, arguments in functions:
        if name == "blur":
            SubElement(filter_element, "feGaussianBlur", stdDeviation=arguments[0])
            reach += BLUR_REACH * float(arguments[0])
        elif name == "drop-shadow":
            dx, dy, blur, color = arguments
            arguments[3] = _shadow_color(color)
            SubElement(filter_element, "feDropShadow", {"flood-color": arguments[3]}, dx=dx, dy=dy, stdDeviation=blur)
            reach += BLUR_REACH * float(blur) + max(abs(float(dx)), abs(float(dy)))
    element.set("filter", " ".join(f"{name}({' '.join(arguments)})" for name, arguments in functions))

    only_spreads = len(filter_element) == len(functions)
    try:
        box = bounds_of(element)
    except ValueError:
        if len(filter_element):
            omissions.add("the far edge of a CSS blur() or drop-shadow()")
        return None
    margin = BLUR_MARGIN if only_spreads else COLOR_MARGIN
    if reach + stroke_width / 2 <= margin * min(box.width, box.height):
        return None
    if not only_spreads:
        omissions.add(f"the far edge of filter: {element.get('filter')}")
        return None
    reach += 2 * stroke_width  # room for a typical mitred corner
    region = {"x": box.x - reach, "y": box.y - reach, "width": box.width + 2 * reach, "height": box.height + 2 * reach}
    filter_element.attrib |= {name: str(value) for name, value in region.items()}
    return filter_element


def _shadow_color(css: str) -> str:
    """Linearises a shadow's colour, because in an sRGB filter resvg mistakes the colour for linear light."""
    *channels, alpha = rgba_of(tokens_of(css)[0])
    if all(channel in (0, 1) for channel in channels):
        return css
    return hex_of((*Color(*channels).linear, alpha))


def _correct_displacement(primitive: Element) -> None:
    """Replaces a displacement's scale by its square root, because resvg multiplies by the scale twice."""
    primitive.set("scale", str(math.sqrt(max(_number(primitive.get("scale", "")), 0))))


def _correct_saturation(primitive: Element) -> None:
    """Replaces a saturation above 1, which resvg would clamp, by its matrix from Filter Effects Level 1."""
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
