import numpy as np
import pytest

from rlcourse import sample_episodes, widgets, worlds
from rlcourse.reference.off_policy import importance_ratios
from rlcourse.widgets import off_policy


def blackjack():
    game = worlds.blackjack()
    return game.starting_in(game.state(13, 2, usable_ace=True)), game.stick_on(20)


@pytest.mark.parametrize(("world", "policy"), [blackjack(), (worlds.one_state_loop(), np.array([[1.0, 0.0]] * 2))])
def test_counted_episodes_are_distributed_like_played_ones(world, policy):
    lengths, rewards, chances = off_policy._endings(world, policy)
    assert (chances.sum(), chances @ rewards) == pytest.approx((1, world.values(1, policy) @ world.start))
    behaviour, n = np.where(policy == 1, 0.7, 0.3), 2000
    ratios = np.array([importance_ratios(e, policy, behaviour)[0] for e in sample_episodes(world, n, 0, behaviour)])
    for length in 2, 3:
        chance = chances[lengths == length].sum() * 0.7**length
        assert np.isclose(ratios, 0.7**-length).mean() == pytest.approx(chance, abs=4 * np.sqrt(chance / n))


def test_the_bold_run_begins_with_the_episodes_that_the_student_sees(monkeypatch):
    charts = []
    chart = off_policy.chart
    monkeypatch.setattr(off_policy, "chart", lambda *layers, **rest: charts.append(layers) or chart(*layers, **rest))
    widgets.blackjack_estimates()
    world, policy = blackjack()
    behaviour = world.policy_table()
    log = sample_episodes(world, off_policy.PLAYED[-1], 0, behaviour)
    for layers, estimate in zip(
        charts, (off_policy.reference.ordinary_mc, off_policy.reference.weighted_mc), strict=True
    ):
        bold = layers[off_policy.DRAWN_RUNS - 1]
        expected = [estimate(log[:n], world.n_states, policy, behaviour, 1) @ world.start for n in off_policy.PLAYED]
        assert any(expected) and bold.ys[np.isin(bold.xs, off_policy.PLAYED)] == pytest.approx(expected)


def test_a_log_without_one_game_of_the_target_policy_says_so():
    frame = widgets.reweighted_returns()
    frame.controls["n"].value, frame.controls["target"].value = 20, 1
    assert "Every ratio is 0" in frame.picture.description


def test_runs_that_blow_up_are_counted():
    frame = widgets.corrected_td()
    assert "reaches 0.14. Runs that end more than 1 away: 0 of" in frame.picture.description
    frame.controls["followed"].value, frame.controls["alpha"].value = 0.05, 0.3
    assert "reaches 4.2." in frame.picture.description and "away: 0 of" not in frame.picture.description


def test_a_wrong_ratio_is_said_to_differ():
    def importance_ratios(episode, policy, behaviour):
        return [policy[step.state, step.action] / behaviour[step.state, step.action] for step in episode]

    assert widgets.reweighted_returns(importance_ratios).screen.tone == "differs"
