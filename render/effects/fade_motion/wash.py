"""Chooses the looks that show at each time. Palettes take turns, and a wash is the wipe from one to the next."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...gpu.recorder import ramp
from ...media.material import Logo
from ...media.planes import LUMA
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.signal import Signal
from ..kit import contrast
from ..kit.contrast import BLACK, DARK_TEXT, WHITE
from ..kit.cycle import PaletteCycle
from .looks import DARK_GROUND, Look, look_of, mid_tone, similarity, tinted_ground, word_color_for
from .palettes import BUILT_IN, Palette, hsl_of
from .params import HOLD_SECONDS, FadeMotionParams

MIN_HOLD_SECONDS = 0.5  # the automatic hold is never shortened further to fit a loop
MUDDY_SATURATION = 35  # the mean of a logo's many colours is duller than this, and would make an ugly trail
MOSTLY = 0.85  # a backdrop counts as dark, or as light, if at least this share of it always is
LOOK_SLOTS = 16  # the looks that the shader holds at once


class Wash(NamedTuple):
    going: Look
    coming: Look
    amount: float | None  # from 0 to 1, or None outside a wash
    looks: tuple[Look, ...]  # one for each slot of the shader's table
    uniforms: dict[str, Any]  # with which the shaders choose the same two looks and the same amount


class LogoColors(NamedTuple):
    mean: Color
    dark_luma: float  # a tenth of the logo is darker than this


class LookSchedule:
    """The looks of one layer over time.

    The "page" is the colour that the word is seen against when that is not a palette's own ground: the user's `ground`,
    or the backdrop of a transparent layer. `word_region` is the part of the layer that the word covers.
    """

    def __init__(self, layer: Layer, logo: Logo | None, word_region: contrast.Region) -> None:
        self._layer = layer
        self._params = params = layer.params_of(FadeMotionParams)
        self._logo = _colors_of(logo) if logo and params.logo_colors else None
        self.page = _page_of(layer, word_region)
        self._knows_ground = self.page is not None or not layer.transparent
        self._palettes = self._choose_palettes()
        self._own_ground = self._ground_for_own_colors()
        self.cycle = palette_cycle(layer, len(self._palettes))
        hold_seconds = self.cycle.hold_seconds
        self._wash_seconds = min(params.wash_seconds, hold_seconds)
        # A loop washes back to its first palette just before it ends.
        self._loop_lead_seconds = min(1.5 * self._wash_seconds, (hold_seconds + self._wash_seconds) / 2)

    def at(self, time: float, params: FadeMotionParams) -> Wash:
        """The table of looks for a time. It holds all the palettes if it can, so that a live scene can cycle without end."""
        cycle, count = self.cycle, len(self._palettes)
        turns = 0.0 if self._layer.reduced_motion else cycle.turns_at(time, self._loop_lead_seconds)
        turn = cycle.turn_at(max(turns, 0))
        if params.palette is None and (params.word_color or params.trail_color or self._logo):
            ground = self.page or self._own_ground.at(self._layer.clock.wrap(time))
            looks = [self._look_of_own_colors(params, ground)] * LOOK_SLOTS
            count = 1
        else:
            looks = [self._look(self._palettes[0], params)] * LOOK_SLOTS
            for index in range(1, count) if count <= LOOK_SLOTS else turn[:3]:
                looks[look_slot(index)] = self._look(self._palettes[index], params)

        # The shaders have less precision, so for them a wash may last a little longer.
        is_washing = count > 1 and turn.previous != turn.current and turn.seconds < 1.001 * self._wash_seconds
        uniforms = {
            "palette_count": count,
            "turn_count": cycle.turns,
            "turn": ramp(turns, cycle.turns, whole=True),
            "turns_elapsed": ramp(turns),
            "turn_fraction": ramp(turns, 1),
            "wash_fraction": self._wash_seconds / cycle.hold_seconds,
        }
        amount = min(turn.seconds / self._wash_seconds, 1) if is_washing else None
        return Wash(looks[look_slot(turn.previous)], looks[look_slot(turn.current)], amount, tuple(looks), uniforms)

    def _choose_palettes(self) -> list[Palette]:
        """The user's palettes, or the built-in ones that suit the page. One that would vanish there is repainted."""
        page = self.page
        if self._params.palette:
            return [_repainted(one) if page and not _shows_on(one, page) else one for one in self._params.palette]
        built_in = [Palette.model_validate(name) for name in BUILT_IN]
        light = [palette for palette in built_in if palette.mode == "add"]
        if not self._knows_ground:
            return [_repainted(palette) for palette in light]
        if page is None:
            return built_in
        showing = [palette for palette in built_in if _shows_on(palette, page)]
        return light if light[0] in showing or not showing else showing

    def _look(self, palette: Palette, params: FadeMotionParams, ground: Color | None = None) -> Look:
        ground = self.page or ground or palette.ground
        ground = ground or tinted_ground(palette.base_color, paper=palette.mode == "ink")
        look = look_of(palette, params.word_color, params.trail_color, ground)
        return look._replace(vignette=WHITE.rgb) if self.page else look

    def _look_of_own_colors(self, params: FadeMotionParams, ground: Color) -> Look:
        """The look when no palette is given, made from `word_color`, `trail_color` and a logo's colours."""
        if params.word_color:
            return self._look(Palette.of_word(params.word_color), params, ground)
        base = params.trail_color or (self._logo and self._logo.mean)
        assert base
        if hsl_of(base)[1] > MUDDY_SATURATION:
            params = params.model_copy(update={"trail_color": base})
        word = word_color_for(base, ground) if self._knows_ground else mid_tone(base)
        return self._look(Palette.of_word(word), params, ground)

    def _ground_for_own_colors(self) -> Signal:
        """Nearly black, or paper for colours that are too dark to show on that."""
        if self._logo:
            return Signal(tinted_ground(self._logo.mean, paper=self._logo.dark_luma < DARK_GROUND))
        word = self._layer.signals["word_color"]
        if first := next(filter(None, word.values), None):
            return contrast.contrasting(word, tinted_ground(first, paper=False), tinted_ground(first, paper=True))
        trail = next(filter(None, self._layer.signals["trail_color"].values), BLACK)
        return Signal(tinted_ground(trail, paper=similarity(trail.rgb, BLACK.rgb) > 0.5))


def look_slot(palette: int) -> int:
    """A turn's place in the table of looks. The first palette has its own, because in a loop it may follow any other."""
    return palette and 1 + (palette - 1) % (LOOK_SLOTS - 1)


def palette_cycle(layer: Layer, count: int) -> PaletteCycle:
    """When each palette shows. With `palette_seconds` on auto, a loop has time for all that the user listed."""
    params = layer.params_of(FadeMotionParams)
    hold_seconds = HOLD_SECONDS
    if params.palette and layer.clock.loop:
        hold_seconds = min(HOLD_SECONDS, max(layer.clock.span / count, MIN_HOLD_SECONDS))
    return PaletteCycle(layer.clock, count, params.palette_seconds or hold_seconds)


def _page_of(layer: Layer, word_region: contrast.Region) -> Color | None:
    """The colour that the word is seen against. None if it is a palette's own ground, or is both dark and light."""
    samples = contrast.backdrop_samples(layer, word_region)
    if not samples:
        return layer.params_of(FadeMotionParams).ground
    is_even = any(contrast.readable_shares(word, samples).min() >= MOSTLY for word in (WHITE, DARK_TEXT))
    return contrast.typical_color(samples) if is_even else None


def _shows_on(palette: Palette, page: Color) -> bool:
    word = DARK_TEXT if palette.mode == "ink" else WHITE
    return palette.has_exact_word or (contrast.is_readable(word, page) and not palette.conflict_with(page))


def _repainted(palette: Palette) -> Palette:
    """An opaque word in the user's colour, or in a shade of the palette's hue that shows on any ground."""
    return Palette.of_word(palette.color or mid_tone(palette.base_color)).model_copy(update={"ground": BLACK})


@lru_cache(maxsize=8)
def _colors_of(logo: Logo) -> LogoColors:
    pixels = logo.rgba(128, 128).reshape(-1, 4)
    colors = pixels[pixels[:, 3] >= pixels[:, 3].max() / 2, :3]
    return LogoColors(Color(*colors.mean(axis=0).tolist()), float(np.percentile(colors @ LUMA, 10)))
