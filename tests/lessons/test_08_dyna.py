"""The numbers that the lesson states, and its hand trace and puzzle. Sampled values get four standard errors."""

import numpy as np
import pytest

from rlcourse import CheckFailed, Step, check, reference, sample_episodes, worlds
from rlcourse.exercises import EXERCISES
from rlcourse.exercises.mistakes import Edit, edited
from rlcourse.experiments import single_run
from rlcourse.worlds.planning_grids import intended_route

MAZE = worlds.dyna_maze()
RATES = {"alpha": 1, "gamma": 0.95, "epsilon": 0.1}


def bounds(samples):
    samples = np.asarray(samples, dtype=float)
    margin = 4 * samples.std(axis=0, ddof=1) / len(samples) ** 0.5
    return samples.mean(axis=0) - margin, samples.mean(axis=0) + margin


def is_about(samples, stated, rounding=0):
    low, high = bounds(samples)
    return low - rounding <= stated <= high + rounding


def mistake(*arguments):
    with pytest.raises(CheckFailed) as failed:
        check(*arguments)
    return failed.value.mistake


def moves(world):
    return worlds.gridworld(world.rows, living_reward=-1, exits={"G": 0})


def test_the_shortest_routes_and_the_first_walk():
    """Sutton & Barto's figure 8.2, recomputed: the first episode averages 869 steps, not the printed 1,700."""
    mazes = [moves(maze) for maze in (MAZE, *map(worlds.gap_maze, ("right", "left", "both")))]
    assert [-maze.optimal_values(1) @ maze.start for maze in mazes] == pytest.approx([14, 10, 16, 10])
    assert round(-mazes[0].values(1) @ MAZE.start) == 869


def test_a_first_walk_changes_one_entry_and_leaves_few_replays_worth_making():
    walks = sample_episodes(MAZE, 20)
    Q, priority = np.zeros((2, MAZE.n_states, 4))
    for step in walks[0]:
        reference.q_learning_update.__wrapped__(Q, step, 1, 0.95)
    assert np.count_nonzero(Q) == 1
    reference.queue_predecessors(priority, Q, {step[:2]: step for step in walks[0]}, walks[0][-1].state, 0.95, 0)
    assert 1 <= np.count_nonzero(priority) <= 3
    assert bounds([len({step[:2] for step in walk}) for walk in walks])[0] > 100


def test_the_worked_replays():
    Q, model = np.zeros((4, 1)), {(0, 0): Step(0, 0, 0, 1, False), (1, 0): Step(1, 0, 0, 2, False)}
    reference.dyna_q_update(Q, model, Step(2, 0, 1, 3, True), [(0, 0), (1, 0), (0, 0)], 0.5, 0.9)
    assert Q.ravel().round(3).tolist() == [0.101, 0.225, 0.5, 0]


def test_the_worked_priorities():
    Q, priority = np.array([[0], [0.6], [0.88], [1]]), np.zeros((4, 1))
    reference.queue_predecessors(priority, Q, {(s, 0): Step(s, 0, 0, 3, False) for s in range(3)}, 3, 0.9, 0.05)
    assert priority.ravel() == pytest.approx([0.9, 0.3, 0, 0])


@pytest.mark.parametrize(("n", "episode"), [(0, 25), (5, 5), (50, 3)])
def test_the_episode_at_which_the_mean_falls_under_25_steps(n, episode):
    """Sutton & Barto's figure 8.2, recomputed."""
    settings = {**RATES, "alpha": 0.1, "n_planning": n}
    runs = [single_run(reference.dyna_q, MAZE, episode + 5, seed, **settings).lengths for seed in range(50)]
    low, high = bounds(runs)
    assert low[episode - 1] < 25 < high[episode - 2]
    assert low[episode // 2] > 25 and low[-1] > 14 and np.mean(runs, axis=0)[-1] < 25
    assert low[0] < 869 < high[0]


@pytest.mark.parametrize("n", [5, 50])
def test_about_a_third_of_planners_keep_to_a_longer_route(n):
    settings = {**RATES, "alpha": 0.1, "n_planning": n}
    tables = [single_run(reference.dyna_q, MAZE, 40, seed, **settings).result for seed in range(50)]
    longer = [len(intended_route(MAZE, Q * (1 + 1e-7 * np.arange(4)))) > 14 for Q in tables]
    assert is_about(longer, 1 / 3) and bounds(longer)[0] > 0


def changing(agent, first, later, runs=12, episodes=150, **bonus):
    world, change = worlds.gap_maze(first, 1000), (50, worlds.gap_maze(later, 1000))
    settings = {**RATES, "n_planning": 10, **bonus}
    return np.array([single_run(agent, world, episodes, seed, change, **settings).lengths for seed in range(runs)])


def test_both_get_round_the_block_and_dyna_q_plus_sooner():
    plain = changing(reference.dyna_q, "right", "left", 60, 85)
    for kappa in (0, 0.001):
        plus = changing(reference.dyna_q_plus, "right", "left", 60, 85, kappa=kappa)
        assert bounds(plain[:, 50:80].sum(axis=1) - plus[:, 50:80].sum(axis=1))[0] > 0
        assert max(np.median(plain[:, -1]), np.median(plus[:, -1])) < 25


def test_only_dyna_q_plus_finds_the_shortcut_and_it_pays_for_looking():
    plain, plus = (
        changing(reference.dyna_q, "left", "both"),
        changing(reference.dyna_q_plus, "left", "both", kappa=1e-3),
    )
    assert is_about(plain[:, -30:].mean(axis=1), 18, 0.5) and is_about(plus[:, -30:].mean(axis=1), 12, 0.5)
    assert bounds(plus[:, 35:50].mean(axis=1) - plain[:, 35:50].mean(axis=1))[0] > 0
    restless = changing(reference.dyna_q_plus, "left", "both", runs=6, kappa=0.003)
    assert bounds(restless[:, 30:].mean(axis=1))[0] > 2 * 18


@pytest.mark.parametrize(("tau", "bonus"), [(100, 0.01), (10_000, 0.1), (625, 0.025)])
def test_the_bonus_and_the_break_even_point(tau, bonus):
    Q = np.array([[0.5, 0], [0, 0]])
    reference.dyna_q_plus_update(Q, {}, Step(1, 0, 0, 1, True), [(0, 1)], [[0, tau], [0, 0]], 1, 0.95, 0.001)
    assert Q[0, 1] == pytest.approx(0.95 * 0.5 + bonus)
    assert (Q[0, 1] == pytest.approx(0.5)) == (tau == 625)


def costs(agent, n_episodes, **own):
    """Real steps and updates before the first episode of 20 steps or fewer, for each run."""
    for seed in range(60):
        result, steps = single_run(agent, MAZE, n_episodes, seed, **RATES, **own)
        before = np.logical_and.accumulate(steps > 20)
        assert not before[-1]
        yield steps @ before, np.dot(result[1] if "theta" in own else steps * (1 + own["n_planning"]), before)


def test_experience_against_computation():
    free, five, fifty = (np.array([*costs(reference.dyna_q, k, n_planning=n)]) for k, n in ((60, 0), (20, 5), (10, 50)))
    swept = np.array([*costs(reference.prioritised_sweeping, 40, n_planning=5, theta=1e-4)])
    for runs, steps, updates in [(free, 4400, 4400), (five, 1200, 7300), (fifty, 900, 48_000), (swept, 900, 140)]:
        assert is_about(runs[:, 0], steps) and is_about(runs[:, 1], updates)
    assert is_about(fifty[:, 0] - free[:, 0] / 5, 0) and is_about(fifty[:, 1] - 10 * free[:, 1], 0)
    assert is_about(swept @ [1, 1 + 4], 1600)
    assert np.bincount(MAZE.outcomes["next_state"]).max() == 4


def test_the_puzzle():
    check("break_even_tau", 625)
    slips = {
        25: "root-not-undone",
        250_000: "no-bootstrap",
        0.625: "kappa-under-root",
        2500: "value-left-out",
        600: None,
    }
    assert {tau: mistake("break_even_tau", tau) for tau in slips} == slips


def test_the_hand_trace_names_its_mistakes():
    trace, named = EXERCISES["dyna_trace"], []
    for student in map(str, range(5)):
        check("dyna_trace", trace.solve(student).round(2), student)
        for known in trace.mistakes:
            edit = next(version for version in known.versions if isinstance(version, Edit))
            name = mistake("dyna_trace", trace.solve(student, edited(trace.function, edit)).round(2), student)
            assert name in (known.name, None)
            named.append(name is not None)
    assert np.mean(named) >= 0.9
