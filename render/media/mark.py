"""Lays out a mark, which is a word, a logo, or both together in a lock-up. Every effect shares this layout."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .logo import Logo
from .text import TextBlock

# A "body" is the height of a line of text without its descenders.
# The height of a square logo: alone in ems, and beside or above a word in bodies.
ALONE_EMS, BESIDE_BODIES, ABOVE_BODIES = 1.05, 1.6, 2.6
ASPECT_EXPONENT = 0.4  # a wider logo is less tall by this power of its aspect ratio, so that it looks equally large
MIN_ASPECT = 0.6  # a narrower logo grows no taller
BESIDE_GAP, ABOVE_GAP = 0.45, 0.6  # between logo and word, in bodies
MIN_BODY_EMS = 0.6
WORDMARK_ASPECT = 2.2  # a wider logo is a wordmark, and a word beside it would read as part of the name
WORDMARK_BODIES = 2.2  # the height of a wordmark above a word, which then serves as a tagline
STACKING_GAIN = 1.25  # the logo goes above the word if that makes the word this many times larger


class MarkPart(NamedTuple):
    """A rectangle in ems, measured from the mark's top left."""

    left: float
    top: float
    width: float
    height: float


class MarkLayout(NamedTuple):
    size: tuple[float, float]
    logo: MarkPart | None
    word: MarkPart | None


class Mark:
    """A word, a logo or a lock-up, with the same interface as `TextBlock`.

    `size` is the size of the ink in ems. A logo alone is about as large as a word. `aspect` is the aspect ratio of
    the area that the mark will be fitted into; in a narrow area, the logo goes above the word.
    """

    def __init__(self, text: TextBlock | None, logo: Logo | None, aspect: float | None = None) -> None:
        self.text = text
        self.logo = logo
        self.layout = _layout(text, logo, aspect)
        self.size = self.layout.size
        self.has_color = logo is not None or (text is not None and text.has_color)

    def mask(self, em_pixels: float) -> NDArray[np.uint8]:
        """The coverage of the whole silhouette. The array is cropped to the ink, so it always spans `size`."""
        return self._coverage(em_pixels, cut_details=False)

    def stencil(self, em_pixels: float) -> NDArray[np.uint8]:
        """The mask for drawing in one colour. Details inside the logo, such as a badge's letters, are cut out."""
        return self._coverage(em_pixels, cut_details=True)

    def colors(self, em_pixels: float, with_logo: bool = True) -> NDArray[np.uint8]:
        """The colours of the logo and any emoji, aligned with `mask`, in sRGB with straight alpha. Letters are clear."""
        pixels = np.zeros((*self._shape(em_pixels), 4), np.uint8)
        if self.text and self.text.has_color:
            self._word_part(pixels, em_pixels)[:] = self.text.colors(em_pixels)
        if self.logo and with_logo:
            part = self._logo_part(pixels, em_pixels)
            part[:] = np.rint(255 * self.logo.rgba(part.shape[1], part.shape[0]))
        return pixels

    def _coverage(self, em_pixels: float, cut_details: bool) -> NDArray[np.uint8]:
        pixels = np.zeros(self._shape(em_pixels), np.uint8)
        if self.logo:
            part = self._logo_part(pixels, em_pixels)
            height, width = part.shape
            alpha = self.logo.stencil(width, height) if cut_details else self.logo.rgba(width, height)[..., 3]
            part[:] = np.rint(255 * alpha)
        if self.text:
            self._word_part(pixels, em_pixels)[:] = self.text.mask(em_pixels)
        return pixels

    def _shape(self, em_pixels: float) -> tuple[int, int]:
        width, height = self.size
        return _pixel_count(height, em_pixels), _pixel_count(width, em_pixels)

    def _logo_part(self, pixels: NDArray[np.uint8], em_pixels: float) -> NDArray[np.uint8]:
        return _part(pixels, self.layout.logo, em_pixels)

    def _word_part(self, pixels: NDArray[np.uint8], em_pixels: float) -> NDArray[np.uint8]:
        return _part(pixels, self.layout.word, em_pixels)


def _pixel_count(ems: float, em_pixels: float) -> int:
    return max(1, round(ems * em_pixels))


def _part(pixels: NDArray[np.uint8], place: MarkPart | None, em_pixels: float) -> NDArray[np.uint8]:
    """A view of one part of the mark, snapped to whole pixels so that its edges stay crisp."""
    assert place
    width, height = _pixel_count(place.width, em_pixels), _pixel_count(place.height, em_pixels)
    left = min(round(place.left * em_pixels), pixels.shape[1] - width)
    top = min(round(place.top * em_pixels), pixels.shape[0] - height)
    return pixels[top : top + height, left : left + width]


def _layout(text: TextBlock | None, logo: Logo | None, aspect: float | None) -> MarkLayout:
    if text is None:
        assert logo
        size = _logo_size(logo, ALONE_EMS)
        return MarkLayout(size, MarkPart(0, 0, *size), None)
    if logo is None:
        return MarkLayout(text.size, None, MarkPart(0, 0, *text.size))

    stacked = _stacked(text, logo)
    if logo.aspect > WORDMARK_ASPECT:
        return stacked
    beside = _side_by_side(text, logo)
    if aspect is not None and _fitted_scale(stacked, aspect) > STACKING_GAIN * _fitted_scale(beside, aspect):
        return stacked
    return beside


def _fitted_scale(layout: MarkLayout, aspect: float) -> float:
    width, height = layout.size
    return min(aspect / width, 1 / height)


def _logo_size(logo: Logo, square_height: float) -> tuple[float, float]:
    height = square_height / max(logo.aspect, MIN_ASPECT) ** ASPECT_EXPONENT
    return height * logo.aspect, height


def _side_by_side(text: TextBlock, logo: Logo) -> MarkLayout:
    body = _body_height(text)
    # Beside one line, the logo is centred on the line's body. Beside several, it is as tall as all of them.
    centred_on = _baseline(text) if len(text.lines) == 1 else text.size[1]
    width, height = _logo_size(logo, max(BESIDE_BODIES * body, centred_on))
    logo_top = max(0, (centred_on - height) / 2)
    word_top = max(0, (height - centred_on) / 2)
    word_left = width + BESIDE_GAP * body
    return _enclosing(MarkPart(0, logo_top, width, height), MarkPart(word_left, word_top, *text.size))


def _stacked(text: TextBlock, logo: Logo) -> MarkLayout:
    body = _body_height(text)
    width, height = _logo_size(logo, ABOVE_BODIES * body)
    if logo.aspect > WORDMARK_ASPECT:
        height = WORDMARK_BODIES * body
        width = height * logo.aspect
    middle = max(width, text.size[0]) / 2
    word = MarkPart(middle - text.size[0] / 2, height + ABOVE_GAP * body, *text.size)
    return _enclosing(MarkPart(middle - width / 2, 0, width, height), word)


def _enclosing(logo: MarkPart, word: MarkPart) -> MarkLayout:
    width = max(logo.left + logo.width, word.left + word.width)
    height = max(logo.top + logo.height, word.top + word.height)
    return MarkLayout((width, height), logo, word)


def _body_height(text: TextBlock) -> float:
    """The height of a line without its descenders, in ems."""
    if len(text.lines) > 1:
        return MIN_BODY_EMS
    return max(_baseline(text), MIN_BODY_EMS)


def _baseline(text: TextBlock) -> float:
    """The baseline of a single line, in ems from the top of its ink."""
    return float(np.clip(text.origin[1], 0, text.size[1]))
