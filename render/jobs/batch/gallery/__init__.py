"""The batch as one web page that needs no network."""

from .page import gallery

__all__ = ["gallery"]
