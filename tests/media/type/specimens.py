"""Test fonts: those that `tools/system-packages.sh fonts` installs, and small generated ones."""

from pathlib import Path

from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.otTables import PaintFormat
from lightrender.media.type.installed import font_folders

HERE = Path(__file__).parent
BARS_VARIABLE = (
    HERE / "bars-variable.ttf"
)  # has one letter, an H made of three bars; its default weight is the thinnest
BARS_WOFF2 = HERE / "bars.woff2"


def installed(name):
    found = [path for folder in font_folders() for path in folder.rglob(name)]
    assert found, f"{name} is not installed: run `sh tools/system-packages.sh fonts`"
    return found[0]


LATIN = installed("NotoSerif-Regular.ttf")
LATIN_BOLD = installed("NotoSerif-Bold.ttf")
LATIN_ITALIC = installed("NotoSerif-Italic.ttf")
ARABIC = installed("NotoSansArabic-Regular.ttf")
ARABIC_BOLD = installed("NotoSansArabic-Bold.ttf")
ARABIC_KUFI = installed("NotoKufiArabic-Regular.ttf")
HEBREW = installed("NotoSansHebrew-Regular.ttf")
DEVANAGARI = installed("NotoSansDevanagari-Regular.ttf")
THAI = installed("NotoSansThai-Regular.ttf")
MATH = installed("NotoSansMath-Regular.ttf")
DEJAVU = installed("DejaVuSans.ttf")
CJK = installed("wqy-microhei.ttc")
EMOJI = installed("NotoColorEmoji.ttf")

FAMILY = "\N{WOMAN}\N{ZWJ}\N{WOMAN}\N{ZWJ}\N{GIRL}"
UNASSIGNED = "\u0378"  # not assigned in Unicode, so no real font has it
# Left, bottom, right and top, in thousandths of an em.
BOXES = {".notdef": (0, 0, 100, 100), "square": (100, 0, 900, 800), "half": (100, 0, 500, 800)}


def box_font(path, characters="\N{ROCKET}", *, family="Boxes", cff=False, colr=None):
    """Writes a font whose characters are 0.8 em squares: half red and half blue with `colr=0`, a gradient with `colr=1`."""
    builder = FontBuilder(1000, isTTF=not cff)
    builder.setupGlyphOrder(list(BOXES))
    builder.setupCharacterMap({ord(character): "square" for character in characters})
    pens = {name: _box(T2CharStringPen(1000, None) if cff else TTGlyphPen(None), *box) for name, box in BOXES.items()}
    if cff:
        builder.setupCFF("Boxes", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    else:
        builder.setupGlyf({name: pen.glyph() for name, pen in pens.items()})
    builder.setupHorizontalMetrics({name: (1000, box[0]) for name, box in BOXES.items()})
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    if colr is not None:
        layers = [("square", 1), ("half", 0)] if colr == 0 else _gradient()
        builder.font["COLR"] = buildCOLR({"square": layers}, glyphMap=builder.font.getReverseGlyphMap())
        builder.font["CPAL"] = buildCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    builder.save(path)
    return path


def _box(pen, left, bottom, right, top):
    pen.moveTo((left, bottom))
    for corner in ((left, top), (right, top), (right, bottom)):
        pen.lineTo(corner)
    pen.closePath()
    return pen


def _gradient():
    line = {"ColorStop": [(0, 0), (1, 1)]}
    points = {"x0": 100, "y0": 0, "x1": 900, "y1": 0, "x2": 100, "y2": 800}
    paint = {"Format": PaintFormat.PaintLinearGradient, "ColorLine": line, **points}
    return {"Format": PaintFormat.PaintGlyph, "Glyph": "square", "Paint": paint}
