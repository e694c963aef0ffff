"""Measures where a render's time goes."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch(Counter[str]):
    """Seconds spent in each stage of the pipeline. Time in a nested stage does not also count for the outer stage."""

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began = time.perf_counter()
        counted = self.total()
        yield
        inner = self.total() - counted
        self[stage] += time.perf_counter() - began - inner  # type: ignore[assignment]
