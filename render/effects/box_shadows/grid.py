"""The `grid` mode: waves of focus and colour move through a grid of about a hundred shadows of one div."""

import numpy as np

from ...arrays import Floats, smoothstep
from ...gpu.workspace import Workspace
from ...media.stack import Square, Stack, stack_of_squares
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from .colors import RAMPS
from .mode import ShadowMode, lattice
from .params import BoxShadowsParams

REMIX_SECONDS, RING_SECONDS = 0.3, 1.4
HISTORY = 10  # how many recent palettes are shown as swatches at the left
# Lengths are fractions of the frame's short side.
MARGIN, HISTORY_WIDTH, SWATCH = 0.075, 0.16, 0.02
RING_SPEED, RING_WIDTH, LENS_RADIUS = 1.3, 0.16, 0.2
TILE, MIN_TILE = 0.86, 0.5  # a tile's side as a fraction of its cell, on a crest and in a trough
SHARP_FOCUS = 0.75  # a tile has no blur at this focus or above


class Grid(ShadowMode):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        assert self.params.count
        self._unit = min(layer.size)
        self._frame = np.array(layer.size) / self._unit
        width, height = self._frame
        columns, rows, self._pitch = lattice(width - 2 * MARGIN - HISTORY_WIDTH, height - 2 * MARGIN, self.params.count)
        cells = np.indices((columns, rows)).reshape(2, -1).T - (np.array([columns, rows]) - 1) / 2
        self._offsets = cells * self._pitch
        self._centres = self._offsets + self._frame / 2 + (HISTORY_WIDTH / 2, 0)
        self._history_left = (width - HISTORY_WIDTH - columns * self._pitch) / 2
        self._history_step = max((rows - 1) * self._pitch, 0.4) / (HISTORY - 1)
        ramps = [[Color.parse(color) for color in ramp.split(", ")] for ramp in RAMPS]
        self._ramps = np.roll(ramps, -layer.seed % len(RAMPS), axis=0)
        self._phases = self.shuffles.random(0, purpose=2).uniform(0, np.pi * 2, 4)

    def best_moment(self) -> float:
        return 0.5

    def drawing(self, time: float, params: BoxShadowsParams) -> Stack:
        focus, shade = self._waves(time)
        ((*pointer, presence),) = self.input.pointer(time)
        focus += (1 - focus) * presence * np.exp(-((self._distances(pointer) / LENS_RADIUS) ** 2))
        shuffle, changes = self.shuffles.at(time, RING_SECONDS)
        for change in changes:
            from_ring = self._distances(change.place) - RING_SPEED * change.age
            ring = np.exp(-((from_ring / RING_WIDTH) ** 2))
            rising = smoothstep(change.age / 0.1)
            fading = smoothstep(2 * (1 - change.age / RING_SECONDS))
            focus += (1 - focus) * ring * rising * fading
        colors = self._colors(shuffle, focus, shade)
        newest = float(shuffle)
        for change in changes:
            # The new palette spreads from the tap, and has reached every cell after REMIX_SECONDS.
            distances = self._distances(change.place)
            progress = change.age / REMIX_SECONDS
            amounts = smoothstep(1.6 * progress - 0.6 * distances / max(distances.max(), 1e-9))
            colors += (self._colors(change.shuffle, focus, shade) - colors) * amounts[:, None]
            newest += float(smoothstep(progress))

        pitch = self._pitch * self._unit
        sides = pitch * (MIN_TILE + (TILE - MIN_TILE) * focus)
        blurs = pitch * params.blur * np.maximum(1 - focus / SHARP_FOCUS, 0) ** 1.3
        table = np.column_stack([self._centres * self._unit, sides, blurs, colors.clip(0, 1)])
        cells = [Square(x, y, side, blur, Color(*color)) for x, y, side, blur, *color in table.tolist()]
        squares = [*self._history(newest), *cells]
        return stack_of_squares(self.layer.size, self.ground(time), squares, TILE * pitch, params.roundness)

    def _distances(self, place: tuple[float, float] | list[float]) -> Floats:
        return np.asarray(np.hypot(*(self._centres - self._frame * place).T))

    def _waves(self, time: float) -> tuple[Floats, Floats]:
        """For each cell, its focus and a slower wave that shifts its colour. Both run from 0 to 1."""
        x, y = self._offsets.T
        a, b, c, d = self._phases + [self.phase(rate, time) for rate in (1.9, 0.9, -1.1, 0.7)]
        bend = 0.9 * np.sin(3.6 * y - 2.6 * x + b)
        focus = 0.5 + 0.5 * np.sin(4.4 * x + 5.0 * y + bend - a)
        shade = 0.5 + 0.5 * np.sin(2.3 * x - 2.6 * y + 0.6 * np.sin(2.9 * x + d) + c)
        return focus, shade

    def _palette(self, shuffle: int) -> Floats:
        number = self.shuffles.number(shuffle)
        if not self.params.palette:
            return np.asarray(self._ramps[number % len(self._ramps)])
        # The user's palette is rotated by one colour at each tap and reversed after each full turn, so every tap changes it.
        laps, turn = divmod(number, len(self.params.palette))
        turned = np.roll(self.params.palette, turn, axis=0)
        is_reversed = laps % 2 == 1 and len(turned) > 3
        return turned[::-1] if is_reversed else turned

    def _colors(self, shuffle: int, focus: Floats, shade: Floats) -> Floats:
        palette = self._palette(shuffle)
        along = (0.04 + 0.44 * focus + 0.52 * shade) * (len(palette) - 1)
        return np.column_stack([np.interp(along, range(len(palette)), channel) for channel in palette.T])

    def _history(self, newest: float) -> list[Square]:
        """A row of swatches for each recent palette, the newest on top. `newest` is fractional while the rows slide down."""
        count = min(HISTORY, self.shuffles.cycle or HISTORY)
        squares = []
        for shuffle in range(int(newest // 1) + 1, int(newest // 1) - count, -1):
            row = newest - shuffle
            entering = smoothstep(1 + 2 * row)
            leaving = smoothstep(2 * (count - row) - 1)
            opacity = float(entering * leaving) * (1 - 0.07 * max(row, 0))
            if opacity <= 0:
                continue
            palette = self._palette(shuffle).tolist()
            side = min(SWATCH, 5 * SWATCH / len(palette))
            y = self._frame[1] / 2 + (row - (count - 1) / 2) * self._history_step
            for index, (red, green, blue, alpha) in enumerate(palette):
                x = self._history_left + (index + 0.5) * side * 1.15
                color = Color(red, green, blue, alpha * opacity)
                squares.append(Square(x * self._unit, y * self._unit, side * self._unit, 0, color))
        return squares
