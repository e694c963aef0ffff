"""Opens a user's video or sound file with av, so that the file cannot make FFmpeg open any other file or URL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from ..scene.paths import readable

# Playlists and scripts (concat, HLS, DASH) are left out, because FFmpeg would open the files that they list.
SELF_CONTAINED_FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,mxf,flv,asf,ogg,nut,ivf,yuv4mpegpipe,dv,"
    "wav,w64,aiff,caf,au,mp3,aac,ac3,eac3,dts,flac,wv,ape,amr"
)


@contextmanager
def open_container(path: Path, *, decodes: bool = True) -> Iterator[InputContainer]:
    """Opens a media file. Raises `av.FFmpegError` if it is damaged, or is not in one of the self-contained formats.

    FFmpeg decodes several frames to learn a stream's format. Without `decodes`, it only lists the streams.
    """
    options = {"format_whitelist": SELF_CONTAINED_FORMATS, "protocol_whitelist": "none"}
    if not decodes:
        options["codec_whitelist"] = "none"
    # The file is reopened by its descriptor to hide its name, from which FFmpeg would guess the format.
    with (
        readable(path).open("rb") as named,
        open(named.fileno(), "rb", buffering=0, closefd=False) as unnamed,
        av.open(unnamed, "r", container_options=options, metadata_errors="replace") as container,
    ):
        yield container


def default_stream(container: InputContainer, media_type: str) -> Stream | None:
    """The "video" or "audio" stream that a player would choose: the one marked as default, or else the first.

    Cover art and thumbnails do not count as video. Among equals, a stream of several frames is preferred to a poster.
    """
    not_footage = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [
        stream for stream in container.streams if stream.type == media_type and not stream.disposition & not_footage
    ]
    return min(streams, key=lambda one: (not one.disposition & Disposition.default, one.frames == 1), default=None)
