"""A web page that shows a batch's results, and needs no server or network."""

from .page import gallery

__all__ = ["gallery"]
