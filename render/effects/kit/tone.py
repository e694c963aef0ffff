"""Chooses how much paler or deeper a light's colours are drawn, so that they show on whatever lies behind them."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...media.planes import LUMA
from ...scene.light import RingParams
from .contrast import WHITE, contrast_ratio, is_dark, is_readable, typical_color

MIN_LIGHT_CONTRAST = 1.5  # a light with less is lost
WANTED_CONTRAST = 2.0
# The limits that are tried for a look's luma, from the slightest change to the greatest.
LUMA_FLOORS, LUMA_CEILINGS = (0.55, 0.7, 0.85, 0.96), (0.62, 0.5, 0.35, 0.2)
IGNORED_SHORTFALL = 0.02  # so that a few specks in the backdrop do not change the light
INK_DEEPENING = 1.5  # a colour that is only darkened looks muddy
# If whitened strokes are lost on more than this share of the backdrop, their glow is darkened by this factor.
MAX_LOST_SHARE, SHADOW_BRIGHTNESS = 0.1, 0.3
MAX_SAMPLES = 2000


class Tone(NamedTuple):
    """The uniforms with which glow/stroke.glsl adapts the ring's colours."""

    on_pale: bool  # the light is drawn as ink: it is not whitened by heat, and its glow is weaker
    deepening: tuple[float, float]  # the exponents for the sharp strokes' colours and the glow's
    luma_range: tuple[float, float] = (0.0, 1.0)  # of the sharp strokes
    glow_brightness: float = 1.0


def tone_for(params: RingParams, behind: Floats) -> Tone:
    """The tone nearest to the usual one that shows on these (n, 3) colours, or else the one that shows best.

    The user's own `colors` always get the usual tone.
    """
    on_pale = not is_dark(typical_color([behind]) or WHITE)
    usual = Tone(on_pale, _deepening(params, on_pale))
    if params.colors:
        return usual
    paler = [Tone(False, _deepening(params, False), (floor, 1.0)) for floor in LUMA_FLOORS]
    sharp, soft = _deepening(params, True)
    deeper = [Tone(True, (max(sharp, INK_DEEPENING), soft), (0.0, ceiling)) for ceiling in LUMA_CEILINGS]
    samples = behind[:: math.ceil(len(behind) / MAX_SAMPLES)]
    best = min([usual, *paler, *deeper], key=lambda tone: max(_shortfall(params, tone, samples), IGNORED_SHORTFALL))
    lost = contrast_ratio(_stroke_colors(params, best)[:, None], samples) < MIN_LIGHT_CONTRAST
    needs_shadow = best in paler and lost.mean() > MAX_LOST_SHARE
    return best._replace(glow_brightness=SHADOW_BRIGHTNESS) if needs_shadow else best


def _shortfall(params: RingParams, tone: Tone, behind: Floats) -> float:
    """How far the contrast falls short on average, for the colour of the ring that shows least."""
    contrasts = contrast_ratio(_stroke_colors(params, tone)[:, None], behind)
    return float(np.maximum(WANTED_CONTRAST - contrasts, 0).mean(axis=1).max())


def _stroke_colors(params: RingParams, tone: Tone) -> Floats:
    """As in `light_color` in stroke.glsl."""
    colors = np.array([color.rgb for color in params.ring])
    strongest = colors.max(axis=1, keepdims=True)
    colors = strongest * (colors / strongest) ** tone.deepening[0]
    luma, (floor, ceiling) = (colors @ LUMA)[:, None], tone.luma_range
    return np.asarray(
        (colors + (1 - colors) * np.maximum(floor - luma, 0) / (1 - luma)) * np.minimum(ceiling / luma, 1)
    )


def _deepening(params: RingParams, on_pale: bool) -> tuple[float, float]:
    """The exponents for the sharp strokes' colours and the glow's. They are 1 for a ring that has a rich colour.

    A faint glow of a pale colour would look grey, and a pale stroke would not show on a pale ground.
    """
    paleness = min(min(color.rgb) / max(*color.rgb, 1e-4) for color in params.ring)

    def exponent(wanted_paleness: float) -> float:
        return min(max(math.log(wanted_paleness) / math.log(min(max(paleness, 1e-4), 0.999)), 1.0), 8.0)

    if on_pale:
        shows = any(is_readable(color, WHITE, MIN_LIGHT_CONTRAST) for color in params.ring)
        return 1.0 if shows else exponent(0.22), exponent(0.3)
    return 1.0 if params.colors else exponent(0.65), exponent(0.45)
