"""Compares glyphs, their order, their widths and the allowed line breaks with Chromium's, using the same fonts."""

import io
from itertools import accumulate

import numpy as np
import pytest
from lightrender.media.text import TextBlock, font_file
from lightrender.media.type.face import BUNDLED_FOLDER
from lightrender.media.type.paragraphs import split_paragraphs
from lightrender.media.type.shaping import shape
from lightrender.scene.type import TypeStyle
from markdown_it import MarkdownIt
from media.type.specimens import ARABIC, CJK, DEVANAGARI, EMOJI, FAMILY, HEBREW, LATIN, THAI, box_font, installed
from PIL import Image, ImageFilter

EM = 128
SANS, VARIABLE = font_file("sans"), BUNDLED_FOLDER / "Geist-Variable.ttf"
CASES = {
    "kerned Latin": ("AVATAR To Wave, P.Y.", TypeStyle((SANS,))),
    "ligatures": ("office fjord baffle", TypeStyle((LATIN,))),
    "accents": ("x\u0301q\u0303 Ångström Việt", TypeStyle((LATIN,))),
    "tracked": ("office AVATAR", TypeStyle((LATIN,), tracking=0.2)),
    "Arabic in Latin": ("Say مرحبا بالعالم 123 now", TypeStyle((SANS, ARABIC))),
    "Latin in Arabic": ("السَّلَامُ Ship 2.0 لا ٢٠٢٤!", TypeStyle((SANS, ARABIC))),
    "tracked Arabic": ("ab مرحبا بالعالم", TypeStyle((SANS, ARABIC), tracking=0.2)),
    "Hebrew": ("שָׁלוֹם (abc) 12% [עולם].", TypeStyle((SANS, HEBREW))),
    "Devanagari": ("हिन्दी क्षत्रिय कर्म द्वि", TypeStyle((DEVANAGARI,))),
    "Thai": ("น้ำที่ป่าญี่ปุ่น ฟ้า", TypeStyle((SANS, THAI))),
    "CJK": ("你好、世界。かなカナ 한글 A", TypeStyle((SANS, CJK))),
    "weight 100": ("Variable office", TypeStyle((VARIABLE,), weight=100)),
    "weight 450": ("Variable office", TypeStyle((VARIABLE,), weight=450)),
    "weight 900": ("Variable office", TypeStyle((VARIABLE,), weight=900)),
    "synthetic bold italic": ("Slanted", TypeStyle((LATIN,), weight=700, italic=True)),
    "emoji": (f"I {FAMILY}👍🏽🇯🇵1️⃣❤️🏳️‍🌈 I", TypeStyle((SANS, EMOJI))),
}
SET_TEXT = """async ([text, fonts, css, ranges]) => {
    const faces = fonts.map(([source, descriptors], index) => new FontFace(`font${index}`, source, descriptors));
    document.fonts.clear();
    for (const face of faces) document.fonts.add(await face.load());
    const span = document.querySelector("span");
    span.style.cssText = css;
    span.style.fontFamily = faces.map(face => face.family).join();
    span.textContent = text;
    const boxes = ranges.map(([start, end]) => {
        const range = new Range();
        range.setStart(span.firstChild, start);
        range.setEnd(span.firstChild, end);
        return [...range.getClientRects()].reduce((a, b) => (b.width > a.width ? b : a)).toJSON();
    });
    return [span.getBoundingClientRect().toJSON(), boxes];
}"""


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    file = tmp_path_factory.mktemp("type") / "page.html"
    style = f"position: absolute; margin: 40px; font-size: {EM}px; color: white; text-rendering: geometricPrecision"
    file.write_text(f'<!doctype html><div style="{style}"><span dir="auto"></span></div>')
    page = browser.new_page(viewport={"width": 2000, "height": 320})
    page.goto(file.as_uri())
    return page


def source_of(path):
    """Chromium rejects the CJK collection as a web font, so the page uses the installed copy."""
    return 'local("WenQuanYi Micro Hei")' if path == CJK else f'url("{path.as_uri()}")'


def set_text(page, text, style, parts, css="white-space: pre"):
    """Shows the text in the page. Returns its box and the boxes of `parts`, which are consecutive substrings."""
    fonts = [(source_of(path), {"weight": "100 900"} if path == VARIABLE else {}) for path in style.fonts]
    css += f"; display: inline-block; font-weight: {style.weight or 400}; letter-spacing: {style.tracking}em"
    css += "; font-style: italic" if style.italic else ""
    ends = list(accumulate(len(part.encode("utf-16-le")) // 2 for part in parts))
    return page.evaluate(SET_TEXT, [text, fonts, css, list(zip([0, *ends], ends, strict=False))])


def screenshot_of_ink(page):
    image = Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")
    return image.crop(image.getbbox())


def drawn(text):
    image = Image.new("RGBA", text.mask(EM).shape[::-1], "white")
    image.putalpha(Image.fromarray(text.mask(EM)))
    colors = Image.fromarray(text.colors(EM))
    image.paste(colors, mask=colors.getchannel("A").point(lambda alpha: alpha and 255))
    return image


def worst_difference(ours, theirs):
    """The largest difference in levels after a blur, which hides an edge that is one pixel off but not a missing dot."""
    images = [Image.new("RGBA", (theirs.width + 16, theirs.height + 16), "black") for _ in range(2)]
    for image, ink in zip(images, (ours.resize(theirs.size), theirs), strict=True):
        image.alpha_composite(ink, (8, 8))
    first, second = (np.asarray(image.filter(ImageFilter.BoxBlur(3)), int) for image in images)
    return np.abs(first - second).max()


@pytest.mark.parametrize("name", CASES)
def test_glyphs_order_and_advances_match_chromium(page, name):
    words, style = CASES[name]
    [line], _ = split_paragraphs(words, style)
    shaped = shape(line, style.tracking)
    advances = {number: EM * advance for number, advance in shaped.advances.items()}
    # The graphemes of a ligature form one part.
    parts = {}
    for grapheme in line.graphemes:
        owner = max(number for number in shaped.advances if number <= grapheme.number)
        parts[owner] = parts.get(owner, "") + grapheme.text
    whole, boxes = set_text(page, words, style, parts.values())
    theirs = dict(zip(parts, boxes, strict=True))

    assert sum(advances.values()) == pytest.approx(whole["width"], rel=0.01)
    assert advances == pytest.approx({number: box["width"] for number, box in theirs.items()}, rel=0.01)
    from_left_to_right = list(dict.fromkeys(glyph.grapheme for glyph in shaped.glyphs))
    assert from_left_to_right == sorted(theirs, key=lambda number: theirs[number]["left"])

    ours, screenshot = drawn(TextBlock(words, style)), screenshot_of_ink(page)
    assert ours.size == pytest.approx(screenshot.size, abs=3)
    assert worst_difference(ours, screenshot) < 128


@pytest.mark.parametrize(("ours", "theirs"), [("مرحبا", "مرخبا"), ("مرحبا", "مر\N{ZWNJ}ح\N{ZWNJ}با")])
def test_the_comparison_detects_one_wrong_glyph(page, ours, theirs):
    set_text(page, theirs, TypeStyle((ARABIC,)), [])
    assert worst_difference(drawn(TextBlock(ours, ARABIC)), screenshot_of_ink(page)) >= 128


@pytest.mark.parametrize("version", [0, 1])
def test_colr_glyph_colours_match_chromium(page, tmp_path, version):
    style = TypeStyle((box_font(tmp_path / "boxes.ttf", colr=version),))
    set_text(page, "\N{ROCKET}", style, [])
    theirs = screenshot_of_ink(page)
    ours = Image.fromarray(TextBlock("\N{ROCKET}", style).colors(EM))
    for x in (10, 30, 70, 90):
        assert ours.getpixel((x, 50)) == pytest.approx(theirs.getpixel((x, 50)), abs=4)
    assert ours.getpixel((10, 50))[0] > 200 > ours.getpixel((90, 50))[0]


@pytest.mark.parametrize(
    ("words", "font"),
    [
        ("Well-known (really) fast, 10\N{NBSP}km and/or kestrel.example/docs — $5.50!", LATIN),
        ("ประเทศไทยยินดีต้อนรับทุกคน", THAI),
        ("「你好」、世界。ちょっと待って！", CJK),  # noqa: RUF001
        ("مرحبا بالعالم، Ship 2.0 اليوم", ARABIC),
        (f"{FAMILY}🇯🇵🇫🇷👍🏽", EMOJI),
    ],
)
def test_lines_break_only_where_chromium_may_break_them(page, words, font):
    style = TypeStyle((SANS, font), wrap=True)
    _, boxes = set_text(page, words, style, list(words), css="width: 0; line-height: 2")
    # At zero width, Chromium takes every break that it allows.
    allowed = {index for index in range(1, len(words)) if boxes[index]["top"] > boxes[index - 1]["top"] + EM}

    taken = set()
    for aspect in (0.02, 0.3, 1, 2):
        position = 0
        for line in TextBlock(words, style, aspect).lines:
            position = words.index(line, position)
            taken.add(position)
            position += len(line)
    assert len(taken) >= 4
    assert taken - {0} <= allowed


SET_HTML = """async ([html, fonts]) => {
    document.fonts.clear();
    for (const face of fonts) document.fonts.add(await new FontFace(...face).load());
    const span = document.querySelector("span");
    span.style.cssText = "white-space: pre; font: 500 40px Sans1, Sans2";
    span.innerHTML = html;
    for (const code of span.querySelectorAll("code")) code.style.fontFamily = "Code, Sans1, Sans2";
    return span.getBoundingClientRect().width / 40;
}"""


@pytest.mark.parametrize(
    ("words", "family"),
    [
        ("Notes on the **Analytical Engine**, *illustrated*", "Noto Sans"),
        ("Run `pip install` ***now***, or **`later`**", "Noto Sans"),
        ("Say **مرحبا بالعالم** *123* now", "Noto Sans Arabic"),
        ("السلام **عليكم** ور**حم**ة `Ship` *اليوم*", "Noto Sans Arabic"),
        ("שלום **עולם (abc)** *גדול*", "Noto Sans Hebrew"),
        ("हिन्दी **क्षत्रिय** कर्म", "Noto Sans Devanagari"),
    ],
)
def test_markdown_is_as_wide_as_in_chromium(page, words, family):
    stem, every_weight = family.replace(" ", ""), {"weight": "100 900"}
    faces = [
        ("Sans1", VARIABLE, every_weight),
        ("Sans1", BUNDLED_FOLDER / "Geist-Italic-Variable.ttf", every_weight | {"style": "italic"}),
        ("Code", BUNDLED_FOLDER / "GeistMono-Variable.ttf", every_weight),
        ("Sans2", installed(f"{stem}-Regular.ttf"), {}),
        ("Sans2", installed(f"{stem}-Bold.ttf"), {"weight": "700"}),
    ]
    fonts = [(name, source_of(path), descriptors) for name, path, descriptors in faces]
    theirs = page.evaluate(SET_HTML, [MarkdownIt().renderInline(words), fonts])
    ours = TextBlock(words, TypeStyle(("sans", family), markdown=True)).metric_box
    assert ours[2] - ours[0] == pytest.approx(theirs, rel=0.002)
