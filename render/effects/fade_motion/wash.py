"""Which looks show at a time: the palettes in turn, or the one that the user's own colours make."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...gpu.target import Box
from ...media.material import Mark
from ...media.planes import LUMA
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.cycle import PaletteCycle
from .looks import WHITE, Look, brand_look, ground_for, luma_of, palette_look, word_color_for
from .palettes import Palette, hsl_of
from .params import FadeMotionParams

# Ink is a brand's colour made dark. That loses a colour whose luma is above the first anywhere,
# and one whose lightness is above the second on a ground that the brand chose too.
LOST_IN_INK, LOST_ON_OWN_GROUND = 0.55, 35
MUDDY = 35  # in saturation: the mean of many colours, which no trail should have
FRONT_WIDTH, FRONT_SLANT = 0.6, 0.2  # of a wash, in parts of the frame; composite.glsl is given them too


class Wash(NamedTuple):
    going: Look
    coming: Look
    amount: float

    def parts(self, frame: Size, room: Box) -> list[tuple[Box, "Wash"]]:
        """The room in upright strips, each with its own wash. Only the last, the front, needs both looks."""
        if self.amount == 0:
            return [(room, self)]
        lead = self.amount * (1 + FRONT_WIDTH)
        first = (lead - FRONT_WIDTH - FRONT_SLANT * room.bottom / frame.height) / (1 - FRONT_SLANT)
        last = (lead - FRONT_SLANT * room.top / frame.height) / (1 - FRONT_SLANT)
        front = Box.around(first * frame.width, room.top, last * frame.width, room.bottom)
        strips = (
            (room._replace(left=front.right), Wash(self.going, self.going, 0.0)),
            (room._replace(right=front.left), Wash(self.coming, self.coming, 0.0)),
            (front, self),
        )
        return [(box.within(room), wash) for box, wash in strips if not box.within(room).empty]


class LogoTones(NamedTuple):
    mean: Color
    dark_end: float  # the luma that a tenth of it is darker than


class Looks:
    def __init__(self, layer: Layer, mark: Mark) -> None:
        self._layer = layer
        self._first = layer.params_of(FadeMotionParams)
        self._palettes = self._first.shown_palettes
        self._logo = _tones_of(mark) if mark.logo and self._first.logo_colors else None
        self.cycle = PaletteCycle(layer.clock, len(self._palettes), self._first.palette_seconds)

    def at(self, time: float, params: FadeMotionParams) -> Wash:
        has_own_colors = params.word_color or params.trail_color or self._logo
        if has_own_colors and "palette" not in params.model_fields_set:
            look = self._without_palette(params)
            return Wash(look, look, 0.0)
        going, coming, amount = self._palettes_at(time)
        return Wash(self._with_palette(going, params), self._with_palette(coming, params), amount)

    def _palettes_at(self, time: float) -> tuple[Palette, Palette, float]:
        if self._layer.reduced_motion:
            return self._palettes[0], self._palettes[0], 0.0
        hold_seconds = self.cycle.hold_seconds
        wash_seconds = min(self._first.wash_seconds, hold_seconds)
        # A loop washes home just before its end.
        turn = self.cycle.at(time, loop_lead_seconds=min(1.5 * wash_seconds, (hold_seconds + wash_seconds) / 2))
        going, coming = self._palettes[turn.previous], self._palettes[turn.current]
        if turn.seconds >= wash_seconds or going == coming:
            return coming, coming, 0.0
        return going, coming, turn.seconds / wash_seconds

    def _without_palette(self, params: FadeMotionParams) -> Look:
        ground = params.ground or self._ground(params)
        word, trail = params.word_color, params.trail_color
        if word is None:
            tone = trail or (self._logo and self._logo.mean)
            assert tone
            word = word_color_for(tone, ground)
            if trail or hsl_of(tone)[1] > MUDDY:
                trail = tone
        look = brand_look(word, trail, ground)
        return look._replace(vignette=WHITE) if params.ground else look

    def _ground(self, params: FadeMotionParams) -> Color:
        """By the colours at the start, so that it does not jump when they are keyframed."""
        if self._logo:
            return ground_for(self._logo.mean, self._logo.dark_end)
        if word := self._first.word_color or params.word_color:
            return ground_for(word, luma_of(word))
        trail = self._first.trail_color or params.trail_color
        assert trail
        return ground_for(trail, lightness=1)

    def _with_palette(self, palette: Palette, params: FadeMotionParams) -> Look:
        ground = params.ground or palette.ground
        look = palette_look(palette)._replace(ground=ground.rgb)
        if palette.brand and _loses_its_color(palette, palette.brand, params.ground):
            look = brand_look(palette.brand, None, ground)
        if params.trail_color:
            look = brand_look(Color(*look.core), params.trail_color, ground)._replace(vignette=look.vignette)
        if params.word_color:
            look = look._replace(core=params.word_color.rgb, solid=True)
        return look._replace(vignette=WHITE) if params.ground else look


def _loses_its_color(palette: Palette, brand: Color, own_ground: Color | None) -> bool:
    if own_ground and palette.hidden_on(own_ground):
        return True
    if palette.mode == "add":
        return False
    if own_ground and hsl_of(brand)[2] > LOST_ON_OWN_GROUND:
        return True
    return luma_of(brand) > LOST_IN_INK


@lru_cache(maxsize=8)
def _tones_of(mark: Mark) -> LogoTones:
    assert mark.logo
    pixels = mark.logo.rgba(128, 128).reshape(-1, 4)
    colors = pixels[pixels[:, 3] >= pixels[:, 3].max() / 2, :3]
    return LogoTones(Color(*colors.mean(axis=0).tolist()), float(np.percentile(colors @ LUMA, 10)))
