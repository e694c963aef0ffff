"""Footage that Pillow decodes: animated GIF, WebP, PNG and AVIF images, and sequences of numbered image files."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...errors import InputError, notice
from ...scene.sequence import sequence_files
from ...scene.units import Size
from ..identify import MediaFile, identify
from ..image import check_is_still, read_rgba
from ..raster import Raster, animation_frames, open_raster, reporting_errors
from .base import Footage
from .reader import Frames

# Browsers show a frame that is stored with 10 ms or less for 100 ms.
MIN_DELAY, SUBSTITUTE_DELAY = 0.0105, 0.1
MAX_ANIMATION_PIXELS = 8192 * 8192


class AnimatedImage(Footage):
    tolerance = 0.0005  # WebP and AVIF give their times in whole milliseconds

    def __init__(self, file: MediaFile) -> None:
        """Decodes every frame once, because Pillow reports a frame's duration only after decoding it."""
        self.file = file
        self.has_alpha = False
        self._check_size()
        delays: list[float] = []
        for raster, seconds in self._decode():
            if not delays:
                self.size = Size(*raster.image.size)
                raster.to_srgb(1, lambda text: notice(f"{file.path}: {text}"))
            self.has_alpha = self.has_alpha or raster.image.getchannel("A").getextrema()[0] != 255
            delays.append(SUBSTITUTE_DELAY if seconds < MIN_DELAY else seconds)
        edges = np.cumsum([0, *delays])
        self.starts, self.seconds = edges[:-1], float(edges[-1])

    def key_frame_before(self, index: int) -> int:
        return 0

    def frames(self, first: int, size: Size) -> Frames:
        for raster, _ in islice(self._decode(), first, None):
            yield self.premultiply_and_resize(raster.to_srgb(None, lambda _: None), size)

    def _check_size(self) -> None:
        with reporting_errors(self.file.path), self.file.path.open("rb") as stream:
            header = open_raster(stream)
        if header and header.width * header.height > MAX_ANIMATION_PIXELS:
            limit = MAX_ANIMATION_PIXELS // 10**6
            raise InputError(f"{self.file.path}: is over the limit of {limit} megapixels. Scale it down")

    def _decode(self) -> Iterator[tuple[Raster, float]]:
        try:
            with reporting_errors(self.file.path), self.file.path.open("rb") as stream:
                for frame in animation_frames(stream):
                    self.file.check_unchanged()
                    yield frame
        except InputError:
            self.file.check_unchanged()  # a file that is being overwritten looks damaged
            raise


class FrameSequence(Footage):
    """Numbered image files. The lowest number is shown at time 0, and a missing number holds the previous frame."""

    def __init__(self, file: MediaFile) -> None:
        assert file.sequence_rate
        self.file = file
        paths = sequence_files(file.path)
        self._files = [identify(path) for path in paths.values()]
        for frame in self._files:
            check_is_still(frame)
        self.size = Size(*read_rgba(self._files[0].path).size)
        self.has_alpha = any(map(_may_have_alpha, self._files))
        self.starts = (np.array(list(paths), float) - min(paths)) / file.sequence_rate
        self.seconds = float(self.starts[-1] + 1 / file.sequence_rate)

    def key_frame_before(self, index: int) -> int:
        return index

    def frames(self, first: int, size: Size) -> Frames:
        for file in self._files[first:]:
            try:
                image = read_rgba(file.path, max(size) if file.kind == "vector" else None, report=lambda _: None)
            finally:
                file.check_unchanged()
            inner = self.inner_size(image.width / image.height, size)
            yield self.letterbox(self.premultiply_and_resize(image, inner), size)


def _may_have_alpha(file: MediaFile) -> bool:
    """Whether an image may have transparency, judging by its header alone."""
    with reporting_errors(file.path), file.path.open("rb") as stream:
        header = open_raster(stream)
        return header is None or header.format == "GIF" or header.has_transparency_data
