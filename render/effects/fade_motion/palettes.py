"""fade-motion's palettes as users write them: a built-in name, a colour, or a table. looks.py fills in the rest."""

import colorsys
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from ...scene.color import Color, color_or_hint, palette_entries
from ...scene.fields import AUTO, Model, number, setting
from ...scene.fields import color as color_setting

MAX_PALETTES = 1000

Triple = tuple[float, float, float]

# The keys of a palette that are derived from its colour unless they are given.
PARTS = ("head", "tail", "bleed", "halo", "core", "pool", "pool_strength", "vignette")


def hsl_of(color: Color) -> Triple:
    """Hue in degrees, and saturation and lightness from 0 to 100."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*color.rgb)
    return hue * 360, saturation * 100, lightness * 100


def rgb_of(hsl: Triple) -> Triple:
    return colorsys.hls_to_rgb(hsl[0] / 360 % 1, hsl[2] / 100, hsl[1] / 100)


def _as_hsl(value: Any) -> Any:
    return hsl_of(Color.parse(value)) if isinstance(value, str) else value


Hsl = Annotated[Triple, BeforeValidator(_as_hsl, json_schema_input_type=Triple | str)]


class Palette(Model):
    """The colours of the word, its trail and the ground. Only `color` or `head` is required."""

    mode: Literal["add", "ink"] = setting("add", "add draws light on a dark ground, and ink draws on a light one.")
    color: Color | None = color_setting(None, "The colour from which the keys that are left out are derived.")
    ground: Color | None = color_setting(AUTO, "The background.")
    head: Hsl | None = setting(AUTO, "The trail next to the word: a CSS colour, or [hue, saturation, lightness].")
    tail: Triple | None = setting(AUTO, "The change in hue, saturation and lightness along the trail.")
    bleed: Hsl | None = setting(AUTO, "The word's wide glow.")
    halo: Hsl | None = setting(AUTO, "The word's narrow glow, and the trail's leading edge.")
    core: Hsl | None = setting(AUTO, "The word itself.")
    pool: Color | None = color_setting(AUTO, "The pool of light behind the word.")
    pool_strength: float | None = number(AUTO, 0, 1, "The strength of the pool of light.")
    vignette: Color | None = color_setting(AUTO, "The colour by which the corners are multiplied.")

    @classmethod
    def of_word(cls, color: Color) -> Self:
        """The palette that draws the word in exactly this colour. It is the same as `ink COLOR`."""
        return cls.model_construct(mode="ink", color=color)

    @model_validator(mode="before")
    @classmethod
    def _as_table(cls, value: Any) -> Any:
        if isinstance(value, str):
            name = value.strip().lower()
            if name in BUILT_IN:
                return dict(zip(("mode", "ground", *PARTS), BUILT_IN[name], strict=True))
            mode = "ink" if name.startswith("ink ") else "add"
            return {"color": color_or_hint(name.removeprefix("ink "), BUILT_IN), "mode": mode}
        if isinstance(value, dict) and "colour" in value:
            raise ValueError("unknown key 'colour'. Did you mean 'color'?")
        match value:
            case {"color": list([int() | float() as hue, int() | float() as saturation, int() | float() as lightness])}:
                return dict(value) | {"color": Color(*rgb_of((hue, saturation, lightness)))}
        return value

    @model_validator(mode="after")
    def _is_visible(self) -> Self:
        if self.color is None and self.head is None:
            raise ValueError("needs a color or a head")
        for name in ("head", "bleed", "halo", "core"):
            if (hsl := getattr(self, name)) and not all(0 <= part <= 100 for part in hsl[1:]):
                raise ValueError(f"{name}: saturation and lightness run from 0 to 100")
        if self.ground and (reason := self.conflict_with(self.ground)):
            raise ValueError(reason)
        return self

    @property
    def base_color(self) -> Color:
        """The colour from which missing keys are derived."""
        return self.color or Color(*rgb_of(self.head or (0, 0, 0)))

    @property
    def has_exact_word(self) -> bool:
        """Whether the word is drawn in exactly `color`, which works on any ground."""
        return self.mode == "ink" and self.color is not None and self.core is None

    def conflict_with(self, ground: Color) -> str | None:
        """Explains why this palette's mode cannot work on a ground, or returns None if it can."""
        if self.mode == "add" and hsl_of(ground)[2] > 50:
            return f"""light cannot show on the light ground {ground.hex}. Use mode = "ink", or 'ink' before a colour"""
        if self.mode == "ink" and hsl_of(ground)[2] < 25:
            return f'ink cannot show on the dark ground {ground.hex}. Use mode = "add", or a plain colour'
        return None


def _as_list(value: Any) -> list[Any]:
    return palette_entries(value, MAX_PALETTES, noun="palettes")


Palettes = Annotated[
    tuple[Palette, ...],
    BeforeValidator(_as_list, json_schema_input_type=str | dict[str, Any] | list[str | dict[str, Any]]),
]

# fmt: off
BUILT_IN: dict[str, tuple[Any, ...]] = {
    # The mode, the ground, and then the keys in PARTS.
    "afterglow": ("add", "#0b0e0c", (132, 46, 52), (26, -14, -26), (150, 45, 40), (146, 60, 62), (140, 34, 93),
                  "#5ed68a", 0.2, "#6b7a70"),
    "graphite": ("ink", "#ffffff", (250, 14, 26), (8, -8, 54), (250, 16, 58), (252, 24, 34), (254, 46, 13),
                 "#7878aa", 0.09, "#f6f5fa"),
    "amber": ("add", "#0d0906", (32, 78, 52), (-14, -18, -28), (28, 70, 42), (36, 88, 62), (44, 60, 94),
              "#ffa842", 0.2, "#7a6a56"),
    "cyanotype": ("ink", "#fdfeff", (205, 58, 30), (-12, -18, 52), (205, 46, 56), (206, 64, 32), (210, 82, 15),
                  "#4084c4", 0.1, "#f2f7fb"),
    "ultramarine": ("add", "#07090f", (224, 64, 54), (26, -16, -30), (228, 58, 44), (220, 78, 66), (210, 46, 94),
                    "#6096ff", 0.2, "#606a86"),
    "rust": ("ink", "#fffdfa", (16, 52, 32), (16, -20, 52), (20, 42, 58), (16, 56, 34), (10, 66, 17),
             "#c66e46", 0.1, "#fbf3ec"),
    "split": ("add", "#0a070c", (318, 62, 54), (-132, -8, -26), (320, 56, 44), (318, 76, 66), (300, 34, 94),
              "#e860d0", 0.19, "#786080"),
}
# fmt: on

# The ground, the trail's head and the word of each built-in palette.
SWATCHES = tuple(
    (ground, *(Color(*rgb_of(hsl)).hex for hsl in (head, core)))
    for _, ground, head, _, _, _, core, *_ in BUILT_IN.values()
)
