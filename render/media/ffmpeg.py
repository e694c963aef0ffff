"""Running the bundled ffmpeg so that its failures are ours to report, and it never outlives us."""

import contextlib
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, Self

import imageio_ffmpeg

from ..errors import RenderError

PIPE_BYTES = 1 << 20  # the most that Linux grants; fewer, larger writes


def url_of(path: Path) -> str:
    """A name that ffmpeg cannot take for a flag or a protocol."""
    return f"file:{path.absolute()}"


def ffmpeg_path() -> str:
    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise RenderError(str(error)) from error


class Ffmpeg:
    """Use in a `with` block, whose end kills it unless `wait` has seen it finish."""

    def __init__(
        self, arguments: Sequence[object], *, feed: bool = False, drain: bool = False, log: str = "error"
    ) -> None:
        # A pipe would fill, and hang the export.
        self._log: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        command = [ffmpeg_path(), "-hide_banner", "-nostdin", "-nostats", "-y", "-v", log, *map(str, arguments)]
        with contextlib.ExitStack() as handed_over:
            stdin: Any = subprocess.PIPE if feed else subprocess.DEVNULL
            ours = None
            if feed and sys.platform == "linux":
                # A frame crosses a socket in two thirds of the processor time that a pipe takes.
                ours, stdin = map(handed_over.enter_context, socket.socketpair())
                ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * PIPE_BYTES)
            try:
                self._process = subprocess.Popen(
                    command,
                    stdin=stdin,
                    stdout=subprocess.PIPE if drain else subprocess.DEVNULL,
                    stderr=self._log,
                    pipesize=PIPE_BYTES,
                    start_new_session=True,  # Ctrl-C is ours to handle
                )
            except OSError as error:
                self._log.close()
                raise RenderError(f"cannot start ffmpeg ({command[0]}): {error.strerror}") from error
            if ours:
                self._process.stdin = ours.makefile("wb")  # which keeps the socket open

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout, self._log):
            with contextlib.suppress(OSError):
                if stream:
                    stream.close()

    def write(self, data: Any) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(data)
        except OSError:
            self.wait()
            raise RenderError("ffmpeg stopped reading before the last frame") from None

    def read(self, size: int = -1) -> bytes:
        """Fewer bytes than asked for only at the end."""
        assert self._process.stdout
        return self._process.stdout.read(size)

    def wait(self) -> str:
        """Ends its input, and gives its log if it succeeds."""
        with contextlib.suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()
        status = self._process.wait()
        self._log.seek(0)
        log = self._log.read().decode(errors="replace")
        if status:
            ending = f"was killed by signal {-status}" if status < 0 else f"failed with status {status}"
            raise RenderError(" ".join([f"ffmpeg {ending}.", *log.strip().splitlines()[-2:]]))
        return log


def run_ffmpeg(arguments: Sequence[object], log: str = "error") -> tuple[bytes, str]:
    """Its standard output and its log."""
    with Ffmpeg(arguments, drain=True, log=log) as ffmpeg:
        return ffmpeg.read(), ffmpeg.wait()
