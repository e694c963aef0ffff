"""Identifies a user's media file by its content, whatever its name.

Every reader of pictures, footage and sound starts here. The result is cached until the file changes. Importing this
module is cheap: Pillow and av are loaded only for the files that need them.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..errors import InputError
from ..scene.paths import file_version, file_version_or_none, is_readable_file, readable
from ..scene.sequence import sequence_files
from ..scene.units import Size

if TYPE_CHECKING:
    from .footage import Footage

MediaKind = Literal["still", "vector", "footage", "sound", "unknown"]

SVG_SUFFIXES = (".svg", ".svgz")
HEAD_BYTES = 16_384  # enough for a licence comment and a DOCTYPE before <svg
BEFORE_MARKUP = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # byte order marks and white space
GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class MediaFile:
    """One version of a user's file, or of a frame sequence. Two are equal if nothing has changed on disk."""

    path: Path
    version: tuple[int, ...]
    kind: MediaKind = field(compare=False)
    # The indices of the default streams among all the streams of the file, as in ffmpeg's `-map 0:N`.
    video_stream: int | None = field(default=None, compare=False)
    audio_stream: int | None = field(default=None, compare=False)
    still_size: Size | None = field(default=None, compare=False)
    sequence_rate: float | None = None  # in frames per second; None unless this is a frame sequence

    @property
    def has_sound(self) -> bool:
        return self.audio_stream is not None

    @property
    def size(self) -> Size | None:
        """The upright size in square pixels of a raster image or of footage. Other kinds, SVG too, have none."""
        return self.footage.size if self.footage else self.still_size

    @cached_property
    def footage(self) -> "Footage | None":
        """The duration, alpha and frames of footage, or None for any other kind of file.

        The first use reads through the whole file to list its frames, and raises `InputError` if it is cut short.
        """
        if self.kind != "footage":
            return None
        if self.video_stream is not None:
            from .footage.video import Video

            return Video(self)
        from .footage.images import AnimatedImage, FrameSequence

        return FrameSequence(self) if self.sequence_rate else AnimatedImage(self)

    def check_unchanged(self) -> None:
        """Raises an error if the file has changed. Call it after reading, so that a render never mixes two versions."""
        if file_version_or_none(self.path) != self.version:
            raise InputError(f"{self.path}: changed while it was being read. Render again once it is complete")


def identify(path: Path, sequence_rate: float = 30) -> MediaFile:
    """Finds out what kind of media a file holds, which is "unknown" for a file that is not media.

    `path` may be a pattern such as `frames/%04d.png`. That is footage, and plays at `sequence_rate` frames per second.
    Raises `InputError` if the file is missing or unreadable.
    """
    if frames := sequence_files(path):
        versions = tuple((number, file_version(readable(file))) for number, file in frames.items())
        return _sequence(path.absolute(), (hash(versions),), sequence_rate)
    version = file_version(readable(path))
    if not is_readable_file(path):
        raise InputError(f"{path}: is a folder, not a file")
    try:
        return _identify(path.absolute(), version)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


@lru_cache(maxsize=256)
def _sequence(pattern: Path, version: tuple[int, ...], rate: float) -> MediaFile:
    return MediaFile(pattern, version, "footage", sequence_rate=rate)


@lru_cache(maxsize=256)  # more than a film can have layers
def _identify(path: Path, version: tuple[int, ...]) -> MediaFile:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if _is_svg(head, has_svg_name=path.suffix.lower() in SVG_SUFFIXES):
            return MediaFile(path, version, "vector")
        from . import raster

        with raster.reporting_errors(path):
            if image := raster.open_raster(file):
                if raster.is_animated(image):
                    return MediaFile(path, version, "footage")
                return MediaFile(path, version, "still", still_size=raster.upright_size(image))
    if raster.is_heif(head):  # too damaged to open as an image, though FFmpeg might take it for a video
        return MediaFile(path, version, "unknown")
    return _identify_streams(path, version)


def _is_svg(head: bytes, has_svg_name: bool) -> bool:
    """Whether a file is an SVG. Its name counts only if the content is ambiguous, so a broken SVG gets an SVG error."""
    if head.startswith(GZIP_MAGIC):
        return True
    text = head.replace(b"\0", b"").lstrip(BEFORE_MARKUP)  # without its zero bytes, UTF-16 reads as ASCII
    if not text:
        return has_svg_name
    return text.startswith(b"<") and (has_svg_name or b"<svg" in text)


def _identify_streams(path: Path, version: tuple[int, ...]) -> MediaFile:
    import av

    from .container import default_stream, open_container

    try:
        with open_container(path, decodes=False) as container:
            streams = default_stream(container, "video"), default_stream(container, "audio")
            video, audio = (stream.index if stream else None for stream in streams)
    except (av.FFmpegError, OSError):
        video = audio = None
    kind: MediaKind = "footage" if video is not None else "sound" if audio is not None else "unknown"
    return MediaFile(path, version, kind, video, audio)
