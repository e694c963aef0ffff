from typing import Annotated

from pydantic import BeforeValidator

from ...scene.color import Color, palette_entries
from ...scene.fields import Params, color, number, setting

MAX_COLORS = 8

Palette = Annotated[
    tuple[Color, ...],
    BeforeValidator(
        lambda value: palette_entries(value, MAX_COLORS, min_count=2), json_schema_input_type=str | list[str]
    ),
]


class GradientParams(Params):
    colors: Palette = setting(
        "#1a0d63, #3a35f5, #b483ff, #ffc596, #ff4d94",
        "From 2 to 8 colours, which may be translucent. Neighbours in the list lie next to each other.",
        metavar="LIST",
        keyframes=True,
        main=True,
    )
    flow: float = number(1, 0, 10, "The speed of the movement.", main=True, useful=(0, 4))
    warp: float = number(1, 0, 3, "How much the areas of colour are bent and swirled.", main=True)
    folds: float = number(1, 0, 3, "The depth of the soft creases that cross the colours.", main=True, part=True)
    softness: float = number(0.5, 0, 1, "0 keeps the colours apart, and 1 blends them widely.")
    zoom: float = number(1, 0.4, 4, "Enlarges the pattern.")
    grain: float = number(0.2, 0, 1, "The strength of the grain, which does not move.", main=True, part=True)
    lean: float = number(1, 0, 3, "How far the colours move towards the pointer.")
    ground: Color = color("black", "The background, which shows through translucent colours.")
