"""Making scenes: from an effect's name, or from a preset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..effects import effect_names, params_class
from ..errors import InputError, suggestion
from ..scene.build import build
from ..scene.files import read_table
from ..scene.presets import find_preset
from ..scene.problems import Origin
from ..scene.scene import Scene


def build_scene(effect: str, **settings: Any) -> Scene:
    """A scene of an effect. Options, parameters and timeline lists are keywords, named as in a preset."""
    return scene_from({"effect": effect}, settings, Origin())


def load_scene(preset: str | Path, **settings: Any) -> Scene:
    """The scene of a preset file, or of a built-in preset such as `fade-motion/amber`. Keywords win over the file."""
    path = find_preset(preset)
    return scene_from(read_table(path), settings, Origin(path))


def scene_from(table: Mapping[str, Any], overrides: Mapping[str, Any], origin: Origin) -> Scene:
    if "effect" in overrides:
        raise InputError("effect: cannot be overridden, since the parameters are that effect's own")
    return build(params_class(effect_of(table, origin)), table, overrides, origin)


def effect_of(table: Mapping[str, Any], origin: Origin) -> str:
    effect = table.get("effect")
    if effect not in effect_names():
        problem = "is missing" if effect is None else f"{effect!r} is not an effect"
        raise InputError(f"{origin.name((), ('effect',))}: {problem}. {suggestion(str(effect), effect_names())}")
    return str(effect)
