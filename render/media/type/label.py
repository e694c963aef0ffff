"""Small labels for contact sheets, plots and overlays, drawn in the bundled sans directly onto a Pillow image."""

from PIL import Image

from ...scene.type import TypeStyle
from .layout import ink_box
from .paragraphs import split_paragraphs
from .raster import PixelGrid, draw_glyphs
from .shaping import ShapedLine, shape


class LabelPainter:
    """Draws single lines at one size. A character that no installed font has is drawn as a box instead of failing."""

    def __init__(self, em_pixels: float) -> None:
        self._em_pixels = em_pixels
        self._font = split_paragraphs("", TypeStyle())[1].listed[0]

    def width(self, text: str) -> float:
        """The text's width in pixels, including any spaces at its ends."""
        return (_shape_line(f"|{text}|").width - 2 * _shape_line("|").width) * self._em_pixels

    def draw(self, image: Image.Image, place: tuple[float, float], text: str, color: str | int, anchor: str) -> None:
        """Draws a line of text at `place`.

        `anchor` is as in Pillow: l, m or r horizontally, then a (ascender), m (middle), s (baseline) or d (descender).
        """
        line = _shape_line(text)
        ink = ink_box(line.glyphs)
        if ink is None:
            return
        em, ascent, descent = self._em_pixels, self._font.ascent, self._font.descent
        x = place[0] - em * {"l": 0, "m": line.width / 2, "r": line.width}[anchor[0]]
        baseline = place[1] + em * {"a": ascent, "m": (ascent - descent) / 2, "s": 0, "d": -descent}[anchor[1]]
        grid = PixelGrid(em, em, x, round(baseline))  # a baseline on a pixel boundary is sharp
        box = grid.pixel_box(ink)
        image.paste(color, box[:2], Image.fromarray(draw_glyphs(line.glyphs, grid, box).coverage))


def _shape_line(text: str) -> ShapedLine:
    [line], _ = split_paragraphs(text.replace("\n", " "), TypeStyle())
    return shape(line)
