"""Finds the presets that a batch's files, folders and globs refer to, and names them."""

import glob
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ...effects import effect_names
from ...errors import InputError
from ...scene.fields import FILM
from ...scene.paths import is_readable_file, is_readable_folder, user_path
from ...scene.presets import builtin_presets, find_preset

INTERNAL_FOLDER = "batch-files"  # in the output folder; holds records, extra posters and difference images
MANIFEST, GALLERY = Path("manifest.json"), Path("index.html")
NOT_SEARCHED = (INTERNAL_FOLDER, "node_modules")
PRESET_KEYS = {"effect", "params", "outputs", "matrix", "shot", "layer"}


class PresetSource(NamedTuple):
    name: str  # a relative path without an extension, which also places the outputs in the output folder
    path: Path
    named: bool  # true if the user named the file, and false if a search found it

    def is_preset(self, table: Mapping[str, Any]) -> bool:
        """Whether a file is a preset, and not another program's TOML or JSON. A file that the user named always is one."""
        # Other programs use the key `preset` too, so its value must look like one of our presets.
        base = str(table.get("preset"))
        starts_from_a_preset = base.lower().endswith((".toml", ".json")) or base.partition("/")[0] in (
            *effect_names(),
            FILM,
        )
        return self.named or starts_from_a_preset or not PRESET_KEYS.isdisjoint(table)


def find_sources(paths: Sequence[str], out: Path) -> list[PresetSource]:
    """Finds the presets in `paths`, or the built-in ones if there are no paths.

    Each preset is named by its path from the deepest folder that contains all of `paths`.
    """
    builtin = builtin_presets()
    sources = {name: PresetSource(name, builtin[name], True) for name in ([] if paths else builtin)}
    roots: list[Path] = []
    files: dict[Path, tuple[Path, bool]] = {}
    for text in paths:
        path = user_path(text)
        if text in builtin and not path.exists():  # this works even if the working folder is outside --root
            sources[text] = PresetSource(text, builtin[text], True)
        elif is_readable_file(path):
            roots.append(_absolute(path).parent)
            files[_absolute(path)] = path, True
        elif is_readable_folder(path) or glob.has_magic(text):
            root, found = _search(path, _absolute(out))
            roots.append(_absolute(root))
            files = {_absolute(file): (file, False) for file in found} | files
        else:
            sources[text] = PresetSource(text, find_preset(text), True)
    top = os.path.commonpath(roots) if roots else ""
    found_sources = [
        PresetSource(absolute.relative_to(top).with_suffix("").as_posix(), *given) for absolute, given in files.items()
    ]
    return sorted([*sources.values(), *found_sources])


def _absolute(path: Path) -> Path:
    """Makes a path absolute without resolving links, so that a preset keeps the name that the user sees."""
    return Path(os.path.normpath(path.absolute()))


def _search(path: Path, out: Path) -> tuple[Path, list[Path]]:
    """Returns the folder at which a search by folder or glob starts, and the TOML and JSON files that it finds."""
    root, matches = path, [path]
    if not is_readable_folder(path):
        root = Path(*takewhile(lambda part: not glob.has_magic(part), path.parts))
        matches = [Path(match) for match in glob.glob(str(path), recursive=True)]  # noqa: PTH207
    found = [
        file
        for match in matches
        for file in (_walk(match) if is_readable_folder(match) else [match])
        if file.suffix.lower() in (".toml", ".json")
        and INTERNAL_FOLDER not in file.parts
        and _absolute(file) != out / MANIFEST
    ]
    if not found:
        raise InputError(f"{path}: no .toml or .json file is there")
    return root, found


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in NOT_SEARCHED]
        yield from (Path(parent, name) for name in names if not name.startswith("."))
