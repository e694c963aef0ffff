"""Whole pieces of work: a render, a timing check, a batch."""
