"""Starts and stops the lab's server."""

import asyncio
import mimetypes
import secrets
import signal
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from aiohttp import web

from ..errors import InputError
from .access import LOOPBACK, add_headers, guard
from .lab import Lab
from .library import open_given, with_flags
from .routes import LAB, SOCKETS, errors_as_text, routes
from .session import Session


def session_of(name: str | None, flags: Mapping[str, Any]) -> Session:
    """Opens a preset or an effect, with the flags as its first unsaved edit.

    The lab's folder is the preset's folder, or else the working folder.
    """
    if name is None:
        return Session(Path.cwd(), None)
    document = open_given(name)
    folder = document.path.parent if document.path else Path.cwd()
    if flags:
        document.edit(with_flags(document, flags, folder))
    return Session(folder, document)


def serve(session: Session, port: int, on_listening: Callable[[str], None], on_rescue: Callable[[Path], None]) -> None:
    """Serves until Ctrl-C. `on_listening` receives the address, and `on_rescue` the file with any unsaved work."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise InputError(f"--port {port}: {reason}. Give another, or 0 for any that is free") from error
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may give another type, which breaks modules
    with listener:
        asyncio.run(_serve(session, listener, on_listening, on_rescue))


async def _serve(
    session: Session, listener: socket.socket, on_listening: Callable[[str], None], on_rescue: Callable[[Path], None]
) -> None:
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    lab = Lab(session)
    app = web.Application(middlewares=[guard(token, port), errors_as_text])
    app[LAB], app[SOCKETS] = lab, set()
    app.add_routes(routes)
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.append(_close_sockets)

    ended = asyncio.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # On Windows, Ctrl-C raises KeyboardInterrupt instead.
        with suppress(AttributeError, NotImplementedError):
            if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), ended.set)

    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    async with lab.running():
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            on_listening(f"http://{LOOPBACK}:{port}/?token={token}")
            await ended.wait()
        finally:
            try:
                if kept := session.rescue():  # done first, because a process that is slow to exit may be killed
                    on_rescue(kept)
            finally:
                await runner.cleanup()


async def _close_sockets(app: web.Application) -> None:
    await asyncio.gather(*(connection.close() for connection in list(app[SOCKETS])))
