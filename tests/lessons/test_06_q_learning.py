"""The numbers that the lesson states, and the checks of its agents on answers that the catalogue does not hold."""

import itertools
import random

import gymnasium
import numpy as np
import pytest

from rlcourse import (
    CheckFailed,
    Step,
    check,
    from_gymnasium,
    hand_trace,
    learning_curves,
    reference,
    sample_episodes,
    worlds,
)
from rlcourse.exercises import EXERCISES, guard
from rlcourse.exercises.trying import try_out
from rlcourse.reference.action_values import sarsa_update


def mistake(*arguments):
    with pytest.raises(CheckFailed) as failed:
        check(*arguments)
    return failed.value.mistake


def test_the_third_cell_of_the_bottom_row_goes_the_long_way():
    world = worlds.four_by_three()
    assert reference.q_iteration(world.T, world.R, 1)[10].argmax() == 3


def test_the_max_goes_inside_the_average():
    rows = np.array([[8, 0], [2, 4]])
    assert (1 + rows.max(axis=1).mean(), 1 + rows.mean(axis=0).max()) == (7, 6)


def test_the_worked_update():
    learned, followed = np.array([[[0.0, 4, 1, 2], [2, 8, -4, 3]]] * 2)
    reference.q_learning_update(learned, Step(0, 1, -1, 1, False), 0.1, 1)
    sarsa_update(followed, Step(0, 1, -1, 1, False), 2, 0.1, 1)
    assert learned == pytest.approx(np.array([[0, 4.3, 1, 2], [2, 8, -4, 3]]))
    assert followed[0, 1] == pytest.approx(3.1)


def test_exploring_pays_between_the_two_exits():
    world = worlds.gridworld("g.S..G", exits={"g": 1, "G": 10})
    greedy, little, half, random_ = (
        learning_curves(reference.q_learning, world, 400, 300, alpha=0.5, gamma=0.9, epsilon=epsilon)[:, -50:]
        for epsilon in (0, 0.1, 0.5, 1)
    )
    assert (greedy == greedy[:, :1]).all() and (greedy == 1).mean() > 0.5
    assert (round(greedy.mean()), round(half.mean())) == (3, 9)
    assert 4 < random_.mean() < 5 < little.mean() < half.mean()


def test_a_decaying_step_size_falls_fast_and_stays_low():
    world, episodes = worlds.four_by_three(), sample_episodes(worlds.four_by_three(), 300)
    exact = world.action_values(world.optimal_values(0.9), 0.9)

    def errors(schedule):
        Q, N = np.zeros((2, *exact.shape))
        for episode in episodes:
            for step in episode:
                N[step[:2]] += 1
                reference.q_learning_update.__wrapped__(Q, step, schedule(N[step[:2]]), 0.9)
            yield np.sqrt(np.mean((Q - exact)[world.live] ** 2))

    large, small, decaying = (np.array([*errors(f)]) for f in (lambda n: 0.5, lambda n: 0.05, lambda n: n**-0.6))
    assert max(large[50], decaying[50]) < small[50]
    assert decaying[-100:].mean() < min(large[-100:].mean(), small[-100:].mean())
    assert large[-100:].std() > decaying[-100:].std()


def test_maximisation_bias():
    assert np.mean([max(row) for row in itertools.product([-1, 1], repeat=4)]) == 0.875


def test_the_cliff_figure():
    def earned(algorithm, epsilon):
        return learning_curves(
            algorithm, worlds.cliff(), 1000 if epsilon else 20, 500, alpha=0.5, gamma=1, epsilon=epsilon
        )[:, 400:].mean()

    assert earned(reference.q_learning, 0.1) == pytest.approx(-50, abs=1)
    assert earned(reference.sarsa, 0.1) == pytest.approx(-27, abs=1)
    assert earned(reference.q_learning, 0) == earned(reference.sarsa, 0) == -13


def test_the_break_even_epsilon():
    fork = [[(1, 2, 1, True)], *[[(1, 1, 0, False)]] * 3]
    world = worlds.World([fork, [[(1, 2, reward, True)] for reward in (10, 2, 2, -94)], []])
    assert world.values(1, 0.7 * np.eye(4)[[0, 0, 0]] + 0.3 / 4)[1] == pytest.approx(1)
    check("break_even_epsilon", 0.3)
    assert [mistake("break_even_epsilon", wrong) for wrong in (0.23, 0.7, 0.09, 0.28, 0.5, 30, "0.3")] == [
        "explores-non-greedy-only",
        "epsilon-inverted",
        "explores-worst-only",
        "chances-do-not-add-up",
        None,
        "out-of-range",
        "wrong-shape",
    ]


@pytest.mark.parametrize("student_id", ["a", "b", "c", "d", "e"])
def test_the_hand_trace_tells_sarsa_from_q_learning(student_id):
    given = hand_trace("q_trace", student_id)
    for step, next_action in zip(given.episode, [0, 1, 1, 0], strict=True):
        sarsa_update(given.Q, step, next_action, given.alpha, given.gamma)
    assert mistake("q_trace", given.Q[[0, 1, 1], [1, 0, 1]].round(2), student_id) == "sarsa-target"
    check("q_trace", EXERCISES["q_trace"].solve(student_id).round(2), student_id)


def agent(target, dtype=float, draws_again=False):
    """One flat loop, which chooses before it updates, draws from other generators, and has a tolerance for ties."""

    def learn(env, n_episodes, alpha, gamma, epsilon, rng):
        Q, coin = np.zeros((env.observation_space.n, env.action_space.n), dtype), random.Random(str(rng.random()))

        def choose(row):
            if coin.random() < epsilon:
                return env.action_space.sample()
            return coin.choice([action for action, value in enumerate(row) if value > max(row) - 1e-6])

        state, _ = env.reset()
        action = choose(Q[state])
        while n_episodes:
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_action = choose(Q[next_state])
            future = (1 - terminated) * target(Q[next_state], next_action)
            Q[state, action] = (1 - alpha) * Q[state, action] + alpha * (reward + gamma * future)
            state, action = next_state, choose(Q[next_state]) if draws_again else next_action
            if terminated or truncated:
                n_episodes, (state, _) = n_episodes - 1, env.reset()
                action = choose(Q[state])
        return Q

    return learn


def best_next(row, action):
    return max(row)


def taken_next(row, action):
    return row[action]


@pytest.mark.parametrize(("name", "target"), [("q_learning", best_next), ("sarsa", taken_next)])
def test_any_order_and_source_of_draws_is_right(name, target, seeds):
    exercise = EXERCISES[name]
    for seed in seeds:
        assert exercise.judge(exercise.observe(agent(target, np.float32), seed), seed) is None


def test_the_two_targets_are_told_apart():
    assert mistake("q_learning", agent(taken_next)) == "sarsa-target"
    assert mistake("sarsa", agent(best_next)) == "q-learning-target"
    assert mistake("sarsa", agent(taken_next, draws_again=True)) == "next-action-drawn-again"


def test_on_the_lake_the_greedy_policy_is_far_better_than_the_curve():
    env = gymnasium.make("FrozenLake-v1")
    trial, world = try_out("q_learning", None, env, 600, alpha=0.15, gamma=0.99, epsilon=0.4), from_gymnasium(env)
    policy = reference.greedy_policy(np.pad(trial.Q, [(0, 1), (0, 0)]))
    assert world.values(0.99, policy) @ world.start > 2 * trial.returns[-300:].mean() > 0


def test_the_reference_stands_in_for_an_agent_that_is_not_right(monkeypatch):
    def looping(env, *_):
        while True:
            pass

    def fussy(env, *rest):
        return agent(best_next)(env, *rest) if env.observation_space.n < 16 else 1 / 0

    def whose(answer):
        trial = try_out("q_learning", answer, gymnasium.make("FrozenLake-v1"), 5, alpha=0.1, gamma=0.9, epsilon=0.3)
        assert trial.Q.shape == (16, 4) and len(trial.returns) == 5
        return trial.agent

    assert whose(agent(best_next)) == "your q_learning"
    assert "ZeroDivisionError" in whose(fussy)
    monkeypatch.setattr(guard, "SECONDS", 0.05)
    assert whose(looping) == whose(None) == "the reference, until your q_learning passes its check"
