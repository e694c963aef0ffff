"""Lists the frames of a video by reading its packets without decoding them, and detects a file that is cut short."""

from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from av import Packet
from av.container import InputContainer
from av.video.stream import VideoStream
from numpy.typing import NDArray

from ...errors import InputError, damaged

MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
TRANSPORT_PACKET_BYTES = (188, 192, 204)


class PacketIndex(NamedTuple):
    """The timestamps of a video's frames, sorted and in the stream's time base."""

    frames: NDArray[np.int64]
    key_frames: NDArray[np.int64]
    end: int  # of the last frame


def lacks_presentation_times(stream: VideoStream) -> bool:
    """Whether the file stores only the decoding order, as AVI does, for a codec whose frames FFmpeg cannot then reorder."""
    return stream.container.format.name == "avi" and stream.codec_context.name in ("h264", "hevc")


def timestamp_of(packet: "Packet[Any]") -> int | None:
    return packet.dts if packet.pts is None or lacks_presentation_times(packet.stream) else packet.pts


def index_packets(path: Path, stream: VideoStream, packets: Iterable["Packet[Any]"]) -> PacketIndex:
    """`packets` are all those of the file, including its other streams."""
    container = cast(InputContainer, stream.container)
    if _is_shorter_than_declared(path, container):
        raise damaged(path, "it ends too soon")
    assert stream.time_base
    usual_duration = round(1 / (stream.guessed_rate * stream.time_base)) if stream.guessed_rate else 0
    frames, key_frames = array("q"), array("q")
    end = None
    for packet in packets:
        # A transport stream also sets this flag for a gap in its packet counter, where two recordings were joined.
        if packet.is_corrupt and container.format.name != "mpegts":
            raise damaged(path, "a frame is incomplete")
        if packet.stream is not stream or not packet.size or (timestamp := timestamp_of(packet)) is None:
            continue
        if packet.is_keyframe:
            if key_frames and timestamp < key_frames[-1]:
                raise InputError(f"{path}: its timestamps start again midway. Export it again, as an MP4 for example")
            key_frames.append(timestamp)
        if not packet.is_discard:  # an edit list discards the frames that were trimmed
            frames.append(timestamp)
            frame_end = timestamp + max(packet.duration or usual_duration, 1)
            end = frame_end if end is None else max(end, frame_end)
    if end is None:
        raise damaged(path, "it has no frames")
    return PacketIndex(np.unique(frames), np.unique(key_frames), end)


def _is_shorter_than_declared(path: Path, container: InputContainer) -> bool:
    """Whether the file is cut short. FFmpeg would play what is left, and mention the cut only in its log."""
    size = container.size or 0
    if container.format.name == "mpegts":
        return all(size % packet_bytes for packet_bytes in TRANSPORT_PACKET_BYTES)
    if container.format.name.startswith("matroska"):
        return size < _matroska_size(path)
    last_entries = [stream.index_entries[-1] for stream in container.streams if len(stream.index_entries)]
    return any(entry.pos + entry.size > size for entry in last_entries)


def _matroska_size(path: Path) -> int:
    """The file size that a Matroska or WebM header declares, or 0 for a live recording, which declares none."""
    with path.open("rb") as file:
        before, _, rest = file.read(256).partition(MATROSKA_SEGMENT)
    if not rest:
        return 0
    # The number of leading zero bits gives the length of the field. A value of all ones means "unknown".
    length = 9 - rest[0].bit_length()
    unknown = (1 << 7 * length) - 1
    content_bytes = int.from_bytes(rest[:length]) & unknown
    return 0 if content_bytes == unknown else len(before) + len(MATROSKA_SEGMENT) + length + content_bytes
