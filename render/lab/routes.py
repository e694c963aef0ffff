"""The lab's HTTP routes."""

import asyncio
from importlib import resources
from pathlib import Path
from urllib.parse import quote

from aiohttp import web
from aiohttp.abc import AbstractStreamWriter
from aiohttp.typedefs import Handler

from ..errors import InputError, LightrenderError
from .folder import new_file
from .lab import Lab
from .library import is_preset
from .sound import Mix
from .tab import Tab

PAGE = Path(str(resources.files(__package__))) / "page"
FONT = PAGE.parent.parent / "media" / "fonts" / "Geist-Variable.ttf"
LARGEST_DROP_BYTES = 2_000_000_000
CHUNK_BYTES = 1 << 20
HEARTBEAT_SECONDS = 20

LAB = web.AppKey("lab", Lab)
SOCKETS = web.AppKey("sockets", set[web.WebSocketResponse])
routes = web.RouteTableDef()
routes.static("/page", PAGE)


class MixResponse(web.FileResponse):
    """Holds a reference to the mix, so that its file is not deleted before it has been sent."""

    def __init__(self, mix: Mix) -> None:
        super().__init__(mix.path)
        self._mix = mix

    async def prepare(self, request: web.BaseRequest) -> AbstractStreamWriter | None:
        try:
            return await super().prepare(request)
        finally:
            del self._mix


@web.middleware
async def errors_as_text(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except LightrenderError as error:
        raise web.HTTPBadRequest(text=request.app[LAB].session.folder.shortened(str(error))) from error


@routes.get("/")
async def page(_: web.Request) -> web.StreamResponse:
    return web.Response(body=(PAGE / "index.html").read_bytes(), content_type="text/html", charset="utf-8")


@routes.get("/font")
async def font(_: web.Request) -> web.StreamResponse:
    return web.FileResponse(FONT)


@routes.get("/font-sample")
async def font_sample(request: web.Request) -> web.StreamResponse:
    lab = request.app[LAB]
    sample = await asyncio.to_thread(lab.fonts.sample, request.query.get("name", ""), lab.session.folder)
    return web.Response(body=sample, content_type="image/png")


@routes.get("/socket")
async def socket(request: web.Request) -> web.StreamResponse:
    connection = web.WebSocketResponse(compress=False, heartbeat=HEARTBEAT_SECONDS, timeout=1)
    await connection.prepare(request)
    request.app[SOCKETS].add(connection)
    try:
        await Tab(request.app[LAB], connection, request.query.get("page", "")).run()
    finally:
        request.app[SOCKETS].discard(connection)
    return connection


@routes.get("/thumbnail")
async def thumbnail(request: web.Request) -> web.StreamResponse:
    """Responds with the picture of a preset, or with text that says why it cannot be drawn."""
    lab, brand = request.app[LAB], dict(request.query)
    try:
        picture = await lab.thumbnails.of(brand.pop("name", ""), lab.session.folder, brand)
    except LightrenderError as error:
        return web.Response(text=lab.session.folder.shortened(str(error)))
    return web.Response(body=picture, content_type="image/png" if picture.startswith(b"\x89PNG") else "image/jpeg")


@routes.get("/sound")
async def sound(request: web.Request) -> web.StreamResponse:
    mix = await request.app[LAB].sound.mix()
    return MixResponse(mix) if mix else web.Response(status=web.HTTPNoContent.status_code)


@routes.get("/waveform")
async def waveform(request: web.Request) -> web.StreamResponse:
    return web.json_response(await request.app[LAB].sound.waveform())


@routes.post("/drop")
async def drop(request: web.Request) -> web.StreamResponse:
    """Stores a dropped file in the folder, and returns the name that it was given."""
    name = request.query.get("name", "")
    if request.content_length is None or request.content_length > LARGEST_DROP_BYTES:
        raise InputError(f"{name}: the limit for a dropped file is {LARGEST_DROP_BYTES // 10**9} GB")
    folder = request.app[LAB].session.folder
    path = folder.unused(name)
    with new_file(path) as file:
        async for chunk in request.content.iter_chunked(CHUNK_BYTES):
            file.write(chunk)
        file.flush()
        # The lab reads any file that a preset on disk names, even outside the folder, so the page must not upload one.
        if is_preset(path):
            raise InputError(f"{name}: put a preset in the lab's folder yourself, and it appears under Presets")
    # A browser does not say where a file came from. If it is in the folder, use the original, so that edits to it show.
    if original := await asyncio.to_thread(folder.find_identical, path, name):
        path.unlink()
    return web.json_response({"name": (original or path).relative_to(folder.path).as_posix()})


@routes.get("/exported")
async def exported(request: web.Request) -> web.StreamResponse:
    lab, name = request.app[LAB], request.query.get("name", "")
    if name not in lab.exports.finished:
        raise web.HTTPNotFound(text="Only exported files can be downloaded.")
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    return web.FileResponse(lab.session.folder.file(name), headers={"Content-Disposition": disposition})
