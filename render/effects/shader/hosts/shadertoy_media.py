"""Finds the user's copy of Shadertoy's stock media, which exports name but do not include, or picks a stand-in."""

from pathlib import Path, PurePosixPath

from ....scene.paths import is_readable_file
from ..bindings import Kind, StandIn
from .shadertoy_export import ExportInput

KINDS: dict[str, Kind] = {
    "cubemap": "cube",
    "volume": "volume",
    "music": "sound",
    "musicstream": "sound",
    "mic": "sound",
}
BY_TYPE = {
    "cubemap": StandIn("sky", 256),
    "volume": StandIn("colour noise", 32),
    "video": StandIn("video"),
    "webcam": StandIn("camera"),
    "music": StandIn("music"),
    "musicstream": StandIn("music"),
    "mic": StandIn("music"),
}
# The keys are prefixes of file names. Those that start with tex, vid or cube occur in old exports.
PICTURES: dict[tuple[str, ...], StandIn] = {
    ("3083c722", "tex11"): StandIn("colour noise", 64),
    ("f735bee5", "tex16"): StandIn("colour noise", 256),
    ("0a405623", "tex10"): StandIn("grey noise", 64),
    ("0c7bf5fe", "tex12"): StandIn("grey noise", 256),
    ("cb49c003",): StandIn("blue noise", 1024),
    ("85a6d686", "tex15"): StandIn("Bayer matrix", 8),
    ("08b42b43", "tex21"): StandIn("font", 1024),
    ("cbcbb5a6", "tex14"): StandIn("sprite", 256),
    ("ad56fba9", "tex19"): StandIn("pebbles", 512),
    ("10eb4fe0", "tex00"): StandIn("tiles", 512),
    ("cd4c518b", "tex01"): StandIn("bark", 1024),
    ("95b90082", "tex02"): StandIn("rust", 512),
    ("e6e5631c", "tex03"): StandIn("stars", 512),
    ("1f7dca9c", "tex05"): StandIn("wood", 1024),
    ("fb918796", "tex06"): StandIn("lichen", 1024),
    ("52d2a8f5", "tex07"): StandIn("glass", 1024),
    ("bd646477", "tex08"): StandIn("weave", 512),
    ("92d7758c", "tex09"): StandIn("granite", 1024),
    ("79520a3d", "3871e838", "tex17", "tex18"): StandIn("earth", 1024),
    ("8979352a", "tex20"): StandIn("marble", 1024),
    ("e81e818a", "35c87bcb", "vid01", "vid03"): StandIn("green screen"),
}
BY_NAME: dict[Kind, dict[tuple[str, ...], StandIn]] = {
    "picture": PICTURES,
    "cube": {("0681c014", "550a8cce", "793a1056", "cube01", "cube03", "cube05"): StandIn("blurred sky", 64)},
    "volume": {("27012b4e",): StandIn("grey noise", 32)},
}


def kind_of(entry: ExportInput) -> Kind:
    return KINDS.get(entry.kind, "picture")


def stand_in_for(entry: ExportInput) -> StandIn:
    return stand_in_by_name(entry.path, kind_of(entry)) or BY_TYPE.get(entry.kind, StandIn("photo"))


def stand_in_by_name(path: str, kind: Kind) -> StandIn | None:
    """The stand-in for one of the site's stock files, or None if the file is not known."""
    name = PurePosixPath(path).name
    known = (stand_in for prefixes, stand_in in BY_NAME.get(kind, {}).items() if name.startswith(prefixes))
    return next(known, None)


def find_copy(entry: ExportInput, folder: Path | None) -> Path | None:
    """Looks for the input's file directly in `folder`, and then under the same subfolders as on the site."""
    parts = [part for part in entry.path.replace("\\", "/").split("/") if part.strip(".") and part.isprintable()]
    if not folder or not parts:
        return None
    candidates = (folder.joinpath(*parts[first:]) for first in reversed(range(len(parts))))
    return next(filter(is_readable_file, candidates), None)
