"""Sums all the copies of any artwork, at a cost that does not depend on its outline.

A few neighbouring copies add up to one smear: the mark, averaged over the box through which they move. A summed-area
table gives the average over any box in four reads. So a frame draws a few dozen smears, on cells as coarse as they allow.
"""

import math
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...gpu.program import Geometry
from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.units import Size
from .copies import CellGrid, Copies

LAYOUT = ("2f 2f 2f 2f 2f 2f 2f 4f /i", "centre", "reach", "mark_reach", "span", "move", "growth", "least", "weight")
SPARE_CELLS = 64  # a target's sides are rounded up to this, so that it is seldom reallocated


class Smears(NamedTuple):
    """Each smear stands for a run of consecutive copies. Positions are in frame heights from the word's centre."""

    middle: Copies  # the run's mean position and its total weight
    moves: Floats  # (n, 2): how far the centre moves in the run
    growths: Floats  # (n, 2): how much the scale changes in the run


def smears_of(copies: Copies, run: int) -> Smears:
    starts = np.arange(0, len(copies.weights), run)
    ends = np.minimum(starts + run, len(copies.weights))
    counts = (ends - starts)[:, None]

    def mean(values: Floats) -> Floats:
        means: Floats = np.add.reduceat(values, starts) / counts
        return means

    def change(values: Floats) -> Floats:
        """The change from half a copy before the run to half a copy after it, so that neighbouring runs meet."""
        per_copy = (values[ends - 1] - values[starts]) / np.maximum(counts - 1, 1)
        whole: Floats = per_copy * counts
        return whole

    blurs = mean(copies.blurs[:, None])[:, 0]
    middle = Copies(mean(copies.centres), mean(copies.scales), blurs, np.add.reduceat(copies.weights, starts))
    return Smears(middle, change(copies.centres), change(copies.scales))


def sum_smears(
    workspace: Workspace, table: moderngl.Texture, half_size: Floats, smears: Smears, field: CellGrid, *, colors: bool
) -> tuple[Target, CellGrid]:
    """Returns the sums that shaders/fade_motion/smear.frag describes, and the grid that they lie on."""
    columns, rows = (SPARE_CELLS * math.ceil(count / SPARE_CELLS) for count in (field.columns, field.rows))
    field = field._replace(columns=columns, rows=rows)
    target = workspace.scratch("colors" if colors else "trail", Size(columns, rows), smooth=True)
    target.clear()
    instances = _instances(smears, half_size, field, np.array(table.size))
    program = workspace.gpu.program("fade_motion/smear.frag", "fade_motion/smear.vert", COLORS=colors)
    program.draw(target, blend="add", geometry=Geometry.quads(len(instances), instances, LAYOUT), table=table)
    return target, field


def _instances(smears: Smears, half_size: Floats, field: CellGrid, table_size: Floats) -> NDArray[np.float32]:
    """The instance attributes of smear.vert. Coordinates within the mark run from -1 to 1."""
    middle = smears.middle
    reach = middle.scales * half_size
    least_box = np.hypot(field.cell, middle.blurs[:, None])
    farthest_move = np.abs(smears.moves) + np.abs(smears.growths) * half_size
    quad_reach = reach + np.maximum(least_box, farthest_move) / 2
    quad_centre = (middle.centres - field.origin) / field.size * 2 - 1
    table_span = np.broadcast_to(1 - 1 / table_size, reach.shape)  # between its first and last texels' centres
    inputs = {
        "centre": quad_centre,
        "reach": quad_reach / field.size * 2,
        "mark_reach": quad_reach / reach,
        "span": table_span,
        "move": smears.moves / reach,
        "growth": smears.growths / middle.scales,
        "least": least_box / reach,
        "weight": middle.weights,
    }
    return np.hstack([inputs[name] for name in LAYOUT[1:]]).astype(np.float32)
