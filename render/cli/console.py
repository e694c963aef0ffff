"""Progress and notices, on standard error."""

import logging
import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

SECONDS_BETWEEN_LINES = 5


class Console(logging.Handler):
    """A bar on a terminal, and a plain line now and then anywhere else. Use in a `with` block."""

    def __init__(self, quiet: bool) -> None:
        super().__init__()
        self.notices: list[str] = []
        self._quiet = quiet
        self._bar: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        logging.getLogger("lightrender").addHandler(self)
        if sys.stderr.isatty() and not self._quiet:
            import rich.console
            import rich.progress

            self._bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("lightrender").removeHandler(self)
        if self._bar:
            self._bar.stop()

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in self.notices:
            self.notices.append(text)
            print(f"note: {text}", file=sys.stderr)

    def say(self, text: str) -> None:
        if not self._quiet:
            print(text, file=sys.stderr)

    def progress(self, stage: str, done: float) -> None:
        if self._bar:
            if stage not in self._tasks:
                self._tasks[stage] = self._bar.add_task(stage, total=1)
            self._bar.update(self._tasks[stage], completed=done)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(f"{stage}: {done:.0%}")
