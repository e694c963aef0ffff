from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from ...scene.color import Color
from ...scene.fields import AUTO, InputFile, color, number, setting
from ...scene.image import ImageParams
from ...scene.light import SHORT_SIDES, GlowParams
from ...scene.modes import ModeParams
from ...scene.type import Font, MarkParams, Word, font_setting

MARK = "word|logo"


class OutlineParams(MarkParams, ImageParams, GlowParams, ModeParams):
    subjects: ClassVar = {
        "Drawing on": "draw_seconds overlap fill_seconds fill",
        "Light": "glow line_width glow_width base trail cooling lap_seconds lights bands",
        "Shape": "margin radius",
    }

    word: Word | None = setting(None, "Text to draw on and fill.", metavar="TEXT", main=True)
    font: Font = font_setting("sans-bold")
    image: InputFile | None = setting(None, "An image or footage to show inside the border.", metavar="FILE", main=True)
    margin: float | None = number(
        AUTO,
        0,
        0.45,
        "The space around the border or mark. auto is 0.1, but 0.22 for a full-frame mark and 0 for a layer's empty border.",
        unit=SHORT_SIDES,
        fixed=True,
    )
    radius: float | None = number(
        AUTO,
        0,
        0.5,
        "The radius of the border's corners. auto is the layer's own radius, or else 0.03.",
        unit=SHORT_SIDES,
        fixed=True,
    )
    line_width: float | None = number(
        AUTO, 0.0005, 0.05, "The width of the line. auto is 0.004, or more in a small layer.", unit=SHORT_SIDES
    )
    glow_width: float | None = number(  # type: ignore[assignment]
        AUTO, 0.01, 0.2, "The width of the glow. auto is 0.05, or more in a small layer.", unit=SHORT_SIDES
    )
    base: float = number(AUTO, 0, 1, "The line's strength where it is cold. auto is 0.16, or 0.6 on a mark.", part=True)
    trail: float = number(1, 0, 4, "The strength of the light that stays behind each head.", part=True)
    cooling: float = number(
        1.2,
        0.1,
        20,
        "How fast the trail fades. It halves in 0.693 / cooling seconds.",
        unit="per second",
        useful=(0.2, 6),
    )
    lap_seconds: float = number(
        AUTO,
        0,
        120,
        "The time in which the steady lights go round. 0 turns them off. auto is 5, or 0 on a mark.",
        unit="seconds",
        fixed=True,
        useful=(0, 12),
    )
    lights: int = number(2, 1, 8, "The number of steady lights.", fixed=True)
    draw_seconds: float = number(
        2.2,
        0,
        60,
        "The time in which a mark is drawn on.",
        unit="seconds",
        fixed=True,
        main=True,
        useful=(0, 6),
        needs=MARK,
    )
    overlap: float = number(
        0.5, 0, 1, "0 draws a mark's contours one after another, and 1 draws them all at once.", needs=MARK
    )
    fill_seconds: float = number(
        0.9, 0, 60, "The time in which the drawn mark fills.", unit="seconds", fixed=True, useful=(0, 3), needs=MARK
    )
    fill: float = number(
        1, 0, 1, "The opacity of the mark's fill. With 0, the lines stay lit instead.", part=True, needs=MARK
    )
    fill_color: Color | None = color(
        AUTO, "The word's colour. auto is white, or nearly black on a pale ground.", needs=MARK
    )

    @classmethod
    def defaults_for(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"base": 0.6, "lap_seconds": 0} if given.keys() & {"word", "logo"} else {"base": 0.16, "lap_seconds": 5}

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if self.image and (self.word or self.logo):
            raise ValueError("outlines either an image, or a word and logo. Put the other in a layer of its own")
        return self
