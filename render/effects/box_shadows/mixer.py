"""The `mixer` mode: boxes and circles, each with a hard pastel shadow over a soft dark one."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...gpu.canvas import Canvas
from ...gpu.workspace import Workspace
from ...media.stack import CLEAR
from ...scene.layer import Layer
from ...scene.smooth import smoothstep
from ...scene.units import Size
from .mode import Mode, lattice
from .painter import paint
from .params import BoxShadowsParams
from .parts import CENTRE, LENGTHS, Cutout, Picture, Shapes

CELL_PX, GAP_PX = 40, 11  # so a px grows with the frame
SOFT_OPACITY = 0.4
# The soft shadows overlap a lot and hold no detail, so they are summed in a small texture.
SOFT_TEXELS_A_PX, MOST_SOFT_TEXELS = 0.75, 4096
SOFT_DROP_PX, SOFT_BLUR_PX = (2, 5), (8, 19)
# Cells across and down, and how often each is tried.
SPANS, SPAN_ODDS = [(1, 1), (2, 1), (1, 2), (2, 2)], [0.4, 0.2, 0.15, 0.25]
RING_ODDS, TINTED_ODDS = 0.2, 0.36
DEEPER = 2.6  # a tinted tile is its own pastel to this power
# A tap's wave crosses the frame, and as it passes a tile shrinks away and a new one springs up.
WAVE_SECONDS, SHRINK_SECONDS, SPRING_SECONDS = 0.45, 0.2, 0.45
SPRING_DELAY = 0.1
SHUFFLE_SECONDS = WAVE_SECONDS + SPRING_DELAY + SPRING_SECONDS


class Arrangement(NamedTuple):
    """A row for each tile, in px from the middle of the frame."""

    centres: Floats
    half_sizes: Floats
    radii: Floats
    offsets: Floats  # of the hard shadow
    spreads: Floats
    pastels: Floats  # premultiplied
    tints: Floats  # a tile's own colour, or clear for the fill
    heights: Floats  # from 0 to 1, for the soft shadow


class Mixer(Mode):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        assert self.params.count
        margin = 0.1 * min(layer.size)
        columns, rows, pitch = lattice(layer.size.width - margin, layer.size.height - margin, self.params.count)
        self._cells = columns, rows
        self._px = pitch / CELL_PX
        self._frame = np.array(layer.size) / self._px
        scale = min(SOFT_TEXELS_A_PX / self._px, 1, MOST_SOFT_TEXELS / max(layer.size))
        small = Size(*np.ceil(np.array(layer.size) * scale).astype(int).tolist())
        self._shade = Canvas.whole(workspace.scratch("shade", small, 1, "nu2", smooth=True), scale)
        self._shade_span = np.array(small) / scale * size.height / layer.size.height
        self._arrangement = lru_cache(maxsize=32)(self._arranged)

    def picture(self, time: float, params: BoxShadowsParams) -> Picture:
        first, changes = self.shuffles.at(time, SHUFFLE_SECONDS)
        layers = []
        for index in range(len(changes) + 1):
            tiles = self._arrangement(first + index)
            scales = np.ones(len(tiles.radii))
            for later, change in enumerate(changes):
                way = np.minimum(self._distances(tiles, change.place) / max(self._frame), 1)
                reached = change.age - WAVE_SECONDS * way
                if later >= index:
                    scales *= 1 - smoothstep(reached / SHRINK_SECONDS)
                elif later == index - 1:
                    scales *= _spring((reached - SPRING_DELAY) / SPRING_SECONDS)
            layers.append(self._layers(tiles, scales, time, params))
        soft, hard = (np.concatenate(rows) for rows in zip(*layers, strict=True))
        for rows in (soft, hard):
            rows[:, CENTRE] += self._frame / 2
            rows[:, LENGTHS] *= self._px
        paint(self.gpu, CLEAR, [Shapes(soft)], self._shade, self._shade.tile)
        return [Cutout(self._shade.target.texture, np.zeros(2), self._shade_span, (0, 0, 0, 1)), Shapes(hard)]

    def _distances(self, tiles: Arrangement, place: tuple[float, float] | list[float]) -> Floats:
        return np.asarray(np.hypot(*(tiles.centres - (np.array(place) - 0.5) * self._frame).T))

    def _layers(
        self, tiles: Arrangement, scales: Floats, time: float, params: BoxShadowsParams
    ) -> tuple[Floats, Floats]:
        """The soft shadows; and the hard ones with the tiles."""
        assert params.fill
        ((*pointer, presence),) = self.input.pointer(time)
        hover = presence * np.exp(-((self._distances(tiles, pointer) / CELL_PX) ** 2))
        swell = 0.5 + 0.5 * np.sin(tiles.centres @ (0.014, 0.009) - self.phase(2.2, time))
        heights = np.maximum(0.4 * tiles.heights + 0.6 * swell, hover)
        scales = scales * (1 + 0.07 * hover)
        drops, blurs = (np.interp(heights, (0, 1), bounds) for bounds in (SOFT_DROP_PX, SOFT_BLUR_PX))
        centres = tiles.centres - np.outer(drops - np.mean(SOFT_DROP_PX), (0, 1))  # a tile rises; its shadow stays

        def rows(offsets: Floats, spreads: Floats, sigmas: Floats, colors: Floats) -> Floats:
            lengths = np.column_stack([offsets, tiles.half_sizes + spreads[:, None], tiles.radii + spreads, sigmas])
            lengths *= scales[:, None]
            lengths[:, CENTRE] += centres
            return np.hstack([lengths, colors]).compress(scales > 0, axis=0)

        none = np.zeros(len(scales))
        fills = params.fill.premultiplied * (1 - tiles.tints[:, 3:]) + tiles.tints
        soft = rows(np.c_[none, drops], none, blurs / 2, np.full((len(none), 4), SOFT_OPACITY))
        hard = rows(tiles.offsets, tiles.spreads, none, tiles.pastels)
        faces = rows(np.c_[none, none], none, none, fills)
        return soft, np.r_[hard, faces]

    def _arranged(self, number: int) -> Arrangement:
        assert self.params.palette
        random = self.shuffles.random(number)
        taken = np.zeros(self._cells, bool)
        middles, spans = [], []
        for column, row in random.permutation(np.argwhere(~taken)):
            if not taken[column, row]:
                across, down = SPANS[random.choice(len(SPANS), p=SPAN_ODDS)]
                if np.count_nonzero(~taken[column : column + across, row : row + down]) < across * down:
                    across = down = 1
                taken[column : column + across, row : row + down] = True
                middles.append((column + across / 2, row + down / 2))
                spans.append((across, down))
        count = len(spans)
        half_sizes = (np.array(spans) * CELL_PX - GAP_PX) / 2
        palette = np.array([color.premultiplied for color in self.params.palette])
        inks = random.integers(len(palette), size=count)
        ringed = random.random(count) < RING_ODDS
        round_ones = random.random(count) < 0.5
        offsets = random.choice([-3.0, -2.0, 2.0, 3.0], (count, 2))
        tinted = random.random((count, 1)) < TINTED_ODDS
        return Arrangement(
            centres=(np.array(middles) - np.array(self._cells) / 2) * CELL_PX,
            half_sizes=half_sizes,
            radii=np.where(round_ones, half_sizes.min(axis=1), 6),
            offsets=np.where(ringed[:, None], 0, offsets),
            spreads=np.where(ringed, 2.0, 0.0),
            pastels=palette[inks],
            tints=np.where(tinted, palette[inks] ** DEEPER * (0.94, 0.9, 0.97, 1), 0),
            heights=random.random(count),
        )


def _spring(progress: Floats) -> Floats:
    """From 0 to 1 with a small overshoot: Robert Penner's ease-out-back."""
    left = 1 - np.clip(progress, 0, 1)
    return np.asarray(1 - left * left * (2.4 * left - 1.4))
