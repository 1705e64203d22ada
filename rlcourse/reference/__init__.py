"""The course's algorithms, in the order in which they are taught.

Each lesson's module holds them bare, as in a textbook. Here they get their argument checks.
"""

from rlcourse.reference import (
    action_values,
    averages,
    control,
    dyna,
    features,
    models,
    monte_carlo,
    off_policy,
    planning,
    td,
    traces,
)
from rlcourse.reference.arguments import checked

# 00_planning
q_from_v = checked(planning.q_from_v)
evaluate_policy = checked(planning.evaluate_policy)
greedy_policy = checked(planning.greedy_policy)
policy_iteration = checked(planning.policy_iteration)
value_iteration = checked(planning.value_iteration)

# 01_ema
running_mean = checked(averages.running_mean)
ema = checked(averages.ema)
ema_weights = checked(averages.ema_weights)
scheduled_ema = checked(averages.scheduled_ema)

# 02_model_based
collect_episodes = checked(models.collect_episodes)
estimate_model = checked(models.estimate_model)
plan_from_experience = checked(models.plan_from_experience)
plan_for_goal = checked(models.plan_for_goal)

# 03_monte_carlo
estimate_pi = checked(monte_carlo.estimate_pi)
discounted_returns = checked(monte_carlo.discounted_returns)
first_visit_mc = checked(monte_carlo.first_visit_mc, finished=True)
every_visit_mc = checked(monte_carlo.every_visit_mc, finished=True)
constant_alpha_mc = checked(monte_carlo.constant_alpha_mc, finished=True)

# 04_td
td_error = checked(td.td_error)
td0 = checked(td.td0)
batch_td = checked(td.batch_td)

# 05_td_lambda
n_step_return = checked(traces.n_step_return)
n_step_td = checked(traces.n_step_td)
lambda_return = checked(traces.lambda_return)
offline_lambda_return = checked(traces.offline_lambda_return)
td_lambda = checked(traces.td_lambda)
true_online_td_lambda = checked(traces.true_online_td_lambda)

# 06_q_learning
q_iteration = checked(action_values.q_iteration)
q_learning_update = checked(action_values.q_learning_update, updates="Q")
epsilon_greedy = checked(action_values.epsilon_greedy)
q_learning = checked(action_values.q_learning)
sarsa = checked(action_values.sarsa)

# 07_control
first_visit_q = checked(control.first_visit_q, finished=True)
mc_control = checked(control.mc_control)
expected_sarsa_update = checked(control.expected_sarsa_update, updates="Q")
expected_sarsa = checked(control.expected_sarsa)
double_q_update = checked(control.double_q_update, updates="Q1 Q2")
gambler = checked(control.gambler)
sarsa_lambda_replay = checked(control.sarsa_lambda_replay, finished=True)
sarsa_lambda = checked(control.sarsa_lambda)
softmax = checked(control.softmax)
bandit_agent = checked(control.bandit_agent)

# 08_dyna
dyna_q_update = checked(dyna.dyna_q_update, updates="Q")
dyna_q = checked(dyna.dyna_q)
time_since_tried = checked(dyna.time_since_tried)
dyna_q_plus_update = checked(dyna.dyna_q_plus_update, updates="Q")
dyna_q_plus = checked(dyna.dyna_q_plus)
queue_predecessors = checked(dyna.queue_predecessors, updates="priority")
prioritised_sweep = checked(dyna.prioritised_sweep, updates="Q priority")
prioritised_sweeping = checked(dyna.prioritised_sweeping)

# 09_off_policy
importance_ratios = checked(off_policy.importance_ratios)
ordinary_mc = checked(off_policy.ordinary_mc, finished=True)
weighted_mc = checked(off_policy.weighted_mc, finished=True)
ordinary_q_mc = checked(off_policy.ordinary_q_mc, finished=True)
off_policy_td = checked(off_policy.off_policy_td)

# 10_features
group_features = checked(features.group_features)
semi_gradient_td = checked(features.semi_gradient_td)
approximate_q_update = checked(features.approximate_q_update)
