from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from ...scene.color import Color
from ...scene.fields import AUTO, color, number, setting
from ...scene.modes import ModeParams
from ...scene.type import Font, MarkParams, Word, font_setting
from .palettes import BUILT_IN, SWATCHES, Palettes

CARD_PIXELS = 620  # the number of "card px", the unit of the trail's lengths, in the frame's height
USUAL_FONT_SIZE = 0.38
USUAL_HUE_SHIFT = 26
HOLD_SECONDS = 2.0


class FadeMotionParams(MarkParams, ModeParams):
    brand_color: ClassVar = "palette"
    subjects: ClassVar = {
        "Text": "x y",
        "Colour": "wash_seconds hue_shift",
        "Trail": "length softness angle echoes step alpha focal depth tail_fade spread turbulence fringe grain exact",
    }

    word: Word | None = setting(
        None, 'The text. If it is left out, "motion" is drawn, unless there is a logo.', metavar="TEXT", main=True
    )
    logo_colors: bool = setting(False, "Draw the logo and its trail in the logo's own colours.")
    font: Font = font_setting("pixel")
    font_size: float = number(
        USUAL_FONT_SIZE,
        0.02,
        1,
        "The size of the word. A word that would span over 0.72 of the width is made smaller.",
        unit="frame heights",
        fixed=True,
        useful=(0.05, 0.7),
    )
    x: float | None = number(
        AUTO,
        -1,
        2,
        "The word's centre from the left. auto leaves room for the trail.",
        unit="frame widths",
        useful=(0, 1),
    )
    y: float | None = number(
        AUTO,
        -1,
        2,
        "The word's centre from the top. auto leaves room for the trail.",
        unit="frame heights",
        useful=(0, 1),
    )
    word_color: Color | None = color(
        AUTO, "The exact colour of the word. auto follows the palette.", main=True, label="Text colour"
    )
    trail_color: Color | None = color(
        AUTO, "The colour of the trail next to the word. auto follows the palette, or else word_color."
    )
    palette: Palettes | None = setting(
        AUTO,
        "The palettes to show in turn: names, or a colour such as '#ff5500' ('ink #ff5500' on paper). "
        "auto is the built-in palettes that suit the ground.",
        metavar="LIST",
        main=True,
        examples=(*BUILT_IN,),
        swatches=SWATCHES,
    )
    ground: Color | None = color(
        AUTO, "The colour of your page, without a vignette. auto is each palette's own ground.", fixed=True
    )
    palette_seconds: float | None = number(
        AUTO,
        0.1,
        3600,
        f"How long each palette shows. auto is {HOLD_SECONDS:g}, or less to fit your palettes into a loop.",
        unit="s",
        fixed=True,
        useful=(0.1, 6),
    )
    wash_seconds: float = number(0.34, 0, 60, "How long the change between two palettes takes.", unit="s", fixed=True)
    length: float = number(
        1, 0.1, 3, "Scales the trail's length, and keeps its brightness.", main=True, useful=(0.2, 1.6)
    )
    softness: float = number(0, 0, 1, "Blurs the trail's streaks into a glow, and keeps its brightness.", main=True)
    echoes: int = number(210, 1, 2000, "The number of copies of the word in the trail.", useful=(20, 600))
    step: float = number(
        1.5, 0, 50, "The distance between copies. Above about 2, they show one by one.", unit="card px", useful=(0, 5)
    )
    alpha: float = number(0.028, 0, 1, "The opacity of each copy.", useful=(0, 0.1))
    angle: float = number(
        90,
        -3600,
        3600,
        "The trail's direction, clockwise from the right; 90 is down.",
        unit="degrees",
        main=True,
        useful=(-90, 270),
    )
    focal: float = number(
        1.6, 0.1, 20, "The focal length. A longer one makes the trail taper less.", unit="frame heights"
    )
    depth: float = number(2.4, 0, 20, "How fast the copies recede, which makes the trail taper.")
    tail_fade: float = number(0.7, 0, 1, "The share of the trail that fades out. At 0, the last copy is visible.")
    spread: float = number(0.22, -0.9, 4, "How much the trail widens towards its end.", useful=(-0.9, 2))
    turbulence: float = number(16, 0, 200, "How far the end of the trail sways.", unit="card px", useful=(0, 80))
    hue_shift: float = number(
        USUAL_HUE_SHIFT,
        -180,
        180,
        "Scales the change of hue along the trail; 26 is the palette's own.",
        useful=(-120, 120),
    )
    fringe: float = number(0.045, 0, 0.5, "Separates red from blue along the trail.")
    grain: float = number(0.02, 0, 0.3, "The strength of the film grain.")
    exact: bool = setting(False, "Evaluate every copy at every pixel. This is the slow reference renderer.")

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return {} if "logo" in given else {"word": "motion"}

    @model_validator(mode="after")
    def _palettes_suit_the_ground(self) -> Self:
        """Refuses a palette whose fixed colours cannot work on the ground. One given as a colour adapts to any ground."""
        for palette in self.palette or ():
            if self.ground and not palette.color and (reason := palette.conflict_with(self.ground)):
                raise ValueError(reason)
        return self
