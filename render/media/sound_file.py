"""Opens, checks and decodes the sound in a user's file, with av. All sound enters the program through this module.

av is imported inside the functions that use it, because it is slow to load and most scenes are silent.
"""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..scene.paths import file_version
from .identify import MediaFile, identify

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream
    from av.container import InputContainer

Stereo = NDArray[np.float32]  # the shape is (samples, 2), and full scale is 1

# The gains of each speaker in the left and right channel, by ffmpeg's speaker names. The subwoofer is left out.
HALF_POWER = 0.5**0.5
SPEAKER_GAINS = {
    speaker: gains
    for speakers, gains in {
        "FL FLC DL BIL": (1, 0),
        "FR FRC DR BIR": (0, 1),
        "FC": (HALF_POWER, HALF_POWER),
        "BL SL WL SDL SSL TFL TSL TBL BFL": (HALF_POWER, 0),
        "BR SR WR SDR SSR TFR TSR TBR BFR": (0, HALF_POWER),
        "BC TC TFC TBC BFC": (0.5, 0.5),
    }.items()
    for speaker in speakers.split()
}

# Containers whose header states the duration. For the others ffmpeg estimates it, which proves nothing.
FORMATS_WITH_DURATION = ("mp3", "flac", "aiff", "caf", "wav", "w64", "mov", "matroska")
DURATION_TOLERANCE_SECONDS = 0.06
# A program that writes a WAV to a pipe cannot know the size, and writes a number at or near 2 or 4 GiB instead.
PLACEHOLDER_WAV_SIZES = (range(0x7FFF0000, 0x80010000), range(0xFFFF0000, 0x100000000))

EDGE_PACKETS = 4  # the packets at each end of a stream that may hold padding, or part of a frame
MAX_PADDING_SAMPLES = 3072  # the most silence that a lossy encoder adds at either end
CODECS_WITH_PADDING = ("aac", "mp2", "mp3", "ac3", "eac3", "wmav2")
MAX_DRIFT_SECONDS = 0.005  # how far footage's sound may stray from its timestamps before it is moved

BLOCK_SAMPLES = 1 << 15
CACHED_BLOCKS = 64  # 16 MB, or 44 s at 48 kHz
BLOCKS_KEPT_BEHIND = 8  # when the decoder skips ahead, because readers often look back a little


@dataclass(frozen=True)
class SoundFile:
    """The default audio stream of one version of a file. It holds no open file, and can be a cache key.

    Positions count samples at the file's own rate. Position 0 is the first sample after the encoder's priming or,
    in footage, time 0 of the picture.
    """

    media: MediaFile
    rate: int = field(compare=False)
    packet_count: int = field(compare=False)
    # The end of the sound according to the container. The error is 0 unless the timestamps are coarser than samples.
    stated_length: int = field(compare=False)
    stated_length_error: int = field(compare=False)
    has_unmarked_padding: bool = field(compare=False)

    @property
    def path(self) -> Path:
        return self.media.path

    @property
    def seconds(self) -> float:
        """When the sound ends. Nothing is decoded unless the timestamps are too coarse to tell, as in WebM."""
        return (self._decoded_length if self.stated_length_error else self.stated_length) / self.rate

    @cached_property
    def loop(self) -> tuple[int, float]:
        """The first position and the length of the part that repeats. Footage's sound repeats with its picture."""
        if footage := self.media.footage:
            return 0, footage.seconds * self.rate
        length = self._decoded_length
        if not self.has_unmarked_padding or length < 4 * MAX_PADDING_SAMPLES:
            return 0, length
        decoder, window = SoundDecoder(self), 2 * MAX_PADDING_SAMPLES
        first = _padding_length(decoder.read(0, window))
        return first, length - first - _padding_length(decoder.read(length - window, window)[::-1])

    @cached_property
    def _decoded_length(self) -> int:
        return max((end for _, end, _ in self.frames()), default=0)

    def frames(self) -> Generator[tuple[int, int, "AudioFrame"]]:
        """Decodes the whole stream, and yields each frame with the positions at which it starts and ends."""
        footage, position = self.media.footage, None
        for frame, is_near_end in self._decode():
            if footage and frame.time is not None:
                # Following the timestamps keeps the sound in sync with the picture, also across gaps.
                stamped = round((frame.time - footage.origin) * self.rate)
                if position is None or abs(stamped - position) > MAX_DRIFT_SECONDS * self.rate:
                    position = stamped
            start = position or 0
            end = position = start + frame.samples
            is_padded = 0 < end - self.stated_length - self.stated_length_error < 2 * MAX_PADDING_SAMPLES
            if is_near_end and is_padded:
                end = self.stated_length
            if start < end:
                yield start, end, frame

    def _decode(self) -> Iterator[tuple["AudioFrame", bool]]:
        """Yields each frame at `self.rate`, and whether it comes from one of the last packets."""
        import av

        from .container import open_container

        if file_version(self.path) != self.media.version:
            raise InputError(f"{self.path}: was changed during the render")
        resampler = lru_cache(lambda *_: av.AudioResampler(rate=self.rate))  # for a stream whose rate changes
        try:
            with open_container(self.path) as container:
                stream = _audio_stream(container, self.media)
                codec = stream.codec_context.codec.canonical_name
                for index, packet in enumerate(container.demux(stream)):
                    is_near_end = index >= self.packet_count - EDGE_PACKETS
                    # ffmpeg trims too much from the end of a short Ogg file. A bare copy of the packet is not trimmed.
                    is_copied = codec == "vorbis" and index == self.packet_count - 1 and not self.stated_length_error
                    try:
                        frames = stream.decode(av.Packet(bytes(packet)) if is_copied else packet)
                    except av.InvalidDataError:
                        # Players skip these: a recording may start or stop within a frame, and MP3s hold stray tags.
                        if index < EDGE_PACKETS or is_near_end or codec == "mp3":
                            continue
                        raise
                    for frame in frames:
                        source = frame.sample_rate, frame.layout.name
                        converted = [frame] if source[0] == self.rate else resampler(source).resample(frame)
                        yield from ((one, is_near_end) for one in converted)
        except av.FFmpegError as error:
            raise InputError(f"{self.path}: its sound is damaged ({error.strerror}). Export it again") from error


class SoundDecoder:
    """Random access to the samples of a sound file, as stereo at the file's own rate.

    Decoding always runs forwards from the start of the file, because seeking in a compressed stream is not exact.
    Only the most recently used blocks are kept, so memory does not grow with the length of the file.
    """

    def __init__(self, file: SoundFile) -> None:
        self.file = file
        self._blocks: dict[int, Stereo] = {}  # the least recently used comes first
        self._rewind()

    def read(self, first: int, count: int, *, repeat: bool = False) -> Stereo:
        """Returns `count` samples from the position `first`. Outside the file there is silence, unless it repeats."""
        samples = np.zeros((count, 2), np.float32)
        loop_start, period = self.file.loop if repeat else (0, 0)
        done = max(-first, 0)
        while done < count:
            position, run = first + done, count - done
            if period >= 1:
                # Each repeat starts at the nearest sample, so a period that is not a whole number does not drift.
                lap = (position + 0.5) // period
                run = min(run, max(round((lap + 1) * period) - position, 1))
                position = loop_start + max(position - round(lap * period), 0)
            index, offset = divmod(position, BLOCK_SAMPLES)
            piece = self._block(index)[offset : offset + run]
            samples[done : done + len(piece)] = piece
            done += len(piece)
        return samples

    def _rewind(self) -> None:
        self._frames = self.file.frames()
        self._pending: tuple[int, int, AudioFrame] | None = None  # the first frame that is not used up
        self._next_block = 0

    def _block(self, index: int) -> Stereo:
        if index not in self._blocks:
            if index < self._next_block:
                self._rewind()
            for wanted in range(max(self._next_block, index - BLOCKS_KEPT_BEHIND), index + 1):
                self._blocks[wanted] = self._decode_block(wanted)
        block = self._blocks[index] = self._blocks.pop(index)
        while len(self._blocks) > CACHED_BLOCKS:
            del self._blocks[next(iter(self._blocks))]
        return block

    def _decode_block(self, index: int) -> Stereo:
        block = np.zeros((BLOCK_SAMPLES, 2), np.float32)
        block_start, block_end = index * BLOCK_SAMPLES, (index + 1) * BLOCK_SAMPLES
        self._next_block = 1 << 62  # if decoding fails, the next read starts again and reports the same error
        while pending := self._pending or next(self._frames, None):
            start, end, frame = pending
            first, last = max(start, block_start), min(end, block_end)
            if first < last:
                block[first - block_start : last - block_start] = _to_stereo(frame)[first - start : last - start]
            self._pending = pending if end > block_end else None
            if self._pending:
                break
        self._next_block = index + 1
        return np.nan_to_num(block, copy=False, posinf=0, neginf=0)


def open_sound(path: Path) -> SoundFile:
    """Opens a file's sound, and caches it until the file changes. Raises `InputError` if there is none or it is cut short."""
    return _open(identify(path))


def sound_seconds(path: Path) -> float:
    """The duration of a file's sound, without the encoder's priming and padding."""
    return open_sound(path).seconds


@lru_cache(maxsize=256)
def _open(media: MediaFile) -> SoundFile:
    import av

    from .container import open_container

    no_sound = InputError(f"{media.path}: has no sound that can be read. Give a WAV, MP3, FLAC or M4A file")
    if not media.has_sound:
        raise no_sound
    try:
        with open_container(media.path) as container:
            file = _scan(container, media)
    except av.FFmpegError as error:
        raise no_sound from error
    if not file or not next(file.frames(), None):
        raise no_sound
    return file


def _audio_stream(container: "InputContainer", media: MediaFile) -> "AudioStream":
    return next(stream for stream in container.streams.audio if stream.index == media.audio_stream)


def _scan(container: "InputContainer", media: MediaFile) -> SoundFile | None:
    """Reads every packet without decoding it, to find the length and to check that the file is whole."""
    stream = _audio_stream(container, media)
    tick, count, end, first_byte = float(stream.time_base or 0), 0, 0, 0
    marks_priming = is_corrupt = False
    for packet in container.demux(stream):
        if packet.size:
            if not count:
                first_byte, marks_priming = packet.pos or 0, packet.has_sidedata("skip_samples")
            count, is_corrupt = count + 1, packet.is_corrupt
            end = (end if packet.pts is None else packet.pts) + (packet.duration or 0)
    if not (count and stream.codec_context and stream.rate):
        return None
    start_seconds, end_seconds = (stream.start_time or 0) * tick, end * tick
    header_seconds = (stream.duration or 0) * tick
    # Footage is checked when its frames are listed.
    if not media.footage and _is_cut(container, stream, media.path, end_seconds, first_byte, is_corrupt):
        raise InputError(f"{media.path}: is cut short. Copy or export it again")

    if marks_priming and header_seconds and 0 < end_seconds - start_seconds - header_seconds < 0.2:
        end_seconds = start_seconds + header_seconds  # the rest is padding
    length = round((end_seconds - (media.footage.origin if media.footage else start_seconds)) * stream.rate)
    # Apple's encoders state the priming, the padding and the length in a tag. ffmpeg reads only the priming.
    tag = re.match(r"(?: *[0-9A-F]{8}){3} ([0-9A-F]{16})", container.metadata.get("iTunSMPB", ""))
    if tag and 0 <= length - int(tag[1], 16) < 2 * MAX_PADDING_SAMPLES:
        length = int(tag[1], 16)
    samples_per_tick = tick * stream.rate
    error = round(2 * samples_per_tick) if samples_per_tick > 1.001 else 0
    is_padded = stream.codec_context.codec.canonical_name in CODECS_WITH_PADDING and not marks_priming
    return SoundFile(media, stream.rate, count, length, error, is_padded)


def _is_cut(
    container: "InputContainer",
    stream: "AudioStream",
    path: Path,
    end_seconds: float,
    first_byte: int,
    is_corrupt: bool,
) -> bool:
    """Whether the header promises more sound than the file holds. `is_corrupt` is the flag of the last packet."""
    with path.open("rb") as file:
        magic, riff_size = file.read(4), int.from_bytes(file.read(4), "little")
    file_size = path.stat().st_size
    if magic == b"RIFF":
        # The size should exclude these 8 bytes, but some programs count them.
        is_placeholder = any(riff_size in sizes for sizes in PLACEHOLDER_WAV_SIZES)
        return riff_size > file_size and not is_placeholder
    name = container.format.name.partition(",")[0]
    if name not in FORMATS_WITH_DURATION:
        return False
    if stream.duration and stream.time_base:
        stated_seconds = float(stream.duration * stream.time_base)
    else:  # Matroska states only the duration of its longest stream
        stated_seconds = (container.duration or 0) / 1e6 if len(container.streams.audio) == 1 else 0
    if name == "mp3" and stated_seconds * (stream.bit_rate or 0) / 8 <= file_size - first_byte + 1:
        return False  # with no usable Xing header, ffmpeg estimated the duration from the file's size
    return is_corrupt or stated_seconds - end_seconds > DURATION_TOLERANCE_SECONDS


def _padding_length(samples: Stereo) -> int:
    """The number of nearly silent samples at the start. A longer silence than encoders add is part of the sound."""
    levels = np.abs(samples).max(axis=1)
    length = int(np.argmax(levels > 0.1 * levels.max()))
    return length if length <= MAX_PADDING_SAMPLES else 0


def _to_stereo(frame: "AudioFrame") -> Stereo:
    channels = frame.layout.nb_channels
    raw: NDArray[Any] = frame.to_ndarray()
    samples = raw.T if frame.format.is_planar else raw.reshape(-1, channels)
    if raw.dtype.kind != "f":
        half_range = 1 << (8 * raw.itemsize - 1)
        samples = samples / half_range - (raw.dtype.kind == "u")
    return np.asarray(samples @ _downmix_matrix(frame.layout.name, channels), np.float32)


@lru_cache
def _downmix_matrix(layout: str, count: int) -> NDArray[np.float32]:
    """The gains of each channel in the left and the right output, with the shape (channels, 2)."""
    import av

    gains = np.zeros((count, 2), np.float32)
    if count == 1 or "ambisonic" in layout:  # the first channel of an ambisonic recording is omnidirectional
        gains[0] = 1
    elif layout.endswith("channels") and count > 8:  # no layout is stated, and none is conventional
        for side in (0, 1):
            gains[side::2, side] = 1 / len(gains[side::2])
    else:
        # "6c" is ffmpeg's name for the conventional layout of 6 channels.
        speakers = av.AudioLayout(f"{count}c" if layout.endswith("channels") else layout).channels
        gains[:] = [SPEAKER_GAINS.get(speaker.name, (0, 0)) for speaker in speakers]
    return gains
