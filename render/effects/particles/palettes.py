"""The built-in gradients, and the parser of the `palette` parameter."""

from itertools import groupby
from typing import Annotated, Any

from pydantic import PlainValidator

from ...scene.color import Color, color_or_hint, palette_entries

CssGradient = tuple[Color, ...]

MAX_ENTRIES = 64
BUILT_IN = {
    "ember": "#6a2cf5 #d92bb4 #ff4f6d #ff9a3d #ffe98a",
    "lagoon": "#7a45ff #3d6bff #14aaff #14e0e0 #4dffb0",
    "iris": "#22c7f5 #5b7cff #a55cff #ff6ac8 #ffd1b8",
    "candy": "#ff3d71 #ff8a2b #ffd42e #2be3b0 #29a8ff #9a66ff",
    "coral": "#4b1fb0 #a329c9 #f53d9b #ff7a8f #ffc4a3",
    "riso": "#ffb81f #ff7a2e #f5386b #8a3fd1 #2350d8 #12306e",
}


def parse_palettes(value: Any) -> tuple[CssGradient, ...]:
    """Returns the gradients. Each built-in name, each nested list, and each run of consecutive colours is one gradient."""
    items = palette_entries(value, MAX_ENTRIES, noun="colours or palette names")
    gradients: list[CssGradient] = []
    for is_color, run in groupby(map(_entry, items), key=lambda entry: isinstance(entry, Color)):
        entries = tuple(run)
        gradients += [entries] if is_color else entries
    return tuple(gradients)


def _entry(item: Any) -> Any:
    if type(item) in (list, tuple) and item:
        return tuple(map(Color.parse, item))
    name = item.strip().lower() if isinstance(item, str) else item
    if isinstance(name, str) and name in BUILT_IN:
        return tuple(map(Color.parse, BUILT_IN[name].split()))
    return color_or_hint(name, BUILT_IN)


Palettes = Annotated[
    tuple[CssGradient, ...], PlainValidator(parse_palettes, json_schema_input_type=str | list[str | list[str]])
]
