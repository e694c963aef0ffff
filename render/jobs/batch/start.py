"""Starts a batch's first worker. This module is quick to import, so the worker can load while the caller still does."""

from ...processes.cores import usable_cores
from ..pool import Pool


def batch_pool() -> Pool:
    """The pool to pass to `run_batch`, which sets its size."""
    pool = Pool(1, preload=f"{__package__}.processes")
    if usable_cores() > 1:
        pool.start_worker()
    return pool
