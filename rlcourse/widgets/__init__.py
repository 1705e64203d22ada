"""The lessons' widgets. Each function returns one; give it your own function to see that drawn too."""

from rlcourse.widgets.action_values import cliff_race, drive_agent, edit_world, q_steps
from rlcourse.widgets.averages import ema_weights, schedules, two_emas
from rlcourse.widgets.control import bandit_race, casino_bias, next_action_noise, softmax_chances, windy_trips
from rlcourse.widgets.dyna import changing_maze, dyna_steps, sweeping_steps
from rlcourse.widgets.features import new_field, runaway_weight, shared_values
from rlcourse.widgets.models import counted_model, new_goal, starved_model
from rlcourse.widgets.monte_carlo import mc_convergence, mc_steps, pi_from_points, returns_credited
from rlcourse.widgets.off_policy import blackjack_estimates, corrected_td, infinite_variance, reweighted_returns
from rlcourse.widgets.planning import evaluation_sweeps, policy_rounds, value_sweeps
from rlcourse.widgets.td import mc_against_td, target_histograms, td_steps
from rlcourse.widgets.traces import choosing_lambda, choosing_n, glowing_traces, lambda_weights

__all__ = [
    # 00_planning
    "evaluation_sweeps",
    "policy_rounds",
    "value_sweeps",
    # 01_ema
    "two_emas",
    "ema_weights",
    "schedules",
    # 02_model_based
    "counted_model",
    "starved_model",
    "new_goal",
    # 03_monte_carlo
    "pi_from_points",
    "returns_credited",
    "mc_convergence",
    "mc_steps",
    # 04_td
    "td_steps",
    "mc_against_td",
    "target_histograms",
    # 05_td_lambda
    "choosing_n",
    "lambda_weights",
    "glowing_traces",
    "choosing_lambda",
    # 06_q_learning
    "drive_agent",
    "edit_world",
    "q_steps",
    "cliff_race",
    # 07_control
    "next_action_noise",
    "casino_bias",
    "windy_trips",
    "softmax_chances",
    "bandit_race",
    # 08_dyna
    "dyna_steps",
    "changing_maze",
    "sweeping_steps",
    # 09_off_policy
    "reweighted_returns",
    "blackjack_estimates",
    "infinite_variance",
    "corrected_td",
    # 10_features
    "shared_values",
    "new_field",
    "runaway_weight",
]
