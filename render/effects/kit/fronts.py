"""Turns messages into fronts that cross a card, and into the memory strip that records when each part was crossed.

Positions run from 0 at the card's left edge to 1 at its right edge. For a message that travels up or down they run
from the top to the bottom, so one strip serves all four directions.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...scene.easing import curve
from ...scene.ghost import Ghost
from ...scene.input import Input
from ...scene.timeline import Message

SLOTS = 256
SLOT_PLACES = (np.arange(SLOTS) + 0.5) / SLOTS
MAX_FRONTS = 4
# When a message finds the card full, the oldest front is retired. It dims for this long, and then the new one appears.
RETIRING_SECONDS = 0.1
# The age given to a slot that was crossed longer ago than this, or never.
OLDEST_SECONDS = 120.0
DEFAULT_DURATION = Message(at=0).duration

GHOST = Ghost(
    messages=(
        Message(at=0.5),
        Message(at=3.0, direction="left"),
        *(Message(at=at) for at in (6.4, 6.7, 7.0)),
        Message(at=10.6, direction="left"),
    ),
    message_seconds=14.0,
)

_EASE_TIMES, _EASE_VALUES = map(np.array, curve("ease-in-out"))


class Crossings(NamedTuple):
    """Messages in the order in which they were sent, with an array for each property.

    Times are in seconds relative to the moment being drawn, so they are negative in the past.
    """

    sent: Floats  # when the front enters the card
    duration: Floats
    direction: Floats  # 1 to the right or down, -1 to the left or up
    vertical: NDArray[np.bool_]
    shown: Floats  # the same as `sent`, unless the front had to wait for a retired one to dim
    gone: Floats  # when the front reaches the far edge, or has dimmed after being retired

    def only(self, rows: NDArray[np.bool_] | slice) -> "Crossings":
        return Crossings._make(column[rows] for column in self)

    def along(self, vertical: bool) -> "Crossings":
        return self.only(self.vertical == vertical)

    @property
    def on_card(self) -> "Crossings":
        """The fronts that are visible now. There are at most MAX_FRONTS."""
        return self.only((self.shown <= 0) & (self.gone > 0))

    @property
    def retired(self) -> NDArray[np.bool_]:
        """Whether each front ends before it reaches the far edge."""
        return self.gone < self.sent + self.duration - 1e-6

    @property
    def visibility(self) -> Floats:
        """From 0 to 1: falls while a retired front dims, and rises after a front that had to wait is shown."""
        dimming = np.where(self.retired, self.gone / RETIRING_SECONDS, 1)
        rising = np.where(self.shown > self.sent, -self.shown / RETIRING_SECONDS, 1)
        return np.clip(np.minimum(dimming, rising), 0, 1)

    @property
    def progress(self) -> Floats:
        """The fraction of its duration that each front has spent on the card."""
        return np.clip((np.minimum(self.gone, 0) - self.sent) / self.duration, 0, 1)

    @property
    def places(self) -> Floats:
        """The position of each front, or the position at which it ended."""
        places: Floats = 0.5 + self.direction * (np.interp(self.progress, _EASE_TIMES, _EASE_VALUES) - 0.5)
        return places

    @property
    def behind(self) -> Floats:
        """(messages, slots): how far each slot lies behind each front. Negative if the front has not passed it."""
        return (self.places[:, None] - SLOT_PLACES) * self.direction[:, None]

    @property
    def slot_ages(self) -> Floats:
        """(messages, slots): the seconds since each front crossed each slot, from the inverse of the easing."""
        reached = np.interp(SLOT_PLACES, _EASE_VALUES, _EASE_TIMES)
        reached = np.where(self.direction[:, None] > 0, reached, reached[::-1])
        ages: Floats = -self.sent[:, None] - self.duration[:, None] * reached
        return ages

    @property
    def strip(self) -> Floats:
        """The memory strip: for each slot, the seconds since a front last crossed it."""
        ages: Floats = np.where(self.behind >= 0, self.slot_ages, np.inf).min(axis=0, initial=OLDEST_SECONDS)
        return ages


class Fronts:
    """The fronts of a layer: one for each message of the script or the ghost, and one for each tap.

    `Fronts(input).at(time).strip` is the memory strip, and `.at(time).on_card.places` are the fronts' positions.
    A front enters the card `delay_seconds` after its message is sent, which gives an effect time to show it arriving.
    """

    def __init__(self, input: Input, delay_seconds: float = 0.0) -> None:
        self._clock = input.clock
        self._source = input.with_ghost(GHOST)
        self._delay_seconds = delay_seconds
        self._longest = max([DEFAULT_DURATION, *(message.duration for message in input.messages)])
        self._planned: tuple[int, Crossings] | None = None
        # For each value of `vertical` that occurs, the time of the first message along that axis. Every message of a
        # loop has already been sent in the previous lap.
        self.first_sent: dict[bool, float] = {}
        scripted = [entry.at for entry in (*input.messages, *input.taps)]
        since, until = min([0.0, *scripted]) - 1, max([GHOST.message_seconds, *scripted])
        if self._clock.loop:
            since, until = self._clock.start, self._clock.end
        for at, _, _, vertical in self._messages(since, until).tolist():
            self.first_sent.setdefault(bool(vertical), -math.inf if self._clock.loop else at)

    def at(self, time: float) -> Crossings:
        """Returns the messages that have been sent by `time`, and that the memory strip still remembers."""
        time = self._clock.wrap(time)
        # The ghost and a loop never end, so fronts are planned for one interval of time after another.
        interval = math.floor(time / OLDEST_SECONDS)
        if self._planned is None or self._planned[0] != interval:
            since = (interval - 1) * OLDEST_SECONDS - self._longest - self._delay_seconds
            self._planned = interval, _plan(self._messages(since, (interval + 1) * OLDEST_SECONDS))
        planned = self._planned[1]
        sent = planned.only(planned.sent <= time)
        shift = self._delay_seconds - time
        relative = sent._replace(sent=sent.sent + shift, shown=sent.shown + shift, gone=sent.gone + shift)
        return relative.only(relative.gone > -OLDEST_SECONDS)

    def _messages(self, since: float, until: float) -> Floats:
        """Returns sorted message rows. A tap sends a front from the nearer side."""
        at, x, _ = self._source.taps.between(since, until).T
        tapped = np.c_[at, np.full(len(at), DEFAULT_DURATION), np.where(x <= 0.5, 1, -1), np.zeros(len(at))]
        rows = np.concatenate([self._source.messages.between(since, until), tapped])
        ordered: Floats = rows[np.lexsort(rows.T[::-1])]
        return ordered


def _plan(messages: Floats) -> Crossings:
    """Gives each message one of the MAX_FRONTS places on the card, retiring the oldest front if none is free."""
    sent, duration, direction, vertical = messages.T
    shown, gone = sent.copy(), sent + duration
    holders: list[int] = []  # the message that holds each place, oldest first
    for index, now in enumerate(sent):
        holders = [holder for holder in holders if max(shown[holder], gone[holder]) > now]
        if len(holders) == MAX_FRONTS:
            oldest = holders.pop(0)
            gone[oldest] = min(gone[oldest], now + RETIRING_SECONDS)
            shown[index] = max(shown[oldest], gone[oldest])
        holders.append(index)
    return Crossings(sent, duration, direction, vertical > 0, shown, gone)
