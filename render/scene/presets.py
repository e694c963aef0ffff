"""Finding presets: a path, or the name of a built-in one."""

import difflib
from importlib import resources
from pathlib import Path

from ..errors import InputError


def builtin_presets() -> dict[str, Path]:
    folder = Path(str(resources.files("lightrender.presets")))
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(folder.glob("*/*.toml"))}


def find_preset(name: str | Path) -> Path:
    if Path(name).is_file():
        return Path(name)
    builtin = builtin_presets()
    if str(name) in builtin:
        return builtin[str(name)]
    if Path(name).suffix:
        raise InputError(f"{name}: no such file")
    beside = [str(path) for path in Path(name).parent.glob("*") if path.is_dir() or path.suffix == ".toml"]
    nearest = difflib.get_close_matches(str(name), [*builtin, *beside], 1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else "`lightrender list` names the built-in ones"
    raise InputError(f"{name}: no such file or built-in preset. {hint}")
