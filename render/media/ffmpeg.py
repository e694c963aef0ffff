"""Running the bundled ffmpeg so that its failures are ours to report, and it never outlives us."""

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
from ..scene.paths import current_root, readable

PIPE_BYTES = 1 << 20  # the most that Linux grants; fewer, larger writes
SOCKETS = sys.platform == "linux"  # where a frame crosses one in two thirds of the processor time that a pipe takes
OLDEST_VERSION = (5, 1)
# Older releases tell this of a full disk, and then exit with status 0.
FAILED_WRITE = re.compile(r"^Error (writing trailer|closing file)", re.MULTILINE)
DISK_IS_FULL = re.compile(r"No space left on device|Disk quota exceeded|File too large")
# Playlists and scripts are missing here, since ffmpeg would open the files that they list.
SELF_CONTAINED_FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,mxf,flv,asf,ogg,nut,ivf,yuv4mpegpipe,h264,hevc,gif,apng,"
    "png_pipe,jpeg_pipe,webp_pipe,wav,w64,aiff,caf,au,mp3,aac,ac3,eac3,dts,flac,wv,ape,amr"
)


def url_of(path: Path) -> str:
    """A name that ffmpeg cannot take for a flag or a protocol."""
    return f"file:{path.absolute()}"


def input_of(path: Path) -> list[str]:
    """The arguments that open a user's file, and no address that it names. Under a root, no other file either."""
    formats = ["-format_whitelist", SELF_CONTAINED_FORMATS] if current_root() else []
    return ["-protocol_whitelist", "file", *formats, "-i", url_of(readable(path))]


def ffmpeg_path() -> str:
    try:
        path = str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise RenderError(str(error)) from error
    is_bundled = Path(path).is_relative_to(Path(imageio_ffmpeg.__file__).parent)
    if not is_bundled:
        _check_version(path)
    return path


def _check_version(path: str) -> None:
    # A build from between two releases has no number, and is let through.
    found = re.search(r"ffmpeg version n?(\d+)\.(\d+)", _ask(path, "-version"))
    if found and (int(found[1]), int(found[2])) < OLDEST_VERSION:
        oldest = ".".join(map(str, OLDEST_VERSION))
        raise RenderError(
            f"{path} is ffmpeg {found[1]}.{found[2]}, and lightrender needs {oldest} or newer. "
            "Set IMAGEIO_FFMPEG_EXE to a newer one, or unset it to use the bundled one"
        )


def pixel_formats_of(encoder: str) -> list[str]:
    """What this encoder takes; nothing, if our ffmpeg lacks it."""
    found = re.search(r"Supported pixel formats: (.*)", _ask(ffmpeg_path(), "-h", f"encoder={encoder}"))
    return found[1].split() if found else []


def known_speakers() -> list[str]:
    """Such as FL and LFE. Newer releases know more."""
    return re.findall(r"^([A-Z][A-Z\d]+) ", _ask(ffmpeg_path(), "-layouts"), re.MULTILINE)


@cache
def _ask(path: str, *arguments: str) -> str:
    try:
        done = subprocess.run([path, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise _cannot_start(path, error) from error
    return done.stdout.decode(errors="replace")


def _cannot_start(path: str, error: OSError) -> RenderError:
    return RenderError(f"cannot start ffmpeg ({path}): {error.strerror}")


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    """The end that sends, and the one that receives."""
    sender, receiver = socket.socketpair()
    sender.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * PIPE_BYTES)
    return sender, receiver


class Ffmpeg:
    """Use in a `with` block, whose end kills it unless `wait` has seen it finish."""

    def __init__(
        self, arguments: Sequence[object], *, feed: bool = False, drain: bool = False, log: str = "error"
    ) -> None:
        command = [ffmpeg_path(), "-hide_banner", "-nostdin", "-nostats", "-y", "-v", log, *map(str, arguments)]
        with contextlib.ExitStack() as handed_over:
            stdin: Any = subprocess.PIPE if feed else subprocess.DEVNULL
            stdout: Any = subprocess.PIPE if drain else subprocess.DEVNULL
            sender = receiver = None
            if feed and SOCKETS:
                sender, stdin = map(handed_over.enter_context, _socket_pair())
            if drain and SOCKETS:
                stdout, receiver = map(handed_over.enter_context, _socket_pair())
            try:
                self._process = subprocess.Popen(
                    command,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=subprocess.PIPE,
                    pipesize=PIPE_BYTES,
                    start_new_session=True,  # Ctrl-C is ours to handle
                    restore_signals=False,  # so a limit on files' size is an error that it tells, and not its death
                )
            except OSError as error:
                raise _cannot_start(command[0], error) from error
            # A file keeps its socket open.
            if sender:
                self._process.stdin = sender.makefile("wb")
            if receiver:
                self._process.stdout = receiver.makefile("rb")
        # Unread, the pipe would fill and hang the export. In a file, the log would be lost with a full disk.
        self._log = b""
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
        """Fewer bytes than asked for only at the end."""
        assert self._process.stdout
        return self._process.stdout.read(size)

    def wait(self) -> str:
        """Ends its input, and gives its log if it succeeds."""
        with contextlib.suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()
        status = self._process.wait()
        self._log_reader.join()
        if status or FAILED_WRITE.search(self.log):
            raise RenderError(_explain(status, self.log))
        return self.log

    @property
    def log(self) -> str:
        """Empty until `wait` has been called."""
        return self._log.decode(errors="replace")

    def _read_log(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            self._log = stream.read()


def _explain(status: int, log: str) -> str:
    if full := DISK_IS_FULL.search(log):
        return full[0]
    ending = f"was killed by signal {-status}" if status < 0 else f"failed with status {status}"
    return " ".join([f"ffmpeg {ending}.", *log.strip().splitlines()[-2:]])


def run_ffmpeg(arguments: Sequence[object], log: str = "error") -> tuple[bytes, str]:
    """Its standard output and its log."""
    with Ffmpeg(arguments, drain=True, log=log) as ffmpeg:
        return ffmpeg.read(), ffmpeg.wait()
