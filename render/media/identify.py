"""Identifies a user's media file by its content, whatever its name.

Every reader of pictures, footage and sound starts here. The result is cached until the file changes. Importing this
module is cheap: Pillow and av are loaded only for the files that need them.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..errors import InputError
from ..scene.paths import file_version, is_readable_file, readable

if TYPE_CHECKING:
    from .footage import Footage

MediaKind = Literal["still", "vector", "footage", "sound", "unknown"]


@dataclass(frozen=True)
class MediaFile:
    """One version of a user's file. Two are equal if they have the same path and the file has not changed."""

    path: Path
    version: tuple[int, ...]
    kind: MediaKind = field(compare=False)
    # The indices of the default streams among all the streams of the file, as in ffmpeg's `-map 0:N`.
    video_stream: int | None = field(default=None, compare=False)
    audio_stream: int | None = field(default=None, compare=False)

    @property
    def has_sound(self) -> bool:
        return self.audio_stream is not None

    @cached_property
    def footage(self) -> "Footage | None":
        """The size, duration, alpha and frames of footage, or None for any other kind of file.

        The first use reads through the whole file to list its frames, and raises `InputError` if it is cut short.
        """
        if self.kind != "footage":
            return None
        from .footage import Footage

        return Footage(self.path)


def identify(path: Path) -> MediaFile:
    """Raises `InputError` if the file is missing or unreadable. A file that is not media has the kind "unknown"."""
    version = file_version(readable(path))
    if not is_readable_file(path):
        raise InputError(f"{path}: is a folder, not a file")
    return _identify(path.absolute(), version)


@lru_cache(maxsize=256)  # more than a film can have layers
def _identify(path: Path, version: tuple[int, ...]) -> MediaFile:
    from .footage import is_footage
    from .footage.kinds import STILL_BRANDS, layout_of
    from .image import is_svg

    if is_svg(path):
        return MediaFile(path, version, "vector")
    with path.open("rb") as file:
        head = file.read(12)
    if layout_of(head) or head.startswith((b"\xff\xd8\xff", b"II*", b"MM\0", b"BM")) or head[8:] in STILL_BRANDS:
        return MediaFile(path, version, "footage" if is_footage(path) else "still")

    import av

    from .container import default_stream, open_container

    try:
        with open_container(path) as container:
            streams = default_stream(container, "video"), default_stream(container, "audio")
            video, audio = (stream.index if stream else None for stream in streams)
    except av.FFmpegError:
        video = audio = None
    kind: MediaKind = "footage" if video is not None else "sound" if audio is not None else "unknown"
    return MediaFile(path, version, kind, video, audio)
