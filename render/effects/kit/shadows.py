"""The interface of effects that a single `<div>` with CSS box shadows can paint."""

from abc import ABC, abstractmethod
from typing import Any

from ...media.stack import Stack


class MadeOfShadows(ABC):
    """An .html output uses such an effect's own shadows. Any other effect is first turned into a grid of dots."""

    @abstractmethod
    def stack(self, state: Any) -> Stack | None:
        """This state as CSS box shadows in output pixels, or None if shadows cannot show it."""
