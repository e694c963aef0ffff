"""The built-in palettes, and the parameter types for lists of colours and of blocks."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from ...scene.color import Color, palette_entries

MAX_COLORS, MAX_BLOCKS = 12, 200


def _color_entries(value: Any) -> list[Any]:
    return palette_entries(value, MAX_COLORS, min_count=2)


def _parse_block(item: Any) -> tuple[float, Color]:
    try:
        size, color = item.split(maxsplit=1) if isinstance(item, str) else item
        size = float(str(size).removesuffix("px"))
    except (TypeError, ValueError):
        raise ValueError(f"{item!r:.60} is not a size and then a colour, such as '3 tomato'") from None
    if not 0.001 <= size <= 100_000:
        raise ValueError(f"a block's size must be from 0.001 to 100000, not {size:g}")
    return size, Color.parse(color)


def _parse_blocks(value: Any) -> tuple[tuple[float, Color], ...]:
    return tuple(map(_parse_block, palette_entries(value, MAX_BLOCKS, noun="blocks")))


ColorList = Annotated[tuple[Color, ...], BeforeValidator(_color_entries, json_schema_input_type=str | list[str])]
BlockList = Annotated[
    tuple[tuple[float, Color], ...],
    BeforeValidator(_parse_blocks, json_schema_input_type=str | list[str | tuple[float, str]]),
]

# The grid's palettes. Each runs from dark to light through neighbouring hues, so that no blend of two colours is grey.
RAMPS = (
    "#4318c9, #a21fe0, #ff3d8b, #ff9147, #ffe9a8",
    "#1b2fd6, #0a7cff, #00c8e0, #5ff5c0, #eaffd0",
    "#7a0f5e, #d81b4f, #ff5a2b, #ffb020, #fff3c4",
    "#075c66, #029e84, #4fd664, #c8f042, #ffffc9",
    "#3a1fc4, #6a5cff, #c084ff, #ffa8e0, #fff0f0",
    "#0b4fa8, #1f9be0, #9fd4f5, #ffc9b0, #ff7a59",
    "#8f1237, #f0284f, #ff7aa8, #d9b8ff, #b8f0ff",
    "#2a2ab8, #7d3cf0, #2fa8ff, #2ff0e0, #f0fff5",
    "#8a2a0a, #e0601a, #ffb52e, #e6f06a, #9ff5c9",
    "#5a14a8, #d420c4, #ff6a9e, #ffc2a1, #fffbe0",
    "#0a4a8f, #00959e, #5cd9a8, #ffe27a, #ffa040",
    "#24248f, #5a48e0, #e04fb8, #ff6b5e, #ffd166",
)
PASTELS = "#ffa3bd, #ffc299, #ffe699, #9af0c8, #99d6ff, #c7b0ff"
BLOCKS = (
    "6 #e2401c, 5 #1746a2, 4 #f5b50f, 4 #191a1f, 3 #f2b3ae, 3 #0f7b63, 3 #fffdf7, 2 #191a1f, 2 #f5b50f, 2 #1746a2, "
    "2 #fffdf7, 2 #e2401c, 2 #f2b3ae, 1 #191a1f, 1 #e2401c, 1 #fffdf7, 1 #1746a2, 1 #f5b50f, 1 #0f7b63"
)
