import pytest
from lightrender.scene.clock import LayerClock
from lightrender.scene.signal import Signal, SignalKey


def keyed(initial, *values, ease="linear", limits=None):
    """One key each second."""
    return Signal(initial, tuple(SignalKey(at, ease, value) for at, value in enumerate(values, 1)), limits)


def test_a_signal_whose_keys_all_equal_its_initial_value_is_constant():
    assert Signal(3).is_constant
    assert keyed(3, 3, 3).is_constant
    assert not keyed(3, 4, 3).is_constant


def test_a_signal_is_periodic_if_it_ends_a_loop_where_it_began():
    signal = keyed(0.0, 1.0, 0.0)
    assert signal.is_periodic(LayerClock(0, 2, loop=True))
    assert not signal.is_periodic(LayerClock(0, 1.5, loop=True))


@pytest.mark.parametrize("limits", [None, (0, 2.05)])
def test_the_range_includes_overshoot(limits):
    signal = keyed(1.0, 2.0, ease="cubic-bezier(0.3,-0.5,0.6,1.8)", limits=limits)
    sampled = [signal.at(step / 1000) for step in range(1001)]
    assert max(sampled) > 2
    assert signal.range == pytest.approx((min(sampled), max(sampled)), abs=1e-4)


def test_resting_values_leave_out_the_keys_that_a_signal_only_passes_through():
    assert set(keyed(1, 2, 3, 3, 4, 5).resting_values) == {1, 3, 5}
    assert set(keyed(1, 2, 3, ease="hold").resting_values) == {1, 2, 3}
