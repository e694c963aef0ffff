"""Writes a changed table into a preset's text, preserving the rest of the text."""

import json

import webencodings

from .tables import Table
from .toml_text import changed_toml


def rewritten(content: bytes, before: Table, after: Table, *, as_json: bool) -> bytes:
    """Returns `content` changed to say `after`. `before` is the parsed `content`."""
    if after == before:
        return content
    original, encoding = webencodings.decode(content, "utf-8", errors="strict")
    byte_order_mark = content.removesuffix(webencodings.encode(original, encoding))
    text = original.replace("\r\n", "\n")
    text = _as_json(text, after) if as_json else changed_toml(text, before, after)
    if "\r\n" in original:
        text = text.replace("\n", "\r\n")
    return byte_order_mark + bytes(webencodings.encode(text, encoding))


def _as_json(text: str, table: Table) -> str:
    for_editors = {key: value for key, value in json.loads(text).items() if key == "$schema"}
    return json.dumps(for_editors | table, indent=2, ensure_ascii=False) + "\n"
