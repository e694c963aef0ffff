"""Reads plain text or Markdown as lines in which each character has an emphasis."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

BULLET = "\N{BULLET}"
MARKER_GAP = "\N{NO-BREAK SPACE}" * 2  # a line never breaks between a marker and its item
# How far a list's items are indented. A numbered list gets more for each digit of its last number.
LIST_INDENT_EMS, DIGIT_EMS = 0.9, 0.6
MAX_LIST_DEPTH = 8


class Emphasis(NamedTuple):
    bold: bool = False
    italic: bool = False
    code: bool = False


PLAIN = Emphasis()


class SourceLine(NamedTuple):
    """A line as it was typed, before wrapping."""

    text: str
    emphases: Sequence[Emphasis]  # one for each character
    indent: float = 0  # in ems; only lines in a list have one
    marker_length: int = 0  # the number of characters at the start that are a list item's bullet or number


def normalize(text: str) -> str:
    """Composes accents, strips the surrounding space, and turns tabs into spaces and all line endings into newlines."""
    return "\n".join(unicodedata.normalize("NFC", text).strip().expandtabs(1).splitlines())


def source_lines(text: str, markdown: bool) -> list[SourceLine]:
    if markdown:
        return list(_markdown_lines(text)) or [SourceLine("", [])]
    return [SourceLine(line, [PLAIN] * len(line)) for line in normalize(text).split("\n")]


@cache
def _parser() -> "MarkdownIt":
    """A Markdown parser for only the syntax that can be drawn. Quotes, tables and HTML are printed as they were typed."""
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(
        ["heading", "list", "emphasis", "backticks", "link", "image", "escape", "entity", "newline"]
    )


def _markdown_lines(text: str) -> Iterator[SourceLine]:
    """Reads Markdown as lines. It keeps typed line breaks, and one blank line wherever blocks were typed apart."""
    typed = unicodedata.normalize("NFC", text).splitlines()
    tokens = _parser().parse("\n".join(typed))
    indents = [0.0]
    numbers: list[int | None] = []  # the next number of each open list, or None if the list has bullets
    marker, is_first = "", True
    for index, token in enumerate(tokens):
        if token.type.endswith("list_open"):
            if len(numbers) == MAX_LIST_DEPTH:
                raise InputError(f"word: its lists are nested deeper than the limit of {MAX_LIST_DEPTH} levels")
            first = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
            digits = 0 if first is None else len(str(first + _count_items(tokens[index:]) - 1))
            numbers.append(first)
            indents.append(indents[-1] + LIST_INDENT_EMS + DIGIT_EMS * digits)
        elif token.type.endswith("list_close"):
            del numbers[-1], indents[-1]
        elif token.type == "list_item_open":
            number = numbers[-1]
            marker = (BULLET if number is None else f"{number}.") + MARKER_GAP
            numbers[-1] = None if number is None else number + 1
        elif token.type == "inline" and token.map:
            if not is_first and not typed[token.map[0] - 1].strip():
                yield SourceLine("", [])
            is_heading = tokens[index - 1].type == "heading_open"
            for line, emphases in _inline_lines(token.children or [], is_heading):
                yield SourceLine(marker + line, [PLAIN] * len(marker) + emphases, indents[-1], len(marker))
                marker, is_first = "", False


def _count_items(tokens: Sequence["Token"]) -> int:
    """The number of items in the list that the first token opens."""
    level = tokens[0].level
    end = next(index for index, token in enumerate(tokens) if index and token.level == level)
    return sum(token.type == "list_item_open" and token.level == level + 1 for token in tokens[:end])


def _inline_lines(tokens: Sequence["Token"], is_heading: bool) -> Iterator[tuple[str, list[Emphasis]]]:
    text = ""
    emphases: list[Emphasis] = []
    depths = {"strong": int(is_heading), "em": 0}
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield text, emphases
            text, emphases = "", []
        elif token.tag in depths:
            depths[token.tag] += token.nesting
        else:
            text += re.sub(r"[\t\n\r\f\u2028\u2029]", " ", token.content)
            emphasis = Emphasis(depths["strong"] > 0, depths["em"] > 0, token.type == "code_inline")
            emphases += [emphasis] * len(token.content)
    yield text, emphases
