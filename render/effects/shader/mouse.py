"""The timeline's pointer as Shadertoy's iMouse, and as u_mouse. Both are in pixels from the bottom left."""

import math
from bisect import bisect_left
from typing import NamedTuple

from ...scene.input import Input
from ...scene.units import Size

CLICK_SECONDS = 0.1  # a tap is a click this long, so that frames see it at any rate
MARGIN = 1e-9  # keeps a press that falls on a step from slipping into its neighbour by rounding

Place = tuple[float, float]


class Press(NamedTuple):
    since: float
    until: float
    place: Place | None  # None where it follows the pointer


class Mouse:
    def __init__(self, input: Input, size: Size) -> None:
        self._size = size
        self._path = input.path
        holds = [Press(since, until, None) for since, until in input.holds.tolist()]
        clicks = [Press(tap.at, tap.at + CLICK_SECONDS, self._pixels(tap.x, tap.y)) for tap in input.taps]
        self._presses = sorted(holds + clicks, key=lambda press: press.since)

    @property
    def ever_pressed(self) -> bool:
        return bool(self._presses)

    def was_pressed_within(self, time: float, seconds: float) -> bool:
        press = self._last_press(time)
        return press is not None and time + MARGIN < press.since + seconds

    def followed(self, time: float, step_seconds: float) -> tuple[float, float, float, float]:
        """As `dragged`, but between presses xy stays with the pointer."""
        x, y, z, w = self.dragged(time, step_seconds)
        if z <= 0 and self._has_arrived(time):
            x, y = self.hovering(time)
        return x, y, z, w

    def dragged(self, time: float, step_seconds: float) -> tuple[float, float, float, float]:
        """xy follows a press and stays where it ends. zw is where it began: z is positive while it lasts, w for one step."""
        press = self._last_press(time)
        if not press:
            return 0.0, 0.0, 0.0, 0.0
        last_moment = math.nextafter(press.until, 0)
        x, y = press.place or self._place(min(max(time, press.since), last_moment))
        # A click on the very edge still needs a sign.
        z, w = (max(side, 1e-3) for side in press.place or self._place(press.since))
        is_new = self.was_pressed_within(time, step_seconds)
        is_down = is_new or time < press.until
        return x, y, z if is_down else -z, w if is_new else -w

    def hovering(self, time: float) -> Place:
        """Where the pointer is or last was, pressed or not."""
        return self._place(time) if self._has_arrived(time) else (0.0, 0.0)

    def _has_arrived(self, time: float) -> bool:
        return bool(len(self._path.visits) and time >= self._path.visits[0])

    def _last_press(self, time: float) -> Press | None:
        begun = bisect_left(self._presses, time + MARGIN, key=lambda press: press.since)
        return self._presses[begun - 1] if begun else None

    def _place(self, time: float) -> Place:
        return self._pixels(*self._path.at(time).place[0].tolist())

    def _pixels(self, x: float, y: float) -> Place:
        return x * self._size.width, (1 - y) * self._size.height
