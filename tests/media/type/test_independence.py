"""Text does not depend on system libraries, and agrees with an independent rasteriser."""

import subprocess
import sys

import numpy as np
import pytest
from lightrender.media.text import TextBlock, font_file
from lightrender.media.type.label import LabelPainter
from media.type.specimens import LATIN, THAI, UNASSIGNED
from PIL import Image, ImageDraw, ImageFont

DRAW_PLAIN_LATIN = """
import sys
from lightrender.media.text import TextBlock

TextBlock("Façade — naïve “café” 12 €\\nŁódź", "sans").pieces("letters")
TextBlock("motion", "pixel", 9 / 16, 1).mask(50)
print([name for name in ("icu", "fontTools", "PIL.ImageFont") if name in sys.modules])
"""


def test_plain_latin_loads_neither_icu_nor_fonttools_nor_freetype():
    ran = subprocess.run([sys.executable, "-X", "utf8", "-c", DRAW_PLAIN_LATIN], capture_output=True, check=True)
    assert ran.stdout.strip() == b"[]"


@pytest.mark.parametrize("font", ["pixel", "sans", LATIN])
@pytest.mark.parametrize("em_pixels", [20, 100])
def test_a_glyph_matches_freetypes_drawing_of_it(font, em_pixels):
    large = Image.new("L", (3000, 3500))
    ImageDraw.Draw(large).text((200, 0), "g", 255, ImageFont.truetype(font_file(font), 2000))
    ours = TextBlock("g", font).mask(em_pixels)
    ink = large.crop(large.getbbox())
    # Enlarging first makes each output pixel the mean of a whole number of pixels.
    theirs = ink.resize((ours.shape[1] * 32, ours.shape[0] * 32), Image.Resampling.BILINEAR).reduce(32)
    assert np.abs(ours - np.asarray(theirs, int)).max() < 26  # a tenth of a pixel


def caption(text, anchor="mm"):
    image = Image.new("L", (600, 60))
    LabelPainter(20).draw(image, (300, 30), text, 255, anchor)
    return image


@pytest.mark.parametrize("anchor", ["la", "mm", "rs", "ld"])
def test_captions_are_anchored_as_in_pillow(anchor):
    large = Image.new("L", (6000, 600))  # drawn large and reduced, so that Pillow's hinting does not matter
    ImageDraw.Draw(large).text((3000, 300), "Hog", 255, ImageFont.truetype(font_file("sans"), 200), anchor)
    theirs = large.reduce(10)
    assert caption("Hog", anchor).getbbox() == pytest.approx(theirs.getbbox(), abs=1)


def test_captions_fall_back_to_installed_fonts_and_then_to_a_box(install):
    install(THAI)
    assert caption(UNASSIGNED).getbbox()
    assert caption("ก") != caption(UNASSIGNED)
