"""Evaluates the conditions of @media and @supports rules, for an ordinary sRGB screen with a light theme.

The functions raise ValueError for a condition that cannot be decided.
"""

from collections.abc import Callable

import tinycss2

from ...scene.css_math import Token, significant, split_at_commas, word_of
from .properties import is_drawn

SCREEN = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-reduced-transparency": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
    "color-gamut": "srgb",
    "dynamic-range": "standard",
    "hover": "hover",
    "pointer": "fine",
}


def media_holds(tokens: list[Token]) -> bool:
    return any(not query or _holds(query, _screen_has) for query in split_at_commas(tokens))


def supports_holds(tokens: list[Token]) -> bool:
    return _holds(significant(tokens), _is_supported)


def _holds(tokens: list[Token], test: Callable[[str, list[Token]], bool]) -> bool:
    words = [word_of(token) for token in tokens]
    if words[:1] == ["not"]:
        return not _holds(tokens[1:], test)
    terms = (_term(token, test) for token in tokens if word_of(token) not in ("only", "and", "or"))
    return any(terms) if "or" in words else all(terms)


def _term(token: Token, test: Callable[[str, list[Token]], bool]) -> bool:
    if word := word_of(token):
        return word in ("all", "screen")
    if token.type != "() block":
        raise ValueError("unknown condition")
    content = significant(token.content)
    if len(content) == 1 and word_of(content[0]):
        return test(word_of(content[0]), [])
    if len(content) > 1 and content[1] == ":":
        return test(word_of(content[0]), token.content[token.content.index(":") + 1 :])
    if not any(part.type == "() block" for part in content):
        raise ValueError("range queries are not supported")
    return _holds(content, test)


def _screen_has(feature: str, value: list[Token]) -> bool:
    """Evaluates one media feature. An SVG may be drawn at any size, so its width and height cannot be queried."""
    if feature not in SCREEN:
        raise ValueError("unknown feature")
    if words := [word_of(token) for token in significant(value)]:
        return words == [SCREEN[feature]]
    return SCREEN[feature] not in ("none", "no-preference")


def _is_supported(name: str, value: list[Token]) -> bool:
    if name.startswith("--") or is_drawn(name, tinycss2.serialize(value)):
        return True
    raise ValueError("a browser may support this although we do not")
