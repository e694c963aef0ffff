"""Chooses the text's `auto` colours, and gives it an outline if no single colour is readable on its backdrop."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ...arrays import Floats
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ..kit.contrast import (
    BLACK,
    DARK_TEXT,
    WHITE,
    Region,
    backdrop_samples,
    contrast_ratio,
    contrasting,
    luminance,
    readable_shares,
)

OUTLINE_CONTRAST = 3  # text with less contrast than this anywhere gets an outline
IGNORED_PERCENT = 3  # of the backdrop: a few specks do not make text unreadable
# The outline is the text, blurred and then multiplied by a gain. It is thin, so that it fits the box's usual margin.
OUTLINE_BLUR_EMS, OUTLINE_GAIN, OUTLINE_OPACITY = 0.018, 12, 0.85
OUTLINE_REACH_EMS = 0.06
MAX_OUTLINE_EM_TEXELS = 256  # the outline is slightly soft, so larger text needs no finer one


def with_readable_colors(layer: Layer, ink: Region) -> tuple[Layer, Color | None]:
    """Returns the layer with its colours filled in, and the colour of its outline if it needs one."""
    color = layer.signals["color"]
    samples = backdrop_samples(layer, ink) if None in color.values else []
    # A transparent layer's ground is not drawn, so it says something about the page only if the user set it.
    chosen_by_user = color if any(color.values) else layer.signals["accent"]
    layer = with_defaults(layer, ground=BLACK if layer.transparent else contrasting(chosen_by_user, BLACK, WHITE))
    if not samples:
        return with_defaults(layer, color=contrasting(layer.signals["ground"], WHITE, DARK_TEXT, over=BLACK)), None
    is_white = readable_shares(WHITE, samples).mean() >= readable_shares(DARK_TEXT, samples).mean()
    chosen, outline = (WHITE, BLACK) if is_white else (DARK_TEXT, WHITE)
    needs_outline = color.is_constant and not _is_always_readable(chosen, samples)
    return with_defaults(layer, color=chosen), outline if needs_outline else None


def _is_always_readable(color: Color, samples: Sequence[Floats]) -> bool:
    """Whether a colour stays readable on the backdrop.

    A changing backdrop may be worse between the measured moments, so half of its range is added as a margin.
    """
    percentile, towards_text = (100 - IGNORED_PERCENT, 1) if color == WHITE else (IGNORED_PERCENT, -1)
    levels = np.array([np.percentile(luminance(pixels), percentile) for pixels in samples]) ** (1 / 2.2)
    worst = levels[np.argmax(towards_text * levels)] + towards_text * np.ptp(levels) / 2
    return bool(contrast_ratio(color.rgb, [np.clip(worst, 0, 1)] * 3) >= OUTLINE_CONTRAST)


def outline_of(coverage: NDArray[np.uint8], em_texels: float) -> NDArray[np.uint8]:
    """The opacity of the outline around text whose coverage has an empty margin of OUTLINE_REACH_EMS."""
    blurred = Image.fromarray(coverage).filter(ImageFilter.GaussianBlur(max(OUTLINE_BLUR_EMS * em_texels, 0.6)))
    opacity = OUTLINE_OPACITY * np.tanh(OUTLINE_GAIN / 255 * np.asarray(blurred, np.float32))
    return np.asarray(np.rint(255 * opacity), np.uint8)
