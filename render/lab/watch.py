"""Notices when another program changes the preset, or a file that the scene is made from."""

import asyncio
from contextlib import suppress
from pathlib import Path

from watchfiles import awatch

from ..scene.fields import files_in
from ..scene.paths import file_version_or_none, real
from .session import Session

QUIET_MILLISECONDS = 30  # an editor's save is several events
LOOK_MILLISECONDS = 500  # network disks send no events, and the set of files changes

Stamps = dict[Path, tuple[int, ...] | None]


async def keep_watching(session: Session) -> None:
    known: Stamps = {}
    while True:
        folders = _folders(session)
        events = awatch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=QUIET_MILLISECONDS,
            rust_timeout=LOOK_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        with suppress(FileNotFoundError):  # a folder went before it could be watched
            async for changes in events:
                now = {path: file_version_or_none(path) for path in _files(session)}
                touched = {Path(name) for _, name in changes}
                _take_in(session, touched, _changed(known, now, session.refreshed_at) | (touched & now.keys()))
                known = now
                if _folders(session) != folders:
                    break
        await events.aclose()
        await asyncio.sleep(QUIET_MILLISECONDS / 1000)


def _changed(known: Stamps, now: Stamps, read_at: int) -> set[Path]:
    """A file that has only just become an input may have changed since it was read."""
    new = {path for path, stamp in now.items() if path not in known and stamp and stamp[0] > read_at}
    return new | {path for path in known.keys() & now.keys() if known[path] != now[path]}


def _take_in(session: Session, touched: set[Path], changed: set[Path]) -> None:
    if not session.document:
        return
    is_missing_something = session.problem or not session.survey.complete  # which could be any file
    if touched and is_missing_something:
        session.take_in_files(only_the_preset=False)
    elif changed:
        preset = session.document.path and real(session.document.path)
        session.take_in_files(only_the_preset=changed == {preset})


def _files(session: Session) -> set[Path]:
    preset = [session.document.path] if session.document and session.document.path else []
    # Listing the named files again finds any frames that have been added to a frame sequence.
    named = files_in([session.good.scene.params, session.good.scene.children]) if session.good else ()
    return {real(path) for path in (*preset, *session.survey.inputs, *named) if not path.is_dir()}


def _folders(session: Session) -> set[Path]:
    return {session.folder.path, *(path.parent for path in _files(session) if path.parent.is_dir())}
