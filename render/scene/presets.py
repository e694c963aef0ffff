"""Finds a preset by its path, or by the name of a built-in one."""

from importlib import resources
from pathlib import Path

from ..errors import InputError, nearest_name
from .paths import is_readable_file, readable, user_path


def builtin_presets() -> dict[str, Path]:
    """The file of each built-in preset, by a name such as `relay/warm`."""
    folder = Path(str(resources.files("lightrender.presets")))
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(folder.glob("*/*.toml"))}


def builtin_summaries() -> dict[str, str]:
    """A one-line description of each built-in preset, taken from the comment on its first line."""
    texts = {name: path.read_text(encoding="utf-8") for name, path in builtin_presets().items()}
    return {name: text.partition("\n")[0].lstrip("# ") for name, text in texts.items()}


def find_preset(name: str | Path, folder: Path = Path()) -> Path:
    """The file of a preset.

    A relative path starts from `folder`, and a file takes precedence over a built-in preset of the same name.
    """
    path = folder / user_path(name)
    builtin = builtin_presets()
    if str(name) in builtin and not path.is_file():
        return builtin[str(name)]
    if is_readable_file(path):
        return path
    if path.suffix:
        raise InputError(f"{name}: no such file")
    beside = [other for other in readable(path.parent).glob("*") if other.is_dir() or other.suffix == ".toml"]
    without_extension = (str(other) for other in beside if other.stem == path.name != other.name)
    nearest = next(without_extension, None) or nearest_name(str(name), [*builtin, *map(str, beside)])
    nearest = nearest or next((one for one in builtin if one.partition("/")[2] == str(name)), None)
    hint = f"Did you mean '{nearest}'?" if nearest else "`lightrender list` shows the built-in ones"
    raise InputError(f"{name}: no such file or built-in preset. {hint}")
