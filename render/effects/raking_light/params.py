from typing import ClassVar, Literal, Self

from pydantic import model_validator

from ...scene.color import Color
from ...scene.fields import AUTO, InputFile, color, number, setting
from ...scene.type import Font, MarkParams, Word, font_setting

ReliefKind = Literal["mark", "heights"]
LEGIBLE_AWAKE = 0.3


class RakingLightParams(MarkParams):
    brand_color: ClassVar = "wall"
    subjects: ClassVar = {
        "Image": "relief relief_kind",
        "Light": "light_angle light_height awake ambient",
        "Relief": "depth_awake depth_asleep scale invert grain tilt",
        "Trail": "brush strength life_seconds persistence trail_rate touch exact",
    }

    relief: InputFile | None = setting(
        None, "A height map or a logo to carve instead of the rosette. It is ignored if logo is set.", metavar="IMAGE"
    )
    relief_kind: ReliefKind | None = setting(
        AUTO, "Whether relief is a logo (mark) or a height map. auto detects it.", needs="relief"
    )
    word: Word | None = setting(None, "Text to carve instead of the rosette.", metavar="TEXT", main=True)
    font: Font = font_setting("sans-bold")
    invert: bool = setting(False, "Sink the relief into the wall.")
    scale: float = number(
        1, 0.1, 4, "The size of the relief. At 1 it fills most of the frame.", fixed=True, useful=(0.3, 2)
    )
    wall: Color = color("#efece6", "The colour of the wall and the plaster.", main=True)
    grain: float = number(1, 0, 10, "The roughness of the plaster.", fixed=True, useful=(0, 4))
    awake: float | None = number(
        AUTO,
        0,
        1,
        "How much of the raking light falls everywhere, even with no trail; use 1 for a poster. "
        f"auto is {LEGIBLE_AWAKE} for your own artwork while the ghost is on, and otherwise 0.",
        main=True,
        label="Light at rest",
    )
    depth_asleep: float = number(
        0.6, 0, 20, "The relief's depth away from the trail.", useful=(0, 6), label="Depth at rest"
    )
    depth_awake: float = number(9, 0, 20, "The relief's depth under the trail.", main=True, label="Depth when lit")
    light_angle: float = number(
        225,
        -3600,
        3600,
        "Where the light comes from, clockwise from the right; 225 is upper left.",
        unit="degrees",
        main=True,
    )
    light_height: float = number(
        0.45, 0.2, 1.4, "The height of the raking light. A higher one casts shorter shadows.", main=True
    )
    ambient: float = number(0.9, 0, 10, "The light from the room, which makes the shadows paler.")
    tilt: float = number(4, 0, 20, "How far the wall turns towards the pointer.", unit="degrees")
    brush: float = number(0.12, 0.01, 1, "The trail's radius, as a fraction of the relief's longer side.")
    strength: float = number(0.13, 0, 1, "How much each point of the trail lowers the light.")
    life_seconds: float = number(2, 0.05, 10, "How long each point of the trail lasts.", unit="s")
    persistence: float = number(0.85, 0, 0.99, "The share of the trail that remains after 1/60 s.")
    trail_rate: float | None = number(
        AUTO, 10, 120, "How often the trail is updated per second. auto is 44, or 36 with touch.", fixed=True
    )
    touch: bool = setting(False, "The version for phones, with a coarser, slower trail and a brighter ghost.")
    exact: bool = setting(False, "Trace shadows from every pixel in every frame. This is the slow reference renderer.")

    @model_validator(mode="after")
    def _one_relief(self) -> Self:
        if self.relief and self.word and not self.logo:
            raise ValueError("give either relief or word, not both. To put a logo beside the word, give it as logo")
        return self
