"""The colours that the shader draws with: a palette's, or those that hold a brand's colour exactly."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from ...media.planes import LUMA, difference
from ...scene.color import Color
from ...scene.smooth import smoothstep
from .copies import density_of
from .palettes import Palette, Triple, hsl_of, hue_drift, rgb_of
from .params import LISTED_HUE_SHIFT

BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
INK_ALPHA, PAPER_GRAIN, PAPER_GLOW = 0.42, 0.6, 0.35  # times those of light
DARK_GROUND, LIGHT_GROUND = 0.2, 0.8  # in luma. Between them lie the strong colours.
ALIKE, UNLIKE = 0.15, 0.26  # differences between two colours
# The opacity of a trail in the word's own colour, or in a logo's: the word must stand out from it.
LIKE_WORD_OPACITY, LIKE_LOGO_OPACITY = 0.56, 0.8
FAINT_WORD_GLOW = 2.0


class Look(NamedTuple):
    """The fields of `Look` in shaders/fade_motion/composite.glsl. `head` and `tail` are HSL, and other colours RGB."""

    # Light adds to the ground and ink multiplies it. Paint covers it, and so keeps its hue on any ground.
    medium: Literal["add", "ink", "paint"]
    ground: Triple
    head: Triple
    tail: Triple
    bleed: Triple
    halo: Triple
    core: Triple
    pool: Triple
    pool_strength: float
    vignette: Triple
    on_paper: bool
    density: float  # times each copy's `alpha`
    glow: float  # times the bleed, the halo and the leading edge
    opacity: float = 1.0  # the most that the trail reaches
    solid: bool = False  # the word hides all that is under it, and so is exactly `core`


def luma_of(color: Color) -> float:
    return float(LUMA @ color.rgb)


@lru_cache(maxsize=4)
def palette_look(palette: Palette) -> Look:
    is_ink = palette.mode == "ink"
    return Look(
        medium=palette.mode,
        ground=palette.ground.rgb,
        head=palette.head,
        tail=palette.tail,
        bleed=rgb_of(palette.bleed),
        halo=rgb_of(palette.halo),
        core=rgb_of(palette.core),
        pool=palette.pool.rgb,
        pool_strength=palette.pool_strength,
        vignette=palette.vignette.rgb,
        on_paper=is_ink,
        density=INK_ALPHA if is_ink else 1.0,
        glow=PAPER_GLOW if is_ink else 1.0,
    )


def ground_for(color: Color, lightness: float) -> Color:
    """Near black with a trace of the colour, or paper for a mark that is too dark for that."""
    hue, saturation, _ = hsl_of(color)
    if lightness < DARK_GROUND:
        return Color(*rgb_of((hue, saturation * 0.6, 99)))
    return Color(*rgb_of((hue, saturation * 0.3, 4)))


def brand_look(word: Color, trail: Color | None, ground: Color) -> Look:
    """The word in exactly its colour. With no colour of its own, the trail has the word's hue."""
    is_dark, on_paper = luma_of(ground) < DARK_GROUND, luma_of(ground) > LIGHT_GROUND
    # A word that is like its ground, such as navy on black, is read against a stronger glow and trail.
    faintness = _likeness(word.rgb, ground.rgb)
    hue, saturation, lightness = hsl_of(trail or word)
    if trail is None and is_dark:
        lightness = min(lightness, 60)
    elif trail is None and on_paper:
        lightness = min(max(lightness, 36), 60)
    lightness_apart = 45 if on_paper else 72
    lightness += (lightness_apart - lightness) * _likeness((trail or word).rgb, ground.rgb)
    head = rgb_of((hue, saturation, lightness))

    if on_paper:
        density, glow, opacity = INK_ALPHA, PAPER_GLOW, 1.0
    else:
        density, glow, opacity = 1.0, 1.0, _mix(1, LIKE_WORD_OPACITY, _likeness(head, word.rgb))
    return Look(
        medium="paint",
        ground=ground.rgb,
        head=(hue, saturation, lightness),
        tail=(hue_drift(hue), 0, 0),
        bleed=head,
        halo=rgb_of((hue, saturation, min(100, lightness + 12))) if is_dark else head,
        core=word.rgb,
        pool=head,
        pool_strength=0.16 if is_dark else 0.06,
        vignette=(0.5, 0.5, 0.5) if is_dark else WHITE,
        on_paper=on_paper,
        density=_mix(density, 1, faintness),
        glow=_mix(glow * opacity, FAINT_WORD_GLOW, faintness),
        opacity=opacity,
        solid=True,
    )


def _likeness(one: Triple, other: Triple) -> float:
    """1 for colours that can hardly be told apart, and 0 for those that easily can. Lightness counts most."""
    apart = difference(np.array(one, np.float32), np.array(other, np.float32))
    return 1 - float(smoothstep((apart - ALIKE) / (UNLIKE - ALIKE)))


def _mix(start: float, end: float, amount: float) -> float:
    return start + (end - start) * amount


def word_color_for(trail: Color, ground: Color) -> Color:
    """White hot, or on a light ground nearly black."""
    hue, saturation, _ = hsl_of(trail)
    return Color(*rgb_of((hue, saturation * 0.6, 12 if luma_of(ground) > 0.6 else 96)))


class Setting(NamedTuple):
    """All that a look's uniforms depend on, beside the look."""

    hue_shift: float
    alpha: float
    grain: float
    exposure: float
    transparent: bool


@lru_cache(maxsize=4)  # a program does not set again what it is given again
def look_uniforms(name: str, look: Look, setting: Setting) -> Mapping[str, Any]:
    hue_shift, alpha, grain, exposure, transparent = setting
    if transparent:
        no_ground = WHITE if look.medium == "ink" else BLACK
        look = look._replace(ground=no_ground, pool_strength=0.0, vignette=WHITE)
    head = np.array(look.head)
    change = np.array(look.tail) * (hue_shift / LISTED_HUE_SHIFT, 1, 1)
    change[1:] = np.clip(head[1:] + change[1:], 0, 100) - head[1:]
    density = 1.0
    if alpha > 0:
        density = float(density_of(alpha * look.density) / density_of(alpha))
    # A trail that is brightened for thin strokes would drown them in their own colour.
    own_opacity = 1.0 if look.on_paper else LIKE_LOGO_OPACITY / max(exposure, 1) ** 0.6
    fields = {
        "ink": 1.0 if look.medium == "ink" else 0.0,
        "paint": 1.0 if look.medium == "paint" else 0.0,
        "solid": 1.0 if look.solid else 0.0,
        "density": density,
        "opacity": look.opacity,
        "own_opacity": own_opacity,
        "glow": look.glow,
        "grain": grain * (PAPER_GRAIN if look.on_paper else 1.0),
        "head": tuple((head / (360, 100, 100)).tolist()),
        "change": tuple((change / (360, 100, 100)).tolist()),
    }
    for field in ("bleed", "halo", "core", "ground", "pool", "pool_strength", "vignette"):
        fields[field] = getattr(look, field)
    return {f"{name}.{field}": value for field, value in fields.items()}
