"""Resolves CSS custom properties and var()."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

import tinycss2

from ...errors import InputError
from ...scene.css_math import Token
from .limits import MAX_VALUE_LENGTH

BRACKETS = {"() block": ("(", ")"), "[] block": ("[", "]"), "{} block": ("{", "}")}
VAR = re.compile(r"var\(", re.IGNORECASE)


class CssVariables:
    """The custom properties of one element. A lookup raises KeyError if the variable is unset or circular."""

    def __init__(self, own: Mapping[str, str], inherited: "CssVariables | None" = None) -> None:
        self._own = own
        self._inherited = inherited
        self._values: dict[str, str | None] = {}

    def substitute(self, text: str) -> str:
        """Returns the text with each var() replaced by its value."""
        return self._joined(_tokens(text)) if VAR.search(text) else text

    def _value(self, name: str) -> str:
        declared = self._own.get(name, "inherit")
        if declared in ("inherit", "unset", "revert"):
            if not self._inherited:
                raise KeyError(name)
            return self._inherited._value(name)
        if name not in self._values:
            self._values[name] = None  # makes a circular reference fail
            if declared != "initial":
                self._values[name] = self.substitute(declared)
        value = self._values[name]
        if value is None:
            raise KeyError(name)
        return value

    def _joined(self, tokens: Iterable[Token]) -> str:
        text = "".join([self._text(token) for token in tokens])
        if len(text) > MAX_VALUE_LENGTH:
            raise InputError(f"its CSS variables grow past {MAX_VALUE_LENGTH:,} characters, which is the limit")
        return text

    def _text(self, token: Token) -> str:
        if token.type in BRACKETS:
            opening, closing = BRACKETS[token.type]
            return opening + self._joined(token.content) + closing
        if token.type != "function":
            return str(token.serialize())
        if token.lower_name != "var":
            return f"{token.name}({self._joined(token.arguments)})"

        arguments = token.arguments
        comma = arguments.index(",") if "," in arguments else len(arguments)
        try:
            value = self._value(tinycss2.serialize(arguments[:comma]).strip())
        except KeyError:
            if comma == len(arguments):
                raise
            value = self._joined(arguments[comma + 1 :])
        return f" {value} "  # the spaces keep it from merging with the neighbouring tokens


@lru_cache(maxsize=1024)
def _tokens(text: str) -> list[Token]:
    return list(tinycss2.parse_component_value_list(text, skip_comments=True))
