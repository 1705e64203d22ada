"""The numbers that the lesson states."""

import numpy as np
import pytest

from rlcourse import CheckFailed, Step, check, reference, sample_episodes, worlds
from rlcourse.exercises import EXERCISES
from rlcourse.exercises.mistakes import edited

H, J, W = range(3)
BUS, WALK = range(2)
DAYS = [
    [Step(H, BUS, -10, W, True)],
    [Step(H, BUS, -5, J, False), Step(J, BUS, -30, W, True)],
    [Step(H, BUS, -14, W, True)],
    [Step(H, WALK, -25, W, True)],
    [Step(H, BUS, -7, J, False), Step(J, WALK, -20, W, True)],
    [Step(H, BUS, -12, W, True)],
]


def action_values(days):
    T, R = reference.estimate_model(sum(days, []), 3, 2)
    return reference.q_from_v(T, R, reference.value_iteration(T, R, 1), 1)


def test_the_first_episode_slips_once_and_ends_on_its_sixth_step():
    env = worlds.four_by_three()
    assert env.reset(seed=6) == (8, {})
    steps = [env.step(action) for action in [0, 0, 1, 1, 1, 1]]
    assert [step[0] for step in steps] == [4, 0, 1, 2, 2, 3]
    assert steps[-1][2]


def test_the_commute():
    T, R = reference.estimate_model(sum(DAYS, []), 3, 2)
    assert T[H, BUS].tolist() == [0, 0.4, 0.6]
    assert R[H, BUS].tolist() == [0, -6, -12]
    assert action_values(DAYS)[:2] == pytest.approx(np.array([[-17.6, -25], [-30, -20]]))
    assert action_values([DAYS[0], *DAYS[2:]])[J].tolist() == [0, -20]


def test_data_piles_up_at_the_start():
    visits = np.linalg.inv(np.eye(12) - worlds.four_by_three().T.mean(axis=1))[8]
    assert visits.argmax() == 8
    assert visits[[8, 2]].round(1).tolist() == [7.5, 1.4]


def test_the_model_flatters_its_plan():
    """The lesson's figure, with its seeds."""
    world = worlds.four_by_three()
    assert (world.values(0.9)[8].round(2), world.optimal_values(0.9)[8].round(2)) == (-0.41, 0.35)
    rows = []
    for run in range(40):
        episodes = sample_episodes(world, 50, seed=run)
        promised = reference.value_iteration(*reference.estimate_model(sum(episodes[:5], []), 12, 4), 0.9)[8]
        plans = [reference.plan_from_experience(episodes[:size], 12, 4, 0.9) for size in (5, 50)]
        rows.append([promised, *(world.values(0.9, plan)[8] for plan in plans)])
    promised, delivered, at_fifty = np.transpose(rows)
    assert (promised.mean().round(1), delivered.mean().round(1), at_fifty.mean().round(2)) == (0.3, 0.1, 0.34)
    assert np.mean(promised - delivered) > 4 * np.std(promised - delivered) / np.sqrt(40)


@pytest.mark.parametrize(("n", "back_one", "back_to_start"), [(5, 30, 62), (10, 110, 2046), (20, 420, 2_097_150)])
def test_the_wait_for_a_distant_reward(n, back_one, back_to_start):
    assert (back_one, back_to_start) == (n * (n + 1), 2 ** (n + 1) - 2)
    for resets, wait in ((False, back_one), (True, back_to_start)):
        moves = worlds.hallway(n, resets).T.mean(axis=1)[:n, :n]
        assert np.linalg.solve(np.eye(n) - moves, np.ones(n))[0] == pytest.approx(wait)


@pytest.mark.parametrize("back_to_start", [False, True])
def test_one_sighting_makes_the_plan_perfect(back_to_start):
    world = worlds.hallway(6, back_to_start)
    policy = reference.plan_from_experience(sample_episodes(world, 1), 7, 2, 0.9)
    assert world.values(0.9, policy) == pytest.approx(world.optimal_values(0.9))


def test_every_slip_in_the_hand_trace_fails_and_is_never_misnamed():
    trace = EXERCISES["model_trace"]
    names = []
    for student in map(str, range(15)):
        for mistake in trace.mistakes:
            for version in mistake.versions:
                answer = trace.solve(student, edited(trace.function, version)).round(2)
                failure = trace.judge(trace.observe(answer, 0, student), 0)
                assert failure, (student, mistake.name, version)
                assert failure.mistake in (mistake.name, None)
                names.append(failure.mistake)
    assert names.count(None) < 0.1 * len(names)


SAFE, MISS, LUCKY = [Step(0, 0, 7, 2, True)], [Step(0, 1, 0, 2, True)], Step(0, 1, 0, 1, False)
HIGH, LOW = [LUCKY, Step(1, 0, 10, 2, True)], [LUCKY, Step(1, 1, 2, 2, True)]


def test_any_data_that_fools_the_planner_is_right():
    check("misleading_episodes", (LOW, [(0, 0, 7.0, 2, 1)], LOW, MISS, HIGH))


@pytest.mark.parametrize(
    ("episodes", "name"),
    [
        ([SAFE, MISS, HIGH, LOW], "not-fooled"),
        ([SAFE, HIGH, LOW], "transition-hidden"),
        ([SAFE, MISS, HIGH, HIGH, HIGH, LOW], "too-many-episodes"),
        ([SAFE, MISS, HIGH, LOW, [LUCKY]], "not-an-episode"),
        ([SAFE + HIGH, MISS, HIGH, LOW], "not-an-episode"),
        ([[Step(0, 0, 1, 2, True)], MISS, HIGH, LOW], "impossible-step"),
        (SAFE + HIGH, "wrong-shape"),
        ([[]], "wrong-shape"),
        (3, "wrong-shape"),
    ],
)
def test_other_data_is_not(episodes, name):
    with pytest.raises(CheckFailed) as failed:
        check("misleading_episodes", episodes)
    assert failed.value.mistake == name
