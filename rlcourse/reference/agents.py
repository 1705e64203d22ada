"""The loop of acting and learning, which the agents of the further lessons share.

An agent is a NamedTuple of its tables and settings, and two plain functions of it:

    act(agent, state, rng) -> action
    learn(agent, step, rng)             changes the tables in place

So Q-learning, with `class Learner(NamedTuple)` holding Q, alpha, gamma and epsilon, would be

    def learn(agent, step, rng):
        q_learning_update(agent.Q, step, agent.alpha, agent.gamma)

    for _ in range(n_episodes):
        run_episode(env, agent, act_on_q, learn, rng)

Whatever happens between episodes, such as clearing traces, goes in that `for` loop.
"""

from collections.abc import Callable
from typing import Any

from numpy.random import Generator

from rlcourse.reference.action_values import Env, epsilon_greedy
from rlcourse.worlds import Step

Act = Callable[[Any, int, Generator], int]
Learn = Callable[[Any, Step, Generator], int | None]


def run_episode(env: Env, agent: Any, act: Act, learn: Learn, rng: Generator) -> None:
    """Act, learn from the step, and go on to the end. If `learn` returns an action, as SARSA must, it is taken next."""
    state, _info = env.reset()
    action = act(agent, state, rng)
    while True:
        next_state, reward, terminated, truncated, _info = env.step(action)
        promised = learn(agent, Step(state, action, reward, next_state, terminated), rng)
        if terminated or truncated:
            return
        state, action = next_state, _next_action(agent, act, next_state, promised, rng)


def _next_action(agent: Any, act: Act, state: int, promised: int | None, rng: Generator) -> int:
    """A function of its own, so that the compiler can drop the branch that an agent never takes."""
    return act(agent, state, rng) if promised is None else promised


def act_on_q(agent: Any, state: int, rng: Generator) -> int:
    """ε-greedy, for any agent that has a `Q` and an `epsilon`."""
    return epsilon_greedy(agent.Q[state], agent.epsilon, rng)
