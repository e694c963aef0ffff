"""Turns the settings' declarations into the page's controls. The page knows only kinds of control, and no effect."""

import math
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from ..effects import effect_names, effect_summary, params_class, transition_effects
from ..export.formats import FORMATS
from ..scene.box_style import Pivot
from ..scene.color import Color
from ..scene.describe import Described, describe
from ..scene.easing import JUMPS, NAMED
from ..scene.fields import Params, range_of
from ..scene.film import PLAIN_TRANSITIONS, LayerSettings, own_keys
from ..scene.gradient import CssGradient
from ..scene.lengths import Css
from ..scene.options import Options
from ..scene.presets import builtin_presets
from ..scene.sound import Sound
from ..scene.timeline import POSE_KEYS, Keyframe, Message, PointerKey, Tap
from ..scene.type import TypeParams
from . import vocabulary
from .vocabulary import COLOR, EFFECT_SUBJECTS, LOOK, label_of

Control = dict[str, Any]

FILE_METAVARS = ("FILE", "IMAGE", "SOURCE", "FONT")
KINDS_BY_METAVAR = {"COLOR": "color", "LIST": "palette", "TEXT": "lines"}
# For an effect that cannot be drawn without a file, but has an example of its own.
STARTING_PARAMS = {"shader": {"source": "silk"}}
# For each kind of file that can be dropped on the stage: the effect that shows it, and the parameter that names it.
FILE_LAYERS = {"picture": ("picture", "image"), "shader": ("shader", "source"), "captions": ("captions", "file")}
# A new stack starts with two texts, because an empty one would have no size.
NEW_STACKS = {
    direction: {
        "stack": direction,
        "gap": "3vmin",
        "width": "auto",
        "height": "auto",
        "layer": [
            {"effect": "text", "params": {"word": word, "font_size": size}, "width": "auto", "height": "auto"}
            for word, size in (("Headline", "12vmin"), ("Details", "6vmin"))
        ],
    }
    for direction in ("column", "row")
}
EXAMPLES = {"ease": (*NAMED, *JUMPS), "size": ("720p", "1080p", "4k", "square", "story", "portrait", "og", "a4")}
FOOTAGE_PATTERN = r"\.(mp4|m4v|mov|webm|mkv|avi|gif|webp|apng|avif)$|%\d*d"
MAIN_UNLESS_MARKED = 6  # how many controls are shown at first, if the declarations mark none as main
ROOM_ABOVE_DEFAULT = 3  # a slider with no declared range ends at about this many times the default


def declarations() -> dict[str, Any]:
    """Everything that the page needs to know and that does not depend on the open preset."""
    entries: dict[str, type[BaseModel]] = {"pointer": PointerKey, "tap": Tap, "message": Message}
    options = _with_slider_ranges(controls_of(Options, without=("sheet", "sound")))
    return {
        "effects": {name: _effect(name) for name in effect_names()},
        "presets": list(builtin_presets()),
        "options": _grouped(options, vocabulary.OPTION_SUBJECTS, "Output"),
        "shot": _layer_controls("shot"),
        "layer": _layer_controls("layer"),
        "sound": _with_slider_ranges(controls_of(Sound)),
        "entries": {name: controls_of(kind) for name, kind in entries.items()}
        | {"keyframe": controls_of(Keyframe, without=("params", *POSE_KEYS))},
        "stacks": NEW_STACKS,
        "fileLayers": FILE_LAYERS,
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
    return {"about": effect_summary(name), "controls": effect_controls(kind), "params": params, "needs": needs}


def effect_controls(kind: type[Params]) -> list[Control]:
    controls = controls_of(kind)
    if not any(control["main"] for control in controls):
        for control in controls[:MAIN_UNLESS_MARKED]:
            control["main"] = True
    claimed = " ".join(kind.subjects.values()).split()
    subjects = {
        subject: " ".join(name for name in names.split() if name not in claimed)
        for subject, names in EFFECT_SUBJECTS.items()
    }
    colors = [one["name"] for one in controls if one["kind"] in ("color", "paint", "palette")]
    subjects[COLOR] = " ".join([*(name for name in colors if name not in claimed), subjects[COLOR]])
    for subject, names in kind.subjects.items():
        subjects[subject] = f"{subjects.get(subject, '')} {names}"
    for control in controls:
        control["main"] |= control["name"] in vocabulary.ALWAYS_MAIN
    return _grouped(controls, subjects, LOOK)


def _layer_controls(role: str) -> list[Control]:
    names = set(own_keys(role)) - {"mask", "hidden", "sound"}
    controls = _with_slider_ranges(controls_of(LayerSettings, LayerSettings.model_fields.keys() - names))
    for control in controls:
        if control["name"] == "transition":
            lights = [name for name, effect in transition_effects().items() if effect.kind == "light"]
            control |= {"kind": "file", "takes": "transition", "examples": [*PLAIN_TRANSITIONS, *lights]}
    return _grouped(controls, vocabulary.LAYER_SUBJECTS, "Behaviour")


def _with_slider_ranges(controls: list[Control]) -> list[Control]:
    ranges = vocabulary.SLIDER_RANGES
    return [
        control | {"useful": ranges[name]} if (name := control["name"]) in ranges else control for control in controls
    ]


def _grouped(controls: list[Control], subjects: Mapping[str, str], rest: str) -> list[Control]:
    """Gives each control its subject as `group`, and sorts the controls as `subjects` lists their names."""
    remaining = {control["name"]: control for control in controls}
    grouped = [
        remaining.pop(name) | {"group": subject}
        for subject, names in subjects.items()
        for name in names.split()
        if name in remaining
    ]
    return grouped + [control | {"group": rest} for control in remaining.values()]


def controls_of(kind: type[BaseModel], without: Collection[str] = ()) -> list[Control]:
    return [_control(kind, field) for field in describe(kind) if field.name not in without]


def basic_control(name: str, help: str, default: Any = None) -> Control:
    """A control for a line of text, with every key that the page expects of any control."""
    return {
        "name": name,
        "label": label_of(name),
        "kind": "text",
        "help": help,
        "unit": "",
        "default": plain(default),
        "keyframes": False,
        "required": False,
        "part": False,
        "needs": [],
        "examples": [],
        "main": True,
        "group": LOOK,
    }


def _control(kind: type[BaseModel], field: Described) -> Control:
    declared, use = kind.model_fields[field.name], field.use
    help, modes = help_and_modes(kind, field.name)
    default = None if use.auto else field.default  # the page shows None as "auto"
    control = basic_control(field.name, help, default) | {
        "label": use.label or label_of(field.name),
        "kind": KINDS_BY_METAVAR.get(use.metavar, "text"),
        "auto": use.auto,
        "unit": use.unit,
        "keyframes": use.keyframes,
        "required": declared.is_required(),
        "part": use.part,
        "needs": _conditions(kind, field, modes),
        "examples": EXAMPLES.get(field.name, use.examples),
        "swatches": use.swatches,
        "main": use.main,
    }
    types = {declared.annotation, *get_args(declared.annotation)}
    if field.name == "weight" and issubclass(kind, TypeParams):
        control |= {"kind": "choice", "choices": [*range(100, 1000, 100)], "labels": vocabulary.FONT_WEIGHTS}
    elif bounds := range_of(declared):
        useful = use.useful or useful_range(_as_number(default), *bounds, use.unit)
        control |= {"kind": "number", "whole": int in types, "range": bounds, "useful": useful}
    elif field.name in ("x", "y"):
        control |= {"kind": "number", "whole": False, "useful": (0, 1)}
    elif bool in types:
        control |= {"kind": "switch"}
    elif choices := _choices(declared.annotation):
        control |= {"kind": "choice", "choices": choices}
    elif use.metavar in FILE_METAVARS:
        control |= {"kind": "font" if use.metavar == "FONT" else "file", "takes": _accepted_files(field)}
    elif use.repeatable:
        control |= {"kind": "table"}
    elif control["kind"] == "text" and ("gradient" in help or field.name in ("border", "shadow")):
        control |= {"kind": "paint"}
    return control


def help_and_modes(kind: type[BaseModel], name: str) -> tuple[str, list[str]]:
    """Help that begins like "grid, mixer: " belongs to a parameter that only those modes read."""
    help = kind.model_fields[name].description or ""
    all_modes = _choices(kind.model_fields["mode"].annotation) if "mode" in kind.model_fields else []
    prefix, _, rest = help.partition(": ")
    modes = prefix.split(", ")
    return (rest[0].upper() + rest[1:], modes) if set(modes) <= set(all_modes) else (help, [])


def _conditions(kind: type[BaseModel], field: Described, modes: list[str]) -> list[tuple[list[str], str]]:
    """When the setting applies. Each condition is some names and a pattern that one of their values must match."""
    needs = field.use.needs or vocabulary.CONDITIONS.get(field.name, "")
    if not needs and field.name in TypeParams.model_fields and "word" in kind.model_fields:
        needs = "word|label"
    if field.name == "logo" and "word" in kind.model_fields:  # a logo shows in the same modes as a word
        modes = help_and_modes(kind, "word")[1]
    conditions = [(["mode"], f"^({'|'.join(modes)})$")] if modes else []
    for condition in needs.split():
        names, operator, value = re.fullmatch(r"([\w|]+)(!?=|:)?(.*)", condition).groups()  # type: ignore[union-attr]
        patterns = {None: "^(?!false$).", "=": f"^{value}$", "!=": f"^(?!{value}$)", ":": FOOTAGE_PATTERN}
        conditions.append((names.split("|"), patterns[operator]))
    return conditions


def _as_number(default: Any) -> float | None:
    return default if isinstance(default, int | float) else None


def _choices(annotation: Any) -> list[Any]:
    literals = [kind for kind in (annotation, *get_args(annotation)) if get_origin(kind) is Literal]
    return [choice for literal in literals for choice in get_args(literal)]


def _accepted_files(field: Described) -> str:
    """The kind of file that the setting names, which decides the control that a dropped file goes to."""
    words = {
        "font": r"\bfont\b",
        "sound": r"(?i)^(\w+: )?a sound|\bmp3\b",
        "shader": r"GLSL",
        "captions": r"\bSRT\b",
        "picture": r"(?i)\b(image|picture|still|height map)\b",
    }
    if field.name == "logo":
        return "logo"
    return next((kind for kind, pattern in words.items() if re.search(pattern, field.help)), "data")


def useful_range(default: float | None, least: float, most: float, unit: str = "") -> tuple[float, float]:
    """The range of the slider for a number whose declaration gives none."""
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
    """Rounds up to one significant digit."""
    digit = 10.0 ** math.floor(math.log10(value))
    return round(math.ceil(value / digit - 1e-9) * digit, 12)


def plain(value: Any) -> Any:
    """A validated value as a preset would spell it, or None if it has no such simple form."""
    if isinstance(value, CssGradient) and len(value.stops) == 1:
        value = value.stops[0].color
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
    match value:
        case (float() as size, Color() as color):
            return f"{size:g} {color.hex}"
        case tuple((Color() | (float(), Color()), *_)):  # a palette
            return ", ".join(map(plain, value))
    return None
