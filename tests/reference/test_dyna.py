import numpy as np
import pytest

from rlcourse import Step, learning_curves, reference, worlds
from rlcourse.experiments import learned_table, single_run

SETTINGS = {"n_planning": 3, "alpha": 0.5, "gamma": 0.9, "epsilon": 0.2}
END = Step(0, 0, 1, 1, True)


def test_dyna_q_replays_only_what_was_tried_and_remembers_the_end():
    Q, model = [[4], [4]], {}
    reference.dyna_q_update(Q, model, END, [(0, 0), (1, 0)], 0.25, 0.5)
    assert Q == [[2.6875], [4]] and model == {(0, 0): END}


def test_the_clock_runs_on_through_the_end_of_an_episode():
    episodes = [[Step(1, 0, 0, 0, False), END], [Step(1, 1, 0, 0, False)]]
    assert reference.time_since_tried(episodes, 2, 2).tolist() == [[1, 3], [2, 0]]


def test_dyna_q_plus_imagines_an_untried_pair_and_keeps_the_model_true():
    Q, model = np.array([[0.0], [4]]), {}
    reference.dyna_q_plus_update(Q, model, END, [(1, 0)], [[0], [9]], 1, 0.5, 0.25)
    assert Q.tolist() == [[1], [0.25 * 3 + 0.5 * 4]] and model == {(0, 0): END}


def test_a_sweep_works_backwards_and_stops_when_the_queue_is_empty():
    steps = [Step(0, 0, 0, 1, False), Step(1, 0, 0, 2, False), Step(2, 0, -8, 3, True)]
    Q, priority = [[0], [0], [0], [0]], [[0], [0], [8], [0]]
    assert reference.prioritised_sweep(Q, {step[:2]: step for step in steps}, priority, 9, 1, 0.5, 0) == 3
    assert Q == [[-2], [-4], [-8], [0]] and not np.any(priority)


def test_without_replays_dyna_q_is_q_learning():
    world, rates = worlds.four_by_three(), {"alpha": 0.5, "gamma": 0.9, "epsilon": 0.2}
    plain = learned_table(reference.q_learning, world, 20, **rates)
    assert np.array_equal(single_run(reference.dyna_q, world, 20, n_planning=0, **rates).result, plain)


@pytest.mark.parametrize(("agent", "own"), [(reference.dyna_q, {}), (reference.prioritised_sweeping, {"theta": 1e-9})])
def test_planning_on_a_complete_model_finds_the_optimal_values(agent, own):
    world = worlds.dyna_maze()
    result, _ = single_run(agent, world, 20, n_planning=20, alpha=1, gamma=0.95, epsilon=1, **own)
    Q = result[0] if isinstance(result, tuple) else result
    assert pytest.approx(world.action_values(world.optimal_values(0.95), 0.95)) == Q


def test_a_run_counts_steps_and_changes_its_world_on_time():
    short, long = (worlds.gridworld(f"S{rest}", living_reward=-1, exits={"G": 0}) for rest in ("G#", ".G"))
    lengths = single_run(reference.dyna_q, short, 40, change=(20, long), **SETTINGS).lengths
    assert lengths[:20].min() == 1 and lengths[20:].min() == 2
    assert np.array_equal(lengths[:20], -learning_curves(reference.dyna_q, short, 1, 20, **SETTINGS)[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda Q: reference.dyna_q_update(Q, [], END, [], 1, 1), "model must be a dict"),
        (lambda Q: reference.dyna_q_update(Q, {(1, 0): END}, END, [], 1, 1), "must be a Step with that state"),
        (lambda Q: reference.dyna_q_update(Q, {(0, 0): END._replace(next_state=2)}, END, [], 1, 1), "next state 2"),
        (lambda Q: reference.dyna_q_update(Q, {}, END, [(0, 1)], 1, 1), r"pairs\[0\]: action 1 is out of range"),
        (lambda Q: reference.dyna_q_update(Q, {}, END, [0], 1, 1), r"must be a \(state, action\)"),
        (lambda Q: reference.dyna_q_plus_update(Q, {}, END, [], Q - 1, 1, 1, 1), "entry of tau must be at least 0"),
        (lambda Q: reference.queue_predecessors(Q, Q, {}, 0, 1, -1), "theta must be at least 0"),
        (lambda Q: reference.prioritised_sweep(Q, {}, Q + 1, 1, 1, 1, 0), r"priority\[0, 0\] .* not in the model"),
        (lambda Q: worlds.gap_maze("middle"), "gap must be one of"),
        (lambda Q: single_run(reference.td0, worlds.dyna_maze(), 1), "single_run needs"),
        (lambda Q: single_run(reference.dyna_q, worlds.dyna_maze(), 1, 0, (1, worlds.cliff()), **SETTINGS), "later"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.zeros((2, 1)))
