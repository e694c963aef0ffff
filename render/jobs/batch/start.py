"""Starts a batch's first worker. This module imports little, so that the worker and the command can load at the same time."""

from ...processes.cores import usable_cores
from ..pool import Pool


def batch_pool() -> Pool:
    """The pool to pass to `run_batch`, which sets its size."""
    pool = Pool(1, preload=f"{__package__}.processes")
    if usable_cores() > 1:
        pool.start_worker()
    return pool
