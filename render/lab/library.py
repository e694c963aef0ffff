"""Lists and opens the effects, the built-in presets and the presets in the lab's folder."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

from ..compose.traits import is_filter
from ..effects import effect_names, effect_summary, params_class
from ..errors import InputError
from ..jobs.scenes import build_scene, scene_from
from ..scene.describe import as_toml
from ..scene.files import read_table, read_text
from ..scene.image import ImageParams
from ..scene.presets import builtin_presets, builtin_summaries, find_preset
from ..scene.problems import Origin
from ..scene.reading import DRAWING_KEYS, misspelt_drawing_key
from ..scene.scene import Preset
from ..scene.variables import VARS, as_sources
from .brand import brand_changes
from .controls import STARTING_PARAMS, plain
from .document import PresetDocument, open_file
from .folder import Folder, new_file
from .tables import Table, with_texts, with_value, without_matrix
from .vocabulary import label_of

PRESET_SUFFIXES = (".toml", ".json")
FIRST_GROUPS = ("fade-motion", "raking-light", "relay", "film")  # of the built-in presets
SAMPLE_PICTURE = "relay/app.svg"  # among the built-in presets' files


def listing(folder: Folder) -> list[dict[str, Any]]:
    """The cards of the presets' page. `takesBrand` says whether a logo, headline, font or colour can be put in."""
    cards = list(_own_presets(folder))
    rank = {group: index for index, group in enumerate(FIRST_GROUPS)}
    for name, about in sorted(builtin_summaries().items(), key=lambda item: rank.get(item[0].split("/")[0], len(rank))):
        group = name.partition("/")[0]
        cards.append(_card(name, label_of(group.replace("-", "_")), about, read_table(builtin_presets()[name])))
    return cards + [_card(name, "Effects", effect_summary(name), {"effect": name}) for name in effect_names()]


def _card(name: str, group: str, about: str, table: Table) -> dict[str, Any]:
    about = about.partition(" --")[0].rpartition(". ")[0] + "." if " --" in about else about  # drops advice on flags
    return {"name": name, "group": group, "about": about, "takesBrand": bool(brand_changes(table, {"color": "blue"}))}


def _own_presets(folder: Folder) -> Iterator[dict[str, Any]]:
    """A file that was meant as a preset is listed even if it has a mistake, which its card then explains."""
    for path in sorted(folder.path.glob("[!.]*")):
        with suppress(InputError), folder.confined():
            if path.suffix.lower() in PRESET_SUFFIXES and path.is_file() and (is_preset(path) or _has_a_typo(path)):
                first_line = read_text(path).partition("\n")[0]
                about = first_line.lstrip("# ") if first_line.startswith("#") else ""
                yield {"name": path.name, "group": "In your folder", "about": about, "takesBrand": False}


def _has_a_typo(path: Path) -> bool:
    """Whether the file is a preset that cannot be parsed, or one whose main key is misspelt."""
    try:
        table = read_table(path)
        return "params" in table or bool(misspelt_drawing_key(table))
    except InputError:
        return bool(re.search(rf"(?m)^[\s{{\[]*\W?({'|'.join(DRAWING_KEYS)})\b", read_text(path)))


def is_preset(path: Path) -> bool:
    with suppress(InputError):
        return (
            path.suffix.lower() in PRESET_SUFFIXES and path.is_file() and bool(read_table(path).keys() & DRAWING_KEYS)
        )
    return False


def open_listed(name: str, folder: Folder) -> PresetDocument:
    """Opens a card of the presets' page: an effect, a built-in preset, or a file in the folder."""
    if name in effect_names():
        return _of_effect(name)
    if name in builtin_presets():
        return _of_builtin(name)
    path = folder.file(name)
    if path.suffix.lower() not in PRESET_SUFFIXES:
        raise InputError(f"{name}: a preset's name ends in {' or '.join(PRESET_SUFFIXES)}")
    return open_file(path)


def open_given(name: str) -> PresetDocument:
    """Opens the effect or preset that the command line names, which may be anywhere."""
    if name in effect_names():
        return _of_effect(name)
    path = find_preset(name)
    return _of_builtin(name) if path == builtin_presets().get(name) else open_file(path.absolute())


def _of_effect(name: str) -> PresetDocument:
    document = PresetDocument(name, f"effect = {as_toml(name)}\n".encode(), {"effect": name})
    params = STARTING_PARAMS.get(name)
    if not params and _needs_an_image(name):
        params = {"image": str(resources.files("lightrender.presets") / SAMPLE_PICTURE)}
    if name == "captions":
        params = {"file": str(resources.files("lightrender.presets") / "captions/sample.vtt")}
    if params:
        document.begin_as({"effect": name, "params": params})
    return document


def _needs_an_image(effect: str) -> bool:
    kind = params_class(effect)
    if not issubclass(kind, ImageParams):
        return False
    return kind.model_fields["image"].is_required() or is_filter(build_scene(effect).tree())


def _of_builtin(name: str) -> PresetDocument:
    path = builtin_presets()[name]
    document = PresetDocument(name, path.read_bytes(), read_table(path))
    beside = {file.name: str(file) for file in path.parent.iterdir()}
    document.begin_as(with_texts(document.table, lambda text: beside.get(text, text)))
    return document


def with_own_copies(table: Table, folder: Folder) -> Table:
    """Copies the files of built-in presets that the table names into the folder, so that it stands on its own."""
    bundled = {str(file) for preset in builtin_presets().values() for file in preset.parent.iterdir()}

    def copied(text: str) -> str:
        if text not in bundled:
            return text
        if Path(text).suffix in PRESET_SUFFIXES:  # a brand kit names files of its own
            with_texts(read_table(Path(text)), lambda inner: copied(str(Path(text).parent / inner)))
        name, content = Path(text).name, Path(text).read_bytes()
        if (folder.path / name).is_file() and (folder.path / name).read_bytes() == content:
            return name
        copy = folder.unused(name)
        with new_file(copy) as file:
            file.write(content)
        return copy.name

    copy: Table = with_texts(table, copied)
    return copy


def with_flags(document: PresetDocument, flags: Mapping[str, Any], folder: Path) -> Table:
    """The document's table, with the values of these flags as a preset in `folder` would give them."""
    scene = scene_from(without_matrix(document.table), flags, Origin(document.path, as_flags=True))
    table = document.table
    for name, typed in flags.items():
        is_option = name in Preset.model_fields
        checked = getattr(scene if is_option else scene.params, name)
        file = getattr(checked, "source", checked)  # a shader's channel or buffer has its file inside
        if name == VARS:
            value: Any = [*as_sources(table.get(VARS, [])), *typed]
        elif isinstance(file, Path):
            _, comma, settings = typed.partition(",") if file is not checked else ("", "", "")
            value = relative_to(folder, file) + comma + settings
        elif name == "sound":
            value = [relative_to(folder, sound.file) for sound in checked]
        elif isinstance(checked, dict):
            value = {key: plain(item) for key, item in checked.items()}
        elif isinstance(checked, bool | int | float):
            value = plain(checked)
        else:
            value = int(typed) if name == "fps" and typed.isdigit() else typed
        table = with_value(table, (name,) if is_option else ("params", name), value)
    return table


def relative_to(folder: Path, file: Path) -> str:
    return Path(os.path.relpath(file, folder)).as_posix()
