"""The CSS cascade: collects each element's declarations from its attributes, the style sheets and its `style`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ...scene.css_math import Token, split_at_commas
from .conditions import media_holds, supports_holds
from .document import XHTML, SvgDocument
from .omissions import Omissions
from .properties import PRESENTATION_ATTRIBUTES, longhands

# These rules draw nothing by themselves. If a property such as `animation` uses one, that property gets the notice.
IGNORED_AT_RULES = re.compile(r"(-\w+-)?keyframes|charset|font-.*|page|namespace|counter-style|starting-style")
UNLAYERED = 1_000_000  # the rank of rules outside any @layer, which override every layer


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool = False
    is_attribute: bool = False


class StyleRule(NamedTuple):
    layer: tuple[int, ...]
    declarations: list[Declaration]


class Cascade:
    def __init__(self, document: SvgDocument, omissions: Omissions) -> None:
        self.initial_variables: dict[str, str] = {}
        self._omissions = omissions
        self._matcher = cssselect2.Matcher()
        self._layers: dict[object, int] = {}
        self._has_rules = False
        for element in document.root.iter():
            if element.tag in ("style", f"{{{XHTML}}}style"):
                self._add_sheet(element)
            elif element.tag == f"{{{XHTML}}}link":
                omissions.add("a linked style sheet")
        if document.links_to_a_style_sheet:
            omissions.add("a linked style sheet")

        self._matches: dict[Element | None, dict[Element, list[StyleRule]]] = {None: self._match(document.root)}

    def differs_in_a_copy(self, used: Element) -> bool:
        """Whether other rules match the copy that <use> makes, in which selectors cannot see the original's ancestors."""
        return any(self._rules(element, used) != self._rules(element, None) for element in used.iter())

    def declarations(self, element: Element, used: Element | None = None) -> list[Declaration]:
        """An element's CSS declarations, in rising order of priority.

        If `element` is part of a copy made by <use>, `used` is the root of that copy.
        """
        attributes = [
            Declaration(name, value.strip(), is_attribute=True)
            for name, value in element.items()
            if name in PRESENTATION_ATTRIBUTES
        ]
        rules = self._rules(element, used)
        inline = inline_style(element.get("style", ""))
        normal = [one for rule in sorted(rules, key=lambda rule: rule.layer) for one in rule.declarations]
        # For !important declarations, an earlier layer overrides a later one.
        reversed_layers = sorted(rules, key=lambda rule: rule.layer, reverse=True)
        important = [one for rule in reversed_layers for one in rule.declarations]
        return [
            *attributes,
            *(one for one in (*normal, *inline) if not one.important),
            *(one for one in (*important, *inline) if one.important),
        ]

    def _rules(self, element: Element, used: Element | None) -> list[StyleRule]:
        if used is not None and used not in self._matches:
            wrapper_element = Element("{}copy")  # so that the copy does not match :root
            wrapper_element.append(used)
            self._matches[used] = self._match(wrapper_element)
        return self._matches[used].get(element, [])

    def _match(self, root: Element) -> dict[Element, list[StyleRule]]:
        rules = {}
        if self._has_rules:
            for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
                matches = self._matcher.match(wrapper)
                rules[wrapper.etree_element] = [rule for _, _, pseudo, rule in matches if not pseudo]
        return rules

    def _add_sheet(self, style: Element) -> None:
        if style.get("type", "").strip().lower() not in ("", "text/css"):
            return
        if self._condition_holds("media", tinycss2.parse_component_value_list(style.get("media", ""))):
            self._add(tinycss2.parse_stylesheet("".join(style.itertext())), "", ())

    def _add(self, nodes: list[Any], selector: str, layer: tuple[int, ...]) -> None:
        """Adds parsed CSS. `selector` belongs to the enclosing rule, and is empty at the top level."""
        if selector and (declarations := list(_declarations(nodes))):
            self._add_rule(selector, StyleRule((*layer, UNLAYERED), declarations))
        for node in nodes:
            if node.type == "qualified-rule":
                self._add(tinycss2.parse_blocks_contents(node.content), _expand_nested(node.prelude, selector), layer)
            elif node.type == "at-rule":
                self._add_at_rule(node, selector, layer)

    def _add_rule(self, selector: str, rule: StyleRule) -> None:
        try:
            compiled = cssselect2.compile_selector_list(selector)
        except (cssselect2.SelectorError, SyntaxError, NotImplementedError):
            self._omissions.add(f"the selector {selector}")
            return
        self._has_rules = True
        for one in compiled:
            if one.pseudo_element in ("first-letter", "first-line"):
                self._omissions.add(f"the selector {selector}")
            self._matcher.add_selector(one, rule)

    def _add_at_rule(self, rule: Any, selector: str, layer: tuple[int, ...]) -> None:
        keyword = rule.lower_at_keyword
        content = tinycss2.parse_blocks_contents(rule.content or [])
        if keyword in ("media", "supports"):
            if self._condition_holds(keyword, rule.prelude):
                self._add(content, selector, layer)
        elif keyword == "layer":
            inner = [self._layer(layer, name) for name in split_at_commas(rule.prelude)]
            self._add(content, selector, inner[0])
        elif keyword == "property":
            self._register_property(tinycss2.serialize(rule.prelude).strip(), content)
        elif not IGNORED_AT_RULES.fullmatch(keyword):
            self._omissions.add(f"@{keyword}")

    def _layer(self, outer: tuple[int, ...], name: list[Token]) -> tuple[int, ...]:
        """The rank of a cascade layer. Layers rank in the order in which they are first named."""
        parts = [token.value for token in name if token.type == "ident"] or [object()]
        for part in parts:
            outer = (*outer, self._layers.setdefault((outer, part), len(self._layers)))
        return outer

    def _register_property(self, name: str, content: list[Any]) -> None:
        descriptors = {one.name: one.value for one in _declarations(content)}
        if "initial-value" in descriptors:
            self.initial_variables[name] = descriptors["initial-value"]
        if descriptors.get("inherits") == "false":
            self._omissions.add(f"@property {name}")

    def _condition_holds(self, keyword: str, condition: list[Token]) -> bool:
        try:
            return media_holds(condition) if keyword == "media" else supports_holds(condition)
        except ValueError:
            self._omissions.add(f"@{keyword} {tinycss2.serialize(condition).strip()}")
            return False


@lru_cache(maxsize=1024)
def inline_style(text: str) -> list[Declaration]:
    return list(_declarations(tinycss2.parse_blocks_contents(text)))


def _declarations(nodes: list[Any]) -> Iterator[Declaration]:
    for node in nodes:
        if node.type == "declaration":
            name = node.name if node.name.startswith("--") else node.lower_name
            value = tinycss2.serialize(token for token in node.value if token.type != "comment").strip()
            for longhand, own_value in longhands(name, value):
                yield Declaration(longhand, own_value, node.important)


def _expand_nested(prelude: list[Token], outer: str) -> str:
    """Expands the selector of a nested rule, given the selector of the rule around it."""
    if not outer:
        return str(tinycss2.serialize(prelude)).strip()
    selectors: list[str] = [""]
    for token in prelude:
        if token == ",":
            selectors.append("")
        else:
            selectors[-1] += token.serialize()
    relative = [selector if "&" in selector else f"& {selector}" for selector in selectors]
    return ",".join(relative).replace("&", f":is({outer})").strip()
