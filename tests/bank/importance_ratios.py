import math

import numpy as np

from tests.bank import right, wrong


def step_ratios(episode, policy, behaviour):
    return [policy[s, a] / behaviour[s, a] for s, a, *_ in episode]


@right
def backwards(episode, policy, behaviour):
    rho, ratios = 1, []
    for step in reversed(episode):
        rho *= policy[step.state][step.action] / behaviour[step.state][step.action]
        ratios.insert(0, rho)
    return ratios


@right
def flipped_cumprod(episode, policy, behaviour):
    states, actions = [step.state for step in episode], [step.action for step in episode]
    return np.cumprod((policy[states, actions] / behaviour[states, actions])[::-1])[::-1]


@right
def quotient_of_products(episode, policy, behaviour):
    def chance(table, steps):
        return math.prod(table[s, a] for s, a, *_ in steps)

    return [chance(policy, episode[t:]) / chance(behaviour, episode[t:]) for t in range(len(episode))]


@right
def recursive(episode, policy, behaviour):
    if not episode:
        return []
    s, a, *_ = episode[0]
    later = recursive(episode[1:], policy, behaviour)
    return [policy[s, a] / behaviour[s, a] * (later[0] if later else 1), *later]


@right
def sum_of_logarithms(episode, policy, behaviour):
    logs = np.log(step_ratios(episode, policy, behaviour))
    return np.exp(np.cumsum(logs[::-1]))[::-1]


@right
def table_of_ratios_and_an_early_exit(episode, policy, behaviour):
    table, ratios, rho = policy / behaviour, np.zeros(len(episode)), 1
    for t in range(len(episode) - 1, -1, -1):
        rho *= table[episode[t].state, episode[t].action]
        if rho == 0:
            break
        ratios[t] = rho
    return ratios


@wrong("ratio-upside-down")
def upside_down(episode, policy, behaviour):
    return np.cumprod(step_ratios(episode, behaviour, policy)[::-1])[::-1]


@wrong("single-ratio")
def single_steps(episode, policy, behaviour):
    return step_ratios(episode, policy, behaviour)


@wrong("past-ratios")
def forwards(episode, policy, behaviour):
    return np.cumprod(step_ratios(episode, policy, behaviour))


@wrong("ratios-reversed")
def never_turned_round(episode, policy, behaviour):
    return np.cumprod(step_ratios(episode, policy, behaviour)[::-1])


@wrong("past-ratios")
def forwards_then_flipped(episode, policy, behaviour):
    return np.cumprod(step_ratios(episode, policy, behaviour))[::-1]


@wrong("own-ratio-dropped")
def stored_before_multiplying(episode, policy, behaviour):
    rho, ratios = 1, []
    for ratio in reversed(step_ratios(episode, policy, behaviour)):
        ratios.append(rho)
        rho *= ratio
    return ratios[::-1]


@wrong("ratios-added")
def summed(episode, policy, behaviour):
    return np.cumsum(step_ratios(episode, policy, behaviour)[::-1])[::-1]


@wrong("divides-by-ratio")
def divides_the_total_down(episode, policy, behaviour):
    steps = step_ratios(episode, policy, behaviour)
    rho, ratios = np.prod(steps), []
    for ratio in steps:
        ratios.append(rho)
        rho = rho / ratio
    return ratios


@wrong("behaviour-taken-as-uniform")
def assumes_a_coin(episode, policy, behaviour):
    return np.cumprod([policy[s, a] / 0.5 for s, a, *_ in episode[::-1]])[::-1]


@wrong("all-zero")
def starts_from_zero(episode, policy, behaviour):
    rho, ratios = 0, []
    for ratio in reversed(step_ratios(episode, policy, behaviour)):
        rho *= ratio
        ratios.append(rho)
    return ratios[::-1]


@wrong("wrong-policy-entry")
def time_as_the_state(episode, policy, behaviour):
    return np.cumprod([policy[t, step.action] / behaviour[t, step.action] for t, step in enumerate(episode)][::-1])[
        ::-1
    ]


@wrong("integer-array")
def array_of_integers(episode, policy, behaviour):
    ratios, rho = np.array([0] * len(episode)), 1
    for t, ratio in reversed(list(enumerate(step_ratios(episode, policy, behaviour)))):
        rho *= ratio
        ratios[t] = rho
    return ratios


@wrong("later-ratios-dropped")
def slice_stops_at_t_minus_one(episode, policy, behaviour):
    steps = step_ratios(episode, policy, behaviour)
    return [np.prod(steps[t : len(episode) - 1]) for t in range(len(episode))]


@wrong("not-the-logged-action")
def chance_of_the_favourite_action(episode, policy, behaviour):
    return np.cumprod([policy[s].max() / behaviour[s, a] for s, a, *_ in episode[::-1]])[::-1]
