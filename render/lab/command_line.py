"""The command that renders what the lab shows."""

import os
import shlex
from typing import Any

from ..errors import InputError
from ..scene.describe import describe
from ..scene.fields import Params
from ..scene.options import Options
from ..scene.presets import builtin_presets
from ..scene.problems import flag_of
from .document import PresetDocument
from .tables import Table


def command_line(document: PresetDocument, kind: type[Params]) -> str:
    """To be run in the folder: the preset with a flag for each unsaved change, or an effect with its flags."""
    table = document.table
    if document.path:
        words, base = (
            ["run", f".{os.sep}{document.name}" if document.name.startswith("-") else document.name],
            document.clean,
        )
    elif document.name in builtin_presets():
        words, base = ["run", document.name], document.clean
    else:
        words, base = [document.name], {"effect": document.name}

    if table.get("matrix"):
        if document.dirty:
            raise InputError("Save first: a batch reads its matrix and parameters from the file")
        return shlex.join(["lightrender", "batch", words[-1]])

    options = {field.name: field for field in describe(Options)}
    params = {field.name: field for field in describe(kind)}
    changes = [(options, key, value) for key, value in _changes(base, table) if key != "params"]
    changes += [(params, key, value) for key, value in _changes(base.get("params", {}), table.get("params", {}))]
    for fields, name, value in changes:
        field = fields.get(name)
        value = field.default if field and value is None else value
        flags = _flags(name, value) if field and field.use.flag else None
        if not flags:
            raise InputError(f"Save first: no flag can say this change to {name}")
        is_positional = field and field.use.positional and words[0] != "run"
        words += [str(value)] if is_positional else flags
    return shlex.join(["lightrender", *words])


def _changes(before: Table, after: Table) -> list[tuple[str, Any]]:
    return [(key, after.get(key)) for key in after | before if before.get(key) != after.get(key)]


def _flags(name: str, value: Any) -> list[str] | None:
    flag = flag_of(name)
    if isinstance(value, bool):
        return [flag if value else f"--no-{flag[2:]}"]
    if name == "sound" and isinstance(value, list):
        are_files = all(isinstance(item, str) for item in value)
        return [word for file in value for word in (flag, file)] if are_files else None
    if name == "uniform" and isinstance(value, dict):
        return [word for key, item in value.items() for word in (flag, f"{key}={_text(item)}")]
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return [flag, _text(value)]
    if isinstance(value, str | int | float):
        return [flag, str(value)]
    return None


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
