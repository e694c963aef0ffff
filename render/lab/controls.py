"""From declarations to the page's controls. The page knows kinds of control, and no effect or parameter."""

import math
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from ..effects import effect_names, effect_summary, params_class, transition_effects
from ..export.formats import FORMATS
from ..scene.box_style import Pivot
from ..scene.color import Color
from ..scene.describe import Described, describe
from ..scene.easing import JUMPS, NAMED
from ..scene.fields import range_of
from ..scene.film import PLAIN_TRANSITIONS, LayerSettings, own_keys
from ..scene.lengths import Css
from ..scene.options import Options
from ..scene.presets import builtin_presets
from ..scene.timeline import POSE_KEYS, Keyframe, Message, PointerKey, Tap
from ..scene.type import TypeParams

Control = dict[str, Any]

FILE_METAVARS = ("FILE", "IMAGE", "SOURCE", "FONT")
KINDS_BY_METAVAR = {"COLOR": "color", "LIST": "list", "TEXT": "lines"}
# For an effect that cannot be drawn without a file, but has one of its own.
STARTING_PARAMS = {"shader": {"source": "silk"}}
# A layer's own keys in the panel's order, with their sliders' spans.
LAYER_GROUPS: dict[str, dict[str, tuple[float, float] | None]] = {
    "place": {
        **dict.fromkeys(("x", "y"), (0, 1)),
        **dict.fromkeys(("width", "height"), (0.02, 1)),
        **dict.fromkeys(("scale", "rotate", "opacity", "radius", "blend")),
    },
    "time": {
        **dict.fromkeys(("at", "seconds"), (0, 10)),
        **dict.fromkeys(("transition", "transition_seconds", "enter", "enter_seconds", "exit", "exit_seconds")),
        "start": (0, 10),
        "speed": (0.1, 3),
    },
}
SUBJECTS = ("mode", "source", "word", "logo", "image")  # what is drawn comes before how
MAIN_UNLESS_MARKED = 6
ROOM_ABOVE_DEFAULT = 3  # a slider with no useful range of its own ends at about this many times the default


def declarations() -> dict[str, Any]:
    """All that does not depend on what is open."""
    entries: dict[str, type[BaseModel]] = {"pointer": PointerKey, "tap": Tap, "message": Message}
    return {
        "effects": {name: _effect(name) for name in effect_names()},
        "presets": list(builtin_presets()),
        "options": controls_of(Options, without=("sheet",)),
        "shot": _layer_controls("shot"),
        "layer": _layer_controls("layer"),
        "entries": {name: controls_of(kind) for name, kind in entries.items()}
        | {"keyframe": controls_of(Keyframe, without=("params", *POSE_KEYS))},
        "formats": [
            {"suffix": suffix, "name": format.name, "animated": format.animated, "alpha": format.alpha}
            for suffix, format in FORMATS.items()
            if suffix not in (".jpeg", ".tif")
        ],
    }


def _effect(name: str) -> dict[str, Any]:
    kind, params = params_class(name), STARTING_PARAMS.get(name)
    required = [key for key, field in kind.model_fields.items() if field.is_required()]
    needs = None if params else next(iter(required), None)
    return {"about": effect_summary(name), "controls": controls_of(kind), "params": params, "needs": needs}


def _layer_controls(role: str) -> list[Control]:
    names = set(own_keys(role)) - {"mask", "hidden"}
    controls = {one["name"]: one for one in controls_of(LayerSettings, LayerSettings.model_fields.keys() - names)}
    if "transition" in controls:
        lights = [name for name, effect in transition_effects().items() if effect.kind == "light"]
        controls["transition"] |= {"kind": "file", "takes": "transition", "examples": [*PLAIN_TRANSITIONS, *lights]}
    grouped = [
        controls.pop(name) | {"group": group} | ({"useful": useful} if useful else {})
        for group, own in LAYER_GROUPS.items()
        for name, useful in own.items()
        if name in controls
    ]
    return grouped + [control | {"group": "more"} for control in controls.values()]


def controls_of(kind: type[BaseModel], without: Collection[str] = ()) -> list[Control]:
    modes = _choices(kind.model_fields["mode"].annotation) if "mode" in kind.model_fields else []
    controls = [_control(kind, field, modes) for field in describe(kind) if field.name not in without]
    if not any(control["group"] == "main" for control in controls):
        for control in [one for one in controls if one["group"] == "more"][:MAIN_UNLESS_MARKED]:
            control["group"] = "main"
    return sorted(controls, key=lambda control: control["name"] not in SUBJECTS)


def _control(kind: type[BaseModel], field: Described, modes: list[Any]) -> Control:
    declared = kind.model_fields[field.name]
    is_type = issubclass(kind, TypeParams) and field.name in TypeParams.model_fields
    # Help that begins "grid, mixer: " is of a parameter that only those modes read.
    prefix, _, rest = field.help.partition(": ")
    own_modes = prefix.split(", ") if set(prefix.split(", ")) <= set(modes) else []
    default = None if field.use.auto else field.default  # the page shows None as "auto"
    control: Control = {
        "name": field.name,
        "kind": KINDS_BY_METAVAR.get(field.use.metavar, "text"),
        "help": rest[0].upper() + rest[1:] if own_modes else field.help,
        "unit": field.use.unit,
        "default": plain(default),
        "keyframes": field.use.keyframes,
        "required": declared.is_required(),
        "part": field.use.part,
        "modes": own_modes,
        "examples": [*NAMED, *JUMPS] if field.name == "ease" else field.use.examples,
        "group": "main" if field.use.main else "type" if is_type else "more",
    }
    types = {declared.annotation, *get_args(declared.annotation)}
    if bounds := range_of(declared):
        useful = field.use.useful or useful_range(default, *bounds, field.use.unit)
        control |= {"kind": "number", "whole": int in types, "range": bounds, "useful": useful}
    elif field.name in ("x", "y"):
        control |= {"kind": "number", "whole": False, "useful": (0, 1)}
    elif bool in types:
        control |= {"kind": "switch"}
    elif choices := _choices(declared.annotation):
        control |= {"kind": "choice", "choices": choices}
    elif field.use.metavar in FILE_METAVARS:
        control |= {"kind": "file", "takes": _what_it_takes(field)}
    elif field.use.repeatable:
        control |= {"kind": "table"}
    return control


def _choices(annotation: Any) -> list[Any]:
    literals = [kind for kind in (annotation, *get_args(annotation)) if get_origin(kind) is Literal]
    return [choice for literal in literals for choice in get_args(literal)]


def _what_it_takes(field: Described) -> str:
    """Decides which control a dropped file goes to."""
    words = {
        "font": r"\bfont\b",
        "sound": r"(?i)^a sound|\bmp3\b",
        "shader": r"GLSL",
        "picture": r"(?i)\b(image|picture|still|height map)\b",
    }
    if field.name == "logo":
        return "logo"
    return next((kind for kind, pattern in words.items() if re.search(pattern, field.help)), "data")


def useful_range(default: float | None, least: float, most: float, unit: str = "") -> tuple[float, float]:
    """For a number that declares none."""
    low: float
    high: float
    if unit.startswith("degrees"):
        low, high = (0, 360) if least >= 0 or (default or 0) > 180 else (-180, 180)
    elif default and most > 1:
        high = _rounded_up(ROOM_ABOVE_DEFAULT * abs(default))
        low = -high
    else:
        low, high = -100, 100
    return max(low, least), min(high, most)


def _rounded_up(value: float) -> float:
    """To one significant digit."""
    digit = 10.0 ** math.floor(math.log10(value))
    return round(math.ceil(value / digit - 1e-9) * digit, 12)


def plain(value: Any) -> Any:
    """A checked value as a preset would give it, or None if it is nothing so simple."""
    if isinstance(value, Color):
        return value.hex
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Path | Css | Pivot):
        return str(value)
    if type(value) is tuple and value and all(isinstance(item, float) for item in value):
        return [plain(item) for item in value]
    return None
