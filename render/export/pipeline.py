"""Gives each output's encoder a thread of its own, so that the drawing thread only draws."""

from contextlib import ExitStack
from typing import Self

from ..arrays import Pixels
from .encoder import Encoder
from .threads import CpuMeter, OrderedTasks, Threads

QUEUED_FRAMES = 2  # drawing waits when it is this far ahead of an encoder


class EncoderThread:
    """Calls an encoder's `write` on another thread, in order. Use it in a `with` block, which closes the encoder."""

    def __init__(self, encoder: Encoder, meter: CpuMeter) -> None:
        self.encoder = encoder
        self._thread = Threads(meter, count=1)
        self._writes: OrderedTasks[None] = OrderedTasks(self._thread, encoder.frame_bytes, length=QUEUED_FRAMES)
        self._is_open = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        # Closing the encoder first interrupts a write that is waiting for ffmpeg. It is closed again once the thread
        # has ended, in case that write opened something more.
        with ExitStack() as in_reverse:
            for resource in (self.encoder, self._thread, self.encoder):
                in_reverse.push(resource)

    def write(self, frame: Pixels) -> None:
        """Queues a frame, which must not change afterwards. Raises the error of an earlier write that failed."""
        self._writes.submit(self._write, frame)

    def end_input(self) -> None:
        """Waits for the queued frames. After this, the caller's thread may use the encoder, to finish the file."""
        self._writes.drain()
        self.encoder.end_input()

    def _write(self, frame: Pixels) -> None:
        if self._is_open:
            try:
                self.encoder.write(frame)
            except BaseException:
                self._is_open = False  # an encoder that has failed gets no more frames
                raise
