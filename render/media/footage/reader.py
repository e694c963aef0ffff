"""Random access to frames, on top of a decoder that only goes forward."""

import contextvars
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from ...scene.units import Size

if TYPE_CHECKING:
    from .base import Footage

Pixels = NDArray[np.uint8]  # (height, width, 4): sRGB, premultiplied, top row first
Frames = Generator[Pixels, None, None]

KEPT_FRAMES = 6  # for the small steps back that motion blur and tiles make
READ_AHEAD_FRAMES = 2
# In units of the time that it takes to decode one frame. Reading on costs more, because each frame is converted too.
SEEK_COST, READ_COST = 16, 2


class FrameReader:
    """Decodes footage at one size. A background thread decodes the next frames while the current one is drawn.

    Decoding starts when the first frame is asked for. The owner calls `close`, or uses a `with` block.
    """

    def __init__(self, footage: "Footage", size: tuple[int, int]) -> None:
        self._footage = footage
        self._size = Size(*size)
        self._kept: deque[Pixels] = deque(maxlen=KEPT_FRAMES)
        self._next = 0  # the index of the frame that follows the kept ones
        self._decoder: _BackgroundDecoder | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def frame(self, index: int) -> Pixels:
        """Returns (height, width, 4) premultiplied sRGB with the top row first. It is read-only, and stays valid."""
        count = len(self._footage.starts)
        if not 0 <= index < count:
            raise IndexError(f"there is no frame {index} among {count}")
        if self._should_seek(index):
            self._seek(index)
        assert self._decoder
        try:
            while self._next <= index:
                self._kept.append(self._decoder.next_frame())
                self._next += 1
        except BaseException:
            self.close()
            raise
        if self._next == count:
            self._decoder.close()  # the last frame may be held for a long time
        return self._kept[index - self._next]

    def close(self) -> None:
        """Frees the decoder, its thread and its frames. Asking for another frame starts it again."""
        if self._decoder:
            self._decoder.close()
        self._decoder = None
        self._kept.clear()

    def _should_seek(self, index: int) -> bool:
        if self._decoder is None or index < self._next - len(self._kept):
            return True
        cost_of_seeking = SEEK_COST + index - self._footage.key_frame_before(index)
        return cost_of_seeking < READ_COST * (index - self._next)

    def _seek(self, index: int) -> None:
        first = index
        if index < self._next:  # one step back is often followed by more
            first = max(index - KEPT_FRAMES + 1, self._footage.key_frame_before(index))
        self.close()
        self._next = first
        self._decoder = _BackgroundDecoder(self._footage.frames(first, self._size))


class _BackgroundDecoder:
    """Runs a generator of frames in its own thread, a few frames ahead. An error is raised when its frame is reached."""

    def __init__(self, frames: Frames) -> None:
        self._frames = frames
        self._context = contextvars.copy_context()  # carries --root into the thread
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="footage")
        self._pending: deque[Future[Pixels]] = deque()

    def next_frame(self) -> Pixels:
        while len(self._pending) <= READ_AHEAD_FRAMES:
            self._pending.append(self._thread.submit(self._context.run, next, self._frames))
        pixels = self._pending.popleft().result()
        pixels.flags.writeable = False
        return pixels

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._pending.clear()
        self._frames.close()
