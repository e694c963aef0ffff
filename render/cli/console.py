"""Shows progress and notices on standard error."""

import logging
import sys
import time
from contextlib import ExitStack
from typing import IO, TYPE_CHECKING, Self, cast

from ..errors import as_text
from .streams import TolerantStream, guarded_streams

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

SECONDS_BETWEEN_LINES = 5


class Console(logging.Handler):
    """Shows progress as a bar on a terminal, and elsewhere as a line every few seconds. Use it in a `with` block.

    While it is open, it also prints each distinct notice and collects it in `notices`.
    """

    def __init__(self, quiet: bool) -> None:
        super().__init__()
        self.notices: list[str] = []
        self._quiet = quiet
        self._bar: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._last_line = time.monotonic()
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        logging.getLogger("lightrender").addHandler(self)
        if sys.stderr.isatty() and not self._quiet:
            self._bar = self._resources.enter_context(_bar())
            self._resources.enter_context(guarded_streams())  # again, because rich has replaced standard error
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("lightrender").removeHandler(self)
        self._resources.close()

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in self.notices:
            self.notices.append(text)
            print(f"note: {text}", file=sys.stderr)

    def say(self, text: str) -> None:
        """Prints a line unless the user gave --quiet."""
        if not self._quiet:
            print(text, file=sys.stderr)

    def progress(self, stage: str, done: float) -> None:
        if self._bar:
            if stage not in self._tasks:
                self._tasks[stage] = self._bar.add_task(as_text(stage), total=1)
            self._bar.update(self._tasks[stage], completed=done)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(f"{stage}: {done:.0%}")


def _bar() -> "Progress":
    """Creates the progress bar. Rich's markup is turned off, because a stage's name may contain a file name."""
    from rich import console, progress

    terminal = cast(IO[str], TolerantStream(sys.__stderr__))  # unescaped, because the bar needs its control codes
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(file=terminal, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=False,
    )
