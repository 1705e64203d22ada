"""Collecting, counting and planning on the counts."""

import gymnasium
import numpy as np
import pytest

from rlcourse import Step, reference, worlds
from rlcourse.exercises import chance


def test_episodes_of_a_gymnasium_env_are_whole_and_only_real_endings_are_terminated():
    env = gymnasium.make("FrozenLake-v1", max_episode_steps=6)
    env.reset(seed=0)
    episodes = reference.collect_episodes(env, 100, 0)
    assert len(episodes) == 100
    for episode in episodes:
        assert [step.state for step in episode] == [0, *(step.next_state for step in episode[:-1])]
        assert all(step.terminated == (step.next_state in (5, 7, 11, 12, 15)) for step in episode)
    assert {len(episode) for episode in episodes if not episode[-1].terminated} == {6}
    assert chance.oddity([step.action for step in sum(episodes, [])], [0.25] * 4) is None


def test_the_estimate_is_within_four_standard_errors_of_the_truth():
    world = worlds.four_by_three()
    world.reset(seed=0)
    steps = sum(reference.collect_episodes(world, 200, 0), [])
    T, R = reference.estimate_model(steps, 12, 4)
    tries = np.bincount([4 * step.state + step.action for step in steps], minlength=48).reshape(12, 4, 1)
    assert (tries * (T - world.T) ** 2 <= 16 * world.T * (1 - world.T)).all()
    assert R[T > 0] == pytest.approx(world.R[T > 0])
    assert not R[T == 0].any()


def test_an_untried_action_is_worth_nothing():
    assert reference.plan_from_experience([[Step(0, 0, -1, 1, True)]], 2, 2, 0.9)[0].tolist() == [0, 1]
    assert reference.plan_from_experience([[Step(0, 0, 1, 1, True)]], 2, 2, 0.9)[0].tolist() == [1, 0]


@pytest.mark.parametrize("living_reward", [-0.3, 0, 0.2])
def test_a_plan_for_a_new_goal_is_optimal_in_the_world_with_that_exit(living_reward):
    T = worlds.gridworld(["....", ".#..", "...X"], slip=0.2).T
    before = T.copy()
    task = worlds.gridworld([".G..", ".#..", "...X"], 0.2, living_reward, {"G": 1, "X": 0})
    policy = reference.plan_for_goal(T, 1, living_reward, 0.9)
    assert task.values(0.9, policy) == pytest.approx(task.optimal_values(0.9), abs=1e-6)
    assert (before == T).all()


def test_a_goal_must_be_a_state():
    with pytest.raises(ValueError, match="goal 12 is out of range"):
        reference.plan_for_goal(worlds.four_by_three().T, 12, 0, 0.9)
