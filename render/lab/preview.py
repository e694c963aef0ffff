"""The stream of pictures to one tab: drafts while things move, and the exact frame once they rest."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from ..errors import RenderError
from ..scene.units import Size
from .pace import Pace
from .session import Version
from .tasks import EncodedFrame, Subject, draw, within
from .worker import AsyncWorker

REST_SECONDS = 0.2
MOST_UNSEEN = 2
MOST_CACHED_BYTES = 48_000_000
PATIENCE_SECONDS = 3  # that a draft may take, once its scene has changed
LONGEST_DRAFT_SECONDS = 90


class FrameRequest(NamedTuple):
    subject: Subject
    time: float | None  # None for the best moment
    document: str
    version: Version


class Painters:
    """Two processes, so that a draft never waits for an exact frame, and neither bakes again for the other's size."""

    def __init__(self) -> None:
        self.draft = AsyncWorker(grace_seconds=0.2)
        self.exact = AsyncWorker(grace_seconds=3, niceness=5)
        self.pace = Pace()

    async def close(self) -> None:
        await asyncio.gather(self.draft.close(), self.exact.close())


class PreviewStream:
    def __init__(
        self,
        painters: Painters,
        send_picture: Callable[[FrameRequest, EncodedFrame, bool], Awaitable[None]],
        send_problem: Callable[[FrameRequest, str], Awaitable[None]],
    ) -> None:
        self._painters = painters
        self._send_picture = send_picture
        self._send_problem = send_problem
        self._latest: FrameRequest | None = None
        self._asked_at = 0.0
        self._asked = asyncio.Event()
        self._outdated = asyncio.Event()  # the scene itself has changed, not only the time
        self._room = asyncio.BoundedSemaphore(MOST_UNSEEN)
        self._cache: dict[float | None, EncodedFrame] = {}
        self._cached_bytes = 0
        self._cache_key: object = None

    def show(self, request: FrameRequest) -> None:
        """Takes the place of any that waits."""
        if self._latest and self._latest.version != request.version:
            self._outdated.set()
        self._latest = request
        self._asked_at = time.monotonic()
        self._asked.set()

    def stop(self) -> None:
        """Gives up what is being drawn, as when another preset is opened."""
        self._latest = None
        self._outdated.set()
        self._asked.set()

    def seen(self) -> None:
        with suppress(ValueError):
            self._room.release()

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
                        # All that holds up the next draft: handing over the scene, drawing, and a page that lags.
                        self._painters.pace.note(time.monotonic() - began)
                    await _unless(self._asked.wait(), self._finish(request._replace(time=draft.time)))
                    if not self._asked.is_set() and self._painters.pace.grow():
                        await self._draft(request)  # bakes for the new size while nobody waits
            except RenderError as error:
                await self._send_problem(request, str(error))

    def _pixels(self, request: FrameRequest) -> Size:
        return within(request.subject.scene.size, self._painters.pace.pixels)

    def _drafts_of(self, request: FrameRequest) -> dict[float | None, EncodedFrame]:
        """By time. Those of another scene or size are dropped."""
        if self._cache_key != (key := (request.subject.key, self._pixels(request))):
            self._cache, self._cached_bytes, self._cache_key = {}, 0, key
        return self._cache

    async def _draft(self, request: FrameRequest) -> EncodedFrame | None:
        if cached := self._drafts_of(request).get(request.time):
            return cached

        began = asyncio.Event()
        drawing = self._painters.draft.call(
            draw, request.subject, request.time, self._pixels(request), progress=lambda *_: began.set()
        )
        picture = await _unless(self._given_up(began), drawing)
        if picture and self._cached_bytes < MOST_CACHED_BYTES:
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
        picture = await self._painters.exact.call(draw, request.subject, request.time, None)
        await self._send(request, picture, exact=True)

    async def _send(self, request: FrameRequest, picture: EncodedFrame, *, exact: bool) -> None:
        await self._room.acquire()
        await asyncio.shield(self._send_picture(request, picture, exact))


async def _unless(interruption: Awaitable[object], work: Awaitable[EncodedFrame | None]) -> EncodedFrame | None:
    """The work's result, or None if the interruption comes first."""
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
