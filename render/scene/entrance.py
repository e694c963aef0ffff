"""Entrances and exits: how a layer appears and disappears."""

from typing import Literal, NamedTuple

from .easing import eased

EntranceKind = Literal["fade", "rise", "zoom", "blur", "wipe", "words", "letters"]
STAGGERED = ("words", "letters")  # the effect animates these itself, piece by piece
# An entrance starts fast and settles. An exit starts slowly and gathers speed.
ENTER_EASE, EXIT_EASE = "cubic-bezier(0.2,0.6,0.3,1)", "cubic-bezier(0.6,0,0.8,0.4)"


class EntranceState(NamedTuple):
    """An entrance or exit that is in progress."""

    kind: EntranceKind
    progress: float  # from 0 to 1
    is_exit: bool

    @property
    def presence(self) -> float:
        """From 0 when the layer is absent to 1 when it is fully there."""
        return 1 - self.progress if self.is_exit else self.progress

    @property
    def opacity(self) -> float:
        """The layer's opacity. A layer that moves becomes visible early, so that the viewer sees the movement."""
        return eased("ease-in-out" if self.kind == "fade" else "ease-out", self.presence)

    @property
    def offset(self) -> float:
        """The position along the layer's path: -1 before it enters, 0 in its place, and 1 after it has left."""
        return eased(EXIT_EASE, self.progress) if self.is_exit else eased(ENTER_EASE, self.progress) - 1
