"""Exports the open scene in a background process, so that the page stays usable."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError, LightrenderError
from ..export.formats import Output, plan_output
from ..export.scratch import clear_abandoned
from ..jobs.outputs import plan_outputs
from ..scene.sequence import FRAME_NUMBER
from ..scene.units import show_bytes
from .session import Session
from .tasks import Subject, export
from .worker import AsyncWorker

CLEAN_UP_SECONDS = 0.15  # the whole shutdown after Ctrl-C must fit in one second
SECONDS_BETWEEN_REPORTS = 0.15


class Exports:
    """Runs one export at a time, and never overwrites a file."""

    def __init__(self, session: Session) -> None:
        self.status: dict[str, Any] | None = None
        self.finished: dict[str, Path] = {}  # the files that the page may download
        self._session = session
        self._running: asyncio.Task[None] | None = None
        self._reported_at = 0.0

    def start(self, name: str, at: float) -> None:
        """`at` is the time of a still."""
        if self._running and not self._running.done():
            raise InputError("another export is still running")
        folder = self._session.folder
        path = folder.unused(name)
        if number := FRAME_NUMBER.search(name):  # frames get a folder of their own
            path = folder.unused(name[: number.start()].rstrip("-_ .") or "frames") / name
        scene = self._session.scene.model_copy(update={"at": at, "sheet": None})
        with folder.confined():
            if not plan_output(path, scene.delivery).takes_profile:
                scene = scene.model_copy(update={"profile": None})
            (output,) = plan_outputs(scene, path)
        self.status = {"name": path.relative_to(folder.path).as_posix()}
        self._report(state="running", stage="starting", done=0)
        self._running = asyncio.create_task(self._run(Subject(None, scene, folder), output))

    async def cancel(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])
        self.status = None
        self._session.notify()

    async def _run(self, subject: Subject, output: Output) -> None:
        worker = AsyncWorker(grace_seconds=3, niceness=10)
        try:
            result = await worker.call(export, subject, output.path, progress=self._progress)
            if output.format.name == "js":
                await self._export_poster(worker, subject, output.path)
            if not output.sequence:
                self.finished[output.path.name] = output.path
            size = show_bytes(result["bytes"])
            self._report(state="done", size=size, notices=result["notices"], download=not output.sequence)
        except LightrenderError as error:
            self._report(state="failed", error=subject.folder.shortened(str(error)))
        finally:
            await worker.close(CLEAN_UP_SECONDS)
            clear_abandoned(output.path.parent)
            if output.sequence:
                with suppress(OSError):  # the folder is removed only if no frames were written to it
                    output.path.parent.rmdir()

    async def _export_poster(self, worker: AsyncWorker, subject: Subject, script: Path) -> None:
        """Writes the still that a page shows until its live scene has started."""
        poster = subject.folder.unused(script.stem + (".png" if subject.scene.transparent else ".jpg"))
        await worker.call(export, subject, poster)
        self.finished[poster.name] = poster
        self._report(poster=poster.name)

    def _progress(self, stage: str, done: float) -> None:
        if time.monotonic() - self._reported_at > SECONDS_BETWEEN_REPORTS:
            self._report(stage=stage, done=done)

    def _report(self, **facts: Any) -> None:
        self._reported_at = time.monotonic()
        self.status = (self.status or {}) | facts
        self._session.notify()
