"""The parameters that effects share for the colours and the glow of their light."""

from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator

from .color import Color, palette_entries
from .fields import AUTO, Params, color, number, setting

LOOKS = {"warm": ("#ffe7cc",), "siri": ("#2f6bff", "#9a4dff", "#ff3d9a", "#ff8a4a", "#2fd8ff")}
MAX_COLORS = 16
SHORT_SIDES = "short sides"

Look = Literal["warm", "siri"]


def _listed(value: Any) -> list[Any]:
    return palette_entries(value, MAX_COLORS, min_count=0)


def _opaque(colors: tuple[Color, ...]) -> tuple[Color, ...]:
    if see_through := [one.hex for one in colors if one.alpha < 1]:
        raise ValueError(f"{see_through[0]} is not opaque. For a fainter light, lower glow and the other strengths")
    return colors


Ring = Annotated[
    tuple[Color, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str]), AfterValidator(_opaque)
]


def look_setting(default: Look) -> Any:
    """The `look` parameter, for an effect that overrides its default."""
    return setting(default, "warm is one off-white, and siri a ring of five colours.", main=True)


class RingParams(Params):
    """Base class for the parameters of a light that has one colour, or cycles through a ring of them."""

    brand_color: ClassVar = "colors"

    look: Look = look_setting("warm")
    colors: Ring | None = setting(
        AUTO, "The light's colours, such as '#f50, gold, teal'. auto uses those of look.", metavar="LIST", main=True
    )

    @property
    def ring(self) -> tuple[Color, ...]:
        """The colours that the light cycles through."""
        return self.colors or _colors_of(self.look)


class GlowParams(RingParams):
    """Base class for the parameters of an effect that draws glowing strokes with effects/kit/glow.py."""

    bands: float = number(0.5, 0, 8, "How many times the ring of colours repeats across the shape.", useful=(0, 3))
    glow: float = number(1, 0, 4, "The strength of the soft light around the strokes.", main=True, part=True)
    glow_width: float = number(0.05, 0.01, 0.2, "The width of the glow.", unit=SHORT_SIDES)
    ground: Color | None = color(AUTO, "The background. auto is nearly black, or pale if the other colours are dark.")


@cache
def _colors_of(look: str) -> tuple[Color, ...]:
    return tuple(map(Color.parse, LOOKS[look]))
