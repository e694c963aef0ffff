"""The functions through which effects read users' words, logos, pictures, footage and sounds.

No effect opens such a file itself. Reading unchanged material again is cheap and returns an equal value, so the
result can be used as an input of `Workspace.bake`.
"""

from functools import lru_cache
from pathlib import Path

from ..errors import InputError, notice
from ..scene.type import TypeStyle
from .footage import Footage
from .identify import identify
from .logo import Logo, extract_logo
from .mark import Mark
from .sound_file import SoundFile, open_sound
from .still import StillImage
from .text import TextBlock, files_and_notices
from .type.paragraph_set import is_one_word, paragraph_set

__all__ = [
    "Footage",
    "Logo",
    "Mark",
    "SoundFile",
    "StillImage",
    "TextBlock",
    "check_word",
    "read_fonts",
    "read_logo",
    "read_mark",
    "read_picture",
    "read_sound",
    "read_still_or_footage",
    "read_word",
]


def read_word(
    word: str, style: TypeStyle, aspect: float | None = None, available_width: float | None = None
) -> TextBlock:
    """Lays out a text; see `TextBlock` for the arguments. Every call repeats the notices, so do not call it per frame."""
    if is_one_word(word):  # it cannot be wrapped, so the available space does not matter
        aspect = available_width = None
    if _text(word, style, aspect, available_width).is_stale:
        _text.cache_clear()
    text = _text(word, style, aspect, available_width)
    for message in text.notices:
        notice(message)
    return text


def check_word(word: str, style: TypeStyle) -> None:
    """Gives the errors and notices of `read_word`, without the work of wrapping the text."""
    for message in paragraph_set(word, style).notices:
        notice(message)


def read_fonts(text: str, style: TypeStyle) -> list[Path]:
    """The user's and the installed font files that draw a text, without laying it out. Every call repeats the notices."""
    files, notices = files_and_notices(text, style)
    for message in notices:
        notice(message)
    return files


def read_mark(
    word: str | None,
    logo: Path | None,
    style: TypeStyle,
    aspect: float | None = None,
    available_width: float | None = None,
) -> Mark:
    """A word, a logo, or both together. At least one is required. The other arguments are those of `read_word`."""
    text = read_word(word, style, aspect, available_width) if word else None
    extracted = read_logo(logo) if logo else None
    # The aspect ratio only decides how a word and a logo are arranged together.
    return _mark(text, extracted, aspect if text and extracted else None)


def read_picture(path: Path) -> StillImage:
    """A still image, or the first frame of an animated one. Every call repeats the notices."""
    picture = StillImage(identify(path))
    picture.check()
    return picture


def read_still_or_footage(path: Path, sequence_rate: float = 30) -> StillImage | Footage:
    """Opens an image or footage. A pattern such as `frames/%04d.png` plays at `sequence_rate` frames per second."""
    media = identify(path, sequence_rate)
    if media.kind in ("sound", "unknown"):
        problem = "has sound but no picture" if media.has_sound else "is not an image or a video, or is cut short"
        raise InputError(f"{path}: {problem}. Give a file such as a PNG, JPEG, SVG, GIF, MP4, MOV or WebM")
    return media.footage or read_picture(path)


def read_logo(path: Path) -> Logo:
    """The logo in a picture, separated from its background and cropped."""
    logo = extract_logo(read_picture(path))
    if logo is None:
        raise InputError(f"{path}: is blank. Give a picture with a mark on it")
    return logo


def read_sound(path: Path) -> SoundFile:
    return open_sound(path)


@lru_cache(maxsize=24)
def _text(word: str, style: TypeStyle, aspect: float | None, available_width: float | None) -> TextBlock:
    return TextBlock(word, style, aspect, available_width)


_mark = lru_cache(maxsize=24)(Mark)
