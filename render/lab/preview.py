"""The stream of pictures to one tab: small drafts during changes, and then the exact frame."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from ..errors import RenderError
from ..scene.units import Size
from .pace import DraftSizer
from .session import Version
from .tasks import EncodedFrame, Subject, draw
from .worker import AsyncWorker

REST_SECONDS = 0.2
MAX_UNSEEN = 2
MAX_CACHED_BYTES = 48_000_000
PATIENCE_SECONDS = 3  # how long a draft may keep running after its scene has changed
LONGEST_DRAFT_SECONDS = 90


class FrameRequest(NamedTuple):
    subject: Subject
    time: float | None  # None means the effect's best moment
    document: str
    version: Version


class PreviewWorkers:
    """Separate processes for drafts and exact frames, so that drafts never wait, and each keeps its own caches."""

    def __init__(self) -> None:
        self.draft = AsyncWorker(grace_seconds=0.2)
        self.exact = AsyncWorker(grace_seconds=3, niceness=5)
        self.pace = DraftSizer()

    async def close(self) -> None:
        await asyncio.gather(self.draft.close(), self.exact.close())


class PreviewStream:
    def __init__(
        self,
        preview_workers: PreviewWorkers,
        send_picture: Callable[[FrameRequest, EncodedFrame, bool], Awaitable[None]],
        send_problem: Callable[[FrameRequest, str], Awaitable[None]],
    ) -> None:
        self._preview_workers = preview_workers
        self._send_picture = send_picture
        self._send_problem = send_problem
        self._latest: FrameRequest | None = None
        self._asked_at = 0.0
        self._asked = asyncio.Event()
        self._outdated = asyncio.Event()  # set when the scene has changed, and not only the time
        self._unseen_slots = asyncio.BoundedSemaphore(MAX_UNSEEN)
        self._cache: dict[float | None, EncodedFrame] = {}
        self._cached_bytes = 0
        self._cache_key: object = None

    def show(self, request: FrameRequest) -> None:
        """Requests a picture, replacing any request that is still waiting."""
        if self._latest and self._latest.version != request.version:
            self._outdated.set()
        self._latest = request
        self._asked_at = time.monotonic()
        self._asked.set()

    def stop(self) -> None:
        """Abandons the picture that is being drawn, such as when another preset is opened."""
        self._latest = None
        self._outdated.set()
        self._asked.set()

    def seen(self) -> None:
        with suppress(ValueError):
            self._unseen_slots.release()

    async def run(self) -> None:
        while await self._asked.wait():
            self._asked.clear()
            self._outdated.clear()
            request = self._latest
            if not request:
                continue
            began, is_new = time.monotonic(), request.time not in self._drafts_of(request)
            try:
                if draft := await self._draft(request):
                    await self._send(request, draft, exact=False)
                    if is_new:
                        # This includes everything that delays the next draft: pickling, drawing, and a slow page.
                        self._preview_workers.pace.record(time.monotonic() - began)
                    await _unless(self._asked.wait(), self._finish(request._replace(time=draft.time)))
                    if not self._asked.is_set() and self._preview_workers.pace.grow():
                        await self._draft(request)  # fills the caches for the new size while the page is idle
            except RenderError as error:
                await self._send_problem(request, str(error))

    def _pixels(self, request: FrameRequest) -> Size:
        return request.subject.scene.size.within_area(self._preview_workers.pace.pixels)

    def _drafts_of(self, request: FrameRequest) -> dict[float | None, EncodedFrame]:
        """The cached drafts by time. The cache is cleared when the scene or the size changes."""
        if self._cache_key != (key := (request.subject.key, self._pixels(request))):
            self._cache, self._cached_bytes, self._cache_key = {}, 0, key
        return self._cache

    async def _draft(self, request: FrameRequest) -> EncodedFrame | None:
        if cached := self._drafts_of(request).get(request.time):
            return cached

        began = asyncio.Event()
        drawing = self._preview_workers.draft.call(
            draw, request.subject, request.time, self._pixels(request), progress=lambda *_: began.set()
        )
        picture = await _unless(self._given_up(began), drawing)
        if picture and self._cached_bytes < MAX_CACHED_BYTES:
            self._cache[request.time] = picture
            self._cached_bytes += len(picture.data)
        return picture

    async def _given_up(self, began: asyncio.Event) -> None:
        await began.wait()
        await asyncio.sleep(PATIENCE_SECONDS)
        try:
            await asyncio.wait_for(self._outdated.wait(), LONGEST_DRAFT_SECONDS)
        except TimeoutError:
            raise RenderError(f"a small draft took over {LONGEST_DRAFT_SECONDS} seconds, and was stopped") from None

    async def _finish(self, request: FrameRequest) -> None:
        await asyncio.sleep(self._asked_at + REST_SECONDS - time.monotonic())
        picture = await self._preview_workers.exact.call(draw, request.subject, request.time, None)
        await self._send(request, picture, exact=True)

    async def _send(self, request: FrameRequest, picture: EncodedFrame, *, exact: bool) -> None:
        await self._unseen_slots.acquire()
        await asyncio.shield(self._send_picture(request, picture, exact))


async def _unless(interruption: Awaitable[object], work: Awaitable[EncodedFrame | None]) -> EncodedFrame | None:
    """Returns the result of `work`, or cancels it and returns None if `interruption` finishes first."""
    interrupting, working = asyncio.ensure_future(interruption), asyncio.ensure_future(work)
    try:
        await asyncio.wait([interrupting, working], return_when=asyncio.FIRST_COMPLETED)
    finally:
        interrupting.cancel()
        working.cancel()
        await asyncio.wait([interrupting, working])
    if not working.cancelled():
        return working.result()
    interrupting.result()
    return None
