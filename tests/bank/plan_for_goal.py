import numpy as np

from rlcourse import reference
from tests.bank import right, wrong


def plan(T, R, gamma):
    return reference.greedy_policy(reference.q_from_v(T, R, reference.value_iteration(T, R, gamma), gamma))


@right
def masks(T, goal, living_reward, gamma):
    at_goal = np.arange(len(T)) == goal
    return plan(T * ~at_goal[:, None, None], np.zeros_like(T) + living_reward + at_goal, gamma)


@right
def absorbing_goal_that_pays_nothing(T, goal, living_reward, gamma):
    T, R = np.array(T), np.ones(T.shape) * living_reward
    R[..., goal] += 1
    T[goal], R[goal] = np.eye(len(T))[goal], 0
    return plan(T, R, gamma).tolist()


@right
def changes_and_restores(T, goal, living_reward, gamma):
    saved, R = T[goal].copy(), np.where(T > 0, living_reward, 0.0)
    R[:, :, goal] += 1
    T[goal] = 0
    policy = plan(T, R, gamma)
    T[goal] = saved
    return policy


@right
def own_sweeps(T, goal, living_reward, gamma):
    V = np.zeros(len(T))
    for _ in range(500):
        arrival = living_reward + gamma * V
        arrival[goal] = living_reward + 1
        Q = T @ arrival
        V = Q.max(1)
    return np.eye(T.shape[1], dtype=np.float32)[Q.argmax(1)]


@right
def zero_row_in_the_goal(T, goal, living_reward, gamma):
    policy = masks(T, goal, living_reward, gamma)
    policy[goal] = 0
    return policy


@right
def rewards_by_broadcasting(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    return plan(T, np.broadcast_to(living_reward + np.eye(len(T))[goal], T.shape), gamma)


@wrong("model-overwritten")
def no_copy(T, goal, living_reward, gamma):
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("model-overwritten")
def slice_is_no_copy(T, goal, living_reward, gamma):
    T = T[:]
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("goal-not-terminal")
def goal_goes_on(T, goal, living_reward, gamma):
    T = T.copy()
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("prize-replaces-living-reward")
def bonus_replaces(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] = 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("prize-never-paid")
def bonus_on_leaving(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("prize-never-paid")
def no_bonus(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("way-in-removed")
def cuts_arrivals(T, goal, living_reward, gamma):
    T = T.copy()
    T[:, :, goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("goal-not-terminal")
def absorbing_and_paying(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = np.eye(len(T))[goal]
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("living-reward-ignored")
def no_living_reward(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.zeros(T.shape)
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("living-reward-sign")
def living_cost(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, -float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("integer-array")
def integer_rewards(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, living_reward, dtype=int)
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("rewards-weighted-twice")
def rewards_times_t(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = T * living_reward
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("goal-not-terminal")
def only_zeroes_goal_rewards(T, goal, living_reward, gamma):
    T = T.copy()
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    R[goal] = 0
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("goal-ended-too-late")
def zeroes_goal_value_afterwards(T, goal, living_reward, gamma):
    T = T.copy()
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    V[goal] = 0
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("gamma-ignored")
def fixed_gamma(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, 0.9)
    return reference.greedy_policy(reference.q_from_v(T, R, V, 0.9))


@wrong("actions-not-table")
def returns_actions(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.q_from_v(T, R, V, gamma).argmax(axis=1)


@wrong("goal-not-terminal")
def only_self_loop_removed(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal, :, goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("model-overwritten")
def copies_too_late(T, goal, living_reward, gamma):
    T[goal] = 0
    T = T.copy()
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("goal-not-terminal")
def plans_on_the_original(T, goal, living_reward, gamma):
    ended = T.copy()
    ended[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@right
def q_from_the_original(T, goal, living_reward, gamma):
    ended = T.copy()
    ended[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(ended, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("living-reward-twice")
def living_reward_twice_at_the_goal(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1 + living_reward
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("goal-zero-skipped")
def goal_zero_is_falsy(T, goal, living_reward, gamma):
    T = T.copy()
    if goal:
        T[goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("reward-table-shape")
def rewards_by_next_state_only(T, goal, living_reward, gamma):
    T = T.copy()
    T[goal] = 0
    R = np.full(len(T), float(living_reward))
    R[goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("way-in-removed")
def arrivals_zeroed_with_first_of_ties(T, goal, living_reward, gamma):
    T = T.copy()
    T[:, :, goal] = 0
    R = np.full(T.shape, float(living_reward))
    R[:, :, goal] += 1
    V = reference.value_iteration(T, R, gamma)
    return np.eye(T.shape[1])[np.argmax(reference.q_from_v(T, R, V, gamma), axis=1)]


@wrong("living-reward-ignored")
def no_living_reward_with_first_of_ties(T, goal, living_reward, gamma):
    here = np.arange(len(T)) == goal
    P = T * ~here[:, None, None]
    R = np.zeros(T.shape) + here
    V = reference.value_iteration(P, R, gamma)
    Q = reference.q_from_v(P, R, V, gamma)
    return np.eye(T.shape[1])[np.argmax(Q, axis=1)]
