"""Describes the preset format to users, as a commented starter preset and as a JSON Schema."""

import os
from copy import deepcopy
from pathlib import Path
from typing import Any

from ..effects import effect_names, effect_summary, params_class, transition_effects
from ..errors import InputError, suggestion
from ..scene.describe import Described, as_toml, describe
from ..scene.fields import FILM, files_in
from ..scene.files import read_text
from ..scene.film import LayerSettings, keys_not_for
from ..scene.options import Options
from ..scene.presets import builtin_presets
from ..scene.scene import Preset
from .scenes import load_scene

EXPRESSION = {"$ref": "#/$defs/Expression"}
TIMELINE_EXAMPLE = """
# Scripted input. x and y run from 0 to 1, starting at the top left.
# [[pointer]]
# at = 0.5
# x = 0.2
# y = 0.4
"""


def starter_preset(name: str) -> str:
    """The text that `lightrender init` prints for an effect, a film or a built-in preset."""
    presets = builtin_presets()
    if name == FILM:
        return read_text(Path(__file__).with_name("film.toml"))
    if name in presets:
        return _with_absolute_paths(presets[name])
    if name not in effect_names():
        raise InputError(
            f"no effect or built-in preset {name!r}. {suggestion(name, [*effect_names(), FILM, *presets])}"
        )
    return "\n".join(
        [
            f"# {effect_summary(name)}",
            "# Every setting is shown at its default: remove the # before those you change.",
            "version = 1",
            f'effect = "{name}"',
            f'# outputs = ["{name}.mp4", "{name}.png"]',
            *map(_commented, describe(Options)),
            "\n[params]",
            *map(_commented, describe(params_class(name))),
            TIMELINE_EXAMPLE,
        ]
    )


def _with_absolute_paths(preset: Path) -> str:
    """The text of a built-in preset with absolute paths to its files, so that it can be saved in any folder."""
    text = read_text(preset)
    for file in set(files_in(load_scene(preset))):
        text = text.replace(
            f'"{Path(os.path.relpath(file, preset.parent)).as_posix()}"', as_toml(os.path.normpath(file))
        )
    return text


def _commented(field: Described) -> str:
    value = "..." if field.default is None else as_toml(field.default)
    return f"\n# {field.help}{field.allowed and f' ({field.allowed})'}\n# {field.name} = {value}"


def preset_schema() -> dict[str, Any]:
    """The JSON Schema of a preset. The keys of each `params` table depend on the `effect` beside it."""
    schema = Preset.model_json_schema()
    schema["properties"]["$schema"] = {"type": "string"}
    for role in ("shot", "layer"):
        entry = LayerSettings.model_json_schema()
        schema["$defs"] |= entry.pop("$defs") | {role.title(): entry}
        for key in keys_not_for(role):
            del entry["properties"][key]
        entry["properties"]["mask"]["$ref"] = "#/$defs/Layer"
    conditions, light_tables = [], []
    lights = [name for name, effect in transition_effects().items() if effect.kind == "light"]
    for name in effect_names():
        params = params_class(name).model_json_schema(ref_template=f"#/$defs/{name}.{{model}}")
        schema["$defs"] |= {f"{name}.{model}": part for model, part in params.pop("$defs", {}).items()}
        is_chosen = {"properties": {"effect": {"const": name}}, "required": ["effect"]}
        conditions.append({"if": is_chosen, "then": {"properties": {"params": params}}})
        if name in lights:
            with_effect = deepcopy(params)
            with_effect["properties"]["effect"] = {"const": name}
            light_tables.append({"if": is_chosen | {"type": "object"}, "then": with_effect})
    schema["$defs"]["Shot"]["properties"]["transition"] |= {
        "properties": {"effect": {"enum": lights}},
        "allOf": light_tables,
    }
    has_content = [{"required": [key]} for key in ("effect", "preset", "shot", "layer")]
    for table in (schema, schema["$defs"]["Shot"], schema["$defs"]["Layer"]):
        table["properties"]["effect"]["enum"] = [*effect_names(), FILM]
        table["properties"]["shot"]["items"] = {"$ref": "#/$defs/Shot"}
        table["properties"]["layer"]["items"] = {"$ref": "#/$defs/Layer"}
        table["anyOf"] = has_content
        table["allOf"] = conditions
    schema["$defs"]["Expression"] = {"type": "string", "pattern": r"\{\{"}
    _accept_expressions(schema)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "lightrender preset"}


def _accept_expressions(schema: Any) -> None:
    """Lets every value anywhere in the schema be text with `{{ }}`. Descriptions stay where editors look for them."""
    if not isinstance(schema, dict) or schema.get("$ref") == EXPRESSION["$ref"]:
        return
    values = [*schema.get("properties", {}).values(), schema.get("items"), *schema.get("prefixItems", ())]
    for inner in (*values, *schema.get("$defs", {}).values(), *schema.get("anyOf", ()), *schema.get("allOf", ())):
        _accept_expressions(inner)
    _accept_expressions(schema.get("then"))
    for value in values:
        if isinstance(value, dict) and EXPRESSION not in value.get("anyOf", ()):
            rules = {
                key: value.pop(key) for key in ("type", "enum", "const", "pattern", "$ref", "anyOf") if key in value
            }
            if rules:
                value["anyOf"] = [*(rules["anyOf"] if len(rules) == 1 and "anyOf" in rules else [rules]), EXPRESSION]
