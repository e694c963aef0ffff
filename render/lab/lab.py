"""A running lab: the editing session and its worker processes."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Any

from .controls import declarations
from .exports import Exports
from .fonts import FontLibrary
from .preview import PreviewWorkers
from .session import Session
from .sound import SoundPreview
from .thumbnails import Thumbnails
from .watch import keep_watching
from .worker import AsyncWorker


class Lab:
    def __init__(self, session: Session) -> None:
        self.id = secrets.token_hex(8)  # tells a page that the lab has been restarted
        self.session = session
        self.preview_workers = PreviewWorkers()
        self.exports = Exports(session)
        self.thumbnails = Thumbnails()
        self.fonts = FontLibrary()
        self.background_worker = AsyncWorker(grace_seconds=2, niceness=5)
        self.sound = SoundPreview(session, self.background_worker)
        # The number of each page's last edit, so that an edit that is resent after a reconnection is applied only once.
        self.last_edits: dict[str, int] = {}

    @cached_property
    def declarations(self) -> dict[str, Any]:
        return declarations()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(task) for task in (keep_watching(self.session), self.session.keep_surveying())]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            workers = (self.preview_workers, self.thumbnails.worker, self.background_worker)
            await asyncio.gather(asyncio.wait(tasks), self.exports.cancel(), *(worker.close() for worker in workers))
            self.sound.close()
