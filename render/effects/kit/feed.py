"""Feeds: pictures that the compositor gives to an effect, such as a filter's backdrop or a transition's two shots."""

from typing import Protocol

import moderngl

from ...gpu.target import Box

# The keys of `Effect.feeds`.
BELOW = "below"
FROM, TO = "from", "to"


class Feed(Protocol):
    """A picture that fills the effect's frame. It can be read at any time, given in the effect's own time."""

    def key(self, time: float) -> object:
        """The cache key. Times with equal keys show the same picture."""

    def texture(self, time: float, box: Box) -> moderngl.Texture:
        """A texture of this box of samples, which may be larger than the tile that is being drawn.

        The texture is premultiplied and sRGB-encoded, has its top row first, and is filtered linearly. It is valid
        until the next call.
        """
