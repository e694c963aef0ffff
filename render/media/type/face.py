"""Reads font files and the faces in them."""

import io
import struct
from functools import cached_property, lru_cache
from importlib import resources
from pathlib import Path

import uharfbuzz as hb

from ...errors import InputError
from ...scene.paths import file_version_or_none
from ...scene.type import BUNDLED_FONTS

BUNDLED_FOLDER = Path(str(resources.files("lightrender.media") / "fonts"))
WEB_FONT_SIGNATURES = (b"wOFF", b"wOF2")
GLYPH_TABLES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}  # the kinds of glyph data that can be drawn
TABLE_VERSION = b"\x00\x01"
# After a character, these ask for its plain form and its colour form.
TEXT_SELECTOR, EMOJI_SELECTOR = "\N{VARIATION SELECTOR-15}", "\N{VARIATION SELECTOR-16}"
Name = hb.OTNameIdPredefined

# From the OpenType specification.
COLLECTION_HEADER_SIZE = 12
TABLE_DIRECTORY = struct.Struct(">4xH6x")  # the number of tables
TABLE_RECORD = struct.Struct(">4s4xII")  # tag, offset and length


def font_file(font: str | Path) -> Path:
    """The file that a bundled font's name stands for. A path is returned unchanged."""
    return BUNDLED_FOLDER / BUNDLED_FONTS[font] if font in BUNDLED_FONTS else Path(font)


class Face:
    """One typeface design in a font file. A collection file holds several, and a variable face has adjustable axes."""

    def __init__(self, path: Path, blob: hb.Blob, index: int) -> None:
        self.path, self.index = path, index
        self.tables = hb.Face(blob, index)
        self._font = hb.Font(self.tables)
        self.axes = {axis.tag: axis for axis in self.tables.axis_infos}
        self.weight: float = self._font.get_style_value(hb.StyleTag.WEIGHT)
        self.width: float = self._font.get_style_value(hb.StyleTag.WIDTH)
        self.is_italic = any(self._font.get_style_value(tag) for tag in (hb.StyleTag.ITALIC, hb.StyleTag.SLANT_ANGLE))
        self.has_color: bool = self.tables.has_color_png or self.tables.has_color_layers or self.tables.has_color_paint

    @cached_property
    def family(self) -> str:
        return self._name(Name.TYPOGRAPHIC_FAMILY) or self._name(Name.FONT_FAMILY) or self.path.stem

    @cached_property
    def specific_names(self) -> tuple[str, ...]:
        """The names that select only a part of the family, such as `Helvetica Neue Light`."""
        return tuple(filter(None, map(self._name, (Name.FULL_NAME, Name.POSTSCRIPT_NAME, Name.FONT_FAMILY))))

    @cached_property
    def is_drawable(self) -> bool:
        """Whether HarfBuzz can draw the format of the face's glyphs. It cannot for some of Apple's fonts."""
        return not GLYPH_TABLES.isdisjoint(self.tables.table_tags)

    def nearest_weight(self, weight: float) -> float:
        return self.clamp_to_axis("wght", weight) if "wght" in self.axes else self.weight

    def clamp_to_axis(self, tag: str, value: float) -> float:
        axis = self.axes[tag]
        return float(min(max(value, axis.min_value), axis.max_value))

    def glyph_of(self, character: str) -> int:
        """The character's glyph number, or 0 (the missing-character box) if the face lacks the character."""
        return self._font.get_nominal_glyph(ord(character)) or 0

    def covers(self, grapheme: str) -> bool:
        # Shaping may succeed where a look-up fails: it hides joiners, and builds a letter from a base and an accent.
        return all(map(self.glyph_of, grapheme)) or all(self._shape(grapheme))

    def draws_in_color(self, grapheme: str) -> bool:
        return self.has_color and any(map(self.is_color_glyph, self._shape(grapheme)))

    def is_color_glyph(self, glyph: int) -> bool:
        tables = self.tables
        return self.has_color and bool(
            tables.glyph_has_color_paint(glyph)
            or tables.get_glyph_color_layers(glyph)
            or (tables.has_color_png and self._font.get_glyph_color_png(glyph).data)
        )

    def _shape(self, grapheme: str) -> list[int]:
        buffer = hb.Buffer()
        buffer.add_str(grapheme)
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        return [glyph.codepoint for glyph in buffer.glyph_infos]

    def _name(self, name: int) -> str:
        text = self.tables.get_name(name) or ""
        return "".join(filter(str.isprintable, text))


def read_faces(path: Path) -> tuple[Face, ...]:
    """Reads and validates the faces of a TTF, OTF, TTC, WOFF or WOFF2 file."""
    return _read_faces(path, file_version_or_none(path))


@lru_cache(maxsize=32)
def _read_faces(path: Path, version: object) -> tuple[Face, ...]:
    try:
        data = _unpack_web_font(path.read_bytes())
    except Exception as error:  # fontTools raises many kinds of exception for a damaged web font
        raise unreadable_font(path, error) from error
    faces = faces_in(path, hb.Blob(data))
    if not faces:
        raise unreadable_font(path, "it is another kind of file, or is truncated")
    for face in faces:
        _validate(face, data)
    return faces


def faces_in(path: Path, blob: hb.Blob) -> tuple[Face, ...]:
    return tuple(Face(path, blob, index) for index in range(hb.Face(blob).count))


def unreadable_font(path: Path, cause: object) -> InputError:
    return InputError(f"{path}: cannot be read as a font ({cause}). Use a TTF, OTF, TTC, WOFF or WOFF2 file")


def _unpack_web_font(data: bytes) -> bytes:
    if not data.startswith(WEB_FONT_SIGNATURES):
        return data
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
    font.flavor = None
    unpacked = io.BytesIO()
    font.save(unpacked)
    return unpacked.getvalue()


def _validate(face: Face, data: bytes) -> None:
    """Refuses a damaged font, because HarfBuzz treats a damaged table as empty and would silently draw wrong text."""
    try:
        tables = _table_locations(data, face.index)
    except struct.error as error:
        raise unreadable_font(face.path, "it is truncated") from error
    if any(offset + length > len(data) for offset, length in tables.values()):
        raise unreadable_font(face.path, "it is truncated")
    for tag in (b"head", b"hhea"):
        if tag not in tables or not data.startswith(TABLE_VERSION, tables[tag][0]):
            raise unreadable_font(face.path, f"its {tag.decode()} table is damaged")
    if not face.tables.unicodes:
        raise unreadable_font(face.path, "it maps no Unicode characters")


def _table_locations(data: bytes, face_index: int) -> dict[bytes, tuple[int, int]]:
    """The offset and length that the file declares for each table."""
    directory = 0
    if data.startswith(b"ttcf"):
        (directory,) = struct.unpack_from(">I", data, COLLECTION_HEADER_SIZE + 4 * face_index)
    (count,) = TABLE_DIRECTORY.unpack_from(data, directory)
    first = directory + TABLE_DIRECTORY.size
    records = (TABLE_RECORD.unpack_from(data, first + index * TABLE_RECORD.size) for index in range(count))
    return {tag: (offset, length) for tag, offset, length in records}
