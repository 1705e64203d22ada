import itertools
import random

import numpy as np

from rlcourse import Step
from tests.bank import right, wrong


def play(env, choose):
    state, _ = env.reset()
    episode, done = [], False
    while not done:
        action = choose()
        next_state, reward, terminated, truncated, _ = env.step(action)
        episode.append(Step(state, action, reward, next_state, terminated))
        state, done = next_state, terminated or truncated
    return episode


@right
def plain(env, n_episodes, rng):
    return [play(env, lambda: rng.integers(env.action_space.n)) for _ in range(n_episodes)]


@right
def samples_the_action_space(env, n_episodes, rng):
    return [play(env, env.action_space.sample) for _ in range(n_episodes)]


@right
def standard_library(env, n_episodes, rng):
    return [play(env, lambda: random.randrange(env.action_space.n)) for _ in range(n_episodes)]


@right
def argmax_of_noise(env, n_episodes, rng):
    return [play(env, lambda: rng.random(env.action_space.n).argmax()) for _ in range(n_episodes)]


@right
def one_loop_with_a_spare_reset(env, n_episodes, rng):
    out, steps, s = [], [], env.reset()[0]
    while len(out) < n_episodes:
        a = int(rng.choice(env.action_space.n))
        t, r, term, trunc, _ = env.step(a)
        steps.append(Step(state=s, action=a, reward=np.float32(r), next_state=t, terminated=term))
        s = t
        if term or trunc:
            out.append(steps)
            steps, s = [], env.reset()[0]
    return out


@right
def recursive(env, n_episodes, rng):
    def rest(s):
        a = int(rng.random() * env.action_space.n)
        t, r, term, trunc, _ = env.step(a)
        return [Step(s, a, r, t, term)] + ([] if term or trunc else rest(t))

    return [rest(env.reset()[0]) for _ in range(n_episodes)]


@right
def draws_in_blocks(env, n_episodes, rng):
    blocks = (rng.integers(env.action_space.n, size=64) for _ in itertools.count())
    actions = itertools.chain.from_iterable(blocks)
    return [play(env, lambda: next(actions)) for _ in range(n_episodes)]


@wrong("action-out-of-range")
def four_actions(env, n_episodes, rng):
    return [play(env, lambda: rng.integers(4)) for _ in range(n_episodes)]


@wrong("action-left-out")
def never_the_last_action(env, n_episodes, rng):
    return [play(env, lambda: rng.integers(0, env.action_space.n - 1)) for _ in range(n_episodes)]


@wrong("action-drawn-once")
def one_action_an_episode(env, n_episodes, rng):
    return [play(env, lambda a=a: a) for a in rng.integers(env.action_space.n, size=n_episodes)]


@wrong("episode-count")
def one_episode_short(env, n_episodes, rng):
    return [play(env, lambda: rng.integers(env.action_space.n)) for _ in range(1, n_episodes)]


@wrong("episodes-run-together")
def flat_list(env, n_episodes, rng):
    return sum(plain(env, n_episodes, rng), [])


@wrong("cut-episodes-dropped")
def drops_cut_off_episodes(env, n_episodes, rng):
    return [e for e in plain(env, n_episodes, rng) if e[-1].terminated]


@wrong("returns-inside-loop")
def returns_inside_the_loop(env, n_episodes, rng):
    return plain(env, 1, rng)


@wrong("reseeds")
def new_generator_each_episode(env, n_episodes, rng):
    return [plain(env, 1, np.random.default_rng(0))[0] for _ in range(n_episodes)]


@right
def plain_tuples(env, n_episodes, rng):
    return [[tuple(step) for step in e] for e in plain(env, n_episodes, rng)]


@wrong("state-not-advanced")
def state_never_moves(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("state-advanced-early")
def moves_before_writing(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            s = t
            steps.append(Step(s, a, r, t, term))
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("last-step-skipped")
def breaks_before_writing(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            if term or trunc:
                break
            steps.append(Step(s, a, r, t, term))
            s = t
        out.append(steps)
    return out


@wrong("cut-is-not-the-end")
def stores_done(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term or trunc))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("truncated-ignored")
def ignores_truncated(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term:
                break
        out.append(steps)
    return out


@wrong("reset-returns-a-pair")
def old_gym_reset(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("reseeds")
def seeds_every_reset(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset(seed=0)
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("episodes-run-together")
def one_shared_list(env, n_episodes, rng):
    out, steps = [], []
    for _ in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("steps-after-the-end")
def resets_once(env, n_episodes, rng):
    out = []
    s, _ = env.reset()
    for _ in range(n_episodes):
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("fields-out-of-order")
def next_state_before_reward(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, t, r, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("other-action-recorded")
def draws_twice(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(rng.integers(env.action_space.n))
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@right
def seeds_each_reset_from_rng(env, n_episodes, rng):
    episodes = []
    for _ in range(n_episodes):
        env.reset(seed=int(rng.integers(2**31)))
        episodes.append(play(env, lambda: np.random.randint(env.action_space.n)))
    return episodes


@wrong("steps-after-the-end")
def and_for_or(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term and trunc:
                break
        out.append(steps)
    return out


@wrong("step-returns-five")
def four_values_from_step(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("episode-abandoned")
def caps_the_length(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        for _ in range(10):
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("action-out-of-range")
def counts_states_not_actions(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.observation_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("one-step-only")
def list_made_at_every_step(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        while True:
            steps = []
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps.append(Step(s, a, r, t, term))
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out


@wrong("wrong-shape")
def adds_a_list_to_a_step(env, n_episodes, rng):
    out = []
    for _ in range(n_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = rng.integers(env.action_space.n)
            t, r, term, trunc, _ = env.step(a)
            steps += Step(s, a, r, t, term)
            s = t
            if term or trunc:
                break
        out.append(steps)
    return out
