"""The `lightrender` command: its process, its exit status and its errors."""

import atexit
import gc
import json
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from ..errors import WHY_PROCESSES_DIE, LightrenderError, RenderError
from .stopping import INTERRUPTED, disregard_signals, interrupt_on_signals, watch_from_parent
from .streams import fill_closed_descriptors, guarded_streams

# All that these do is to print. They cannot get stuck, and they fail if their text is lost.
PRINTING_COMMANDS = ("list", "init", "schema", "--version")
LONGEST_LINE = 4000
HELP_FLAGS = ["-h", "--help"]


def main() -> NoReturn:
    # Before numpy loads: its BLAS threads would only spin, on cores that the renderer and the encoder need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for pydantic's plugins would read the records of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.disable()  # until `app.end_loading`, because imports create many objects and no garbage
    status = 1  # if anything gets past the handlers below
    atexit.register(lambda: _leave(status))  # the first to be registered runs last
    arguments = sys.argv[1:]
    fill_closed_descriptors()
    started_as = os.getpid()
    watched_status = None
    try:
        interrupt_on_signals()
        if not _only_prints(arguments):
            watched_status = watch_from_parent()
        status = run(arguments) if watched_status is None else watched_status
        disregard_signals()
    except KeyboardInterrupt:  # just before the command, or just after it
        status = INTERRUPTED
    if os.getpid() == started_as:
        status = _tell_ending(status, arguments)
    if watched_status is not None:
        os._exit(status)  # the watcher has nothing to tidy up
    sys.exit(status)


def _leave(status: int) -> NoReturn:
    """Spares the interpreter taking apart its modules, and the GL driver itself, which the exit frees anyway."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    os._exit(status)


def run(arguments: Sequence[str]) -> int:
    """Gives the exit status."""
    with guarded_streams() as output:
        status = _run(arguments)
        # A reader that leaves, as `head` does, has seen all that it wants.
        if output.failure and not isinstance(output.failure, BrokenPipeError):
            problem = f"standard output: not written: {output.failure.strerror}"
            if _only_prints(arguments):
                return _report(RenderError(problem), as_json=False)
            print(f"note: {problem}", file=sys.stderr)
    return status


def _run(arguments: Sequence[str]) -> int:
    debug = "--debug" in arguments
    arguments = [argument for argument in arguments if argument != "--debug"] or ["--help"]
    try:
        return _answer(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if debug:
            traceback.print_exc()
        return _report(error, as_json="--json" in arguments)


def _answer(arguments: list[str]) -> int:
    """It imports only now, since forking costs more with every module that is loaded."""
    from .overview import listing, overview

    if arguments[0].startswith("-") and not set(arguments).isdisjoint(HELP_FLAGS):
        print(overview())
    elif arguments == ["list"]:  # the parser would take longer to load than all the rest
        print(listing())
    else:
        from .app import run_app

        return run_app(arguments, HELP_FLAGS)
    return 0


def _only_prints(arguments: Sequence[str]) -> bool:
    return not arguments or arguments[0] in PRINTING_COMMANDS or arguments[-1] in HELP_FLAGS


def _tell_ending(status: int, arguments: Sequence[str]) -> int:
    """Speaks for a command that may have been killed. A negative status is the signal that did it."""
    with guarded_streams():
        if status == INTERRUPTED:
            print("interrupted", file=sys.stderr)
        if status >= 0:
            return status
        cause = f"{signal.strsignal(-status)}, signal {-status}"
        crash = RenderError(f"lightrender died ({cause}): {WHY_PROCESSES_DIE}")
        return _report(crash, as_json="--json" in arguments)


def _report(error: Exception, as_json: bool) -> int:
    if isinstance(error, LightrenderError):
        message, status = str(error), error.exit_status
    else:
        message, status = f"{type(error).__name__}: {error} (--debug shows where)", 1
    message = "\n".join(map(_shortened, message.split("\n")))
    print(f"error: {message}", file=sys.stderr)
    if as_json:
        print(json.dumps({"ok": False, "error": message}))
    return status


def _shortened(line: str) -> str:
    """Its middle would be a user's text of any length. The ends name the file and the cause."""
    if len(line) <= LONGEST_LINE:
        return line
    half = LONGEST_LINE // 2
    return f"{line[:half]} ... {line[-half:]}"
