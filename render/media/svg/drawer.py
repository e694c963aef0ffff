"""Draws SVG files in a worker process, so that no file can crash this process or keep it from stopping."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path

from ...errors import InputError, RenderError
from ...processes.worker import Died, Worker, stop_workers
from ...scene.type import BUNDLED_FONTS
from ...scene.units import Size
from .limits import MAX_BYTES

Region = tuple[int, int, int, int]  # left, top, right and bottom, in pixels
View = int | tuple[Size, Region]  # the longest side of a whole drawing, or a region of a drawing of some size
Drawing = tuple[bytes | None, list[str]]  # a PNG and notices

FONTS = resources.files("lightrender.media") / "fonts"
SIMPLIFY = "Simplify its filters, masks and patterns, or export it as a PNG"


def draw_svg(path: Path, longest_side: int) -> tuple[bytes, list[str]]:
    """Returns a PNG and a list of notices. Text is set in the bundled sans, so that every machine draws the same."""
    png, notices = _draw(path, longest_side)
    assert png
    return png, notices


def draw_svg_region(path: Path, size: Size, region: Region) -> bytes | None:
    """Returns a PNG of one region of a drawing of `size` pixels, or None if the file can only be drawn whole."""
    return _draw(path, (size, region))[0]


def _draw(path: Path, view: View) -> Drawing:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    fonts = [str(FONTS / BUNDLED_FONTS[name]) for name in ("sans", "sans-bold")]
    try:
        return _svg_worker(os.getpid()).draw(data, view, fonts)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


class _SvgWorker:
    """Keeps its process between drawings, because a file is usually drawn at several sizes. Threads take turns."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._worker: Worker | None = None

    def draw(self, data: bytes, view: View, fonts: list[str]) -> Drawing:
        with self._lock:
            if not (self._worker and self._worker.is_alive):
                self._log.seek(0)
                self._log.truncate()
                self._worker = Worker(log=self._log)
            try:
                self._worker.submit(_draw_in_worker, data, view, fonts)
                return self._result(self._worker)
            except InputError:
                raise
            except BaseException:  # such as Ctrl-C
                stop_workers([self._worker])
                raise

    def _result(self, worker: Worker) -> Drawing:
        try:
            drawn: Drawing = worker.result()
        except RenderError as error:
            stop_workers([worker])
            raise InputError(self._explain(error)) from None
        return drawn

    def _explain(self, error: RenderError) -> str:
        self._log.seek(0)
        log = f"{self._log.read().decode(errors='replace')}\n{error}"
        # See `limits.ResourceLimiter` for how the process is ended when it uses up its time.
        if (isinstance(error, Died) and -error.status == getattr(signal, "SIGPROF", None)) or "Timeout (" in log:
            return f"is over the limit of processor time for an SVG. {SIMPLIFY}"
        if "memory allocation" in log or "MemoryError" in log:
            return f"is over the limit of memory for an SVG. {SIMPLIFY}"
        cause = error.cause if isinstance(error, Died) else error
        return f"cannot be drawn as an SVG: the renderer crashed ({cause}). {SIMPLIFY}"


@cache
def _svg_worker(pid: int) -> _SvgWorker:
    """The SVG worker of this process. A forked child gets its own, and does not share its parent's."""
    return _SvgWorker()


def _draw_in_worker(data: bytes, view: View, fonts: list[str], _: Callable[..., None]) -> Drawing:
    from .child import draw  # only the worker loads resvg and the style engine

    return draw(data, view, fonts)
