"""Finding presets: a path, or the name of a built-in one."""

from importlib import resources
from pathlib import Path

from ..errors import InputError, suggestion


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
    raise InputError(f"{name}: no such file or built-in preset. {suggestion(str(name), builtin)}")
