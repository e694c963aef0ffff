"""The physics of particles, and its independence of the frame rate."""

from contextlib import contextmanager

import numpy as np
import pytest
from lightrender import Renderer, build_scene
from lightrender.effects.particles.collisions import collide, overlapping_pairs
from lightrender.effects.particles.pointer import PointerState
from support import frame, most_difference

MODES = ["balls", "collide", "sponge", "image", "cube", "sphere"]
UNTOUCHED = PointerState(np.zeros((2, 1)), np.zeros((2, 1)), False, np.inf)
TEAR = [{"at": 0.2, "x": 0.55, "y": 0.5, "down": True}, {"at": 1, "x": 0.85, "y": 0.3, "down": False}]


def particles(mode, **settings):
    return build_scene("particles", **{"mode": mode, "size": "96x54", "count": 200} | settings)


@contextmanager
def running(mode, **settings):
    with Renderer(particles(mode, **settings)) as renderer:
        yield renderer.effect.mode


def crowd(count, side=1.0):
    random = np.random.default_rng(count)
    return random.uniform(0, side, (2, count)), random.normal(size=(2, count)), random.uniform(0.01, 0.03, count)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("pull", [4, -4])
def test_nothing_leaves_the_box(mode, pull):
    corners = [(0.5, 0.5), (2, 2), (0.5, 0.4), (-1, -1), (0.4, 0.6), (2, -1)]
    violent = [{"at": 0.25 * i, "x": x, "y": y, "down": True} for i, (x, y) in enumerate(corners)]
    with running(mode, pointer=violent, pull=pull, reach=4, gravity=20) as moving:
        free = mode in ("balls", "collide")
        farthest = 0
        for time in np.arange(0, 2, 0.03):
            # These are the simulated positions, before drawing clamps them to the box.
            positions = moving.simulated(time) + (0 if free else moving.homes_at(time, moving.params))
            outward = (np.abs(positions[:2]) + (moving.radius if free else 0)) / moving.half[:, None]
            farthest = max(farthest, outward.max())
            assert (np.abs(positions[2:]) < 0.9).all()
    assert 0.85 < farthest <= (1 + 1e-6 if free else 1.01)


def test_equal_balls_trade_velocities_head_on():
    position, velocity = np.array([[0, 0.199], [0, 0]]), np.array([[1.0, -0.5], [0, 0]])
    assert collide(position, velocity, np.array([0.1, 0.1]), 1, 1 / 120)[1][0] == pytest.approx([-0.5, 1])
    assert collide(position, velocity, np.array([0.1, 0.1]), 0, 1 / 120)[1][0] == pytest.approx([0.25, 0.25])


def test_balls_at_the_same_position_separate():
    position, _ = collide(np.zeros((2, 2)), np.zeros((2, 2)), np.array([0.1, 0.1]), 1, 1 / 120)
    assert np.ptp(position[0]) > 0.1


def test_collisions_in_a_crowd_conserve_momentum_and_energy():
    position, first, radius = crowd(600)
    velocity = first
    for _ in range(60):
        position, velocity = collide(position + velocity / 120, velocity, radius, 1, 1 / 120)
    assert (velocity != first).any(axis=0).mean() > 0.8
    assert velocity @ radius**2 == pytest.approx(first @ radius**2, abs=1e-12)
    assert (velocity**2 @ radius**2).sum() == pytest.approx((first**2 @ radius**2).sum(), rel=1e-12)


def test_collide_keeps_its_energy_in_the_box_with_friction_off():
    with running("collide", friction=0) as moving:
        first = state = moving.initial_state()
        for _ in range(600):
            state = moving.step(state, 0, UNTOUCHED)
        before, after = ((one.velocity**2 @ moving.radius**2).sum() for one in (first, state))
        assert after == pytest.approx(before, rel=1e-9)
        assert len(overlapping_pairs(state.position, 0.9 * moving.radius)[0]) == 0


@pytest.mark.parametrize("count", [200, 3000])
def test_a_heap_of_balls_is_not_squashed(count):
    with running("collide", count=count, gravity=2, bounce=0.5, ghost=False) as moving:
        height = 2 * np.average(0.5 - moving.simulated(3)[1], weights=moving.radius**2)
        # The densest possible packing of discs covers 0.91 of the plane.
        assert np.pi * (moving.radius**2).sum() / (height * 2 * moving.half[0]) < 0.95


def test_the_grid_finds_exactly_the_pairs_that_touch():
    position, _, radius = crowd(700)
    overlap = np.linalg.norm(position[:, :, None] - position[:, None], axis=0) < radius[:, None] + radius
    assert (
        sorted(map(sorted, np.transpose(overlapping_pairs(position, radius)).tolist()))
        == np.argwhere(np.triu(overlap, 1)).tolist()
    )


def test_a_ball_falls_with_the_acceleration_of_gravity():
    with running("balls", count=1, friction=0, gravity=2, ghost=False) as moving:
        heights = [moving.simulated(time)[1, 0] for time in (0, 0.1, 0.2)]
    assert np.diff(heights, 2)[0] / 0.1**2 == pytest.approx(2, rel=1e-3)


def test_elastic_balls_without_friction_conserve_their_energy():
    with running("balls", count=20, friction=0, bounce=1, ghost=False) as moving:
        first = state = moving.initial_state()
        for _ in range(1200):
            state = moving.step(state, 0, UNTOUCHED)
        before, after = (
            (one.velocity**2).sum(0) / 2 - moving.params.gravity * one.position[1] for one in (first, state)
        )
    assert after == pytest.approx(before, abs=1e-3)


def test_friction_brings_balls_to_rest_on_the_floor():
    with running("balls", count=20, friction=2, ghost=False) as moving:
        assert moving.simulated(8)[1] + moving.radius == pytest.approx(float(moving.box()[1][1, 0]), abs=1e-3)


@pytest.mark.parametrize("seconds", [1, 2.2])
@pytest.mark.parametrize("fps", [24, 30, 60])
def test_the_sponge_comes_home_in_the_same_seconds_at_any_rate(fps, seconds):
    with running("sponge", pointer=TEAR, ghost=False, fps=fps, return_seconds=seconds, count=900) as moving:
        times = np.arange(4 * fps) / fps
        away = np.array([np.linalg.norm(moving.simulated(time), axis=0) for time in times])
    assert times[away.any(axis=1)].max() == pytest.approx(1 + seconds - 0.5 / fps, abs=0.51 / fps)
    # A piece came off, and the rest stayed.
    assert 0.03 < (away[fps] > 0.3).mean() < 0.3
    assert np.median(away[fps]) < 0.01


def test_the_cube_oscillates_as_many_times_as_wobble_says():
    with running("cube", pointer=TEAR, ghost=False, wobble=4) as moving:
        dot = moving.simulated(1)[0].argmax()
        swing = np.array([moving.simulated(time)[0, dot] for time in np.arange(1, 3.19, 0.02)])
    assert 7 <= np.count_nonzero(np.diff(np.sign(swing))) <= 9


@pytest.mark.parametrize("mode", MODES)
def test_frames_agree_across_rates_and_as_stills_in_any_order(mode):
    seen = []
    for fps, order in ((4, 1), (10, 1), (2, -1)):
        with Renderer(particles(mode, fps=fps)) as renderer:
            shown = {time: renderer.frame(time) for time in (np.arange(2 * fps + 1) / fps)[::order]}
            seen.append([shown[time] for time in (0.5, 1, 2)])
    assert np.array_equal(seen[0], seen[1])
    assert np.array_equal(seen[0], seen[2])
    assert not np.array_equal(seen[0][0], seen[0][2])


@pytest.mark.parametrize("mode", ["collide", "image"])
def test_a_late_frame_needs_only_its_own_episode(mode):
    """Simulating a whole day would take hours, and would not end in the same picture."""
    late_start = 86000
    early, late = (
        particles(mode, count=20, round_seconds=5, ghost=False, orbit=0, tap=[{"at": start + 0.25}])
        for start in (0, late_start)
    )
    assert most_difference(frame(late, late_start + 0.5), frame(early, 0.5)) <= 1


def test_a_round_ends_where_the_next_begins():
    with running("collide", round_seconds=3) as moving:
        assert np.abs(moving.simulated(2.999) - moving.simulated(0)).max() < 1e-4
        assert np.abs(moving.simulated(1.5) - moving.simulated(0)).max() > 0.1


def test_the_ghost_presses_only_when_it_is_on_and_the_script_is_away():
    def presses(**settings):
        with running("sponge", **settings) as moving:
            return moving.pointer.presses[1:3].ravel().tolist()

    assert presses(ghost=False) == []
    assert presses(pointer=TEAR) == [0.2, 1]
    assert presses(pointer=[{"at": 1, "x": 0.5, "y": 0.5}]) == [0.45, 1]
    assert presses(pointer=[*TEAR, {"at": 1.1, "away": True}])[2] == presses()[2]


def test_keyframes_change_the_forces():
    upward = [{"at": 0.1, "params": {"gravity": -3}}]
    with running("balls", keyframe=upward, friction=3, ghost=False) as moving:
        assert moving.simulated(3)[1].max() < -0.3


def test_catching_up_with_a_long_press_reports_its_progress():
    held = [{"at": 0.5, "x": 0.5, "y": 0.5, "down": True}]
    reported = []
    with Renderer(build_scene("particles", size="32x18", count=20, pointer=held)) as renderer:
        renderer.pictures(30, [8], reported.append)
    assert reported == sorted(reported)
    assert len({done for done in reported if 0 < done < 1}) >= 5
