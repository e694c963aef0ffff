"""Turns a palette into a look: the complete set of colours and strengths that the shader draws with."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import smoothstep
from ...media.planes import LUMA, color_distance
from ...scene.color import Color
from ..kit.contrast import BLACK, WHITE, is_dark, luminance
from .copies import density_of
from .palettes import PARTS, Palette, Triple, hsl_of, rgb_of
from .params import USUAL_HUE_SHIFT

# On paper, each copy's alpha, the grain and the glow are scaled by these.
PAPER_ALPHA, PAPER_GRAIN, PAPER_GLOW = 0.42, 0.6, 0.35
# In luma. A ground between the two is a strong colour, on which the trail neither glows nor thins out like ink.
DARK_GROUND, PAPER_GROUND = 0.2, 0.8
SIMILAR, DISTINCT = 0.15, 0.26  # distances between two colours
# A trail in the colour of the word, or of a logo, is limited to this opacity, so that the mark stands out from it.
WORD_COLORED_OPACITY, LOGO_COLORED_OPACITY = 0.56, 0.8
FAINT_WORD_GLOW = 2.0
MID_LUMINANCE = 0.2  # contrasts by more than 4 with both black and white


class Look(NamedTuple):
    """All the colours and strengths of one palette. `head` and `tail` are HSL, and the other colours RGB."""

    # "add" adds light to the ground and "ink" multiplies it. "paint" covers it, and so keeps its hue on any ground.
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
    density: float  # multiplies each copy's `alpha`
    glow: float  # multiplies the bleed, the halo and the leading edge
    opacity: float  # the highest opacity that the trail reaches
    solid: bool  # whether the word is opaque, and therefore exactly `core`


@lru_cache(maxsize=16)
def look_of(palette: Palette, word: Color | None, trail: Color | None, ground: Color) -> Look:
    """Completes a palette as a look. `word` and `trail` are exact colours that override the palette's."""
    parts = {name: getattr(palette, name) for name in PARTS if getattr(palette, name) is not None}
    parts |= {name: rgb_of(parts[name]) for name in ("bleed", "halo", "core") if name in parts}
    parts |= {name: parts[name].rgb for name in ("pool", "vignette") if name in parts}
    own_core = parts.pop("core", None)
    if palette.has_exact_word:
        word = word or palette.color
    core = word or (Color(*own_core) if own_core else word_color_for(palette.base_color, ground))

    if trail:
        parts = {name: value for name, value in parts.items() if name == "vignette"}
    if trail or palette.has_exact_word:
        look = _painted_look(core, trail or palette.base_color, ground, is_exact_trail=trail is not None)
    else:
        look = _blended_look(palette, core, ground)._replace(solid=word is not None)
    return look._replace(**parts)


def _base_look(core: Color, head: Triple, ground: Color) -> Look:
    """A look in `paint` mode, in which the glow and the pool of light take the colour of the trail's head."""
    luma = LUMA @ ground.rgb
    glows, on_paper = luma < DARK_GROUND, bool(luma > PAPER_GROUND)
    hue, saturation, lightness = head
    return Look(
        medium="paint",
        ground=ground.rgb,
        head=head,
        # As they darken, orange and yellow turn olive unless they drift towards red.
        tail=(-14 if 10 < hue % 360 < 75 else 16, 0, 0),
        bleed=rgb_of(head),
        halo=rgb_of((hue, saturation, min(100, lightness + 12)) if glows else head),
        core=core.rgb,
        pool=rgb_of(head),
        pool_strength=0.18 if glows else 0.06,
        vignette=(0.48, 0.48, 0.48) if glows else WHITE.rgb,
        on_paper=on_paper,
        density=PAPER_ALPHA if on_paper else 1.0,
        glow=PAPER_GLOW if on_paper else 1.0,
        opacity=1.0,
        solid=True,
    )


def _blended_look(palette: Palette, core: Color, ground: Color) -> Look:
    """The look of a palette whose mode is `light` (added to the ground) or `ink` (multiplied with it).

    Its colours have the palette's hue, and the same relative strengths as in the built-in palettes. Greys stay grey.
    """
    is_ink = palette.mode == "ink"
    hue, saturation, _ = hsl_of(palette.base_color)
    look = _base_look(core, (hue, 0.95 * min(saturation, 85), 34 if is_ink else 53), ground)
    return look._replace(
        medium=palette.mode,
        tail=(look.tail[0], -saturation / 6, 48 if is_ink else -27),
        on_paper=is_ink,
        density=PAPER_ALPHA if is_ink else 1.0,
        glow=PAPER_GLOW if is_ink else 1.0,
    )


def _painted_look(word: Color, trail: Color, ground: Color, is_exact_trail: bool) -> Look:
    """An opaque word over a trail whose lightness and opacity keep both the trail and the word visible."""
    luma = LUMA @ ground.rgb
    hue, saturation, lightness = hsl_of(trail)
    if not is_exact_trail and luma < DARK_GROUND:
        lightness = min(lightness, 60)
    elif not is_exact_trail and luma > PAPER_GROUND:
        lightness = min(max(lightness, 36), 60)
    lightness = _mix(lightness, 45 if luma > PAPER_GROUND else 72, similarity(trail.rgb, ground.rgb))
    look = _base_look(word, (hue, saturation, lightness), ground)
    opacity = 1.0 if look.on_paper else _mix(1, WORD_COLORED_OPACITY, similarity(look.bleed, word.rgb))
    # A word that resembles its ground, such as navy on black, is read against a stronger glow and trail.
    faintness = similarity(word.rgb, ground.rgb)
    return look._replace(
        density=_mix(look.density, 1, faintness),
        glow=_mix(look.glow * opacity, FAINT_WORD_GLOW, faintness),
        opacity=opacity,
    )


def tinted_ground(color: Color, *, paper: bool) -> Color:
    """Nearly black, or nearly white paper, with a trace of this colour."""
    hue, saturation, _ = hsl_of(color)
    return Color(*rgb_of((hue, saturation * 0.6, 99) if paper else (hue, saturation * 0.33, 4)))


def word_color_for(trail: Color, ground: Color) -> Color:
    """Nearly white on a dark ground, and nearly black on a light one, with a trace of the trail's colour."""
    hue, saturation, _ = hsl_of(trail)
    return Color(*rgb_of((hue, min(saturation, 85) * 0.6, 95 if is_dark(ground) else 12)))


@lru_cache(maxsize=16)
def mid_tone(color: Color) -> Color:
    """The shade of this hue that is readable on both dark and light grounds."""
    hue, saturation, _ = hsl_of(color)
    shades = [rgb_of((hue, min(1.25 * saturation, 100), lightness)) for lightness in range(20, 80)]
    return Color(*shades[int(np.abs(luminance(shades) - MID_LUMINANCE).argmin())])


def similarity(one: Triple, other: Triple) -> float:
    """1 for colours that can hardly be told apart, and 0 for colours that easily can."""
    distance = color_distance(np.array(one, np.float32), np.array(other, np.float32))
    return 1 - float(smoothstep((distance - SIMILAR) / (DISTINCT - SIMILAR)))


def _mix(start: float, end: float, amount: float) -> float:
    return start + (end - start) * amount


class LookSettings(NamedTuple):
    """Everything besides the look itself that its texels depend on."""

    hue_shift: float
    alpha: float
    grain: float
    exposure: float
    transparent: bool


Texels = tuple[tuple[float, ...], ...]


@lru_cache(maxsize=4)  # returning the same object again lets the program skip setting the uniform
def look_table(looks: tuple[Look, ...], settings: LookSettings) -> Texels:
    return tuple(texel for look in looks for texel in look_texels(look, settings))


@lru_cache(maxsize=32)
def look_texels(look: Look, settings: LookSettings) -> Texels:
    """The look as eight vectors, each of a colour and a strength, which looks.glsl unpacks."""
    hue_shift, alpha, grain, exposure, transparent = settings
    if transparent:
        neutral = WHITE if look.medium == "ink" else BLACK
        look = look._replace(ground=neutral.rgb, pool_strength=0.0, vignette=WHITE.rgb)
    head = np.array(look.head)
    change = np.array(look.tail) * (hue_shift / USUAL_HUE_SHIFT, 1, 1)
    change[1:] = np.clip(head[1:] + change[1:], 0, 100) - head[1:]
    # The trail of thin strokes has a higher exposure, and at full opacity it would drown them in their own colour.
    own_opacity = 1.0 if look.on_paper else LOGO_COLORED_OPACITY / max(exposure, 1) ** 0.6
    texels = (
        (*head / (360, 100, 100), density_of(alpha * look.density) / density_of(alpha) if alpha else look.density),
        (*change / (360, 100, 100), look.opacity),
        (*look.bleed, own_opacity),
        (*look.halo, look.glow),
        (*look.core, look.solid),
        (*look.ground, grain * (PAPER_GRAIN if look.on_paper else 1.0)),
        (*look.pool, look.pool_strength),
        (*look.vignette, {"add": 0, "ink": 1, "paint": -1}[look.medium]),
    )
    return tuple(tuple(map(float, texel)) for texel in texels)
