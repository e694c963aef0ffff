"""Cycles through a list of palettes over time."""

from typing import NamedTuple

from ...scene.clock import LayerClock


class Turn(NamedTuple):
    """The position in a cycle. The first three fields are indexes into the list of palettes."""

    previous: int  # during the very first turn, this equals `current`
    current: int
    following: int
    seconds: float  # since the turn began


class PaletteCycle:
    """Each palette is held for one turn. In a loop, the turns are stretched so that a whole number of them fit.

    With `evenly`, that number is a multiple of the palette count, so that every palette is shown equally often.
    """

    def __init__(self, clock: LayerClock, count: int, hold_seconds: float, *, evenly: bool = False) -> None:
        self._clock = clock
        self._count = count
        self.turns = count  # the number of turns after which the cycle repeats
        self.hold_seconds = hold_seconds
        if clock.loop:
            self.turns = max(1, round(clock.span / hold_seconds))
            if evenly:
                self.turns -= self.turns % min(count, self.turns)
            self.hold_seconds = clock.span / self.turns

    def at(self, time: float) -> Turn:
        return self.turn_at(self.turns_at(time))

    def turns_at(self, time: float, loop_lead_seconds: float = 0.0) -> float:
        """The number of turns that have passed. In a loop the first begins with the clip, or this long before it."""
        if self._clock.loop:
            time = self._clock.wrap(time) - self._clock.start + loop_lead_seconds
        return time / self.hold_seconds

    def turn_at(self, turns: float) -> Turn:
        turn, fraction = divmod(turns, 1)
        palettes = self._palette(max(turn - 1, 0)), self._palette(turn), self._palette(turn + 1)
        return Turn(*palettes, fraction * self.hold_seconds)

    def _palette(self, turn: float) -> int:
        return int(turn) % self.turns % self._count
