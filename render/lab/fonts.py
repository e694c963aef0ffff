"""The fonts that the page offers, and a picture of each."""

import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ..errors import InputError
from ..media.type.face import Face, font_file
from ..media.type.font import NORMAL_WIDTH
from ..media.type.installed import FONT_SUFFIXES, installed_faces
from ..scene.paths import readable
from ..scene.type import BUNDLED_FONTS
from .folder import Folder

SAMPLE = "Handgloves"
SAMPLE_PIXELS = 36  # twice the size at which the page shows it
SAMPLE_SIZE = 240, 52
FIRST_NON_LATIN = 0x370
REGULAR_WEIGHT = 400


class FontLibrary:
    def __init__(self) -> None:
        self._families: dict[str, Face] = {}

    def names(self, folder: Folder) -> dict[str, list[str]]:
        """The values that `font` can take, by where they come from."""
        faces = sorted(installed_faces(None), key=_distance_from_regular, reverse=True)
        self._families = {face.family: face for face in faces if not face.family.startswith(".")}
        suffixes = {*FONT_SUFFIXES, ".woff", ".woff2"}
        return {
            "In your folder": sorted(
                path.name for path in folder.path.glob("[!.]*") if path.suffix.lower() in suffixes
            ),
            "Built in": list(BUNDLED_FONTS),
            "Installed": sorted(self._families, key=str.casefold),
        }

    def sample(self, name: str, folder: Folder) -> bytes:
        """A PNG of some white letters in the font. It is empty if the font cannot be drawn at that size."""
        face = self._families.get(name)
        image = Image.new("RGBA", SAMPLE_SIZE, "#fff0")
        try:
            font = ImageFont.truetype(
                face.path if face else _file_of(name, folder), SAMPLE_PIXELS, face.index if face else 0
            )
            ImageDraw.Draw(image).text((2, 0.72 * image.height), _sample_text(face), "white", font, anchor="ls")
        except (OSError, InputError):
            pass
        file = io.BytesIO()
        image.save(file, "PNG")
        return file.getvalue()


def _file_of(name: str, folder: Folder) -> Path:
    if name in BUNDLED_FONTS:
        return font_file(name)
    with folder.confined():
        return readable(folder.file(name))


def _distance_from_regular(face: Face) -> float:
    return abs(face.weight - REGULAR_WEIGHT) + abs(face.width - NORMAL_WIDTH) + 1000 * face.is_italic


def _sample_text(face: Face | None) -> str:
    """A font without Latin letters shows some of its own."""
    if not face or all(map(face.glyph_of, SAMPLE)):
        return SAMPLE
    characters = [chr(code) for code in sorted(face.tables.unicodes) if code >= FIRST_NON_LATIN]
    return "".join(([one for one in characters if one.isalpha()] or characters)[: len(SAMPLE)])
