"""Turns the timeline's pointer into Shadertoy's iMouse and into u_mouse. Both are in pixels from the bottom left."""

import math
from bisect import bisect_left
from typing import NamedTuple

from ...scene.input import Input
from ...scene.units import Size

CLICK_SECONDS = 0.1  # a tap counts as a click of this length, so that some frame sees it at any frame rate
MARGIN = 1e-9  # keeps rounding from moving a press that falls exactly on a step into the next step

Position = tuple[float, float]


class MousePress(NamedTuple):
    since: float
    until: float
    position: Position | None  # None if the press follows the pointer


class Mouse:
    def __init__(self, input: Input, size: Size) -> None:
        self._size = size
        self._path = input.path
        holds = [MousePress(since, until, None) for since, until in input.holds.tolist()]
        clicks = [MousePress(tap.at, tap.at + CLICK_SECONDS, self._pixels(tap.x, tap.y)) for tap in input.taps]
        self._presses = sorted(holds + clicks, key=lambda press: press.since)

    @property
    def ever_pressed(self) -> bool:
        return bool(self._presses)

    def was_pressed_within(self, time: float, seconds: float) -> bool:
        press = self._last_press(time)
        return press is not None and time + MARGIN < press.since + seconds

    def with_hover(self, time: float, step_seconds: float) -> tuple[float, float, float, float]:
        """Like `dragged`, except that xy also follows the pointer between presses."""
        x, y, z, w = self.dragged(time, step_seconds)
        if z <= 0 and self._has_arrived(time):
            x, y = self.position(time)
        return x, y, z, w

    def dragged(self, time: float, step_seconds: float) -> tuple[float, float, float, float]:
        """The value of iMouse.

        xy follows a press, and stays where the press ended. zw is where the press began, with z positive while the
        press lasts and w positive for its first step.
        """
        press = self._last_press(time)
        if not press:
            return 0.0, 0.0, 0.0, 0.0
        last_moment = math.nextafter(press.until, 0)
        x, y = press.position or self._path_position(min(max(time, press.since), last_moment))
        # A click exactly on the edge must not be 0, which has no sign.
        z, w = (max(side, 1e-3) for side in press.position or self._path_position(press.since))
        is_new = self.was_pressed_within(time, step_seconds)
        is_down = is_new or time < press.until
        return x, y, z if is_down else -z, w if is_new else -w

    def position(self, time: float) -> Position:
        """The pointer's current or last position, whether or not it is pressed."""
        return self._path_position(time) if self._has_arrived(time) else (0.0, 0.0)

    def _has_arrived(self, time: float) -> bool:
        return bool(len(self._path.visits) and time >= self._path.visits[0])

    def _last_press(self, time: float) -> MousePress | None:
        begun = bisect_left(self._presses, time + MARGIN, key=lambda press: press.since)
        return self._presses[begun - 1] if begun else None

    def _path_position(self, time: float) -> Position:
        return self._pixels(*self._path.at(time).place[0].tolist())

    def _pixels(self, x: float, y: float) -> Position:
        return x * self._size.width, (1 - y) * self._size.height
