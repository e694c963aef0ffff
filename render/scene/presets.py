"""Finding presets: a path, or the name of a built-in one."""

from importlib import resources
from pathlib import Path

from ..errors import InputError, nearest_name
from .paths import is_readable_file, readable, user_path


def builtin_presets() -> dict[str, Path]:
    folder = Path(str(resources.files("lightrender.presets")))
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(folder.glob("*/*.toml"))}


def find_preset(name: str | Path, folder: Path = Path()) -> Path:
    path = folder / user_path(name)
    builtin = builtin_presets()
    if str(name) in builtin and not path.is_file():
        return builtin[str(name)]
    if is_readable_file(path):
        return path
    if path.suffix:
        raise InputError(f"{name}: no such file")
    beside = [str(other) for other in readable(path.parent).glob("*") if other.is_dir() or other.suffix == ".toml"]
    nearest = nearest_name(str(name), [*builtin, *beside])
    hint = f"Did you mean '{nearest}'?" if nearest else "`lightrender list` names the built-in ones"
    raise InputError(f"{name}: no such file or built-in preset. {hint}")
