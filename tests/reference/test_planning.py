import gymnasium
import numpy as np
import pytest

from rlcourse import from_gymnasium, reference, worlds
from rlcourse.reference import planning


def teleporting_grid():
    """Sutton & Barto, Example 3.5."""
    jumps = {(0, 1): (21, 10), (0, 3): (13, 5)}

    def outcome(row, column, down, across):
        if (row, column) in jumps:
            return jumps[row, column]
        if 0 <= row + down < 5 and 0 <= column + across < 5:
            return 5 * (row + down) + column + across, 0
        return 5 * row + column, -1

    moves = worlds.grids.MOVES
    return worlds.World([[[(1, *outcome(*divmod(s, 5), *move), False)] for move in moves] for s in range(25)])


def both_optima(world, gamma):
    T, R = world.T, world.R
    return reference.value_iteration(T, R, gamma), world.values(gamma, reference.policy_iteration(T, R, gamma))


def cycle(*rewards):
    n = len(rewards)
    return worlds.World([[[(1, (state + 1) % n, reward, False)]] for state, reward in enumerate(rewards)])


def test_sutton_and_barto_figure_3_2():
    world = teleporting_grid()
    V = reference.evaluate_policy(world.T, world.R, world.policy_table(), 0.9)
    assert V[:5].round(1).tolist() == [3.3, 8.8, 4.4, 5.3, 1.5]
    assert V[20:].round(1).tolist() == [-1.9, -1.3, -1.2, -1.4, -2.0]
    assert V[1] == pytest.approx(8.789292, abs=1e-6)


def test_sutton_and_barto_figure_3_5():
    for V in both_optima(teleporting_grid(), 0.9):
        assert V[:5].round(1).tolist() == [22.0, 24.4, 22.0, 19.4, 17.5]
        assert V[1] == pytest.approx(24.419428, abs=1e-6)


def test_sutton_and_barto_figure_4_1():
    world = worlds.two_corners()
    V = reference.evaluate_policy(world.T, world.R, world.policy_table(), 1)
    assert V[:8] == pytest.approx([0, -14, -20, -22, -14, -18, -20, -20])
    V = np.zeros(16)
    for _ in range(10):
        V = reference.q_from_v(world.T, world.R, V, 1).mean(axis=1)
    assert V[:4].round(1).tolist() == [0, -6.1, -8.4, -9.0]


def test_russell_and_norvig_four_by_three():
    """As printed in the 3rd edition."""
    world = worlds.four_by_three()
    for V in both_optima(world, 1):
        assert V[world.live].round(3).tolist() == [0.812, 0.868, 0.918, 0.762, 0.66, 0.705, 0.655, 0.611, 0.388]


@pytest.mark.parametrize(
    ("name", "gamma", "start_value"),
    [
        ("FrozenLake-v1", 0.9, 0.068891),
        ("FrozenLake-v1", 0.99, 0.542026),
        ("CliffWalking-v1", 0.9, -7.458134),
        ("CliffWalking-v1", 0.99, -12.247898),
    ],
)
def test_gymnasium_optima_agree_with_outside_solvers(name, gamma, start_value):
    world = from_gymnasium(gymnasium.make(name))
    for V in both_optima(world, gamma):
        assert world.start @ V == pytest.approx(start_value, abs=1e-6)


def test_greedy_policy_shares_ties():
    assert reference.greedy_policy([[-2, -1, -1], [3, 0, 0]]).tolist() == [[0, 0.5, 0.5], [1, 0, 0]]


@pytest.mark.parametrize("slip", [0, 0.2])
def test_undiscounted_policy_iteration_does_not_dawdle_when_dawdling_is_free(slip):
    world = worlds.four_by_three(slip, living_reward=0)
    for V in both_optima(world, 1):
        assert V[world.live] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    "world",
    [worlds.four_by_three(living_reward=0.1), worlds.gridworld("S#G", living_reward=-1), cycle(1, 2, 4), cycle(1, -1)],
    ids=["paid to live", "walled in", "uneven laps", "oscillating"],
)
@pytest.mark.parametrize("plan", [reference.value_iteration, reference.policy_iteration])
def test_divergence_is_reported_within_a_few_thousand_sweeps(world, plan, monkeypatch):
    monkeypatch.setattr(planning, "MAX_SWEEPS", 2_000)
    with pytest.raises(worlds.Diverges, match="values diverge"):
        plan(world.T, world.R, 1)


def test_waiting_for_a_costly_exit_is_not_divergence():
    world = worlds.gridworld("SX", living_reward=-0.01, exits={"X": -50})
    assert reference.value_iteration(world.T, world.R, 1)[0] == pytest.approx(-50.01)


def test_a_long_horizon_is_not_divergence():
    world = cycle(1)
    assert reference.value_iteration(world.T, world.R, 0.999)[0] == pytest.approx(1000)


def test_a_table_of_the_wrong_size_is_refused():
    pond = worlds.pond()
    with pytest.raises(ValueError, match=r"V must have shape \(3,\)"):
        reference.q_from_v(pond.T, pond.R, [1], 0.5)
