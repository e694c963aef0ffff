"""The `mixer` mode: boxes and circles, each with a hard pastel shadow over a soft dark one."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, smoothstep
from ...gpu.canvas import Canvas
from ...gpu.workspace import Workspace
from ...media.stack import CLEAR
from ...scene.layer import Layer
from ...scene.units import Size
from .mode import ShadowMode, lattice
from .painter import paint
from .params import BoxShadowsParams
from .parts import CENTRE, LENGTHS, Drawing, Shapes, Sprite

CELL_PX, GAP_PX = 40, 11  # in this mode a px is 1/40 of a cell, so it grows with the frame
SOFT_OPACITY = 0.4
# The soft shadows overlap a lot and hold no detail, so they are drawn into a small texture.
SOFT_TEXELS_PER_PX, MAX_SOFT_TEXELS = 0.75, 4096
SOFT_DROP_PX, SOFT_BLUR_PX = (2, 5), (8, 19)
# The sizes of tiles in cells, and the probability with which each is tried.
SPANS, SPAN_PROBABILITIES = [(1, 1), (2, 1), (1, 2), (2, 2)], [0.4, 0.2, 0.15, 0.25]
RING_PROBABILITY, TINTED_PROBABILITY = 0.2, 0.36
TINT_EXPONENT = 2.6  # a tinted tile's colour is its pastel raised to this power
# A tap starts a wave that crosses the frame. As the wave passes, each tile shrinks away and a new one springs up.
WAVE_SECONDS, SHRINK_SECONDS, SPRING_SECONDS = 0.45, 0.2, 0.45
SPRING_DELAY = 0.1
SHUFFLE_SECONDS = WAVE_SECONDS + SPRING_DELAY + SPRING_SECONDS


class Arrangement(NamedTuple):
    """One shuffle of the tiles, with a row for each tile. Lengths are in px, and centres count from the frame's centre."""

    centres: Floats
    half_sizes: Floats
    radii: Floats
    offsets: Floats  # of the hard shadow
    spreads: Floats
    pastels: Floats  # premultiplied
    tints: Floats  # a tile's own colour, or transparent if it takes the fill colour
    heights: Floats  # from 0 to 1; a higher tile has a longer, softer shadow


class Mixer(ShadowMode):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        assert self.params.count
        margin = 0.1 * min(layer.size)
        columns, rows, pitch = lattice(layer.size.width - margin, layer.size.height - margin, self.params.count)
        self._cells = columns, rows
        self._px = pitch / CELL_PX
        self._frame = np.array(layer.size) / self._px
        scale = min(SOFT_TEXELS_PER_PX / self._px, 1, MAX_SOFT_TEXELS / max(layer.size))
        small = Size(*np.ceil(np.array(layer.size) * scale).astype(int).tolist())
        self._soft_shadows = Canvas.whole(workspace.scratch("soft shadows", small, 1, "nu2", smooth=True), scale)
        self._soft_shadows_span = np.array(small) / scale * size.height / layer.size.height
        self._arrangement = lru_cache(maxsize=32)(self._arrange)

    def drawing(self, time: float, params: BoxShadowsParams) -> Drawing:
        first, changes = self.shuffles.at(time, SHUFFLE_SECONDS)
        layers = []
        for index in range(len(changes) + 1):
            tiles = self._arrangement(first + index)
            scales = np.ones(len(tiles.radii))
            for later, change in enumerate(changes):
                distance = np.minimum(self._distances(tiles, change.place) / max(self._frame), 1)
                reached = change.age - WAVE_SECONDS * distance
                if later >= index:
                    scales *= 1 - smoothstep(reached / SHRINK_SECONDS)
                elif later == index - 1:
                    scales *= _spring((reached - SPRING_DELAY) / SPRING_SECONDS)
            layers.append(self._layers(tiles, scales, time, params))
        soft, hard = (np.concatenate(rows) for rows in zip(*layers, strict=True))
        for rows in (soft, hard):
            rows[:, CENTRE] += self._frame / 2
            rows[:, LENGTHS] *= self._px
        paint(self.workspace.gpu, CLEAR, [Shapes(soft)], self._soft_shadows, self._soft_shadows.tile)
        return [
            Sprite(self._soft_shadows.target.texture, np.zeros(2), self._soft_shadows_span, (0, 0, 0, 1)),
            Shapes(hard),
        ]

    def _distances(self, tiles: Arrangement, place: tuple[float, float] | list[float]) -> Floats:
        return np.asarray(np.hypot(*(tiles.centres - (np.array(place) - 0.5) * self._frame).T))

    def _layers(
        self, tiles: Arrangement, scales: Floats, time: float, params: BoxShadowsParams
    ) -> tuple[Floats, Floats]:
        """Returns two sets of `Shapes` rows: the soft shadows, and the hard shadows followed by the tiles."""
        assert params.fill
        ((*pointer, presence),) = self.input.pointer(time)
        hover = presence * np.exp(-((self._distances(tiles, pointer) / CELL_PX) ** 2))
        swell = 0.5 + 0.5 * np.sin(tiles.centres @ (0.014, 0.009) - self.phase(2.2, time))
        heights = np.maximum(0.4 * tiles.heights + 0.6 * swell, hover)
        scales = scales * (1 + 0.07 * hover)
        drops, blurs = (np.interp(heights, (0, 1), bounds) for bounds in (SOFT_DROP_PX, SOFT_BLUR_PX))
        # A tile rises while its shadow stays in place.
        centres = tiles.centres - np.outer(drops - np.mean(SOFT_DROP_PX), (0, 1))

        def rows(offsets: Floats, spreads: Floats, sigmas: Floats, colors: Floats) -> Floats:
            lengths = np.column_stack([offsets, tiles.half_sizes + spreads[:, None], tiles.radii + spreads, sigmas])
            lengths *= scales[:, None]
            lengths[:, CENTRE] += centres
            return np.hstack([lengths, colors]).compress(scales > 0, axis=0)

        zeros = np.zeros(len(scales))
        fills = params.fill.premultiplied * (1 - tiles.tints[:, 3:]) + tiles.tints
        soft = rows(np.c_[zeros, drops], zeros, blurs / 2, np.full((len(zeros), 4), SOFT_OPACITY))
        hard = rows(tiles.offsets, tiles.spreads, zeros, tiles.pastels)
        faces = rows(np.c_[zeros, zeros], zeros, zeros, fills)
        return soft, np.r_[hard, faces]

    def _arrange(self, number: int) -> Arrangement:
        assert self.params.palette
        random = self.shuffles.random(number)
        taken = np.zeros(self._cells, bool)
        centres, spans = [], []
        for column, row in random.permutation(np.argwhere(~taken)):
            if not taken[column, row]:
                across, down = SPANS[random.choice(len(SPANS), p=SPAN_PROBABILITIES)]
                if np.count_nonzero(~taken[column : column + across, row : row + down]) < across * down:
                    across = down = 1
                taken[column : column + across, row : row + down] = True
                centres.append((column + across / 2, row + down / 2))
                spans.append((across, down))
        count = len(spans)
        half_sizes = (np.array(spans) * CELL_PX - GAP_PX) / 2
        palette = np.array([color.premultiplied for color in self.params.palette])
        color_indices = random.integers(len(palette), size=count)
        ringed = random.random(count) < RING_PROBABILITY
        is_round = random.random(count) < 0.5
        offsets = random.choice([-3.0, -2.0, 2.0, 3.0], (count, 2))
        tinted = random.random((count, 1)) < TINTED_PROBABILITY
        return Arrangement(
            centres=(np.array(centres) - np.array(self._cells) / 2) * CELL_PX,
            half_sizes=half_sizes,
            radii=np.where(is_round, half_sizes.min(axis=1), 6),
            offsets=np.where(ringed[:, None], 0, offsets),
            spreads=np.where(ringed, 2.0, 0.0),
            pastels=palette[color_indices],
            tints=np.where(tinted, palette[color_indices] ** TINT_EXPONENT * (0.94, 0.9, 0.97, 1), 0),
            heights=random.random(count),
        )


def _spring(progress: Floats) -> Floats:
    """Eases from 0 to 1 with a small overshoot. This is Robert Penner's ease-out-back."""
    remaining = 1 - np.clip(progress, 0, 1)
    return np.asarray(1 - remaining * remaining * (2.4 * remaining - 1.4))
