import numpy as np
import pytest

from rlcourse import Step, reference, sample_episodes, worlds


def test_groups_are_runs_of_neighbours_and_the_last_may_be_smaller():
    assert reference.group_features(5, 2).tolist() == [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]]
    assert reference.group_features(2, 9).tolist() == [[1], [1]]


def test_a_table_is_a_special_case():
    world = worlds.four_by_three()
    episodes, n = sample_episodes(world, 5), world.n_states
    V = reference.td0(episodes, np.zeros(n), 0.3, 0.9)
    assert V.any() and reference.semi_gradient_td(episodes, np.zeros(n), np.eye(n), 0.3, 0.9) == pytest.approx(V)

    Q, w, features = np.zeros((n, 4)), np.zeros(4 * n), np.eye(4 * n).reshape(n, 4, -1)
    for step in (step for episode in episodes for step in episode):
        reference.q_learning_update(Q, step, 0.3, 0.9)
        w = reference.approximate_q_update(w, features, step, 0.3, 0.9)
    assert Q.any() and features @ w == pytest.approx(Q)


STEP = Step(0, 0, 1, 1, True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: reference.group_features(4, 0), "group_size must be a whole number of at least 1"),
        (lambda: reference.semi_gradient_td([[STEP]], [0], np.eye(2), 0.1, 1), r"w must have shape \(2,\)"),
        (lambda: reference.semi_gradient_td([[STEP]], [0], [[1]], 0.1, 1), "next state 1 is out of range"),
        (lambda: reference.approximate_q_update([0, 0], np.eye(2), STEP, 0.1, 1), r"\[state, action, feature\]"),
        (lambda: reference.approximate_q_update([0], [[[1]]] * 2, (0, 1, 0, 1, True), 0.1, 1), "action 1 is out of"),
        (lambda: worlds.field("meadow"), "The fields are small, pits, wall"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()
