"""Turns the parameters into the uniforms that define the trail's copies, for copies.glsl and stamps.vert."""

import math
from typing import Any

from .layout import Composition
from .params import CARD_PIXELS, FadeMotionParams

Pair = tuple[float, float]

PULL = 0.55
HEAD_BLUR, TAIL_BLUR = 0.009, 0.08  # the blur's sigma at each end of the trail at full softness, in frame heights
BLUR_REACH = 3.5  # in sigmas
MIN_TURBULENCE = 0.35
FULL_TURBULENCE_EM = 0.3  # a smaller mark has less turbulence, because its thin streaks would crinkle


def density_of(opacity: float) -> float:
    """Converts an opacity to a density. Densities add up where copies overlap, and their sum covers 1 - exp(-sum)."""
    return -math.log1p(-min(opacity, 0.999))


def direction_of(angle: float) -> Pair:
    return math.cos(math.radians(angle)), math.sin(math.radians(angle))


def copy_uniforms(params: FadeMotionParams, layout: Composition, trail_scale: float) -> dict[str, Any]:
    """The uniforms of copies.glsl. A small mark gets less taper and turbulence, which would distort its short trail."""
    across, down = direction_of(params.angle)
    shortness = min(float(params.length), 1.0)
    calmness = min(max(layout.em / FULL_TURBULENCE_EM, MIN_TURBULENCE), 1.0)
    spread = params.spread * layout.word_scale * shortness
    softness = params.softness * layout.scale
    tail_blur = softness * (HEAD_BLUR + (TAIL_BLUR - HEAD_BLUR) * shortness)
    return {
        "copy_count": float(params.echoes * params.length),
        "copy_step": params.step / CARD_PIXELS,
        "turbulence": params.turbulence / CARD_PIXELS * calmness * shortness,
        "recession": params.depth * layout.word_scale / params.focal,
        "pull": PULL * shortness,
        "trail_scale": trail_scale,
        "direction": (across, down),
        "spread": (spread * down**2, spread * across**2),  # across the trail
        "alpha": float(params.alpha),
        # A short trail already fades directly under the word, so it needs more density to look as bright.
        "exposure": layout.exposure / math.sqrt(shortness),
        "tail_fade": float(params.tail_fade),
        "blur": (softness * HEAD_BLUR, tail_blur),
        "blur_reach": BLUR_REACH * tail_blur,
    }
