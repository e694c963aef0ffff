"""Which palettes show at a time, and what the shader needs of each."""

from typing import Any

import numpy as np

from ...scene.scene import Scene
from .copies import INK_ALPHA, density_of
from .palettes import Palette, rgb_of
from .params import LISTED_HUE_SHIFT, FadeMotionParams

PAPER_GRAIN, PAPER_SOFT_LAYERS = 0.6, 0.35


def turns_in_a_loop(scene: Scene, params: FadeMotionParams) -> int:
    return max(1, round(scene.clock.span / params.palette_seconds))


def palettes_at(scene: Scene, params: FadeMotionParams, time: float) -> tuple[Palette, Palette, float]:
    """The palette that is going, the one that is coming, and how far the wash between them is."""
    palettes, hold, clock = params.shown_palettes, params.palette_seconds, scene.clock
    if scene.reduced_motion:
        return palettes[0], palettes[0], 0.0
    if clock.loop:
        # A loop takes as many palettes as fit, and washes home just before its end.
        turns = turns_in_a_loop(scene, params)
        hold = clock.span / turns
        palettes = tuple(palettes[turn % len(palettes)] for turn in range(turns))
        wash_seconds = min(params.wash_seconds, hold)
        time = clock.wrap(time) - scene.start + min(1.5 * wash_seconds, (hold + wash_seconds) / 2)
    turn, since = divmod(time, hold)
    going, coming = (palettes[max(int(turn) - back, 0) % len(palettes)] for back in (1, 0))
    wash_seconds = min(params.wash_seconds, hold)
    if since >= wash_seconds or going == coming:
        return coming, coming, 0.0
    return going, coming, since / wash_seconds


def palette_uniforms(name: str, palette: Palette, params: FadeMotionParams, transparent: bool) -> dict[str, Any]:
    """The fields of `Palette` in shaders/fade_motion/composite.glsl."""
    ink = palette.mode == "ink"
    head = np.array(palette.head)
    change = np.array(palette.tail) * (params.hue_shift / LISTED_HUE_SHIFT, 1, 1)
    change[1:] = np.clip(head[1:] + change[1:], 0, 100) - head[1:]
    fields = {
        "ink": float(ink),
        "density": float(density_of(params.alpha * INK_ALPHA) / density_of(params.alpha))
        if ink and params.alpha
        else 1,
        "soft": PAPER_SOFT_LAYERS if ink else 1.0,
        "grain": params.grain * (PAPER_GRAIN if ink else 1.0),
        "head": head / (360, 100, 100),
        "change": change / (360, 100, 100),
        **{layer: rgb_of(getattr(palette, layer)) for layer in ("bleed", "halo", "core")},
        "ground": (float(ink),) * 3 if transparent else palette.ground.rgb,
        "pool": palette.pool.rgb,
        "pool_strength": 0.0 if transparent else palette.pool_strength,
        "vignette": (1.0,) * 3 if transparent else palette.vignette.rgb,
    }
    return {f"{name}.{field}": value for field, value in fields.items()}
