"""Users' words as masks."""

import unicodedata
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, features

from ..errors import InputError
from ..scene.fields import BUNDLED_FONTS

# Large enough that rounding to pixels no longer changes a word's proportions.
MEASURING_SIZE = 1000
MEASURING_SPAN = 24_000  # ems times pixels: long texts are measured smaller
# The bidirectional classes and Unicode blocks (Indic, Thai, Lao, Tibetan, Myanmar, Khmer) that need shaping.
RIGHT_TO_LEFT = ("R", "AL")
SHAPED_BLOCKS = (range(0x0900, 0x10A0), range(0x1780, 0x1800))


def font_file(font: str | Path) -> Path:
    return Path(str(resources.files(__package__) / "fonts" / BUNDLED_FONTS[font] if font in BUNDLED_FONTS else font))


@lru_cache(maxsize=16)
def _characters(path: Path, modified: int) -> frozenset[int]:
    try:
        ImageFont.truetype(path, MEASURING_SIZE)
        with TTFont(path, fontNumber=0, lazy=True) as font:
            return frozenset(font.getBestCmap())
    except Exception as error:  # a damaged font can fail in any of its tables' parsers
        raise InputError(f"{path}: cannot be read as a font. Give a .ttf or .otf file ({error})") from error


class Text:
    """Text that is known to be drawable in its font. Lines are centred; `size` is that of the ink, in ems."""

    def __init__(self, text: str, font: str | Path) -> None:
        self._path = font_file(font)
        self._text = "\n".join(unicodedata.normalize("NFC", text).strip().expandtabs(1).splitlines())
        known = _characters(self._path, self._path.stat().st_mtime_ns)
        drawn = [c for c in dict.fromkeys(self._text) if c != "\n" and unicodedata.category(c) != "Cf"]
        if missing := [c for c in drawn if ord(c) not in known]:
            named = ", ".join(f"{c!r} (U+{ord(c):04X})" for c in missing[:8])
            raise InputError(f"the font {str(font)!r} has no {named}. Give --font a .ttf or .otf file that has them")
        if any(map(_needs_shaping, drawn)) and not features.check("raqm"):
            raise InputError(f"{text!r} needs text shaping, which Pillow does only with libfribidi0 installed")
        self._em_pixels = min(MEASURING_SIZE, MEASURING_SPAN / len(self._text))
        self._drawn = self._draw(self._em_pixels)
        if not min(self._drawn.size):
            raise InputError(f"{text!r} draws nothing in the font {str(font)!r}")
        self.size = self._drawn.width / self._em_pixels, self._drawn.height / self._em_pixels

    def mask(self, em_pixels: float) -> NDArray[np.uint8]:
        """Coverage, cropped to the ink: it spans `size` whatever the resolution.

        Small text is drawn large and reduced, since hinting would move its edges differently at each size.
        """
        width, height = (max(1, round(side * em_pixels)) for side in self.size)
        drawn = self._draw(em_pixels) if em_pixels > self._em_pixels else self._drawn
        return np.asarray(drawn.resize((width, height), Image.Resampling.HAMMING))

    def _draw(self, em_pixels: float) -> Image.Image:
        layout: dict[str, Any] = {"font": ImageFont.truetype(self._path, em_pixels), "align": "center", "spacing": 0}
        left, top, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), self._text, **layout)
        image = Image.new("L", (int(right - left) + 2, int(bottom - top) + 2))
        ImageDraw.Draw(image).text((-left, -top), self._text, 255, **layout)
        return image.crop(image.getbbox() or (0, 0, 0, 0))


def _needs_shaping(character: str) -> bool:
    return unicodedata.bidirectional(character) in RIGHT_TO_LEFT or any(ord(character) in b for b in SHAPED_BLOCKS)
