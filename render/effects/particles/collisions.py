"""Collisions between discs in a plane. A disc's mass is proportional to its area.

Apart from one sort, the work is linear in the number of discs.
"""

import numpy as np

from .space import Array, length

# Each pass resolves at most one collision per disc. In a crowd, the remaining ones wait for the next tick.
PASSES = 4
SEPARATION = 0.8  # the fraction of an overlap that one tick removes
# Inelastic balls settle into a heap, which collisions alone cannot hold up. So separating them also adds some velocity.
PRESSURE = 0.6
# Under gravity, an overlap is removed mostly by moving the upper ball, which keeps a deep heap from being squashed
# (mass scaling). This is the logarithm of the factor by which the lower ball counts as heavier.
HEAP_SUPPORT = 2.0


def overlapping_pairs(position: Array, radius: Array) -> tuple[Array, Array]:
    """Returns the indices of each overlapping pair once. Only discs in neighbouring cells of a grid are compared."""
    cell = ((position - position.min(axis=1, keepdims=True)) / (2 * radius.max())).astype(np.int64)
    across = cell[0].max() + 3  # an empty column at each side keeps rows apart
    key = cell[1] * across + cell[0] + 1
    order = np.argsort(key, kind="stable")
    key = key[order]
    own = np.arange(len(key))
    # In this order, a disc's candidates form two runs: the rest of its cell plus the next cell, and the three cells below.
    firsts = np.concatenate([own + 1, np.searchsorted(key, key + across - 1)])
    counts = np.searchsorted(key, np.concatenate([key + 2, key + across + 2])) - firsts
    a = np.repeat(np.tile(order, 2), counts)
    pairs_before = np.cumsum(counts) - counts
    within_run = np.arange(len(a)) - np.repeat(pairs_before, counts)
    b = order[np.repeat(firsts, counts) + within_run]
    near = length(position.take(b, axis=1) - position.take(a, axis=1)) < radius[a] + radius[b]
    return a[near], b[near]


def collide(
    position: Array, velocity: Array, radius: Array, bounce: float, seconds: float, support: float = 0.0
) -> tuple[Array, Array]:
    """Returns the (2, n) positions and velocities after the collisions of one tick.

    `support` is 1 for a heap on the floor, -1 for one on the ceiling, and 0 for none. With a `support` of 0 momentum is
    conserved, and with a `bounce` of 1 both momentum and energy are.
    """
    a, b = overlapping_pairs(position, radius)
    gap = position[:, b] - position[:, a]
    gap[0, ~gap.any(axis=0)] = 1e-9  # two discs at the same position separate sideways
    distance = length(gap)
    normal = gap / distance
    share = radius[b] ** 2 / (radius[a] ** 2 + radius[b] ** 2)  # the fraction of a correction that disc a takes

    separation = normal * (SEPARATION * (radius[a] + radius[b] - distance))
    count = len(radius)
    odds = share / (1 - share) * np.exp(HEAP_SUPPORT * support * normal[1])
    shift_share = odds / (1 + odds)
    shift = np.array(
        [
            np.bincount(b, axis * (1 - shift_share), count) - np.bincount(a, axis * shift_share, count)
            for axis in separation
        ]
    )
    position = position + shift
    velocity = velocity + shift * (PRESSURE * (1 - bounce) / seconds)
    for _ in range(PASSES):
        closing = ((velocity[:, a] - velocity[:, b]) * normal).sum(axis=0)
        hits = np.flatnonzero(closing > 0)
        if not len(hits):
            break
        # Resolving two collisions of one disc at once would add energy, so only each disc's hardest one is resolved.
        hits = hits[np.argsort(closing[hits], kind="stable")]
        rank = np.arange(len(hits))
        hardest = np.zeros(count, int)
        np.maximum.at(hardest, np.concatenate([a[hits], b[hits]]), np.tile(rank, 2))
        hits = hits[(hardest[a[hits]] == rank) & (hardest[b[hits]] == rank)]
        change = normal[:, hits] * ((1 + bounce) * closing[hits])
        velocity[:, a[hits]] -= change * share[hits]
        velocity[:, b[hits]] += change * (1 - share[hits])
    return position, velocity
