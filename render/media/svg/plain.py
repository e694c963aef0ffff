"""Rewrites a file as plain SVG: only supported elements, no style sheets, and every value in a form that resvg reads."""

import base64
import re
from xml.etree.ElementTree import Element, tostring

from ...errors import InputError
from .cascade import Cascade
from .conic import describe_unsupported, draw_conic_gradient
from .document import SVG, XHTML, XLINK_HREF, SvgDocument
from .embedded import EmbeddedImages, parse_data_url
from .geometry import viewport_of
from .gradients import blend_in_oklab
from .limits import ResourceLimiter
from .omissions import Omissions
from .properties import GEOMETRY, PRESENTATION_ATTRIBUTES, CssProperty, converted_value
from .quirks import correct_quirks
from .style import ElementStyle, StyleContext
from .values import ValueReferences, lengths, safe_id
from .variables import CssVariables

DRAWN_ELEMENTS = frozenset(
    """svg g a defs symbol use switch path rect circle ellipse line polyline polygon image text tspan textPath
    linearGradient radialGradient stop pattern clipPath mask marker filter feBlend feColorMatrix feComponentTransfer
    feFuncR feFuncG feFuncB feFuncA feComposite feConvolveMatrix feDiffuseLighting feSpecularLighting feDistantLight
    fePointLight feSpotLight feDisplacementMap feDropShadow feFlood feGaussianBlur feImage feMerge feMergeNode
    feMorphology feOffset feTile feTurbulence""".split()  # noqa: SIM905
)
IGNORED_ELEMENTS = ("title", "desc", "metadata", "style", "view", "font", "font-face", "color-profile", "cursor")
ANIMATIONS = ("animate", "animateTransform", "animateMotion", "animateColor", "set")
# Inside these elements, a percentage may refer to the painted shape instead of the viewport.
ELEMENTS_WITH_OWN_UNITS = ("linearGradient", "radialGradient", "pattern", "mask", "clipPath", "filter")
LENGTH_ATTRIBUTES = frozenset(
    "x y width height cx cy r rx ry x1 y1 x2 y2 fx fy fr dx dy refX refY markerWidth markerHeight".split()  # noqa: SIM905
)
PLAIN_LENGTHS = re.compile(r"(?:[-+\d.eE\s,%]|px|in|cm|mm|pt|pc|m|x)*+")
# The rewriting handles these attributes itself, so they are not copied.
HANDLED_ATTRIBUTES = (
    "id",
    "style",
    "class",
    "href",
    XLINK_HREF,
    "requiredExtensions",
    "requiredFeatures",
    "systemLanguage",
)
DEPENDS_ON_CONTEXT = re.compile(r"var\(|\(.*currentcolor", re.IGNORECASE | re.DOTALL)


def plain_svg(data: bytes, images: EmbeddedImages, omissions: Omissions, limiter: ResourceLimiter) -> Element:
    root = _Rewriter(SvgDocument(data, limiter), images, omissions, limiter).root
    correct_quirks(root, omissions)
    return root


class _Rewriter:
    """Builds the plain copy of a document, which is then in `root`."""

    def __init__(
        self, document: SvgDocument, images: EmbeddedImages, omissions: Omissions, limiter: ResourceLimiter
    ) -> None:
        self._document = document
        self._images = images
        self._omissions = omissions
        self._limiter = limiter
        self._cascade = Cascade(document, omissions)
        self._copies = Element("defs")
        self._copy_names: dict[tuple[Element, StyleContext], str] = {}
        self._being_copied: list[Element] = []
        self._stop_colors: dict[Element, str] = {}
        self._needs_copy: dict[Element, bool] = {}
        self._depends: dict[Element, bool] = {}

        context = StyleContext(CssVariables(self._cascade.initial_variables), ValueReferences())
        self.root = self._rewrite(document.root, context)
        self.root.set("xmlns", SVG)
        self.root.append(self._copies)

    def _rewrite(self, source: Element, parent: StyleContext) -> Element:
        if source.tag in ELEMENTS_WITH_OWN_UNITS:
            parent = parent.with_references(viewport=None)
        is_root = source is self._document.root
        used = self._being_copied[-1] if self._being_copied else None
        style = ElementStyle(source, self._cascade.declarations(source, used), parent, is_root, self._omissions)
        element = Element(source.tag, self._non_style_attributes(source, style.context))
        element.text = source.text
        style.apply(element)

        context = style.context
        if source.tag in ("svg", "symbol"):
            viewport = viewport_of(element)
            context = context.with_references(viewport=viewport and (viewport.width, viewport.height))
        if is_root and "font-size" in element.attrib:
            context = context.with_references(rem=None)
        self._follow_link(source, element, context)
        if source.tag == "foreignObject":
            draw_conic_gradient(source, element)
        else:
            self._add_children(source, element, context)
        style.apply_transform(element)
        if source.tag == "stop":
            self._stop_colors[element] = style.as_written.get("stop-color", "black")
        elif source.tag in ("linearGradient", "radialGradient"):
            blend_in_oklab(element, self._stop_colors, context.references)
        return element

    def _add_children(self, source: Element, element: Element, context: StyleContext) -> None:
        has_chosen = False
        for child in source:
            is_wanted = not has_chosen and _passes_conditions(child)
            if is_wanted and self._is_drawn(child):
                element.append(self._rewrite(child, context))
                has_chosen = source.tag == "switch"
            _append_text(element, child.tail)

    def _is_drawn(self, element: Element) -> bool:
        if element.tag in DRAWN_ELEMENTS:
            return True
        if element.tag == "foreignObject":
            if name := describe_unsupported(element):
                self._omissions.add(name)
            return not name
        if element.tag in ANIMATIONS:
            self._omissions.has_animation = True
        elif element.tag not in IGNORED_ELEMENTS and not element.tag.startswith("{"):
            self._omissions.add(f"<{element.tag}>")
        return False

    def _non_style_attributes(self, source: Element, context: StyleContext) -> dict[str, str]:
        """The attributes that are not CSS properties."""
        attributes = {}
        for name, value in source.items():
            if name in PRESENTATION_ATTRIBUTES or name in HANDLED_ATTRIBUTES or name.startswith("data-"):
                continue
            if name not in LENGTH_ATTRIBUTES or PLAIN_LENGTHS.fullmatch(value):
                attributes[name] = value
            elif length := self._length(name, value, source, context):
                attributes[name] = length
        # If several elements have the same id, links point to the first.
        if not self._being_copied and self._document.ids.get(source.get("id", "")) is source:
            attributes["id"] = safe_id(source.attrib["id"])
        return attributes

    def _length(self, name: str, value: str, source: Element, context: StyleContext) -> str:
        known = GEOMETRY[name][0] if name in GEOMETRY else CssProperty(lengths)
        try:
            return converted_value(known, context.variables.substitute(value), context.references).replace("auto", "")
        except (KeyError, ValueError):
            if source is not self._document.root or "viewBox" not in source.attrib:
                self._omissions.add(f'{name}="{value}"')
            return ""

    def _follow_link(self, source: Element, element: Element, context: StyleContext) -> None:
        """Copies a safe form of the element's `href`. resvg cannot use the network, but it would open linked local files."""
        link = source.get("href", "").strip()
        target = self._document.target(source)
        if source.tag in ("image", "feImage") and link[:5].lower() == "data:":
            element.set("href", self._embedded_url(link))
        elif source.tag == "use" and target is not None:
            element.set("href", "#" + safe_id(self._id_for_use(target, context)))
        elif source.tag != "image" and target is not None:
            element.set("href", "#" + safe_id(target.attrib["id"]))
        elif not link or link.startswith("#") or source.tag == "a":
            pass  # browsers also draw nothing for a broken link
        elif source.tag in ("image", "feImage", "use") and not link.startswith("data:"):
            self._images.refuse_link(link)
        else:
            self._omissions.add(f"the linked file {link}")

    def _embedded_url(self, url: str) -> str:
        kind, data = parse_data_url(url)
        if "svg" not in kind:
            return self._images.raster(data)
        try:
            with self._images.inside_embedded_svg():
                root = plain_svg(data, self._images, self._omissions, self._limiter)
        except InputError as error:
            self._omissions.add(f"an embedded SVG that {error}")
            return "data:,"
        return "data:image/svg+xml;base64," + base64.b64encode(tostring(root)).decode()

    def _id_for_use(self, target: Element, context: StyleContext) -> str:
        """The id that a <use> should point to. Its target inherits variables and `color` from it, so may need its own copy."""
        if target not in self._needs_copy:
            self._needs_copy[target] = self._depends_on_context(target) or self._cascade.differs_in_a_copy(target)
        if target in self._being_copied or not self._needs_copy[target]:
            return target.attrib["id"]
        if (target, context) not in self._copy_names:
            name = self._copy_names[target, context] = f"copy-{len(self._copy_names)}-of-{target.attrib['id']}"
            self._being_copied.append(target)
            if self._is_drawn(target):
                copy = self._rewrite(target, context)
                copy.set("id", safe_id(name))
                self._copies.append(copy)
            self._being_copied.pop()
        return self._copy_names[target, context]

    def _depends_on_context(self, element: Element) -> bool:
        if element not in self._depends:
            self._depends[element] = False  # ends the recursion if a <use> points back here
            values = [declaration.value for declaration in self._cascade.declarations(element)]
            values += [value for name, value in element.items() if name in LENGTH_ATTRIBUTES]
            parts = list(element)
            if element.tag == "use" and (target := self._document.target(element)) is not None:
                parts.append(target)
            is_dependent = any(map(DEPENDS_ON_CONTEXT.search, values)) or any(map(self._depends_on_context, parts))
            self._depends[element] = is_dependent
        return self._depends[element]


def _passes_conditions(element: Element) -> bool:
    """Evaluates requiredExtensions and systemLanguage as a browser that is set to English would."""
    extensions = element.get("requiredExtensions", XHTML).split()
    languages = [language.strip().partition("-")[0] for language in element.get("systemLanguage", "en").split(",")]
    return extensions == [XHTML] and "en" in languages


def _append_text(element: Element, text: str | None) -> None:
    if not text:
        return
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text
