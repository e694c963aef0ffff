"""Puts the logo, headline, font and colour from the presets' page into a built-in preset."""

from collections.abc import Iterator, Mapping

from ..effects import params_class
from ..scene.fields import use_of
from ..scene.files import read_table
from ..scene.presets import builtin_presets
from ..scene.template import is_template
from ..scene.variables import VARS, as_sources
from .controls import help_and_modes
from .tables import Change, KeyPath, Table, value_at

Brand = Mapping[str, str]  # any of logo, word, font and color

# The variables of a template that take each part of a brand.
VARIABLES = {"logo": ("logo",), "word": ("title",), "font": ("font", "bold_font"), "color": ("accent",)}
MARK_PARTS = ("word", "logo")


def brand_changes(table: Table, brand: Brand) -> list[Change]:
    """The edits that apply the brand. There are none for a preset that has no place for it."""
    if VARS in table:
        given = {name: brand[part] for part, names in VARIABLES.items() if part in brand for name in names}
        used = {name: value for name, value in given.items() if f"{{{{ {name} }}}}" in str(table)}
        return [{"path": [VARS], "value": [*as_sources(table[VARS]), used]}] if used else []
    layers = list(_layers(table, ()))
    sample_logos = {params["logo"] for _, _, params in layers if "logo" in params}
    changes: list[Change] = []
    remaining = dict(brand)
    for path, effect, params in layers:
        values = _values_for(effect, params, remaining, is_alone=len(layers) == 1)
        if "logo" in brand and params.get("image") in sample_logos:
            values["image"] = brand["logo"]
        if values.get("word"):  # a film's later texts keep their own words
            del remaining["word"]
        paths = {(*path, "params", name): value for name, value in values.items()}
        changes += [{"path": path, "value": value} for path, value in paths.items() if value or value_at(table, path)]
    return changes


def _layers(table: Table, path: KeyPath) -> Iterator[tuple[KeyPath, str, Table]]:
    """The path, effect and parameters of the preset itself, and of each of its shots, layers and masks."""
    nested = builtin_presets().get(table.get("preset", ""))
    inherited = read_table(nested) if nested else {}
    if effect := table.get("effect", inherited.get("effect")):
        yield path, effect, inherited.get("params", {}) | table.get("params", {})
    if "mask" in table:
        yield from _layers(table["mask"], (*path, "mask"))
    for key in ("shot", "layer"):
        for index, child in enumerate(table.get(key, [])):
            yield from _layers(child, (*path, key, index))


def _values_for(effect: str, params: Table, brand: Brand, *, is_alone: bool) -> dict[str, str | None]:
    """None removes a parameter. In a film, a logo or word only replaces one that is there."""
    kind = params_class(effect)
    fields = kind.model_fields
    if not kind.brand_color:
        return {}
    modes = help_and_modes(kind, "word")[1] if "word" in fields else []
    if modes and params.get("mode", modes[0]) not in modes:
        return {}
    values: dict[str, str | None] = {}
    if "image" not in params and is_alone and brand.keys() & MARK_PARTS:
        values |= {part: brand.get(part) for part in MARK_PARTS if part in fields}
    else:
        values |= {part: brand[part] for part in MARK_PARTS if part in brand and part in params}
    if "font" in brand and "font" in fields:
        values["font"] = brand["font"]
    if "color" in brand:
        if use_of(fields[kind.brand_color]).metavar == "LIST":  # single colours would override the palette
            values |= {name: None for name in params if name != "ground" and use_of(fields[name]).metavar == "COLOR"}
        values[kind.brand_color] = brand["color"]
    return {name: value for name, value in values.items() if not is_template(params.get(name))}
