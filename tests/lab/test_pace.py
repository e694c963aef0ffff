from itertools import groupby

import pytest
from lightrender.lab.pace import BUDGET_SECONDS, LEVELS, DraftSizer


def sizes_used(fixed_seconds, seconds_at_360p):
    pace, used = DraftSizer(), []
    for frame in range(400):
        if frame % 100 == 99:
            pace.grow()
        used.append(pace.pixels)
        pace.record(fixed_seconds + seconds_at_360p * pace.pixels / (640 * 360))
    return [pixels for pixels, _ in groupby(used)]


@pytest.mark.parametrize("seconds", [0.001, 0.008, 0.025, 0.05, 0.2])
def test_drafts_settle_on_a_size_that_is_quick_enough(seconds):
    used = sizes_used(0, seconds)
    assert len(used) <= 3
    spent = seconds * used[-1] / (640 * 360)
    assert spent <= BUDGET_SECONDS
    assert used[-1] == LEVELS[0] or spent > BUDGET_SECONDS / 4


def test_drafts_stay_large_where_smaller_ones_are_no_quicker():
    used = sizes_used(0.08, 0.005)
    assert used[-1] == used[0]
    assert len(used) == 3


def test_drafts_grow_only_at_a_rest():
    pace = DraftSizer()
    before = pace.pixels
    for _ in range(100):
        pace.record(0.001)
    assert pace.pixels == before
    assert pace.grow()
    assert pace.pixels == LEVELS[0]
