"""The env that answers are given."""

import numpy as np
import pytest

from rlcourse import results, worlds
from rlcourse.exercises import chance, guard
from rlcourse.exercises.recording import ENV_ADVICE, ENV_MISTAKES, Recorder, Recording

WALK = worlds.random_walk(3, max_steps=2)


def play(env, *actions, seed=None):
    env.reset(seed=seed)
    for action in actions:
        env.step(action)


def recorded(env):
    return Recording.read(results.plain(env.data()))


def test_it_records_steps_and_endings_and_overlooks_idle_resets():
    env = Recorder(WALK, 2, seed=0)
    for actions in [(), (1, np.int64(1)), (0.0, np.array(1)), ()]:
        play(env, *actions)
    recording = recorded(env)
    assert recording.episodes == [[(1, 1, 0, 2, False), (2, 1, 1, 3, True)], [(1, 0, 0, 0, False), (0, 1, 0, 1, False)]]
    assert recording.endings == ["terminated", "cut off"]
    assert recording.fault(2) is None
    assert recording.fault(3).problem == "episode-count"
    play(env, 0)
    assert recorded(env).fault(3).problem == "episode-abandoned"


def test_it_samples_as_the_world_does():
    world = worlds.four_by_three()
    env = Recorder(world, 1, seed=0)
    for _ in range(2000):
        play(env, 0)
    assert chance.oddity([step.next_state for step in recorded(env).steps], world.T[8, 0]) is None


@pytest.mark.parametrize(("seeds", "problem"), [(range(5), None), ([7, *[None] * 4], None), ([7] * 5, "reseeds")])
def test_only_one_seed_for_every_episode_is_a_fault(seeds, problem):
    env = Recorder(WALK, 5, seed=0)
    for seed in seeds:
        play(env, 1, 1, seed=seed)
    assert getattr(recorded(env).fault(5), "problem", None) == problem


def old_step(env):
    env.reset()
    _state, _reward, _done, _info = env.step(0)


@pytest.mark.parametrize(
    ("misuse", "name"),
    [
        (lambda env: np.zeros((4, 2))[env.reset()], "reset-returns-a-pair"),
        (lambda env: np.zeros((4, 2))[env.reset(), 0], "reset-returns-a-pair"),
        (lambda env: {}.get(env.reset()), "reset-returns-a-pair"),
        (old_step, "step-returns-five"),
        (lambda env: play(env, 0, 1, 0), "truncated-ignored"),
        (lambda env: play(env, 1, 1, 0), "terminated-ignored"),
        (lambda env: env.step(0), "never-resets"),
        (lambda env: play(env, 2), "action-out-of-range"),
        (lambda env: range(env.action_space), "space-is-not-a-number"),
        (lambda env: env.T, "not-in-gymnasium"),
        (lambda env: play(env, 0.5), "bad-action"),
        (lambda env: [play(env, 0) for _ in range(100)], "step-budget"),
    ],
)
def test_misuse_is_stopped_and_named(misuse, name):
    outcome = guard.guarded("", lambda env: misuse(env), lambda: misuse(Recorder(WALK, 1, seed=0)))
    named = [m.name for m in ENV_MISTAKES if any(version.pattern.search(outcome.detail) for version in m.versions)]
    assert [*named, outcome.problem][0] == name, outcome
    assert outcome.problem in {"error", *ENV_ADVICE}
