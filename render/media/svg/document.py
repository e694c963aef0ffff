"""Parses an SVG file into an element tree, within the limits on size.

The SVG namespace is removed from the tags, and `xlink:href` is copied to `href`.
"""

import gzip
import io
import re
import zlib
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

import webencodings

from ...errors import InputError
from .limits import MAX_BYTES, MAX_DEPTH, MAX_ELEMENTS, Allowance, ResourceLimiter

SVG = "http://www.w3.org/2000/svg"
XHTML = "http://www.w3.org/1999/xhtml"
XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
GZIP_MAGIC = b"\x1f\x8b"
TYPICAL_COMPRESSION = 10  # compression beyond this ratio does not raise the limits on time and memory
DECLARED_ENCODING = re.compile(rb"""<\?xml\b[^>]*\sencoding\s*=\s*["']([\w.:-]+)""")
DECLARATION_BYTES = 1024
TOO_MANY_ELEMENTS = f"has more than {MAX_ELEMENTS:,} elements, counting the copies that <use> makes. That is the limit"


class _LimitedTreeBuilder(TreeBuilder):
    """Builds the tree, and refuses a file as soon as it is nested too deeply or has too many elements."""

    def __init__(self) -> None:
        super().__init__()
        self.links_to_a_style_sheet = False
        self._depth = 0
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        self._count += 1
        if self._depth > MAX_DEPTH:
            raise InputError(f"cannot be drawn: its elements are nested more than {MAX_DEPTH} deep, which is the limit")
        if self._count > MAX_ELEMENTS:
            raise InputError(TOO_MANY_ELEMENTS)
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)

    def pi(self, target: str, text: str | None = None, /) -> Any:
        if target == "xml-stylesheet":
            self.links_to_a_style_sheet = True


class SvgDocument:
    def __init__(self, data: bytes, limiter: ResourceLimiter) -> None:
        unpacked = _decompress(data)
        limiter.extend(Allowance.for_text(min(len(unpacked), TYPICAL_COMPRESSION * len(data))))
        builder = _LimitedTreeBuilder()
        self.root = _parse(unpacked, builder)
        self.links_to_a_style_sheet = builder.links_to_a_style_sheet
        if self.root.tag not in ("svg", f"{{{SVG}}}svg"):
            raise InputError(f"is not an SVG file: its root element is <{self.root.tag}>")

        self.ids: dict[str, Element] = {}
        lacks_namespace = self.root.tag == "svg"  # usual in an SVG that was copied out of a web page
        for element in self.root.iter():
            if element.tag.startswith("{"):
                element.tag = element.tag.removeprefix(f"{{{SVG}}}")
            elif not lacks_namespace:
                element.tag = "{}" + element.tag
            if XLINK_HREF in element.attrib:
                element.attrib.setdefault("href", element.attrib[XLINK_HREF])
            if name := element.get("id"):
                self.ids.setdefault(name, element)
        self._count(self.root, {})

    def target(self, element: Element) -> Element | None:
        """The element that this element's `href` points to, if it is in this file."""
        link = element.get("href", "").strip()
        return self.ids.get(unquote(link[1:])) if link.startswith("#") else None

    def _count(self, element: Element, counts: dict[Element, int]) -> int:
        """Counts the elements of a subtree, including the copies that <use> makes, and removes circular links."""
        if element not in counts:
            counts[element] = 0  # marks the element as being counted
            parts = list(element)
            if element.tag == "use" and (target := self.target(element)) is not None:
                if counts.get(target) == 0:  # a circular reference, which browsers ignore
                    del element.attrib["href"]
                else:
                    parts.append(target)
            counts[element] = 1 + sum([self._count(part, counts) for part in parts])
        if counts[element] > MAX_ELEMENTS:
            raise InputError(TOO_MANY_ELEMENTS)
        return counts[element]


def _decompress(data: bytes) -> bytes:
    if data.startswith(GZIP_MAGIC) and len(data) <= MAX_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"is damaged or cut short ({error}). Save it again") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES // 10**6} MB for an uncompressed SVG")
    return data


def _parse(data: bytes, builder: _LimitedTreeBuilder) -> Element:
    parser = XMLParser(target=builder)
    try:
        parser.feed(_decode(data))
        root: Element = parser.close()
    except (ParseError, UnicodeError, LookupError) as error:
        if "amplification" in str(error):
            raise InputError("its entities make it over 100 times as long, which is the limit") from error
        raise InputError(f"is not a whole SVG file: {error}") from error
    return root


def _decode(data: bytes) -> bytes | str:
    """Decodes a file whose encoding, such as Shift JIS, the XML parser cannot read. It reads UTF-8 and UTF-16 itself."""
    declared = DECLARED_ENCODING.search(data[:DECLARATION_BYTES])
    if not declared:
        return data.lstrip()
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says. .NET writes such files.
    encoding = "utf-8" if declared[1].lower().startswith(b"utf") else declared[1].decode()
    text: str = webencodings.decode(data, encoding, errors="strict")[0]
    return text.lstrip()
