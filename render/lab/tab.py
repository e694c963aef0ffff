"""One page's connection. Each method whose name begins with `do_` is a request that the page can make.

The page sends JSON: `do`, the method's arguments, and `ask`, a number that the reply repeats. It is sent JSON with a
`type`, and pictures: the length of a JSON header in four bytes, the header, and a JPEG or PNG file.
"""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from ..effects import effect_class
from ..effects.kit.capabilities import Inspectable
from ..errors import InputError, LightrenderError, message_of
from .command_line import command_line
from .lab import Lab
from .library import listing
from .pace import Pace
from .preview import FrameRequest, PreviewStream
from .problems import problem_of
from .tables import KeyPath, changed
from .take import Events, Take
from .tasks import EncodedFrame, measure
from .view import TabView


class Tab:
    def __init__(self, lab: Lab, socket: web.WebSocketResponse, page: str) -> None:
        self._lab = lab
        self._session = lab.session
        self._socket = socket
        self._page = page
        self._view = TabView(lab.session)
        self._preview = PreviewStream(lab.painters, self._send_picture, self._send_problem)
        self._changed = asyncio.Event()
        self._document_id: str | None = None
        self._watching = False  # a page says where it wants to be before it gets a picture
        self._shown: object = None
        self._measuring: asyncio.Task[None] | None = None

    async def run(self) -> None:
        folder = str(self._session.folder.path)
        await self._send(type="hello", folder=folder, declarations=self._lab.declarations)
        self._session.listeners.add(self._changed.set)
        self._changed.set()
        chores = [asyncio.create_task(chore) for chore in (self._preview.run(), self._keep_telling())]
        try:
            async for message in self._socket:
                if message.type == WSMsgType.TEXT:
                    await self._answer(message.json())
        finally:
            self._session.listeners.discard(self._changed.set)
            chores += filter(None, [self._measuring])
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)

    async def _answer(self, request: dict[str, Any]) -> None:
        ask = request.pop("ask", None)
        try:
            result = getattr(self, f"do_{request.pop('do')}")(**request)
            reply = {"result": await result if asyncio.iscoroutine(result) else result}
        except Exception as error:
            reply = {"error": self._session.folder.shortened(message_of(error))}
        if ask is not None:
            await self._send(type="reply", ask=ask, **reply)

    # The document

    def do_list(self) -> list[dict[str, str]]:
        return listing(self._session.folder)

    def do_open(self, name: str, discard: bool = False) -> None:
        self._session.open(name, discard=discard)
        self._lab.painters.pace = Pace()

    def do_edit(self, number: int, document: str, changes: list[dict[str, Any]], gesture: str | None = None) -> int:
        """Gives the version that it made."""
        if self._is_new(number, document):
            self._session.edit(changes, gesture and f"{self._page} {gesture}")
        return self._session.good.number if self._session.good else 0

    def do_keep_take(
        self, number: int, document: str, layer: KeyPath, events: Events, since: float, until: float
    ) -> None:
        self._view.take = None
        if self._is_new(number, document):
            take = Take(tuple(layer), since)
            take.add(events)
            table = self._session.opened.table
            changes = self._session.own_script(take.layer, table)
            self._session.edit([*changes, *take.changes_that_keep(changed(table, changes), until)])

    def do_own_script(self, number: int, document: str, layer: KeyPath) -> None:
        """Copies a layer's `timeline` file into the preset."""
        if self._is_new(number, document):
            self._session.edit(self._session.own_script(tuple(layer), self._session.opened.table))

    def do_undo(self) -> None:
        self._session.opened.undo()
        self._session.refresh()

    def do_redo(self) -> None:
        self._session.opened.redo()
        self._session.refresh()

    def do_settle(self, keep_mine: bool) -> None:
        self._session.opened.settle(keep_mine=keep_mine)
        self._session.refresh()

    def do_save(self, name: str | None = None) -> str:
        self._session.save(name)
        return self._session.opened.name

    def do_command_line(self) -> str:
        return command_line(self._session.opened, type(self._session.scene.params))

    def _is_new(self, number: int, document: str) -> bool:
        self._changed.set()
        if number <= self._lab.last_edits.get(self._page, 0):
            return False
        self._lab.last_edits[self._page] = number
        if document != self._session.opened.id:
            raise InputError("another preset has been opened meanwhile")
        return True

    # The stage

    def do_show(self, document: str, time: float | None) -> None:
        self._follow_document()
        if document != self._document_id:
            return
        self._watching = True
        self._view.time = None if time is None else max(0.0, float(time))
        self._show()

    def do_seen(self) -> None:
        self._preview.seen()

    def do_perform(self, since: float | None, layer: KeyPath = ()) -> None:
        """Begins a take, or ends it with None."""
        self._view.take = None if since is None else Take(tuple(layer), float(since))
        self._show()

    def do_play(self, events: Events) -> None:
        """Adds to the take. It shows with the next frame."""
        if self._view.take:
            self._view.take.add(events)

    def do_switch_off(self, parts: list[list[str | int]]) -> None:
        self._view.parts_off = [tuple(path) for path in parts]
        self._show()

    def do_read(self, layer: KeyPath, time: float, x: float, y: float) -> str | None:
        """What a layer's effect can say of a place in its box."""
        request = self._view.request()
        for one in request.version.outline.listed if request else ():
            if one.path == tuple(layer) and one.layer and one.layer.effect:
                kind = effect_class(one.layer.effect)
                return kind.reading(one.layer, one.own(time), x, y) if issubclass(kind, Inspectable) else None
        return None

    def do_measure(self, probe: tuple[float, float] | None) -> None:
        """The answer follows as messages of the type `measured`."""
        if self._measuring:
            self._measuring.cancel()
        if probe and (request := self._view.request()):
            self._measuring = asyncio.create_task(self._measure(request, (float(probe[0]), float(probe[1]))))

    async def _measure(self, request: FrameRequest, probe: tuple[float, float]) -> None:
        try:
            found = await self._lab.errands.call(measure, request.subject, probe)
        except LightrenderError as error:
            found = {"error": self._session.folder.shortened(str(error))}
        await self._send(type="measured", probe=probe, version=request.version.number, **found)

    # Export

    def do_export(self, name: str, time: float) -> None:
        self._lab.exports.start(name, float(time))

    async def do_cancel_export(self) -> None:
        await self._lab.exports.cancel()

    # What the page is sent

    async def _keep_telling(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            self._follow_document()
            with suppress(InputError):  # parts that are off may be of a layer that has gone
                self._show()
            await self._send(
                type="state",
                document=self._session.as_json(),
                export=self._lab.exports.status,
                lastEdit=self._lab.last_edits.get(self._page, 0),
            )

    def _follow_document(self) -> None:
        if self._session.document and self._session.document.id != self._document_id:
            self._document_id = self._session.document.id
            self._view = TabView(self._session)
            self._watching = False
            self._preview.stop()

    def _show(self) -> None:
        request = self._view.request() if self._watching else None
        if request and self._shown != (request.subject.key, request.time):
            self._shown = request.subject.key, request.time
            self._preview.show(request)

    async def _send_picture(self, request: FrameRequest, picture: EncodedFrame, exact: bool) -> None:
        folder = self._session.folder
        header = _as_json(
            {
                "document": request.document,
                "time": picture.time,
                "version": request.version.number,
                "exact": exact,
                "size": picture.size,
                "seconds": picture.seconds,
                "keyed": list(request.version.outline.keyed_values(picture.time)),
                "notices": [folder.shortened(notice) for notice in picture.notices],
            }
        ).encode()
        with suppress(ConnectionError):
            await self._socket.send_bytes(len(header).to_bytes(4) + header + picture.data)

    async def _send_problem(self, request: FrameRequest, message: str) -> None:
        await self._send(
            type="problem",
            document=request.document,
            version=request.version.number,
            problem=problem_of(message, self._session.folder),
        )

    async def _send(self, **message: Any) -> None:
        with suppress(ConnectionError):
            await self._socket.send_str(_as_json(message))


def _as_json(message: dict[str, Any]) -> str:
    """TOML has dates, `nan` and `inf`, which go as text."""
    return json.dumps(json.loads(json.dumps(message, default=str), parse_constant=str))
