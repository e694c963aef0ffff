"""The interface of all encoders, and the base class of those that run ffmpeg."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from ..arrays import Layout, Pixels
from ..media.ffmpeg import Ffmpeg, url_of
from ..scene.delivery import Delivery
from .threads import CpuMeter, Threads


@dataclass(frozen=True)
class EncoderSettings:
    """Everything that an encoder is told before the first frame."""

    delivery: Delivery
    sound: Path | None = None  # a WAV file as long as the clip
    compression: float = 0.0  # from 0, the quality that the scene asks for, to 1, the lowest that is worth watching
    yuv: str | None = None  # the layout in which frames arrive, if it is not RGBA
    cuts: tuple[float, ...] = ()  # where the picture changes abruptly, as fractions of the clip's length
    chunks: int = 0  # if the file is one chunk of a clip, the number of the clip's chunks
    # The lossless copies of the clip that `max_size` needs, by layout. All the outputs of a render share them.
    intermediates: dict[Layout, Path] = field(default_factory=dict)
    parallel_cpu: CpuMeter = field(default_factory=CpuMeter)  # measures the tasks that run on `Encoder.threads`

    def by_compression(self, at_zero: float, at_one: float) -> float:
        """Interpolates an encoder's setting according to the compression level."""
        return at_zero + (at_one - at_zero) * self.compression


class Encoder(ABC):
    """Writes frames to a file one at a time, without holding the clip in memory.

    Use it in a `with` block. The file is complete only after `finish`. A frame never changes after it is passed to
    `write`, so an encoder may keep it without a copy.
    """

    has_sound: ClassVar = False
    max_fps: ClassVar[int | None] = None  # browsers play the format too slowly above this frame rate
    # These guide the search for a file that fits `max_size`.
    is_lossy: ClassVar = False  # whether the compression level affects the file
    budget_fill: ClassVar = 0.88  # the search stops at a file that uses at least this fraction of the budget

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        """`path` is in a scratch folder of its own, where the encoder may create other files."""
        self.path = path
        self.settings = settings
        self.delivery = settings.delivery
        self.resources = ExitStack()
        self.quality_label = ""  # for messages, such as "CRF 14"
        self.traded = ""  # describes the quality, frame rate or size that was given up to fit `max_size`
        self.frames = self.delivery.clock.frames  # the number of frames in the file

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Closing can fail only for an unfinished file, and that failure must not hide the error that interrupted it.
        with suppress(OSError):
            self.resources.close()

    @cached_property
    def threads(self) -> Threads:
        """One thread for each core. They stop before the resources that were opened before their first use are closed."""
        return self.resources.enter_context(Threads(self.settings.parallel_cpu))

    @property
    def frame_bytes(self) -> int:
        """The memory that one RGBA frame takes."""
        return self.delivery.size.width * self.delivery.size.height * self.bits(self.delivery) // 2

    @classmethod
    def open(cls, path: Path, settings: EncoderSettings) -> "Encoder":
        """Creates this encoder, inside another if the clip needs one. Here, frames are dropped if the rate is too high."""
        return FrameDropper(cls, path, settings) if cls.frame_stride(settings.delivery) > 1 else cls(path, settings)

    @classmethod
    def check(cls, delivery: Delivery) -> None:
        """Raises `InputError` if this format cannot store the scene."""

    @classmethod
    def caveats(cls, delivery: Delivery) -> list[str]:
        """Notices about properties of the file that the user might not expect."""
        return []

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        """The bit depth at which this encoder needs its frames: 8 or 16."""
        return 8

    @classmethod
    def yuv_layout(cls, delivery: Delivery) -> str | None:
        """The 4:2:0 layout to which frames may be converted before they arrive, if there is one."""
        return None

    @classmethod
    def typical_compression_ratio(cls, delivery: Delivery) -> float | None:
        """The file's usual size at compression 0 over its size at 1, if that is predictable."""
        return None

    @classmethod
    def is_slow(cls, delivery: Delivery) -> bool:
        """Whether encoding takes much longer than drawing, so that `max_size` should avoid an attempt that cannot fit."""
        return False

    @classmethod
    def compression_steps(cls, delivery: Delivery) -> int | None:
        """If the encoder's settings are whole numbers, the number of equal steps from compression 0 to 1."""
        return None

    @classmethod
    def min_side(cls, delivery: Delivery) -> int:
        """The shortest side, in pixels, to which frames may be scaled down to fit `max_size`."""
        return 16

    @classmethod
    def frame_stride(cls, delivery: Delivery) -> int:
        """The n for which keeping every n-th frame stays within `max_fps`."""
        return math.ceil(delivery.fps / cls.max_fps) if cls.max_fps else 1

    @abstractmethod
    def write(self, frame: Pixels) -> None: ...

    def end_input(self) -> None:
        """Frees the resources that only `write` needs. It is optional, and saves memory while other files finish."""

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        """Completes the file. An encoder for which this is slow reports its progress, from 0 to 1."""


class FrameDropper(Encoder):
    """Passes every n-th frame to another encoder. The clip keeps its duration."""

    def __init__(self, encoder_class: type[Encoder], path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        self._stride = encoder_class.frame_stride(self.delivery)
        self._received = 0
        self.frames = max(1, self.frames // self._stride)
        slower = replace(settings, delivery=self.delivery.with_frames(self.frames))
        self._encoder = self.resources.enter_context(encoder_class(path, slower))
        self.quality_label = self._encoder.quality_label

    def write(self, frame: Pixels) -> None:
        index, skipped = divmod(self._received, self._stride)
        self._received += 1
        if not skipped and index < self.frames:
            self._encoder.write(frame)

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._encoder.finish(progress)


class FfmpegEncoder(Encoder):
    """Streams raw frames to an ffmpeg process."""

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        delivery = self.delivery
        layout = "rgba" if delivery.transparent else "rgb0"
        if self.bits(delivery) == 16:
            layout = "rgba64le"
        layout = settings.yuv or layout
        source = f"-f rawvideo -pixel_format {layout} -video_size {delivery.size} -framerate {delivery.fps} -i pipe:0"
        arguments = [*source.split(), *self.arguments(), "-fflags", "+bitexact", url_of(path)]
        self._ffmpeg = self.resources.enter_context(Ffmpeg(arguments, feed=True))

    @abstractmethod
    def arguments(self) -> list[str]:
        """ffmpeg's arguments between the input of raw frames and the name of the output file."""

    def write(self, frame: Pixels) -> None:
        self._ffmpeg.write(frame.data)

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._ffmpeg.wait()


def sound_arguments(sound: Path | None, codec: str) -> list[str]:
    """ffmpeg's arguments that add the clip's sound, if it has any. `codec` may include the codec's options."""
    return ["-f", "wav", "-i", url_of(sound), "-map_metadata", "-1", "-c:a", *codec.split()] if sound else []
