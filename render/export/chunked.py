"""Encodes a long clip as chunks, side by side, for the codecs whose encoders cannot keep many cores busy.

The chunks depend only on the scene. The machine decides only how many are encoded at once, so the file is the same
everywhere. Each chunk begins with a keyframe, so the chunks can be joined without encoding them again.
"""

import math
import shutil
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Pixels
from ..errors import RenderError
from ..media.ffmpeg import run_ffmpeg, url_of
from ..processes.cores import free_bytes, usable_cores
from .encoder import Encoder, EncoderSettings
from .threads import Threads

if TYPE_CHECKING:
    from .video import CompressedVideo

# Shorter chunks would cost bytes, and the grain would pulse at their keyframes.
MIN_CHUNK_SECONDS, MAX_CHUNK_SECONDS = 5, 10
MAX_CHUNKS_AT_ONCE = 8
ENCODER_BYTES_PER_PIXEL = 600  # a generous estimate of the memory that one chunk's encoder takes
SPARE_DISK_FACTOR = 4  # frames wait on the disk only if it has this many times the room that they need
POLL_SECONDS = 0.1  # Ctrl-C cannot interrupt a wait on Windows
ALPHA_BLOCK_ID = (1).to_bytes(8)  # marks the data that Matroska adds to a block as the frame's alpha


def chunk_lengths(settings: EncoderSettings) -> list[int]:
    """The number of frames in each chunk. A chunk ends at a cut if it can, since a cut needs a new picture anyway."""
    clock = settings.delivery.clock
    shortest, longest = (math.ceil(seconds * clock.fps) for seconds in (MIN_CHUNK_SECONDS, MAX_CHUNK_SECONDS))
    cuts = [math.ceil(round(cut * clock.frames, 6)) for cut in settings.cuts]
    starts = [0]
    while (left := clock.frames - starts[-1]) >= 2 * shortest:
        allowed = range(starts[-1] + shortest, starts[-1] + min(longest, left - shortest) + 1)
        starts.append(next((cut for cut in cuts if cut in allowed), starts[-1] + left // (left // shortest)))
    return [end - start for start, end in pairwise([*starts, clock.frames])]


class ChunkedVideo(Encoder):
    """Gives each chunk to an encoder of its own, and then joins their files and adds the sound."""

    def __init__(self, encoder_class: "type[CompressedVideo]", path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        self._encoder_class = encoder_class
        self._lengths = chunk_lengths(settings)
        self._at_once = min(usable_cores() // encoder_class.cores_per_chunk(self.delivery), MAX_CHUNKS_AT_ONCE)
        self._paths: list[Path] = []
        self._running: deque[_Chunk] = deque()
        self._start_chunk()
        self.quality_label = self._running[0].encoder.quality_label

    def write(self, frame: Pixels) -> None:
        if self._running[-1].is_full:
            self._start_chunk()
        self._running[-1].write(frame)

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        last = self._running[-1].encoder
        while self._running:
            self._finish_oldest()
        joined = self.path.with_stem("joined")
        _join(self._paths, joined, self.delivery.fps)
        output = [*last.remux_arguments(self.settings.sound), "-fflags", "+bitexact", url_of(self.path)]
        run_ffmpeg(["-i", url_of(joined), *output])
        joined.unlink()

    def _start_chunk(self) -> None:
        frames, (width, height) = self._lengths[len(self._paths)], self.delivery.size
        while self._running and (
            len(self._running) >= self._at_once or free_bytes() < 2 * ENCODER_BYTES_PER_PIXEL * width * height
        ):
            self._finish_oldest()
        path = self.path.with_stem(f"part-{len(self._paths)}")
        self._paths.append(path)
        is_last = len(self._paths) == len(self._lengths)
        has_room = shutil.disk_usage(path.parent).free > SPARE_DISK_FACTOR * frames * self.frame_bytes
        uses_backlog = self._at_once > 1 and has_room and not is_last  # so that the next chunk can begin early
        delivery = replace(self.delivery, clock=replace(self.delivery.clock, frames=frames))
        settings = replace(self.settings, delivery=delivery, sound=None, chunks=len(self._lengths))
        self._running.append(_Chunk(self._encoder_class(path, settings), uses_backlog))

    def _finish_oldest(self) -> None:
        self._running[0].finish()
        self._running.popleft().close()

    def __exit__(self, *_: object) -> None:
        for chunk in list(self._running):  # a copy, because another thread may still be in `write`
            chunk.close()


class _Chunk:
    """One chunk's encoder. With `uses_backlog`, `write` never waits: frames wait on the disk for the encoder."""

    def __init__(self, encoder: "CompressedVideo", uses_backlog: bool) -> None:
        self.encoder = encoder
        self._uses_backlog = uses_backlog
        self._received = 0
        self._thread = Threads(encoder.settings.parallel_cpu, count=1)
        self._tasks: deque[Future[None]] = deque()

    @property
    def is_full(self) -> bool:
        return self._received == self.encoder.frames

    def write(self, frame: Pixels) -> None:
        if self._uses_backlog:
            stored = self.encoder.path.with_suffix(f".{self._received}.frame")
            stored.write_bytes(frame.data)
            self._tasks.append(self._thread.submit(self._feed, stored, frame.dtype, frame.shape))
        else:
            self.encoder.write(frame)
        self._received += 1
        if self.is_full:
            self._tasks.append(self._thread.submit(self.encoder.finish))
        while self._tasks and self._tasks[0].done():
            self._tasks.popleft().result()  # raises the encoder's error

    def finish(self) -> None:
        for task in self._tasks:
            while not wait([task], POLL_SECONDS).done and not task.cancelled():
                pass
            task.result()

    def close(self) -> None:
        with self._thread, self.encoder:  # the encoder is closed first, which ends a write that is waiting for it
            pass

    def _feed(self, stored: Path, dtype: np.dtype[Any], shape: tuple[int, ...]) -> None:
        frame = np.fromfile(stored, dtype).reshape(shape)
        stored.unlink()
        self.encoder.write(frame)


def _join(paths: list[Path], joined: Path, fps: Fraction) -> None:
    """Copies the chunks' frames into one file, and deletes the chunks. A chunk's second track is its alpha."""
    import av  # slow to import
    from av.packet import PacketSideData, packet_sidedata_type_from_literal

    addition = packet_sidedata_type_from_literal("matroska_block_additional")
    number, stream = 0, None
    try:
        with av.open(url_of(joined), "w") as output:
            for path in paths:
                with av.open(url_of(path)) as colour, av.open(url_of(path)) as alpha:
                    if stream is None:
                        stream = output.add_stream_from_template(colour.streams[0], opaque=True)
                        stream.time_base = 1 / fps
                        if len(alpha.streams) > 1:
                            stream.metadata["alpha_mode"] = "1"
                    alphas = alpha.demux(alpha.streams[1]) if len(alpha.streams) > 1 else None
                    for packet in colour.demux(colour.streams[0]):
                        if not packet.size:  # the end of the file
                            break
                        if alphas:
                            own = next(alphas)
                            data = PacketSideData(addition, len(ALPHA_BLOCK_ID) + own.size)  # type: ignore[call-arg]
                            data.update(ALPHA_BLOCK_ID + bytes(own))
                            packet.set_sidedata(data, move=True)
                            packet.is_keyframe &= own.is_keyframe  # a player may only seek to where both start afresh
                        # These codecs store frames in display order. Counting them avoids adding up rounded times.
                        packet.stream, packet.time_base = stream, 1 / fps
                        packet.pts, packet.dts, packet.duration = number, number, 1
                        output.mux(packet)
                        number += 1
                path.unlink()
    except av.FFmpegError as error:
        raise RenderError(error.strerror) from error
