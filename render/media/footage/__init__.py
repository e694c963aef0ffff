"""Decodes videos, animated images and frame sequences. Open a file with `identify(path).footage`."""

from .base import Footage

__all__ = ["Footage"]
