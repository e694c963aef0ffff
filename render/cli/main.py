"""The entry point of the `lightrender` command. It sets up the process, and turns errors into exit statuses."""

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

from ..errors import WHY_PROCESSES_DIE, LightrenderError, RenderError, message_of
from .stopping import INTERRUPTED, fork_supervisor, ignore_signals, interrupt_on_signals
from .streams import fill_closed_descriptors, guarded_streams

# These commands only print. They need no supervisor, and they fail if their output cannot be written.
PRINTING_COMMANDS = ("list", "init", "schema", "--version")
MAX_LINE_CHARACTERS = 4000
HELP_FLAGS = ["-h", "--help"]


def main() -> NoReturn:
    # This must be set before numpy loads. Its idle BLAS threads would use cores that the renderer and the encoder need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for pydantic's plugins would read the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.disable()  # until `app.end_loading`, because imports create many objects and no garbage
    status = 1  # in case an exception gets past the handlers below
    atexit.register(lambda: _exit_now(status))  # the first handler to be registered runs last
    arguments = sys.argv[1:]
    fill_closed_descriptors()
    original_pid = os.getpid()
    child_status = None
    try:
        interrupt_on_signals()
        if not _only_prints(arguments):
            child_status = fork_supervisor()
        status = run(arguments) if child_status is None else child_status
        ignore_signals()
    except KeyboardInterrupt:  # the signal came just before or just after the command
        status = INTERRUPTED
    if os.getpid() == original_pid:
        status = _report_ending(status, arguments)
    if child_status is not None:
        os._exit(status)  # the supervisor has nothing to clean up
    sys.exit(status)


def _exit_now(status: int) -> NoReturn:
    """Exits without unloading Python's modules or the GL driver, which takes time and frees nothing that the exit does
    not.
    """
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    os._exit(status)


def run(arguments: Sequence[str]) -> int:
    """Runs a command line in this process, and returns its exit status."""
    with guarded_streams() as output:
        status = _run(arguments)
        # A broken pipe is not an error: a reader such as `head` has seen all that it wants.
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
        return _dispatch(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if debug:
            traceback.print_exc()
        return _report(error, as_json="--json" in arguments)


def _dispatch(arguments: list[str]) -> int:
    """Runs the command that the arguments name. Imports are deferred, because each one slows the fork in `main`."""
    from .overview import listing, overview

    if arguments[0].startswith("-") and not set(arguments).isdisjoint(HELP_FLAGS):
        print(overview())
    elif arguments == ["list"]:  # loading typer would take longer than the whole command
        print(listing())
    else:
        from .app import run_app

        return run_app(arguments, HELP_FLAGS)
    return 0


def _only_prints(arguments: Sequence[str]) -> bool:
    return not arguments or arguments[0] in PRINTING_COMMANDS or arguments[-1] in HELP_FLAGS


def _report_ending(status: int, arguments: Sequence[str]) -> int:
    """Prints the last message for a command that was interrupted or killed, and returns the exit status.

    A negative `status` is minus the number of the signal that killed the command.
    """
    with guarded_streams():
        if status == INTERRUPTED:
            print("interrupted", file=sys.stderr)
        if status >= 0:
            return status
        cause = f"{signal.strsignal(-status)}, signal {-status}"
        crash = RenderError(f"lightrender died ({cause}): {WHY_PROCESSES_DIE}")
        return _report(crash, as_json="--json" in arguments)


def _report(error: Exception, as_json: bool) -> int:
    """Prints an error, and returns its exit status."""
    if isinstance(error, LightrenderError):
        message, status = str(error), error.exit_status
    else:
        message, status = f"{message_of(error)} (--debug shows the traceback)", 1
    message = "\n".join(map(_shortened, message.split("\n")))
    print(f"error: {message}", file=sys.stderr)
    if as_json:
        print(json.dumps({"ok": False, "error": message}))
    return status


def _shortened(line: str) -> str:
    """Cuts the middle out of a long line. The middle is the user's text, while the ends name the file and the cause."""
    if len(line) <= MAX_LINE_CHARACTERS:
        return line
    half = MAX_LINE_CHARACTERS // 2
    return f"{line[:half]} ... {line[-half:]}"
