"""Builds the command that renders the picture on the lab's stage."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..errors import InputError
from ..jobs.scenes import scene_from
from ..scene.describe import describe
from ..scene.options import Options
from ..scene.presets import builtin_presets
from ..scene.problems import Origin, flag_of
from ..scene.scene import Scene
from ..scene.variables import VARS, nested_table
from .controls import plain
from .session import Session
from .tables import Table, leaves, value_at

# These keys say where a scene came from or where it is written. Their effects on the picture are in the other keys.
KEYS_NOT_COMPARED = {"preset_file", "included", "outputs", "expect", "film_end", VARS}


def command_line(session: Session, time: float | None = None) -> str:
    """A command to run in the lab's folder, with `time` as the time of a still.

    It is the preset with a flag for each unsaved change or, if flags cannot make those changes, the effect with a flag
    for each value. A command is returned only if it builds the same scene as the stage.
    """
    document, scene = session.opened, session.scene
    preset = f".{os.sep}{document.name}" if document.name.startswith("-") else document.name
    if document.table.get("matrix"):
        if document.dirty:
            raise InputError("Save first: a batch reads its matrix and parameters from the file")
        return shlex.join(["lightrender", "batch", preset])

    starts = []
    if file := document.path or builtin_presets().get(document.name):
        starts.append((["run", preset], document.clean, file))
    effect = document.table.get("effect")
    errors = []
    for words, base, base_file in [*starts, *([([effect], {"effect": effect}, None)] if effect else [])]:
        try:
            settings = _settings(base, session.without_set_aside(), scene)
            if not _builds_scene(session, base, base_file, settings):
                raise InputError("Save first: no flags can make these changes")
        except InputError as error:
            errors.append(error)
            continue
        if time is not None:
            settings["at"] = str(plain(time))
        positional = {field.name for field in describe(type(scene.params)) if field.use.positional and not base_file}
        flags = [[value] if name in positional else _flags(name, value) for name, value in settings.items()]
        return shlex.join(["lightrender", *words, *(word for flag in flags for word in flag)])
    raise errors[0]


def _settings(base: Table, table: Table, scene: Scene) -> dict[str, Any]:
    """The flags that change `base` into `table`, by key, with their values as the command line would parse them."""
    settings: dict[str, Any] = {}
    if base.get(VARS) != table.get(VARS):
        variables = ((path, value) for path, value in leaves(table.get(VARS)) if value != value_at(base, (VARS, *path)))
        settings[VARS] = [
            f"{'.'.join(key for key in path if isinstance(key, str))}={value}" for path, value in variables
        ]
    levels: list[tuple[type[BaseModel], BaseModel, Table, Table]] = [
        (Options, scene, base, table),
        (type(scene.params), scene.params, base.get("params", {}), table.get("params", {})),
    ]
    for model, resolved, before, after in levels:
        fields = {field.name: field for field in describe(model) if field.use.flag}
        for name in after | before:
            if name in ("params", VARS, "outputs", "expect") or before.get(name) == after.get(name):
                continue
            value = after.get(name)
            if value is None and name in fields:  # a flag cannot remove a key, but can give the value that results
                field = fields[name]
                value = plain(getattr(resolved, name))
                value = ("auto" if field.use.auto else field.default) if value is None else value
            settings[name] = _as_typed(name, value) if name in fields else None
            if settings[name] is None:
                raise InputError(f"Save first: no flag can make this change to {name}")
    return settings


def _as_typed(name: str, value: Any) -> bool | str | list[str] | None:
    """A list stands for a repeated flag. Returns None if no flag can give the value."""
    if isinstance(value, bool):
        return value
    if name == "sound" and isinstance(value, list):
        return value if all(isinstance(item, str) for item in value) else None
    if name == "uniform" and isinstance(value, dict):
        return [f"{key}={_text(item)}" for key, item in value.items()]
    is_flat_list = isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)
    return _text(value) if is_flat_list or isinstance(value, str | int | float) else None


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _flags(name: str, value: bool | str | list[str]) -> Iterator[str]:
    flag = "--set" if name == VARS else flag_of(name)
    if isinstance(value, bool):
        yield flag if value else f"--no-{flag[2:]}"
        return
    for item in value if isinstance(value, list) else [value]:
        yield from (flag, item)


def _builds_scene(session: Session, base: Table, file: Path | None, settings: dict[str, Any]) -> bool:
    if not settings:
        return True
    if VARS in settings:
        settings = settings | {VARS: [nested_table(*item.split("=", 1)) for item in settings[VARS]]}
    folder = session.folder
    with suppress(InputError), folder.confined(), chdir(folder.path):
        built = scene_from(base, settings, Origin(file and folder.path / file.name, as_flags=True))
        return _values(built) == _values(session.scene)
    return False


def _values(scene: Scene) -> str:
    """Everything that the picture depends on, in a form that ignores which values were given and which are defaults."""

    def as_json(value: object) -> Any:
        if isinstance(value, BaseModel):
            return dict(value)
        return str(value.resolve()) if isinstance(value, Path) else repr(value)

    end = max(scene.film_end or 0, scene.start + scene.seconds * scene.speed)
    values = {name: value for name, value in scene if name not in KEYS_NOT_COMPARED}
    return json.dumps(json.loads(json.dumps([values, round(end, 6)], default=as_json), parse_int=float), sort_keys=True)
