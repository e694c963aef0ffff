"""Lists the CSS properties that are drawn and those that can be ignored. Any other property gets a notice."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...scene.css_math import word_of
from . import values
from .values import ValueConverter, ValueReferences, either, keyword, keywords, tokens_of


class CssProperty(NamedTuple):
    convert: ValueConverter
    initial: str | None = None  # set only for inherited properties


BLEND_MODES = """normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference
    exclusion hue saturation color luminosity"""
FONT_SIZES = "xx-small x-small small medium large x-large xx-large larger smaller"
BASELINES = """auto baseline before-edge text-before-edge middle central after-edge text-after-edge ideographic
    alphabetic hanging mathematical"""
FILL_RULE = CssProperty(keyword("nonzero", "evenodd"), "nonzero")
MARKER = CssProperty(values.link, "none")
SPACING = CssProperty(either(keyword("normal"), values.length), "normal")
RADIUS = CssProperty(either(keyword("auto"), values.non_negative_length))

DRAWN = {
    "background-color": CssProperty(values.color),
    "clip-path": CssProperty(values.link),
    "clip-rule": FILL_RULE,
    "color": CssProperty(values.color, "black"),
    "color-interpolation": CssProperty(keyword("auto", "sRGB"), "sRGB"),
    "color-interpolation-filters": CssProperty(keyword("sRGB", "linearRGB", auto="sRGB"), "linearRGB"),
    "display": CssProperty(lambda tokens, _: "none" if word_of(tokens[0]) == "none" else "inline"),
    "fill": CssProperty(values.paint, "black"),
    "fill-opacity": CssProperty(values.number, "1"),
    "fill-rule": FILL_RULE,
    "filter": CssProperty(values.filters),
    "flood-color": CssProperty(values.color),
    "flood-opacity": CssProperty(values.number),
    "image-rendering": CssProperty(
        keyword("auto", "optimizeSpeed", "optimizeQuality", "pixelated", "crisp-edges"), "auto"
    ),
    "isolation": CssProperty(keyword("auto", "isolate")),
    "lighting-color": CssProperty(values.color),
    "marker-end": MARKER,
    "marker-mid": MARKER,
    "marker-start": MARKER,
    "mask": CssProperty(values.link),
    "mask-type": CssProperty(keyword("luminance", "alpha")),
    "mix-blend-mode": CssProperty(keyword(*BLEND_MODES.split())),
    "opacity": CssProperty(values.number),
    "overflow": CssProperty(keyword("visible", "hidden", "scroll", "auto", clip="hidden")),
    "paint-order": CssProperty(keywords("normal", "fill", "stroke", "markers"), "normal"),
    "shape-rendering": CssProperty(keyword("auto", "optimizeSpeed", "crispEdges", "geometricPrecision"), "auto"),
    "stop-color": CssProperty(values.color),
    "stop-opacity": CssProperty(values.number),
    "stroke": CssProperty(values.paint, "none"),
    "stroke-dasharray": CssProperty(either(keyword("none"), values.lengths), "none"),
    "stroke-dashoffset": CssProperty(values.length, "0"),
    "stroke-linecap": CssProperty(keyword("butt", "round", "square"), "butt"),
    "stroke-linejoin": CssProperty(keyword("miter", "round", "bevel"), "miter"),
    "stroke-miterlimit": CssProperty(values.number, "4"),
    "stroke-opacity": CssProperty(values.number, "1"),
    "stroke-width": CssProperty(values.non_negative_length, "1"),
    "visibility": CssProperty(keyword("visible", "hidden", "collapse"), "visible"),
    # Text
    "alignment-baseline": CssProperty(keyword(*BASELINES.split())),
    "baseline-shift": CssProperty(either(keyword("baseline", "sub", "super"), values.length)),
    "dominant-baseline": CssProperty(keyword(*BASELINES.split()), "auto"),
    "font-kerning": CssProperty(keyword("auto", "normal", "none"), "auto"),
    "font-size": CssProperty(either(keyword(*FONT_SIZES.split()), values.length), "16"),
    "font-weight": CssProperty(either(keyword("normal", "bold", "bolder", "lighter"), values.number), "normal"),
    "letter-spacing": SPACING,
    "text-anchor": CssProperty(keyword("start", "middle", "end"), "start"),
    "text-decoration": CssProperty(keywords("none", "underline", "overline", "line-through")),
    "text-rendering": CssProperty(keyword("auto", "optimizeSpeed", "optimizeLegibility", "geometricPrecision"), "auto"),
    "word-spacing": SPACING,
    "writing-mode": CssProperty(
        keyword("lr-tb", "lr", "rl-tb", "rl", "tb", "tb-rl", "horizontal-tb", "vertical-rl", "vertical-lr"), "lr-tb"
    ),
}
# resvg reads these only from the `style` attribute. So do browsers, except for image-rendering.
STYLE_ONLY = ("mix-blend-mode", "isolation", "font-kerning", "image-rendering")

# The geometry attributes that CSS can also set, each with the elements that it applies to.
BOXES = ("rect", "image", "svg", "foreignObject")
GEOMETRY = {
    "x": (CssProperty(values.horizontal_length), (*BOXES, "use")),
    "y": (CssProperty(values.vertical_length), (*BOXES, "use")),
    "width": (CssProperty(either(keyword("auto"), values.horizontal_length)), BOXES),
    "height": (CssProperty(either(keyword("auto"), values.vertical_length)), BOXES),
    "cx": (CssProperty(values.horizontal_length), ("circle", "ellipse")),
    "cy": (CssProperty(values.vertical_length), ("circle", "ellipse")),
    "r": (CssProperty(values.non_negative_length), ("circle",)),
    "rx": (RADIUS, ("rect", "ellipse")),
    "ry": (RADIUS, ("rect", "ellipse")),
    "d": (CssProperty(values.path), ("path",)),
}
TRANSFORMS = ("transform", "transform-origin", "transform-box", "translate", "rotate", "scale")

PRESENTATION_ATTRIBUTES = frozenset(
    {
        *DRAWN,
        "transform",
        "transform-origin",
        "vector-effect",
        "direction",
        "unicode-bidi",
        "font-style",
        "font-variant",
    }
    - {"mix-blend-mode", "isolation", "font-kerning", "background-color"}
)
ALIASES = {"mask-image": "mask", "text-decoration-line": "text-decoration", "background": "background-color"}

HEX = re.compile(r"#[0-9a-fA-F]{6}")

# With one of these values, an unsupported property has no effect, so it needs no notice.
NEUTRAL = re.compile(
    r"none|normal|auto|initial|inherit|unset|revert|0(px)?|visible|transparent|ltr|(only )?light( dark)?|",
    re.IGNORECASE,
)
# These properties are for page layout, interaction or other programs, or Chromium does not draw them either.
IGNORED = re.compile(
    r"""-.* | tap-highlight-color | (transition|margin|max|min|flex|grid|align|justify|inset|scroll|shape|solid)(-.*)?
      | cursor | pointer-events | user-select | touch-action | will-change | position | top | right | bottom | left
      | z-index | float | clear | box-sizing | vertical-align | aspect-ratio | contain | content | overflow-.*
      | enable-background | color-rendering | color-profile | clip | buffered-rendering | forced-color-adjust
      | animation-(?!name).* | font-family | font-smoothing | font-stretch | font-variation-settings
      | font-feature-settings | font-optical-sizing | line-height | text-align | text-indent | text-orientation
      | text-decoration-(style|color) | inline-size | block-progression | kerning | glyph-orientation-.*
      | backface-visibility | transform-style""",
    re.VERBOSE,
)
ONLY_ON_THE_ROOT = re.compile(r"(background|border|padding)(-.*)?|box-shadow|backdrop-filter|color-scheme")
ONLY_FOR_TEXT = re.compile(r"(font|text|white|word|letter)-.*|direction|unicode-bidi|.*baseline.*|writing-mode")


@lru_cache(maxsize=4096)
def converted_value(known: CssProperty, value: str, references: ValueReferences) -> str:
    """Converts a property's CSS value to a form that resvg reads. Raises ValueError if there is none."""
    if known.convert in (values.paint, values.color) and HEX.fullmatch(
        value
    ):  # a shortcut, as a large file has thousands
        return value
    tokens = tokens_of(value)
    if not tokens:
        raise ValueError("no value")
    return known.convert(tokens, references)


def is_drawn(name: str, value: str) -> bool:
    try:
        converted_value(DRAWN[name], value, ValueReferences())
    except (KeyError, ValueError):
        return False
    return True


def longhands(name: str, value: str) -> list[tuple[str, str]]:
    """Expands a shorthand or an alias into the properties that are listed here."""
    name = name.removeprefix("-webkit-")
    if name == "marker":
        return [(f"marker-{place}", value) for place in ("start", "mid", "end")]
    if name == "font":
        return _font(value)
    return [(ALIASES.get(name, name), value)]


def _font(value: str) -> list[tuple[str, str]]:
    """Expands the `font` shorthand. Everything after the size is ignored, because all text uses one font family."""
    parts = {"font-style": "normal", "font-weight": "normal"}
    for token in tokens_of(value):
        if token.type in ("dimension", "percentage") or word_of(token) in FONT_SIZES.split():
            return [*parts.items(), ("font-size", token.serialize())]
        if word_of(token) in ("italic", "oblique"):
            parts["font-style"] = word_of(token)
        elif token.type == "number" or word_of(token) in ("bold", "bolder", "lighter"):
            parts["font-weight"] = token.serialize()
    return [("font-size", value)]
