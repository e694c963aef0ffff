from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, model_validator

from ...scene.color import Color
from ...scene.fields import AUTO, InputFile, color, number, setting
from ...scene.image import Fit, ImageParams
from ...scene.light import RingParams
from ...scene.modes import ModeParams
from ...scene.type import Font, MarkParams, font_setting

MAX_LABEL_LENGTH = 200
SIDES = "card sides"  # lengths are in units of the card's short side


def _short(label: str) -> str:
    if len(label) > MAX_LABEL_LENGTH:
        raise ValueError(f"has {len(label)} characters; the limit is {MAX_LABEL_LENGTH}")
    return label.strip()


Label = Annotated[str, AfterValidator(_short)]


class RelayParams(MarkParams, ImageParams, RingParams, ModeParams):
    subjects: ClassVar = {
        "Colour": "look colors bands tint",
        "Light": "cooling line glow wobble trail smoke shimmer line_width glow_width noise_scale drift",
        "Card": "card card_color border_color card_width card_height radius wires strip",
    }

    bands: float = number(0.55, 0, 8, "How many times the ring of colours repeats from the card's top to its bottom.")
    cooling: float = number(
        1.2,
        0.1,
        20,
        "How fast the trail fades. Without the line and glow, it halves in 0.693 / cooling seconds.",
        unit="per second",
        main=True,
        useful=(0.2, 6),
    )
    line: float = number(1, 0, 4, "The strength of the thin bright line.", part=True)
    glow: float = number(1, 0, 4, "The strength of the soft light around the line.", main=True, part=True)
    wobble: float = number(1, 0, 8, "How much the line bends and flickers.", part=True, useful=(0, 4))
    trail: float = number(1, 0, 4, "The strength of the light that stays behind the line.", part=True)
    smoke: float = number(1, 0, 4, "The strength of the clouds in the trail.", part=True)
    shimmer: float = number(1, 0, 4, "The strength of the sparks in the trail.", part=True)
    line_width: float = number(0.004, 0.0005, 0.05, "The width of the line.", unit=SIDES)
    glow_width: float = number(0.1, 0.01, 1, "The width of the glow.", unit=SIDES)
    noise_scale: float = number(1, 0.1, 6, "Higher values make the clouds and the wobble finer.")
    drift: float = number(1, 0, 10, "The speed of the smoke, wobble and sparks.")
    tint: float | None = number(
        AUTO, 0, 1, "Deepens the light so that it shows on pale colours. auto is 1 with an image, logo or pale card."
    )
    label: Label | None = setting(None, "Another name for word.", metavar="TEXT")
    word: Label | None = setting(
        None,
        'The text on the card, which may be empty. If it is left out, "relay" is drawn, unless there is an image or logo.',
        metavar="TEXT",
        main=True,
    )
    image: InputFile | None = setting(None, "An image or footage that fills the card.", metavar="FILE", main=True)
    fit: Fit = setting("cover", "Crop the image to fill a card of another shape, or show all of it.")
    font: Font = font_setting("sans")
    font_size: float = number(
        AUTO,
        0.01,
        1,
        "The size of the word and logo, which span at most 0.8 of the card. auto is 0.15, or 0.36 for a logo alone.",
        unit=SIDES,
        useful=(0.03, 0.5),
        needs="word|label|logo",
    )
    card: bool = setting(True, "Draw the card. Without it, the light fills the frame.")
    card_width: float | None = number(
        AUTO, 0.05, 1, "The card's width. auto is 0.7, or follows the image's shape.", unit="frame widths", needs="card"
    )
    card_height: float | None = number(
        AUTO,
        0.05,
        1,
        "The card's height. auto is 0.6, or follows the image's shape.",
        unit="frame heights",
        needs="card",
    )
    radius: float = number(
        AUTO, 0, 0.5, "The corners' radius. auto is 0.075, or 0.025 with an image.", unit=SIDES, needs="card"
    )
    card_color: Color | None = color(
        AUTO, "The card's colour. auto is black, or pale under a dark label, light or image.", needs="card"
    )
    border_color: Color = color("#46464c", "The colour of the card's two borders and of the wires.", needs="card")
    label_color: Color | None = color(
        AUTO,
        "The word's colour. auto is light grey, or nearly black on a pale card.",
        label="Text colour",
        needs="word|label",
    )
    ground: Color | None = color(AUTO, "The background. auto is #0b0b0d; with no card, it adapts as card_color does.")
    wires: bool = setting(False, "Show each message arriving and leaving as a dot on a wire.")
    strip: bool = setting(False, "Show the 256 slots of the memory strip under the card.", main=True)

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        word = given.get("word", given.get("label", "" if given.keys() & {"image", "logo"} else "relay"))
        defaults = {"word": word, "font_size": 0.36 if "logo" in given and not word else 0.15}
        if "image" in given:
            return defaults | {"radius": 0.025}
        return defaults | {"radius": 0.075, "card_width": 0.7, "card_height": 0.6}

    @model_validator(mode="after")
    def _wires_have_a_card(self) -> Self:
        if self.wires and not self.card:
            raise ValueError("wires lead to the card, and card is off. Turn wires off, or the card on")
        return self

    @property
    def drawn_text(self) -> str | None:
        return self.word if self.card else None
