"""Encoders that stream raw frames into an ffmpeg."""

from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path

from ..media.ffmpeg import Ffmpeg, url_of
from .encoder import Clip, Encoder, Pixels


class Piped(Encoder):
    def __init__(self, path: Path, clip: Clip) -> None:
        super().__init__(path, clip)
        delivery = self.delivery
        layout = "rgba" if delivery.transparent else "rgb0"
        if self.bits(delivery) == 16:
            layout = "rgba64le"
        if clip.nv12:
            layout = "nv12"
        source = f"-f rawvideo -pixel_format {layout} -video_size {delivery.size} -framerate {delivery.fps} -i pipe:0"
        arguments = [*source.split(), *self.arguments(), "-fflags", "+bitexact", url_of(path), *self.other_outputs()]
        self._ffmpeg = self.resources.enter_context(Ffmpeg(arguments, feed=True))

    @abstractmethod
    def arguments(self) -> list[str]:
        """All that stands between the frames and the file's name."""

    def other_outputs(self) -> list[str]:
        return []

    def write(self, frame: Pixels) -> None:
        self._ffmpeg.write(frame.data)

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._ffmpeg.wait()

    def sound(self, codec: str) -> list[str]:
        if not self.clip.sound:
            return []
        return ["-f", "wav", "-i", url_of(self.clip.sound), "-map_metadata", "-1", "-c:a", *codec.split()]
