"""Footage that av decodes. Frames are identified by their timestamps, never by counting, so a seek cannot slip."""

import itertools
import struct
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream
from PIL import Image

from ...errors import InputError, damaged
from ...scene.units import Size
from ..container import open_container
from ..identify import MediaFile
from .base import TIME_TOLERANCE, Footage
from .color import ColorConverter, VideoColors
from .decoding import DecodedFrame, decode, deinterlace, has_webm_alpha, packets_from
from .packets import index_packets
from .reader import Frames, Pixels

MAX_TIMESTAMP_ROUNDING = 0.002  # seconds; WebM counts in milliseconds, and QuickTime in 600ths of a second
# If the picture starts less than this many seconds after the sound, the gap is only the sound encoder's delay.
MAX_ENCODER_DELAY = 0.1


class Video(Footage):
    def __init__(self, file: MediaFile) -> None:
        """Decodes the first frame, and reads all the packets."""
        self.file = file
        with self._open() as (container, stream):
            to_decode, to_index = itertools.tee(container.demux())
            own: Iterator[Any] = (packet for packet in to_decode if packet.stream is stream)
            first = next(decode(stream, own), None)
            del to_decode, own  # which would otherwise keep every packet in memory
            if first is None:
                raise damaged(file.path, "no frame can be decoded")
            self._read_format(stream, first.frame)
            packets = index_packets(file.path, stream, to_index)
            assert stream.time_base
            time_base, rate = Fraction(stream.time_base), Fraction(stream.guessed_rate or 0)
            file_start = (container.start_time or 0) / av.time_base

        # Packets before the first decodable frame refer to frames that were cut off.
        edges = np.union1d(packets.frames[packets.frames > first.timestamp], [first.timestamp, packets.end])
        self._key_timestamps = packets.key_frames[packets.key_frames > first.timestamp]
        self._key_indices = np.searchsorted(edges, self._key_timestamps)
        if self._is_interlaced:
            edges = np.union1d(2 * edges, edges[:-1] + edges[1:])  # each second field is halfway to the next frame
            # The deinterlacer also reads the previous frame, so a key frame serves only the frames after it.
            self._key_indices = 2 * self._key_indices + 4
            time_base, rate = time_base / 2, rate * 2
        self._timestamps = edges[:-1]
        self._set_times(edges, time_base, rate, file_start)

    def key_frame_before(self, index: int) -> int:
        count = self._count_keys_before(index)
        return int(self._key_indices[count - 1]) if count else 0

    def frames(self, first: int, size: Size) -> Frames:
        converter = ColorConverter(self._colors)
        with closing(self._decode_from(first)) as decoded:
            current, upcoming = next(decoded), None
            for index, timestamp in enumerate(self._timestamps[first:], first):
                # A packet may have no picture of its own. Then the previous picture stays.
                while current.timestamp < timestamp and (upcoming := upcoming or next(decoded, None)):
                    if upcoming.timestamp > timestamp:
                        break
                    current, upcoming = upcoming, None
                # The timestamp of the very last field is only an estimate.
                is_last_field = self._is_interlaced and index >= len(self._timestamps) - 3
                if current.frame.is_corrupt or (current.timestamp < timestamp and not upcoming and not is_last_field):
                    raise damaged(self.file.path, f"frame {index} of {len(self._timestamps)} cannot be decoded")
                self.file.check_unchanged()
                yield self._to_pixels(current, size, converter)

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        try:
            with open_container(self.file.path) as container:
                self.file.check_unchanged()
                stream = container.streams[self.file.video_stream or 0]
                if not isinstance(stream, VideoStream) or not stream.codec_context:
                    raise InputError(f"{self.file.path}: its video codec is not supported. Export it again as H.264")
                yield container, stream
        except (av.FFmpegError, OSError) as error:
            self.file.check_unchanged()  # a file that is being overwritten looks damaged
            raise damaged(self.file.path, error) from error

    def _read_format(self, stream: VideoStream, frame: av.VideoFrame) -> None:
        self._colors = VideoColors.of(frame, stream.codec_context.codec.canonical_name)
        has_alpha_plane = frame.format.has_palette or any(component.is_alpha for component in frame.format.components)
        self.has_alpha = has_alpha_plane or has_webm_alpha(stream)
        self._is_interlaced = frame.interlaced_frame and not has_webm_alpha(stream)

        # The display matrix maps a stored pixel (x, y) to (a x + c y, b x + d y).
        matrix = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = struct.unpack_from("5i", bytes(matrix)) if matrix else (1, 0, 0, 0, 1)
        self._is_transposed = abs(b) > abs(a)
        across, down = (c, b) if self._is_transposed else (a, d)
        self._flipped_axes = tuple(axis for axis, direction in enumerate((down, across)) if direction < 0)
        self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self.size = self._display_size(frame)

    def _display_size(self, frame: av.VideoFrame) -> Size:
        """The upright size in square pixels. As in a browser, one side grows and neither shrinks."""
        width, height = frame.width * max(self._pixel_aspect, 1), frame.height / min(self._pixel_aspect, 1)
        return self._transposed(Size(round(width), round(height)))

    def _transposed(self, size: Size) -> Size:
        return Size(size.height, size.width) if self._is_transposed else size

    def _set_times(self, timestamps: np.ndarray, time_base: Fraction, rate: Fraction, file_start: float) -> None:
        """Stores the frames' times. `timestamps` holds the start of each frame, followed by the end of the last one."""
        edges = (timestamps - timestamps[0]) * float(time_base)
        rounding = min(float(time_base), MAX_TIMESTAMP_ROUNDING)
        if rate:
            # If the timestamps are those of a steady rate, rounded, use the exact times. Otherwise repeats would drift.
            exact = np.round(edges * float(rate)) / float(rate)
            if np.abs(exact - edges).max() <= rounding + TIME_TOLERANCE and exact[-1] > 0:
                edges, rounding = exact, 0
        picture_start = float(int(timestamps[0]) * time_base)
        self.origin = picture_start if picture_start - file_start < MAX_ENCODER_DELAY else file_start
        edges += picture_start - self.origin
        self.starts, self.seconds = edges[:-1], float(edges[-1])
        self.tolerance = rounding / 2 + TIME_TOLERANCE

    def _count_keys_before(self, index: int) -> int:
        return int(np.searchsorted(self._key_indices, index, side="right"))

    def _decode_from(self, index: int) -> Generator[DecodedFrame, None, None]:
        """Yields at least one frame, starting at frame `index` or before it.

        A key frame is not always enough: the file's index may mislead the seek, an intra-refresh stream needs time to
        recover, and WebM's alpha has key frames of its own. Then the previous key frame is tried, and then the start.
        """
        count = self._count_keys_before(index)
        for key in range(count - 1, max(count - 3, -1), -1):
            with closing(self._decode(key)) as decoded:
                try:
                    frame = next(decoded, None)
                except InputError:
                    continue
                if frame and frame.timestamp <= self._timestamps[index] and not frame.frame.is_corrupt:
                    yield frame
                    yield from decoded
                    return
        yield from self._decode(None)

    def _decode(self, key: int | None) -> Generator[DecodedFrame, None, None]:
        """Decodes from the key frame with this position in `_key_timestamps`, or from the start of the file."""
        with self._open() as (container, stream):
            start = None if key is None else int(self._key_timestamps[key])
            if key:
                # Some formats seek by decoding time, or land after the target. Aim one key frame earlier, and skip on.
                container.seek(int(self._key_timestamps[key - 1]), stream=stream)
            frames = decode(stream, packets_from(container, stream, start))
            # In an open group of pictures, the frames just before a key frame depend on the previous group.
            frames = (frame for frame in frames if start is None or frame.timestamp >= start)
            yield from deinterlace(frames) if self._is_interlaced else frames

    def _to_pixels(self, decoded: DecodedFrame, size: Size, converter: ColorConverter) -> Pixels:
        frame = decoded.frame
        stored_size = self._transposed(self.inner_size(self._display_size(frame).aspect, size))
        if self.has_alpha:
            # Colour is multiplied by alpha before scaling, so that transparent pixels do not tint their neighbours.
            pixels = converter.to_rgba(frame, Size(frame.width, frame.height), with_alpha=True)
            if decoded.alpha:
                plane = decoded.alpha.planes[0]
                pixels[..., 3] = np.frombuffer(bytes(plane), np.uint8).reshape(-1, plane.line_size)[
                    : plane.height, : plane.width
                ]
            pixels = self.premultiply_and_resize(Image.fromarray(pixels), stored_size)
        else:
            pixels = converter.to_rgba(frame, stored_size, with_alpha=False)
        whole_pixels = pixels.view(np.uint32)  # which are four times as quick to move as their bytes
        upright = np.flip(whole_pixels.swapaxes(0, 1) if self._is_transposed else whole_pixels, self._flipped_axes)
        return self.letterbox(np.ascontiguousarray(upright).view(np.uint8), size)
