import numpy as np

from tests.bank import right, wrong


def flat(episodes):
    return [step for episode in episodes for step in episode]


@right
def ages_everything(episodes, n_states, n_actions):
    tau = np.zeros((n_states, n_actions))
    for step in flat(episodes):
        tau += 1
        tau[step.state, step.action] = 0
    return tau


@right
def time_stamps(episodes, n_states, n_actions):
    last = np.zeros((n_states, n_actions), dtype=int)
    for t, step in enumerate(flat(episodes), 1):
        last[step[:2]] = t
    return len(flat(episodes)) - last


@right
def searches_backwards(episodes, n_states, n_actions):
    past = [step[:2] for step in flat(episodes)][::-1]
    return [[past.index((s, a)) if (s, a) in past else len(past) for a in range(n_actions)] for s in range(n_states)]


@right
def minimum_at(episodes, n_states, n_actions):
    states, actions, *_ = zip(*flat(episodes), strict=True)
    tau = np.full((n_states, n_actions), len(states))
    np.minimum.at(tau, (states, actions), np.arange(len(states))[::-1])
    return tau


@right
def dictionary(episodes, n_states, n_actions):
    steps = flat(episodes)
    age = {step[:2]: len(steps) - 1 - t for t, step in enumerate(steps)}
    return {pair: age.get(pair, len(steps)) for pair in np.ndindex(n_states, n_actions)}


@wrong("off-by-one")
def resets_and_then_ages(episodes, n_states, n_actions):
    tau = np.zeros((n_states, n_actions))
    for step in flat(episodes):
        tau[step[:2]] = 0
        tau += 1
    return tau


@wrong("clock-restarts")
def new_table_each_episode(episodes, n_states, n_actions):
    for episode in episodes:
        tau = ages_everything([episode], n_states, n_actions)
    return tau


@wrong("time-of-try")
def returns_the_stamps(episodes, n_states, n_actions):
    return len(flat(episodes)) - time_stamps(episodes, n_states, n_actions)


@wrong("untried-pairs")
def untried_stay_zero(episodes, n_states, n_actions):
    tau, steps = np.zeros((n_states, n_actions)), flat(episodes)
    for t, step in enumerate(steps):
        tau[step[:2]] = len(steps) - 1 - t
    return tau


@wrong("wrong-pair-reset")
def resets_the_row(episodes, n_states, n_actions):
    tau = np.zeros((n_states, n_actions))
    for step in flat(episodes):
        tau += 1
        tau[step.state] = 0
    return tau


@wrong("first-try-kept")
def finds_the_first_try(episodes, n_states, n_actions):
    tau, past = np.full((n_states, n_actions), len(flat(episodes))), [step[:2] for step in flat(episodes)]
    for pair in past:
        tau[pair] = len(past) - 1 - past.index(pair)
    return tau


@wrong("counts-episodes")
def ages_once_an_episode(episodes, n_states, n_actions):
    tau = np.zeros((n_states, n_actions))
    for episode in episodes:
        tau += 1
        for step in episode:
            tau[step[:2]] = 0
    return tau


@wrong("off-by-one")
def stamps_from_zero(episodes, n_states, n_actions):
    last = np.zeros((n_states, n_actions))
    for t, step in enumerate(flat(episodes)):
        last[step[:2]] = t
    return t - last


@wrong("clock-restarts")
def stamps_restart(episodes, n_states, n_actions):
    last = np.zeros((n_states, n_actions))
    for episode in episodes:
        for t, step in enumerate(episode, 1):
            last[step[:2]] = t
    return len(flat(episodes)) - last


@wrong("returns-inside-loop")
def returns_inside_the_loop(episodes, n_states, n_actions):
    for episode in episodes:
        return ages_everything([episode], n_states, n_actions)


@wrong("wrong-pair-reset")
def one_row_for_all_states(episodes, n_states, n_actions):
    steps = flat(episodes)
    tau = [[len(steps)] * n_actions] * n_states
    for t, step in enumerate(steps, 1):
        tau[step.state][step.action] = len(steps) - t
    return tau
