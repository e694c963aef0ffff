"""The one door through which effects get users' words, logos, pictures and sounds. No effect opens such a file itself.

The same material is the same value each time, and cheap to ask for again. So it can be an input of a bake.
"""

from functools import lru_cache
from pathlib import Path

from ..errors import InputError, notice
from ..scene.paths import file_version
from ..scene.type import TypeStyle
from .footage import Footage, is_footage
from .logo import Logo, extract_logo
from .mark import Mark
from .picture import Picture
from .sound_file import SoundFile, open_sound
from .text import Text, is_one_word

__all__ = [
    "Footage",
    "Logo",
    "Mark",
    "Picture",
    "SoundFile",
    "Text",
    "read_logo",
    "read_mark",
    "read_picture",
    "read_sound",
    "read_still_or_footage",
    "read_word",
]


def read_word(word: str, style: TypeStyle, aspect: float | None = None, room_width: float | None = None) -> Text:
    """Takes the arguments of `Text`. Each call gives its notices, so keep the result rather than ask every frame."""
    if is_one_word(word):  # it cannot be broken, so it is the same text in any room
        aspect = room_width = None
    if _text(word, style, aspect, room_width).is_stale:
        _text.cache_clear()
    text = _text(word, style, aspect, room_width)
    for message in text.notices:
        notice(message)
    return text


def read_mark(
    word: str | None, logo: Path | None, style: TypeStyle, aspect: float | None = None, room_width: float | None = None
) -> Mark:
    """A word, a logo or their lock-up: give at least one. The other arguments are those of `read_word`."""
    text = read_word(word, style, aspect, room_width) if word else None
    extracted = read_logo(logo) if logo else None
    # Only a lock-up depends on the room.
    return _mark(text, extracted, aspect if text and extracted else None)


def read_picture(path: Path) -> Picture:
    """Each call gives its notices."""
    picture = Picture(path, file_version(path))
    picture.check()
    return picture


def read_still_or_footage(path: Path) -> Picture | Footage:
    if is_footage(path):
        return Footage(path)
    return read_picture(path)


def read_logo(path: Path) -> Logo:
    """The mark in a picture, lifted from its ground and cropped."""
    logo = extract_logo(read_picture(path))
    if logo is None:
        raise InputError(f"{path}: is blank. Give a picture with a mark on it")
    return logo


def read_sound(path: Path) -> SoundFile:
    return open_sound(path)


@lru_cache(maxsize=24)
def _text(word: str, style: TypeStyle, aspect: float | None, room_width: float | None) -> Text:
    return Text(word, style, aspect, room_width)


_mark = lru_cache(maxsize=24)(Mark)
