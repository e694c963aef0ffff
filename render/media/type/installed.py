"""Finds the fonts that are installed on this machine by reading the font folders directly, without fontconfig."""

import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import uharfbuzz as hb

from ...scene.paths import file_version_or_none
from .face import Face, faces_in

FONT_SUFFIXES = {".ttf", ".otf", ".ttc", ".otc"}
MACOS_SYSTEM_LIBRARY = Path("/System/Library")
# macOS keeps PingFang and the fonts that Font Book downloads among its assets, in folders with a version number.
MACOS_FONT_ASSETS = (
    "AssetsV2/com_apple_MobileAsset_Font*",
    "AssetsV2/PreinstalledAssetsV2/*/com_apple_MobileAsset_Font*",
)


def font_folders() -> tuple[Path, ...]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() fails for a user who has no home folder
    if sys.platform == "darwin":
        assets = [folder for pattern in MACOS_FONT_ASSETS for folder in MACOS_SYSTEM_LIBRARY.glob(pattern)]
        return home / "Library/Fonts", Path("/Library/Fonts"), MACOS_SYSTEM_LIBRARY / "Fonts", *assets
    if sys.platform == "win32":
        return home / "AppData/Local/Microsoft/Windows/Fonts", Path(os.environ["WINDIR"], "Fonts")
    user = os.environ.get("XDG_DATA_HOME") or home / ".local/share"
    shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return home / ".fonts", *(Path(folder, "fonts") for folder in (user, *shared.split(":")) if folder)


def is_installed(path: Path) -> bool:
    return path.suffix.lower() in FONT_SUFFIXES and any(map(path.is_relative_to, font_folders()))


def installed_faces(files: tuple[Path, ...] | None) -> list[Face]:
    """The faces in `files`, or this machine's faces if it is None. Their order does not depend on the files' folders."""
    faces = [face for path in (_installed_files() if files is None else files) for face in _scan(path)]
    return sorted(faces, key=lambda face: (face.family, face.specific_names, face.path.name, face.index))


def _installed_files() -> Iterator[Path]:
    for folder in font_folders():
        for parent, _, names in os.walk(folder, followlinks=True):
            yield from (Path(parent, name) for name in names if Path(name).suffix.lower() in FONT_SUFFIXES)


def _scan(path: Path) -> tuple[Face, ...]:
    """Lists the faces in font files. An unreadable file is skipped, so that a broken font elsewhere fails no render."""
    try:
        return _map_faces(path, file_version_or_none(path))
    except (UnicodeError, hb.HarfBuzzError):
        return ()


@lru_cache(maxsize=8192)
def _map_faces(path: Path, version: object) -> tuple[Face, ...]:
    """The faces in one file. It is memory-mapped, so only its names and its character map are ever loaded."""
    return tuple(face for face in faces_in(path, hb.Blob.from_file_path(path)) if face.is_drawable)
