"""The ghost's events, and how they hand over to the script."""

import numpy as np
import pytest
from lightrender import build_scene
from lightrender.scene.ghost import Ghost, Sine, StrokePath, Wave, WavePath
from lightrender.scene.timeline import Message

SWAY = WavePath((0.5, 0.5), (Wave((0.2, 0.1), (Sine(2.3), Sine(0.7, 1))),))
STROKES = StrokePath(-1, 1, 0.2, (0.3, 0.3), seconds=1, delay_seconds=0.5, pause_seconds=0.8)


def source_of(ghost_data, **settings):
    return build_scene("relay", **settings).tree().input.with_ghost(ghost_data)


def test_the_ghost_taps_until_the_scripts_first_tap():
    taps = source_of(Ghost(tap_seconds=2), tap=[{"at": 3}, {"at": 9}]).taps
    assert taps.between(-5, 100)[:, 0] == pytest.approx([0.8, 2.8, 3, 9])
    assert taps.between(3, 9)[:, 0] == pytest.approx([9])
    assert [taps.count(time) for time in (0, 0.8, 2.9, 3, 100)] == [0, 1, 2, 3, 4]


def test_the_scripts_events_repeat_in_a_loop_and_silence_the_ghost():
    taps = source_of(Ghost(tap_seconds=2), tap=[{"at": 3}, {"at": 9}], loop=True, seconds=4).taps
    assert taps.between(-2, 8)[:, 0] == pytest.approx([-1, 3, 7])


@pytest.mark.parametrize("path", [SWAY, STROKES], ids=["waves", "strokes"])
@pytest.mark.parametrize("seconds", [1.5, 7.3, 31])
def test_every_part_of_a_ghost_repeats_with_the_loop(path, seconds):
    ghost = Ghost(path, wanderers=(SWAY,), tap_seconds=2, messages=(Message(at=0.5),), message_seconds=3)
    source = source_of(ghost, loop=True, start=2, seconds=seconds, fps=10)
    times = np.array([2.0, 2.01, 2 + seconds - 1e-7])
    first, _, last = source.pointer(times)
    assert last == pytest.approx(first, abs=1e-5)
    assert source.wanderers(times + seconds)[0] == pytest.approx(source.wanderers(times)[0])
    for events in (source.taps, source.messages):
        lap, next_lap = events.between(2, 2 + seconds), events.between(2 + seconds, 2 + 2 * seconds)
        assert len(lap) == events.per_loop > 0
        assert next_lap[:, 0] - seconds == pytest.approx(lap[:, 0])
        assert np.array_equal(next_lap[:, 1:], lap[:, 1:])


def test_the_ghost_releases_when_the_script_arrives_and_presses_again_after_it_leaves():
    visit = [{"at": 1, "x": 0.5, "y": 0.5}, {"at": 4, "away": True}]
    assert source_of(Ghost(STROKES), pointer=visit).presses[:2].tolist() == [[0.5, 1], [6.5, 7.5]]


def test_a_ghost_that_waits_continues_from_where_the_script_interrupted_it():
    visit = [{"at": 1, "x": 0.1, "y": 0.1}, {"at": 3, "away": True}]
    interrupted, free = (source_of(Ghost(SWAY, waits=True), pointer=keys) for keys in (visit, []))
    assert interrupted.pointer(4) == pytest.approx(free.pointer(2))


def test_a_ghost_that_is_turned_off_does_nothing():
    source = source_of(Ghost(STROKES, rest=(0.2, 0.3), wanderers=(SWAY,), tap_seconds=2), ghost=False)
    assert source.pointer(1).tolist() == [[0.2, 0.3, 0]]
    assert len(source.presses) == source.taps.count(100) == len(source.wanderers(np.zeros(1))) == 0
