"""Draws jobs on Dask workers that share no disk with the caller. Only this package needs the `cluster` extra."""
