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
MAX_IDLE_READS = 64  # a second decoder is closed after this many frames have been read from the other one


class FrameReader:
    """Decodes footage at one size. A background thread decodes the next frames while the current one is drawn.

    It keeps up to two decoders, because the cross-fade of a loop reads from two places in turn. Decoding starts when
    the first frame is asked for. The owner calls `close`, or uses a `with` block.
    """

    def __init__(self, footage: "Footage", size: tuple[int, int]) -> None:
        self._footage = footage
        self._size = Size(*size)
        self._decoders: list[_ForwardDecoder] = []  # the most recently used comes first
        self._reads_in_a_row = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def frame(self, index: int) -> Pixels:
        """Returns (height, width, 4) premultiplied sRGB with the top row first. It is read-only, and stays valid."""
        count = len(self._footage.starts)
        if not 0 <= index < count:
            raise IndexError(f"there is no frame {index} among {count}")
        decoder = self._decoder_for(index)
        self._reads_in_a_row = self._reads_in_a_row + 1 if decoder in self._decoders[:1] else 0
        self._decoders = [decoder, *(other for other in self._decoders if other is not decoder)]
        self._close_all_but(1 if self._reads_in_a_row > MAX_IDLE_READS else 2)
        try:
            pixels = decoder.frame(index)
        except BaseException:
            self.close()
            raise
        if decoder.next_index == count:
            decoder.stop()  # the last frame may be held for a long time
        return pixels

    def close(self) -> None:
        """Frees the decoders, their threads and their frames. Asking for another frame starts decoding again."""
        self._close_all_but(0)

    def _close_all_but(self, count: int) -> None:
        while len(self._decoders) > count:
            self._decoders.pop().stop()

    def _decoder_for(self, index: int) -> "_ForwardDecoder":
        """The decoder that can reach this frame soonest, which may be a new one."""
        key_frame = self._footage.key_frame_before(index)
        usable = [decoder for decoder in self._decoders if index >= decoder.first_kept_index]
        nearest = max(usable, key=lambda decoder: decoder.next_index, default=None)
        if nearest and READ_COST * (index - nearest.next_index) <= SEEK_COST + index - key_frame:
            return nearest
        is_step_back = bool(self._decoders) and index < self._decoders[0].next_index
        first = max(index - KEPT_FRAMES + 1, key_frame) if is_step_back else index  # more steps back often follow
        return _ForwardDecoder(self._footage.frames(first, self._size), first)


class _ForwardDecoder:
    """Runs a generator of frames in its own thread, a few frames ahead. An error is raised when its frame is reached."""

    def __init__(self, frames: Frames, first_index: int) -> None:
        self.next_index = first_index
        self._frames = frames
        self._context = contextvars.copy_context()  # carries --root into the thread
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="footage")
        self._kept: deque[Pixels] = deque(maxlen=KEPT_FRAMES)
        self._pending: deque[Future[Pixels]] = deque()

    @property
    def first_kept_index(self) -> int:
        return self.next_index - len(self._kept)

    def frame(self, index: int) -> Pixels:
        while self.next_index <= index:
            while len(self._pending) <= READ_AHEAD_FRAMES:
                self._pending.append(self._thread.submit(self._context.run, next, self._frames))
            self._kept.append(self._pending.popleft().result())
            self._kept[-1].flags.writeable = False
            self.next_index += 1
        return self._kept[index - self.next_index]

    def stop(self) -> None:
        """Ends the thread and closes the file. The kept frames can still be read."""
        self._thread.shutdown(cancel_futures=True)
        self._pending.clear()
        self._frames.close()
