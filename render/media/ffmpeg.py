"""Runs ffmpeg as a child process, reports its failures as `RenderError`, and never leaves it running."""

import contextlib
import re
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import imageio_ffmpeg

from ..errors import RenderError

# On Linux, sending a frame through a socket takes two thirds of the CPU time that a pipe takes. Enlarging a pipe
# instead would count against a per-user quota, which runs out at 64 pipes of 1 MB.
USE_SOCKETS = sys.platform == "linux"
SOCKET_BUFFER_BYTES = 4 << 20
MIN_VERSION = (5, 1)
# On a full disk, older releases log one of these lines and then exit with status 0.
FAILED_WRITE = re.compile(r"^Error (writing trailer|closing file)", re.MULTILINE)
DISK_IS_FULL = re.compile(r"No space left on device|Disk quota exceeded|File too large")
LOG_PREFIX = re.compile(r"^(\[.*? @ \w+\] )+")  # such as "[libx264 @ 0x55d0c8] "

# ffmpeg runs in its own process group, so that Ctrl-C reaches only lightrender, which then cleans up in order.
if sys.platform == "win32":
    PROCESS_OPTIONS: dict[str, Any] = {
        "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    }
else:
    # Python ignores SIGXFSZ. If ffmpeg inherits that, it reports a file size limit instead of being killed by it.
    PROCESS_OPTIONS: dict[str, Any] = {"start_new_session": True, "restore_signals": False}


def url_of(path: Path) -> str:
    """The path in a form that ffmpeg cannot mistake for a flag or a protocol."""
    return f"file:{path.absolute()}"


def ffmpeg_path() -> str:
    """The bundled ffmpeg, or the one that IMAGEIO_FFMPEG_EXE names if it is recent enough."""
    try:
        path = str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise RenderError(str(error)) from error
    is_bundled = Path(path).is_relative_to(Path(imageio_ffmpeg.__file__).parent)
    if not is_bundled:
        _check_version(path)
    return path


def _check_version(path: str) -> None:
    # A development build has no version number, and is accepted.
    found = re.search(r"ffmpeg version n?(\d+)\.(\d+)", _query(path, "-version"))
    if found and (int(found[1]), int(found[2])) < MIN_VERSION:
        oldest = ".".join(map(str, MIN_VERSION))
        raise RenderError(
            f"{path} is ffmpeg {found[1]}.{found[2]}, and lightrender needs {oldest} or newer. "
            "Set IMAGEIO_FFMPEG_EXE to a newer one, or unset it to use the bundled one"
        )


def pixel_formats_of(encoder: str) -> list[str]:
    """The pixel formats that an encoder lists. The list is empty if this ffmpeg does not have the encoder."""
    found = re.search(r"Supported pixel formats: (.*)", _query(ffmpeg_path(), "-h", f"encoder={encoder}"))
    return found[1].split() if found else []


@cache
def _query(path: str, *arguments: str) -> str:
    """The standard output of a command that only prints information."""
    try:
        done = subprocess.run(
            [path, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False, **PROCESS_OPTIONS
        )
    except OSError as error:
        raise _cannot_start(path, error) from error
    return _decoded(done.stdout)


def _decoded(output: bytes) -> str:
    return output.decode(errors="replace").replace("\r\n", "\n")


def _cannot_start(path: str, error: OSError) -> RenderError:
    return RenderError(f"cannot start ffmpeg ({path}): {error.strerror}")


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    """Returns the sending end and the receiving end."""
    sender, receiver = socket.socketpair()
    sender.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER_BYTES)
    return sender, receiver


class Ffmpeg:
    """A running ffmpeg process. Use it in a `with` block, which kills the process if it is still running at the end.

    With `feed`, `write` sends data to its standard input. With `drain`, `read` receives its standard output.
    """

    def __init__(
        self, arguments: Sequence[object], *, feed: bool = False, drain: bool = False, log: str = "error"
    ) -> None:
        command = [ffmpeg_path(), "-hide_banner", "-nostdin", "-nostats", "-y", "-v", log, *map(str, arguments)]
        with contextlib.ExitStack() as sockets:
            stdin: Any = subprocess.PIPE if feed else subprocess.DEVNULL
            stdout: Any = subprocess.PIPE if drain else subprocess.DEVNULL
            sender = receiver = None
            if feed and USE_SOCKETS:
                sender, stdin = map(sockets.enter_context, _socket_pair())
            if drain and USE_SOCKETS:
                stdout, receiver = map(sockets.enter_context, _socket_pair())
            try:
                self._process: subprocess.Popen[bytes] = subprocess.Popen(
                    command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, **PROCESS_OPTIONS
                )
            except OSError as error:
                raise _cannot_start(command[0], error) from error
            # These file objects keep our ends of the sockets open after the block.
            if sender:
                self._process.stdin = sender.makefile("wb")
            if receiver:
                self._process.stdout = receiver.makefile("rb")
        # A thread reads the log, because a full pipe would block ffmpeg, and a log file would be lost on a full disk.
        self._log = ""
        self._log_reader = threading.Thread(target=self._read_log, daemon=True)
        self._log_reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout):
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
        """Returns fewer than `size` bytes only at the end of the output."""
        assert self._process.stdout
        return self._process.stdout.read(size)

    def wait(self) -> str:
        """Closes ffmpeg's input, waits for it to exit, and returns its log. Raises `RenderError` if it failed."""
        with contextlib.suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()
        status = self._process.wait()
        self._log_reader.join()
        if status or FAILED_WRITE.search(self._log):
            raise RenderError(self._failure(status))
        return self._log

    def log_lines(self) -> list[str]:
        """The log without the prefixes that name ffmpeg's components. It is complete once `wait` has been called."""
        return [LOG_PREFIX.sub("", line) for line in self._log.strip().splitlines()]

    def _read_log(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            self._log = _decoded(stream.read())

    def _failure(self, status: int) -> str:
        if full := DISK_IS_FULL.search(self._log):
            return full[0]
        if status < 0:
            ending = f"was killed by signal {-status}"
        else:
            # Windows gives ffmpeg's negative error codes as unsigned 32-bit numbers.
            ending = f"failed with status {status - (1 << 32) if status >= 1 << 31 else status}"
        # The first errors name the cause. The later ones, such as "Nothing was written", only follow from it.
        return " ".join([f"ffmpeg {ending}.", *self.log_lines()[:2]])


def run_ffmpeg(arguments: Sequence[object], log: str = "error") -> tuple[bytes, str]:
    """Runs ffmpeg to completion, and returns its standard output and its log."""
    with Ffmpeg(arguments, drain=True, log=log) as ffmpeg:
        return ffmpeg.read(), ffmpeg.wait()
