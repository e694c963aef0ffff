"""Resolves one element's CSS declarations into plain attributes."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from ...scene.css_color import rgba_of
from . import properties
from .cascade import Declaration
from .omissions import Omissions
from .properties import DRAWN, GEOMETRY, NEUTRAL, STYLE_ONLY, TRANSFORMS, CssProperty, converted_value
from .transforms import TransformConverter
from .values import ValueReferences, tokens_of
from .variables import CssVariables

UNSET = ("unset", "revert", "revert-layer")
SVG_TRANSFORM = re.compile(r"([\s,]*(matrix|translate|scale|rotate|skewX|skewY)\s*\([-+\d.eE\s,]*\))*")
TRANSFORM_ATTRIBUTES = {
    "linearGradient": "gradientTransform",
    "radialGradient": "gradientTransform",
    "pattern": "patternTransform",
}


class StyleContext(NamedTuple):
    """The inherited state that we have to track ourselves, because resvg does not."""

    variables: CssVariables
    references: ValueReferences

    def with_references(self, **changes: Any) -> "StyleContext":
        return StyleContext(self.variables, self.references._replace(**changes))


class ElementStyle:
    def __init__(
        self,
        source: Element,
        declarations: list[Declaration],
        parent: StyleContext,
        is_root: bool,
        omissions: Omissions,
    ) -> None:
        self._source = source
        self._is_root = is_root
        self._omissions = omissions
        self._declared: dict[str, list[Declaration]] = {}
        variables = {}
        for declaration in declarations:
            if declaration.name.startswith("--"):
                variables[declaration.name] = declaration.value
            elif declaration.value:
                self._declared.setdefault(declaration.name, []).append(declaration)

        self.context = parent._replace(variables=CssVariables(variables, parent.variables)) if variables else parent
        self._attributes: dict[str, str] = {}
        self.as_written: dict[str, str] = {}  # the same values as CSS text, with var() replaced
        # `color` comes first, because other properties may refer to it as currentColor.
        self._resolve("color", DRAWN["color"])
        if "color" in self._attributes:
            color = rgba_of(tokens_of(self._attributes["color"])[0])
            self.context = self.context.with_references(color=color)
        for name in self._declared:
            if name != "color" and name not in TRANSFORMS:
                self._add(name)

    def apply(self, element: Element) -> None:
        for name, value in self._attributes.items():
            if name in STYLE_ONLY:
                element.set("style", f"{element.get('style', '')}{name}:{value};")
            elif name in GEOMETRY and value == "auto":
                element.attrib.pop(name, None)
            else:
                element.set(name, value)

    def apply_transform(self, element: Element) -> None:
        """Sets the element's transform. Call it after adding the children, because it may depend on their bounding box."""
        if self._declared.keys().isdisjoint(TRANSFORMS):
            return
        box = self._winning_value("transform-box", lambda value, _: value.lower()) or "view-box"
        converter = TransformConverter(element, box, self.context.references)
        attribute = TRANSFORM_ATTRIBUTES.get(element.tag, "transform")

        def single(name: str, value: str, is_attribute: bool) -> str:
            return "" if value.lower() in ("initial", *UNSET) else converter.single(name, value)

        def functions(value: str, is_attribute: bool) -> str:
            if is_attribute and not SVG_TRANSFORM.fullmatch(value):
                raise ValueError("the transform attribute does not allow units")
            if is_attribute:
                return value
            return "" if value.lower() in ("initial", *UNSET) else converter.functions(value)

        steps = [self._winning_value(name, partial(single, name)) for name in ("translate", "rotate", "scale")]
        listed = self._winning_value("transform", functions)
        steps.append(element.get(attribute) if listed is None else listed)
        transform = " ".join(step for step in steps if step)
        element.attrib.pop(attribute, None)
        if not transform:
            return
        if self._is_root:
            self._omissions.add("the transform of the outer <svg>")
            return
        if box != "view-box":
            self._declared.setdefault("transform-origin", [Declaration("transform-origin", "0 0")])
        moved = self._winning_value("transform-origin", lambda origin, _: converter.about_origin(transform, origin))
        element.set(attribute, moved or transform)

    def _add(self, name: str) -> None:
        if properties.ONLY_ON_THE_ROOT.fullmatch(name) and not self._is_root:
            return
        if name in DRAWN:
            self._resolve(name, DRAWN[name])
        elif name in GEOMETRY:
            known, tags = GEOMETRY[name]
            # If the outer <svg> has a viewBox, its size in CSS only affects the layout of the page around it.
            is_for_the_page = self._is_root and "viewBox" in self._source.attrib
            if self._source.tag in tags and not is_for_the_page:
                self._resolve(name, known)
        elif not properties.IGNORED.fullmatch(name):
            value = self._declared[name][-1].value
            if not NEUTRAL.fullmatch(value):
                self._report_omitted(name, value)

    def _resolve(self, name: str, known: CssProperty) -> None:
        def convert(value: str, is_attribute: bool) -> str | None:
            word = value.lower()
            if word == "initial":
                return known.initial
            if word == "inherit":
                return None if known.initial else "inherit"
            if word in UNSET:
                return None
            text = converted_value(known, value, self.context.references)
            self.as_written[name] = value
            return text

        if (value := self._winning_value(name, convert)) is not None:
            self._attributes[name] = value

    def _winning_value(self, name: str, convert: Callable[[str, bool], str | None]) -> str | None:
        """The value of the highest-priority declaration that can be drawn. Earlier declarations serve as fallbacks."""
        for declaration in reversed(self._declared.get(name, [])):
            try:
                value = self.context.variables.substitute(declaration.value).strip()
            except KeyError:  # the variable is not set here, though the page that the file was made for may set it
                self._report_omitted(name, declaration.value)
                return None
            try:
                return convert(value, declaration.is_attribute)
            except ValueError:
                if value != declaration.value:  # CSS does not fall back from a value that used var()
                    self._report_omitted(name, value)
                    return None
                if not NEUTRAL.fullmatch(value):
                    self._report_omitted(name, value)
        return None

    def _report_omitted(self, name: str, value: str) -> None:
        has_text = self._source.tag in ("text", "tspan", "textPath") or self._source.find(".//text") is not None
        if name in ("animation", "animation-name"):
            self._omissions.has_animation = True
        elif has_text or not properties.ONLY_FOR_TEXT.fullmatch(name):
            self._omissions.add(f"{name}: {value}")
