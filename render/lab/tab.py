"""The WebSocket connection to one page. Each method whose name begins with `do_` is a request that the page can make.

A request is JSON with `do` (the method's name), the method's arguments, and `ask` (a number that the reply repeats).
The server sends JSON messages with a `type`, and binary pictures: the length of a JSON header in four bytes, the
header, and a JPEG or PNG file.
"""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from ..effects import effect_class
from ..effects.kit.capabilities import Inspectable
from ..errors import InputError, LightrenderError, message_of
from .brand import Brand, brand_changes
from .command_line import command_line
from .lab import Lab
from .library import listing
from .outline import LayerOutline
from .pace import DraftSizer
from .preview import FrameRequest, PreviewStream
from .problems import problem_of
from .tables import KeyPath, Table
from .take import Events, Take
from .tasks import EncodedFrame, expectation, measure
from .view import TabView


class Tab:
    def __init__(self, lab: Lab, socket: web.WebSocketResponse, page: str) -> None:
        self._lab = lab
        self._session = lab.session
        self._socket = socket
        self._page = page
        self._view = TabView(lab.session)
        self._preview = PreviewStream(lab.preview_workers, self._send_picture, self._send_problem)
        self._changed = asyncio.Event()
        self._document_id: str | None = None
        self._watching = False  # a page gets no pictures until it has requested a time
        self._shown: object = None
        self._clean_sent: Table | None = None
        self._measuring: asyncio.Task[None] | None = None

    async def run(self) -> None:
        folder = str(self._session.folder.path)
        await self._send(type="hello", lab=self._lab.id, folder=folder, declarations=self._lab.declarations)
        self._session.listeners.add(self._changed.set)
        self._changed.set()
        tasks = [asyncio.create_task(task) for task in (self._preview.run(), self._keep_sending_state())]
        try:
            async for message in self._socket:
                if message.type == WSMsgType.TEXT:
                    await self._answer(message.json())
        finally:
            self._session.listeners.discard(self._changed.set)
            tasks += filter(None, [self._measuring])
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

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

    def do_list(self) -> list[dict[str, Any]]:
        return listing(self._session.folder)

    async def do_fonts(self) -> dict[str, list[str]]:
        return await asyncio.to_thread(self._lab.fonts.names, self._session.folder)

    def do_open(self, name: str, discard: bool = False, brand: Brand | None = None) -> None:
        self._session.open(name, discard=discard)
        self._lab.preview_workers.pace = DraftSizer()
        if brand:
            self._session.edit(brand_changes(self._session.opened.table, brand))

    def do_edit(self, number: int, document: str, changes: list[dict[str, Any]], gesture: str | None = None) -> int:
        """Returns the number of the resulting version."""
        if self._is_new(number, document):
            self._session.edit(changes, gesture and f"{self._page} {gesture}")
        return self._session.good.number if self._session.good else 0

    def do_keep_take(
        self,
        number: int,
        document: str,
        layer: KeyPath,
        events: Events,
        since: float,
        until: float,
        rehearsal: bool = False,
    ) -> None:
        self._view.take = None
        if self._is_new(number, document):
            take = Take(tuple(layer), since, rehearsal=rehearsal)
            take.add(events)
            self._session.keep_take(take, until)

    def do_add_shot(self, number: int, document: str, shot: Table) -> int | None:
        """Returns the index of the new shot."""
        if not self._is_new(number, document):
            return None
        self._session.add_shot(shot)
        return len(self._session.scene.shot) - 1

    def do_remove_set_aside(self) -> None:
        self._session.remove_set_aside()

    def do_document_id(self) -> str:
        return self._session.opened.id

    def do_restore(self, base: Table, table: Table) -> None:
        self._session.restore(base, table)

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
        self._session.opened.resolve_conflicts(keep_mine=keep_mine)
        self._session.refresh()

    def do_save(self, name: str | None = None) -> str:
        self._session.save(name)
        return self._session.opened.name

    def do_command_line(self, time: float | None = None) -> str:
        return command_line(self._session, time)

    def _is_new(self, number: int, document: str) -> bool:
        self._changed.set()
        if number <= self._lab.last_edits.get(self._page, 0):
            return False
        self._lab.last_edits[self._page] = number
        if document != self._session.opened.id:
            raise InputError("another preset was opened before this edit arrived")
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

    def do_perform(
        self, since: float | None, layer: KeyPath = (), rehearsal: bool = False, events: Events | None = None
    ) -> None:
        """Starts previewing a take, which already has `events`, or stops if `since` is None."""
        self._view.take = None if since is None else Take(tuple(layer), float(since), rehearsal=rehearsal)
        self.do_play(events or {})
        self._show()

    def do_play(self, events: Events) -> None:
        """Adds events to the take. They appear with the next frame that is requested."""
        if self._view.take:
            self._view.take.add(events)

    def do_switch_off(self, parts: list[list[str | int]]) -> None:
        self._view.parts_off = [tuple(path) for path in parts]
        self._show()

    def do_read(self, layer: KeyPath, time: float, x: float, y: float) -> str | None:
        """The effect's description of a point in the layer's box, such as the age of a slot in relay's strip."""
        request = self._view.request()
        if not request:
            return None
        for one in _staged_outline(request).entries:
            if one.path == tuple(layer) and one.layer and one.layer.effect:
                kind = effect_class(one.layer.effect)
                return kind.reading(one.layer, one.own(time), x, y) if issubclass(kind, Inspectable) else None
        return None

    def do_measure(self, probe: tuple[float, float] | None, keep: bool = False) -> None:
        """Starts measuring at `probe`, or cancels with None. The result follows as a `measured` message.

        With `keep`, the result is an `[[expect]]` entry instead of a curve.
        """
        if self._measuring:
            self._measuring.cancel()
        if probe and (request := self._view.request()):
            self._measuring = asyncio.create_task(self._measure(request, (float(probe[0]), float(probe[1])), keep))

    async def _measure(self, request: FrameRequest, probe: tuple[float, float], keep: bool) -> None:
        try:
            found = await self._lab.background_worker.call(expectation if keep else measure, request.subject, probe)
        except LightrenderError as error:
            found = {"error": self._session.folder.shortened(str(error))}
        await self._send(type="measured", probe=probe, keep=keep, version=request.version.number, **found)

    # Export

    def do_export(self, name: str, time: float) -> None:
        self._lab.exports.start(name, float(time))

    async def do_cancel_export(self) -> None:
        await self._lab.exports.cancel()

    # Messages to the page

    async def _keep_sending_state(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            self._follow_document()
            self._show()
            # The page keeps the table as it was last saved, to merge its edits if the lab is restarted.
            clean = self._session.document.clean if self._session.document else None
            news = {} if clean is self._clean_sent else {"clean": clean}
            self._clean_sent = clean
            await self._send(
                type="state",
                document=self._session.as_json(),
                export=self._lab.exports.status,
                lastEdit=self._lab.last_edits.get(self._page, 0),
                **news,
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
        with folder.confined():
            keyed = list(request.version.outline.keyed_values(picture.time))
            zooms = list(_staged_outline(request).zooms(picture.time)) if request.version.outline.zooming else []
        header = _as_json(
            {
                "document": request.document,
                "time": picture.time,
                "version": request.version.number,
                "exact": exact,
                "size": picture.size,
                "seconds": picture.seconds,
                "keyed": keyed,
                "zooms": zooms,
                "automatic": list(request.version.outline.automatic_values(picture.shown_values, picture.still_time)),
                "notices": [folder.shortened(notice) for notice in picture.notices],
            }
        ).encode()
        with suppress(ConnectionError):
            await self._socket.send_bytes(len(header).to_bytes(4) + header + picture.data)

    async def _send_problem(self, request: FrameRequest, message: str) -> None:
        request.version.failed_to_draw = True
        await self._send(
            type="problem",
            document=request.document,
            version=request.version.number,
            problem=problem_of(message, self._session.folder, request.version.table),
        )

    async def _send(self, **message: Any) -> None:
        with suppress(ConnectionError):
            await self._socket.send_str(_as_json(message))


def _staged_outline(request: FrameRequest) -> LayerOutline:
    """The outline of the scene on the stage, which includes input that is not recorded yet."""
    scene, version = request.subject.scene, request.version
    return version.outline if scene is version.scene else LayerOutline(scene, version.table)


def _as_json(message: dict[str, Any]) -> str:
    """TOML has dates, `nan` and `inf`, which JSON lacks, so they are sent as strings."""
    return json.dumps(json.loads(json.dumps(message, default=str), parse_constant=str))
