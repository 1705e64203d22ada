"""The same learning written as others write it. Each function returns steps a second."""

import ctypes
import subprocess
import tempfile
import time
from collections import deque
from pathlib import Path

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np
from gymnasium.envs.toy_text.utils import categorical_sample


class ToyText(gymnasium.Env):
    """A world stepped as Gymnasium's own FrozenLake and CliffWalking are."""

    def __init__(self, world):
        self.observation_space, self.action_space, self.start = world.observation_space, world.action_space, world.start
        rows = [world.outcomes[a:b].tolist() for a, b in zip(world.first, world.first[1:], strict=False)]
        self.P = [rows[s * world.n_actions : (s + 1) * world.n_actions] for s in range(world.n_states)]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.s = categorical_sample(self.start, self.np_random)
        return int(self.s), {"prob": 1}

    def step(self, action):
        outcomes = self.P[self.s][action]
        p, self.s, reward, terminated = outcomes[categorical_sample([o[0] for o in outcomes], self.np_random)]
        return self.s, reward, terminated, False, {"prob": p}


def gymnasium_loop(name, world, alpha, gamma, epsilon=0.0, lam=0.0, n=1, steps=30_000):
    spec = gymnasium.envs.registration.EnvSpec("Peer-v0", lambda: ToyText(world), max_episode_steps=world.max_steps)
    env, rng = gymnasium.make(spec), np.random.default_rng(0)
    Q, V, z = np.zeros((world.n_states, world.n_actions)), np.zeros(world.n_states), np.zeros(world.n_states)
    window = deque()
    state, _ = env.reset(seed=0)
    started = time.perf_counter()
    for _ in range(steps):
        explores = name != "q_learning" or rng.random() < epsilon
        action = env.action_space.sample() if explores else int(np.argmax(Q[state]))
        next_state, reward, terminated, truncated, _ = env.step(action)
        if name == "q_learning":
            Q[state, action] += alpha * (reward + gamma * (not terminated) * np.max(Q[next_state]) - Q[state, action])
        elif name == "td0":
            V[state] += alpha * (reward + gamma * (not terminated) * V[next_state] - V[state])
        elif name == "td_lambda":
            z *= gamma * lam
            z[state] += 1
            V += alpha * (reward + gamma * (not terminated) * V[next_state] - V[state]) * z
        else:
            window.append((state, reward))
            while len(window) >= n or (window and (terminated or truncated)):
                G = sum(gamma**k * r for k, (_, r) in enumerate(window))
                G += gamma ** len(window) * (not terminated) * V[next_state]
                oldest, _ = window.popleft()
                V[oldest] += alpha * (G - V[oldest])
        state = next_state
        if terminated or truncated:
            state, _ = env.reset()
            z[:] = 0
    return steps / (time.perf_counter() - started)


def jax_loop(name, world, runs, steps, alpha, gamma, epsilon=0.0, lam=0.0, n=1):
    """jit, vmap over runs, and scan over a fixed number of steps, in float32. n-step drops its last windows."""
    widths = np.diff(world.first)
    slots = np.minimum(world.first[:-1, None] + np.arange(widths.max()), np.maximum(world.first[1:, None] - 1, 0))
    table = world.outcomes[slots]
    bounds = jnp.array(np.cumsum(table["probability"], axis=1)[:, :-1])
    landings, rewards, ends = (jnp.array(table[field]) for field in ("next_state", "reward", "terminated"))
    start, S, A = int(world.start.argmax()), world.n_states, world.n_actions

    def step(carry, u):
        state, age, W, memory = carry
        action = (u[0] * A).astype(int)
        if name == "q_learning":
            best = W[state] == W[state].max()
            action = jnp.where(u[2] < epsilon, action, jnp.argmax(jnp.cumsum(best) > u[0] * best.sum()))
        pair = state * A + action
        slot = (u[1] >= bounds[pair]).sum()
        landing, reward, end = landings[pair, slot], rewards[pair, slot], ends[pair, slot]
        over = end | (age + 1 >= world.max_steps)
        future = jnp.where(end, 0, W[landing].max())
        if name == "q_learning":
            W = W.at[state, action].add(alpha * (reward + gamma * future - W[state, action]))
        elif name == "td0":
            W = W.at[state].add(alpha * (reward + gamma * future - W[state]))
        elif name == "td_lambda":
            memory = memory.at[state].add(1)
            W = W + alpha * (reward + gamma * future - W[state]) * memory
            memory = memory * jnp.where(over, 0, gamma * lam)
        else:
            memory = jnp.concatenate([memory[1:], jnp.array([[state, reward]])])
            oldest, G = memory[0, 0].astype(int), memory[:, 1] @ gamma ** jnp.arange(n) + gamma**n * future
            W = W.at[oldest].add(jnp.where(age + 1 >= n, alpha * (G - W[oldest]), 0))
        return (jnp.where(over, start, landing), jnp.where(over, 0, age + 1), W, memory), reward

    def run(key):
        W = jnp.zeros((S, A) if name == "q_learning" else S)
        memory = jnp.zeros({"td_lambda": S, "n_step_td": (n, 2)}.get(name, 0))
        draws = jax.random.uniform(key, (steps, 3 if name == "q_learning" else 2))
        return jax.lax.scan(step, (start, 0, W, memory), draws)

    keys = jax.random.split(jax.random.key(0), runs)
    experiment = jax.jit(jax.vmap(run)).lower(keys).compile()
    started = time.perf_counter()
    jax.block_until_ready(experiment(keys))
    return runs * steps / (time.perf_counter() - started)


def c_loop(world, runs, n_episodes, alpha, gamma, epsilon):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(__file__).with_name("_limit.c")
        subprocess.run(
            ["cc", "-O3", "-march=native", "-shared", "-fPIC", source, "-o", f"{folder}/limit.so"], check=True
        )
        function = ctypes.CDLL(f"{folder}/limit.so").q_learning
    function.restype = ctypes.c_int64
    arrays = world.outcomes, world.first, np.zeros((world.n_states, world.n_actions))
    sizes = world.n_states, world.n_actions, int(world.start.argmax()), world.max_steps, runs, n_episodes
    started = time.perf_counter()
    steps = function(*(array.ctypes for array in arrays), *sizes, *map(ctypes.c_double, (alpha, gamma, epsilon)))
    return steps / (time.perf_counter() - started)
