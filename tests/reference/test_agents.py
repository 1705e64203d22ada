from types import SimpleNamespace

import numpy as np
import pytest

from rlcourse import reference, worlds
from rlcourse.experiments import learned_table
from rlcourse.reference.action_values import q_learning_update, sarsa_update
from rlcourse.reference.agents import act_on_q, run_episode


def learn_off_policy(agent, step, rng):
    q_learning_update(agent.Q, step, 0.5, 0.9)


def learn_on_policy(agent, step, rng):
    next_action = act_on_q(agent, step.next_state, rng)
    sarsa_update(agent.Q, step, next_action, 0.5, 0.9)
    return next_action


@pytest.mark.parametrize(
    ("learn", "written_out"), [(learn_off_policy, reference.q_learning), (learn_on_policy, reference.sarsa)]
)
def test_the_shared_loop_is_the_loop_of_lesson_06(learn, written_out):
    def on_the_loop(env, n_episodes, rng):
        agent = SimpleNamespace(Q=np.zeros((env.observation_space.n, env.action_space.n)), epsilon=0.3)
        for _ in range(n_episodes):
            run_episode(env, agent, act_on_q, learn, rng)
        return agent.Q

    world = worlds.gridworld("S..\n.#G", slip=0.2, living_reward=-1, max_steps=6)  # some episodes are cut off
    Q = learned_table(written_out.__wrapped__, world, 30, alpha=0.5, gamma=0.9, epsilon=0.3)
    assert Q.any() and np.array_equal(learned_table(on_the_loop, world, 30), Q)
