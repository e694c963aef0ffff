"""The `blocks` mode: coloured squares arranged like a paper collage, all drawn as the shadows of one div."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...arrays import Floats, smoothstep
from ...gpu.workspace import Workspace
from ...media.stack import Square, Stack, stack_of_squares
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from .mode import ShadowMode
from .params import BoxShadowsParams

MIN_CELLS, MAX_CELLS = 4, 12  # the number of lattice cells along a side of the largest block
MAX_COVERED = 2500  # the cells that all blocks cover together, which bounds the search for positions
FULLNESS = 0.8  # the fraction of the board that the blocks would cover if none overlapped
NESTING_PROBABILITY = 0.45
MARGIN = 0.11  # as a fraction of the frame's short side
SLIDE_SECONDS, STAGGER_SECONDS = 0.7, 0.3
SHADOW_COLOR = Color(0.16, 0.1, 0.04, 0.3)


class Blocks(ShadowMode):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        assert self.params.blocks
        # The largest blocks are at the bottom, so no block hides another.
        blocks = sorted(self.params.blocks, key=lambda block: -block[0])
        self._colors = [color for _, color in blocks]
        sizes = np.array([size for size, _ in blocks])
        # Choose the coarsest lattice that fits the sizes best, so that the edges of blocks line up.
        max_cells = np.clip(sizes[0] * np.sqrt(MAX_COVERED / (sizes**2).sum()), MIN_CELLS, MAX_CELLS)
        fits = (sizes / sizes[0] * cells for cells in range(MIN_CELLS, int(max_cells) + 1))
        self._sides: Floats = min(fits, key=lambda sides: round(np.abs(sides - sides.round()).mean(), 6))
        self._spans = np.ceil(self._sides - 1e-6).astype(int).clip(1)
        self._area_size = np.array(layer.size) - 2 * MARGIN * min(layer.size)
        area = (self._spans**2).sum() / FULLNESS
        largest = self._spans[0]
        ideal_rows = round(np.sqrt(area * self._area_size[1] / self._area_size[0]))
        rows = int(np.clip(ideal_rows, largest, max(largest, area // largest)))
        self._board = max(largest, int(np.ceil(area / rows))), rows
        self._cell = float((self._area_size / self._board).min())
        self._layout = lru_cache(maxsize=32)(self._lay_out)

    def picture_key(self, time: float) -> object:
        shuffle, changes = self.shuffles.at(time, SLIDE_SECONDS + STAGGER_SECONDS)
        return time if changes else ("resting", self.shuffles.number(shuffle))

    def drawing(self, time: float, params: BoxShadowsParams) -> Stack:
        shuffle, changes = self.shuffles.at(time, SLIDE_SECONDS + STAGGER_SECONDS)
        centres = self._layout(shuffle).copy()
        lifts = np.zeros(len(self._sides))
        for change in changes:
            before, after = self._layout(change.shuffle - 1), self._layout(change.shuffle)
            distances = np.hypot(*(before - np.multiply(change.place, self.layer.size)).T)
            progress = (change.age - STAGGER_SECONDS * distances / max(distances.max(), 1e-9)) / SLIDE_SECONDS
            centres += (after - before) * (1 - (1 - smoothstep(progress)[:, None]) ** 2)
            lifts = np.maximum(lifts, smoothstep(3 * progress) * smoothstep(3 * (1 - progress)))

        unit = min(self.layer.size)
        squares = []
        for (x, y), side, lift, color in zip(
            centres.tolist(), self._sides * self._cell, lifts, self._colors, strict=True
        ):
            height = unit * (0.003 + 0.02 * lift)
            side = float(side * (1 + 0.03 * lift))
            shadow = SHADOW_COLOR._replace(alpha=SHADOW_COLOR.alpha * color.alpha)
            squares.append(Square(x + 0.4 * height, y + height, side, 2.4 * height, shadow))
            squares.append(Square(x, y, side, 0, color))
        return stack_of_squares(self.layer.size, self.ground(time), squares[::-1], self._cell, 0)

    def _lay_out(self, shuffle: int) -> Floats:
        """Each block's centre in pixels. A block either nests in a larger one of another colour, or touches its neighbours."""
        random = self.shuffles.random(shuffle)
        owners = np.full(self._board, -1)  # the topmost block on each cell
        # The ground comes last, so that the owner -1 selects its colour.
        rgb = np.array([color.rgb for color in (*self._colors, self.ground(0))])
        corners = []
        for index, span in enumerate(self._spans):
            differs = np.linalg.norm(rgb - rgb[index], axis=1) > 0.25
            jitter = random.random(np.subtract(self._board, span - 1))
            wants_to_nest = random.random() < NESTING_PROBABILITY or not differs[-1]
            scores = 0.35 * jitter + self._scores(owners, span, differs, wants_to_nest)
            column, row = np.unravel_index(scores.argmax(), scores.shape)
            owners[column : column + span, row : row + span] = index
            corners.append((column, row))
        spans = self._spans[:, None]
        top_left: Floats = np.array(corners, float)
        middle = (top_left.min(axis=0) + (top_left + spans).max(axis=0)) / 2
        return np.asarray((top_left + spans / 2 - middle) * self._cell + np.array(self.layer.size) / 2)

    def _scores(self, owners: NDArray[np.int_], span: int, differs: NDArray[np.bool_], wants_to_nest: bool) -> Floats:
        """Scores each position of a block's corner. `differs` says which owners have a colour unlike the block's."""
        under = sliding_window_view(owners, (span, span))
        around = sliding_window_view(np.pad(owners, 1, constant_values=-1), (span + 2, span + 2))
        window = (2, 3)
        owner = under.max(window)
        free = owner < 0
        on_one_block = ~free & (around == owner[..., None, None]).all(window)
        nests = on_one_block & (self._spans[owner] > span + 1)
        touching = np.count_nonzero(around >= 0, axis=window) / (4 * span + 4)
        covering = np.count_nonzero(under >= 0, axis=window) / span**2
        nesting_score = 2.0 if wants_to_nest else -1.0
        scores = np.select([free, nests], [touching, nesting_score], default=-2.0 * (1 + covering))
        touches_same_color = (~differs[around] & (around >= 0)).any(window)
        return np.where(touches_same_color, scores - 3.0, scores)
