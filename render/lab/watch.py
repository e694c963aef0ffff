"""Watches for changes that other programs make to the preset or to the scene's input files."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from watchfiles import awatch

from ..scene.fields import files_in
from ..scene.paths import file_version_or_none, real
from .session import Session

QUIET_MILLISECONDS = 30  # one save in an editor causes several events
LOOK_MILLISECONDS = 500  # also poll, because network disks send no events and the set of files changes

Stamps = dict[Path, tuple[int, ...] | None]


async def keep_watching(session: Session) -> None:
    known: Stamps = {}
    while True:
        folders = _folders(session)
        async with aclosing(_touched_paths(folders)) as events:
            async for touched in events:
                now = {path: file_version_or_none(path) for path in _files(session)}
                _reload(session, touched, _changed(known, now, session.refreshed_at) | (touched & now.keys()))
                known = now
                if _folders(session) != folders:
                    break
        await asyncio.sleep(QUIET_MILLISECONDS / 1000)


async def _touched_paths(folders: set[Path]) -> AsyncGenerator[set[Path]]:
    """Yields the paths of each burst of events, and an empty set whenever it is time to poll."""
    events = awatch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=QUIET_MILLISECONDS,
        rust_timeout=LOOK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        async with aclosing(events):
            async for changes in events:
                yield {Path(name) for _, name in changes}
    except (OSError, UnicodeError, ExceptionGroup):  # watchfiles raises its own errors in a group
        # A folder was deleted, or a name is not UTF-8. Events may have been lost, so anything may have changed.
        await asyncio.sleep(LOOK_MILLISECONDS / 1000)
        yield folders


def _changed(known: Stamps, now: Stamps, read_at: int) -> set[Path]:
    """The files that have changed. One that has only just become an input counts if it is newer than `read_at`."""
    new = {path for path, stamp in now.items() if path not in known and stamp and stamp[0] > read_at}
    return new | {path for path in known.keys() & now.keys() if known[path] != now[path]}


def _reload(session: Session, touched: set[Path], changed: set[Path]) -> None:
    if not session.document:
        return
    is_missing_something = session.problem or not session.survey.complete  # any new file could be the missing one
    if touched and is_missing_something:
        session.reload_files(only_the_preset=False)
    elif changed:
        preset = session.document.path and real(session.document.path)
        session.reload_files(only_the_preset=changed == {preset})


def _files(session: Session) -> set[Path]:
    preset = [session.document.path] if session.document and session.document.path else []
    # Listing the named files again finds any frames that have been added to a frame sequence.
    named = files_in([session.good.scene.params, session.good.scene.children]) if session.good else ()
    return {real(path) for path in (*preset, *session.survey.inputs, *named) if not path.is_dir()}


def _folders(session: Session) -> set[Path]:
    return {session.folder.path, *(path.parent for path in _files(session) if path.parent.is_dir())}
