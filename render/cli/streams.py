"""Wrappers for standard output and standard error. Everything that a command prints passes through them."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO

from ..errors import as_text


class TolerantStream(io.TextIOBase):
    """A stream that records a failed write instead of raising, because a render must not fail when nobody reads it."""

    def __init__(self, target: IO[str] | None) -> None:
        self.target = target  # None if the stream was closed when the process started
        self.failure: OSError | None = None

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return getattr(self.target, "encoding", None) or "utf-8"

    def isatty(self) -> bool:
        return self.target is not None and self.target.isatty()

    def write(self, text: str) -> int:
        if self.target is not None:
            with self._tolerating_failure():
                self.target.write(text.encode(self.encoding, "backslashreplace").decode(self.encoding))
        if text.endswith("\n"):
            self.flush()
        return len(text)

    def flush(self) -> None:
        if self.target is not None:
            with self._tolerating_failure():
                self.target.flush()

    def close(self) -> None:
        """Does nothing, because the target belongs to the caller and may be closed already."""

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            assert self.target is not None
            self.failure = error
            # Otherwise Python would try to write the rest of the buffer again at exit, and change the exit status.
            with suppress(OSError), open(os.devnull, "wb") as null_device:  # noqa: PTH123
                os.dup2(null_device.fileno(), self.target.fileno())


class EscapingStream(TolerantStream):
    """A `TolerantStream` that also escapes any text that a terminal or a CI service would interpret as a command."""

    def write(self, text: str) -> int:
        super().write(as_text(text))
        return len(text)


@contextmanager
def guarded_streams() -> Iterator[TolerantStream]:
    """Wraps standard output and standard error for the block, and yields the wrapper of standard output."""
    output = EscapingStream(sys.stdout)
    with redirect_stdout(output), redirect_stderr(EscapingStream(sys.stderr)):
        yield output


def fill_closed_descriptors() -> None:
    """Opens the null device on any closed standard descriptor.

    After `2>&-`, the next file to be opened would otherwise get descriptor 2, and receive whatever a driver prints.
    """
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
