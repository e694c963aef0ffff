"""One running lab: the session, and the processes that work for it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Any

from .controls import declarations
from .exports import Exports
from .preview import Painters
from .session import Session
from .sound import SoundPreview
from .thumbnails import Thumbnails
from .watch import keep_watching
from .worker import AsyncWorker


class Lab:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.painters = Painters()
        self.exports = Exports(session)
        self.thumbnails = Thumbnails()
        self.errands = AsyncWorker(grace_seconds=2, niceness=5)
        self.sound = SoundPreview(session, self.errands)
        # For each page, the number of its last edit, so that one sent again after a dropped connection is done once.
        self.last_edits: dict[str, int] = {}

    @cached_property
    def declarations(self) -> dict[str, Any]:
        return declarations()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        chores = [asyncio.create_task(chore) for chore in (keep_watching(self.session), self.session.keep_surveying())]
        try:
            yield
        finally:
            for chore in chores:
                chore.cancel()
            workers = (self.painters, self.thumbnails.worker, self.errands)
            await asyncio.gather(asyncio.wait(chores), self.exports.cancel(), *(worker.close() for worker in workers))
            self.sound.close()
