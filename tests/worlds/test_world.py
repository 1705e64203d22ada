import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcourse import from_gymnasium, reference, sample_episodes, worlds

WORLDS = {
    "corridor": worlds.corridor,
    "walk": worlds.random_walk,
    "cliff": worlds.cliff,
    "4x3": worlds.four_by_three,
    "taxi": lambda: from_gymnasium(gymnasium.make("Taxi-v4")),
}


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_is_a_gymnasium_env(name):
    check_env(WORLDS[name](), skip_render_check=True)


def test_the_five_state_walk():
    """Sutton & Barto, Example 6.2: values 1/6 to 5/6, and 9 steps an episode."""
    walk = worlds.random_walk()
    assert walk.values(1) == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0])
    lengths = [len(episode) for episode in sample_episodes(walk, 3000)]
    assert np.mean(lengths) == pytest.approx(9, abs=4 * np.std(lengths) / np.sqrt(3000))


def test_sampling_gives_each_outcomes_own_reward_and_R_their_mean():
    world = worlds.World([[[(0.25, 1, 8, True), (0.75, 1, 0, True)]], []])
    rewards = [episode[0].reward for episode in sample_episodes(world, 2000)]
    assert set(rewards) == {0, 8}
    assert np.mean(rewards) == pytest.approx(2, abs=4 * np.sqrt(12 / 2000))
    assert world.T.tolist() == [[[0, 1]], [[0, 0]]]
    assert world.R.tolist() == [[[0, 2]], [[0, 0]]]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.text(".#GXC", min_size=3, max_size=3), max_size=3), st.floats(0, 1), st.floats(-1, 1))
def test_sparse_values_match_dense_planning(rows, slip, living_reward):
    world = worlds.gridworld(["S..", *rows], slip, living_reward)
    uniform = np.full((world.n_states, 4), 0.25)
    assert world.values(0.8) == pytest.approx(reference.evaluate_policy(world.T, world.R, uniform, 0.8), abs=1e-4)
    assert world.optimal_values(0.8) == pytest.approx(reference.value_iteration(world.T, world.R, 0.8), abs=1e-4)


def test_without_discount_an_endless_world_is_worth_nothing_or_diverges():
    assert worlds.gridworld("S.#G").optimal_values(1).tolist() == [0, 0, 0, 0]
    assert worlds.gridworld("S..G").optimal_values(1) == pytest.approx([1, 1, 1, 0])
    for map, living_reward in ("S.#G", -1), ("S..G", 0.1):
        with pytest.raises(worlds.Diverges, match="rewards never stop"):
            worlds.gridworld(map, living_reward=living_reward).optimal_values(1)


def test_a_large_world_needs_no_dense_table():
    walk = worlds.random_walk(9999)
    assert walk.values(1)[4999] == pytest.approx(0.5)
    with pytest.raises(ValueError, match="the limit is"):
        _ = walk.T


def test_a_finished_episode_cannot_be_stepped():
    world = worlds.gridworld("S.G", max_steps=1)
    world.reset()
    assert world.step(1) == (1, 0, False, True, {})
    with pytest.raises(gymnasium.error.ResetNeeded):
        world.step(1)


def test_a_map_may_be_indented_spaced_or_a_list():
    maps = ["S.\n#G", "\n   S .\r\n\n   # G \n", ["S.", "#G"], [["S", "."], ["#", "G"]]]
    assert {worlds.gridworld(map).rows for map in maps} == {("S.", "#G")}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: worlds.gridworld("S..\n.G"), "ragged: row 1 has 2 cells"),
        (lambda: worlds.gridworld("S?G"), r"holds '\?'"),
        (lambda: worlds.gridworld(""), "needs a start"),
        (lambda: worlds.gridworld("SG", slip=2), r"slip must lie in \[0, 1\]"),
        (lambda: worlds.gridworld(["." * 1000] * 1000), "the limit is"),
        (lambda: worlds.World([[[(0.5, 1, 0, True)]], []]), "action 0 in state 0 must .* sum to 1"),
        (lambda: worlds.World([[[(1, 7, 0, True)]], []]), "state 7 is out of range"),
        (lambda: worlds.World([[[(1, 1, 0, False)]], []]), "terminated is False"),
        (lambda: worlds.World([[[(1, 1, 0, True)]], []], start=1), "cannot start in a terminal state"),
        (lambda: worlds.random_walk().values(1, [[0.5, 0.4]] * 6), r"policy\[0\] sums to 0.9"),
        (lambda: from_gymnasium(gymnasium.make("CartPole-v1")), "needs Discrete spaces"),
    ],
)
def test_bad_worlds_are_refused_by_name(make, message):
    with pytest.raises(ValueError, match=message):
        make()
