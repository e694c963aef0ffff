from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from ...scene.color import Color
from ...scene.fields import AUTO, InputFile, color, number, setting
from ...scene.image import Fit, ImageParams
from ...scene.mark import MarkParams
from ...scene.modes import ModeParams
from ...scene.type import Font, font_setting
from ...scene.units import split_list

LOOKS = {"warm": ("#ffe7cc",), "siri": ("#2f6bff", "#9a4dff", "#ff3d9a", "#ff8a4a", "#2fd8ff")}
MOST_COLORS = 16
LONGEST_LABEL = 200
SIDES = "card sides"  # lengths count in the card's short side


def _listed(colors: Any) -> Any:
    if isinstance(colors, str):
        colors = split_list(colors)
    if isinstance(colors, list | tuple) and len(colors) > MOST_COLORS:
        raise ValueError(f"has {len(colors)} colours; the limit is {MOST_COLORS}")
    return colors


def _opaque(colors: tuple[Color, ...]) -> tuple[Color, ...]:
    if see_through := [one.hex for one in colors if one.alpha < 1]:
        raise ValueError(f"{see_through[0]} is not opaque. For a fainter light, lower line, glow, trail and smoke")
    return colors


def _short(label: str) -> str:
    if len(label) > LONGEST_LABEL:
        raise ValueError(f"has {len(label)} characters; the limit is {LONGEST_LABEL}")
    return label.strip()


Ring = Annotated[
    tuple[Color, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str]), AfterValidator(_opaque)
]
Label = Annotated[str, AfterValidator(_short)]


class RelayParams(MarkParams, ImageParams, ModeParams):
    look: Literal["warm", "siri"] = setting("warm", "One warm off-white, or a ring of five colours.", main=True)
    colors: Ring = setting(
        (), "Your own ring in place of the look's: '#f50, gold, teal'. One colour tints.", metavar="LIST", main=True
    )
    bands: float = number(0.55, 0, 8, "More turns of the ring from the card's top to its bottom.")
    cooling: float = number(
        1.2,
        0.1,
        20,
        "A shorter trail: alone, without the line and glow, it halves in 0.693 / cooling s.",
        unit="a second",
        main=True,
        useful=(0.2, 6),
    )
    line: float = number(1, 0, 4, "The thin bright edge.", part=True)
    glow: float = number(1, 0, 4, "The soft light round the edge.", main=True, part=True)
    wobble: float = number(1, 0, 8, "Bends and roughens the edge.", part=True, useful=(0, 4))
    trail: float = number(1, 0, 4, "The warmth left behind.", part=True)
    smoke: float = number(1, 0, 4, "Clouds inside the trail.", part=True)
    shimmer: float = number(1, 0, 4, "Fine sparks in what is still warm.", part=True)
    line_width: float = number(0.004, 0.0005, 0.05, "A thicker edge.", unit=SIDES)
    glow_width: float = number(0.1, 0.01, 1, "A wider glow.", unit=SIDES)
    noise_scale: float = number(1, 0.1, 6, "Smaller clouds and a busier wobble.")
    drift: float = number(1, 0, 10, "Faster smoke, wobble and sparks.")
    tint: float | None = number(
        AUTO,
        0,
        1,
        "Deepens the light where the card is pale, so that it shows. Unset, 1 with an image or logo, else 0.",
    )
    word: Label | None = setting(None, "The text on the card, in place of the label.", metavar="TEXT", main=True)
    label: Label | None = setting(
        None, "As word; may be empty. Unset, relay, or none with an image or logo.", metavar="TEXT"
    )
    image: InputFile | None = setting(None, "A picture or footage that fills the card.", metavar="FILE", main=True)
    fit: Fit = setting("cover", "Crop the image to a card of another shape, or show all of it.")
    font: Font = font_setting("sans")
    font_size: float | None = number(
        AUTO,
        0.01,
        1,
        "Enlarges word and logo, up to 0.8 of the card. Unset, 0.15, or 0.36 for a logo alone.",
        unit=SIDES,
        useful=(0.03, 0.5),
    )
    card: bool = setting(True, "Off, there is only the light, and it fills the frame.")
    card_width: float | None = number(
        AUTO, 0.05, 1, "A wider card. Unset, 0.7, or the image's shape.", unit="frame widths"
    )
    card_height: float | None = number(
        AUTO, 0.05, 1, "A taller card. Unset, 0.6, or the image's shape.", unit="frame heights"
    )
    radius: float | None = number(AUTO, 0, 0.5, "Rounder corners. Unset, 0.075, or 0.025 with an image.", unit=SIDES)
    card_color: Color = color("#000000", "The card.")
    border_color: Color = color("#46464c", "Its two borders, and the wires.")
    label_color: Color = color("#d8d6d2", "The label.")
    ground: Color = color("#0b0b0d", "What is behind the card, or behind the bare light.")
    wires: bool = setting(False, "Each message arrives and leaves as a dot on a wire.")
    strip: bool = setting(False, "Show the 256 slots of the memory strip under the card.")

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        defaults = {"label": "relay", "font_size": 0.15, "tint": 0, "radius": 0.075}
        if "image" in given or "logo" in given:
            defaults |= {"label": "", "tint": 1}
        if "logo" in given and not given.get("word", given.get("label")):
            defaults["font_size"] = 0.36
        if "image" in given:
            return defaults | {"radius": 0.025}
        return defaults | {"card_width": 0.7, "card_height": 0.6}

    @model_validator(mode="after")
    def _wires_have_a_card(self) -> Self:
        if self.wires and not self.card:
            raise ValueError("wires lead to the card, and card is off. Turn wires off, or the card on")
        return self

    @property
    def drawn_text(self) -> str | None:
        if not self.card:
            return None
        return self.label if self.word is None else self.word

    @property
    def em(self) -> float:
        assert self.font_size
        return self.font_size

    @property
    def ring(self) -> tuple[Color, ...]:
        return self.colors or _colors_of(self.look)


@cache
def _colors_of(look: str) -> tuple[Color, ...]:
    return tuple(map(Color.parse, LOOKS[look]))
