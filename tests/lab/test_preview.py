import asyncio
from itertools import count
from types import SimpleNamespace

from lightrender.lab import preview
from lightrender.lab.pace import DraftSizer
from lightrender.lab.preview import FrameRequest, PreviewStream
from lightrender.lab.tasks import EncodedFrame, Subject
from lightrender.scene.units import Size


def test_drafts_shrink_when_the_page_is_slow_to_take_them_though_drawing_is_quick(monkeypatch):
    clock, sizes = SimpleNamespace(now=0.0), []
    monkeypatch.setattr(preview, "time", SimpleNamespace(monotonic=lambda: clock.now))
    subject = Subject("key", SimpleNamespace(size=Size(1280, 720)), None)

    async def draw(_task, _subject, time, pixels, progress):
        return EncodedFrame(b"", pixels, time, 0.001, [])

    async def play():
        frames, done = count(), asyncio.Event()

        async def send(request, picture, exact):
            clock.now += 0.05 * picture.size.width / 640
            sizes.append(picture.size.width)
            stream.seen()
            if len(sizes) == 100:
                done.set()
            stream.show(request._replace(time=next(frames)))

        stream = PreviewStream(SimpleNamespace(draft=SimpleNamespace(call=draw), pace=DraftSizer()), send, None)
        stream.show(FrameRequest(subject, -1, "document", None))
        running = asyncio.create_task(stream.run())
        await done.wait()
        running.cancel()

    asyncio.run(play())
    assert (sizes[0], sizes[-1]) == (640, 320)
