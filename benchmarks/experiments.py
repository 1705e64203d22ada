"""`learning_curves` against a Gymnasium tutorial loop, JAX and plain C, in million steps a second."""

import subprocess
import sys
import time
from unittest import mock

import _peers
import numpy as np

from rlcourse import learning_curves, reference, worlds
from rlcourse.experiments import curves

RUNS = 100
SETTINGS = {
    "q_learning": {"alpha": 0.5, "gamma": 1.0, "epsilon": 0.1},
    "td0": {"alpha": 0.1, "gamma": 1.0},
    "n_step_td": {"alpha": 0.1, "gamma": 1.0, "n": 4},
    "td_lambda": {"alpha": 0.1, "gamma": 1.0, "lam": 0.8},
}


def field(side):
    rows = ["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "G"]
    return worlds.gridworld(rows, slip=0.2, living_reward=-1)


WORK = [  # algorithm, world's name, world, episodes
    ("q_learning", "cliff", worlds.cliff(), 500),
    ("q_learning", "4×3", worlds.four_by_three(), 2000),
    ("q_learning", "30×30 field", field(30), 40),
    ("q_learning", "100×100 field", field(100), 5),
    *(
        (name, label, world, n_episodes)
        for name in ("td0", "n_step_td", "td_lambda")
        for label, world, n_episodes in [
            ("9-state walk", worlds.random_walk(9), 1000),
            ("19-state walk", worlds.random_walk(19, -1), 300),
            ("10×10 field", field(10), 50),
            ("100×100 field", field(100), 5),
        ]
    ),
]


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def ours(name, world, n_episodes):
    """The steps that one call takes, and the median time of the call, after one to compile it."""

    def call():
        learning_curves(getattr(reference, name), world, RUNS, n_episodes, **SETTINGS[name])

    made, make = [], curves.simulator
    with mock.patch.object(curves, "simulator", lambda *a, **k: made.append(make(*a, **k)) or made[0]):
        call()
    return int(made[0].progress["steps"][0]), np.median([seconds(call) for _ in range(3)])


def n_by_alpha_figure():
    walk = worlds.random_walk(19, -1)
    for n in 2 ** np.arange(10):
        for alpha in np.linspace(0, 1, 11):
            learning_curves(reference.n_step_td, walk, RUNS, 10, alpha=alpha, gamma=1, n=n)


def import_time(module):
    return min(
        seconds(lambda: subprocess.run([sys.executable, "-c", f"import {module}"], check=True)) for _ in range(5)
    )


def main():
    print("| algorithm | world | ours | × Gymnasium loop | × JAX | × C |\n|---|---|--:|--:|--:|--:|")
    for name, label, world, n_episodes in WORK:
        steps, taken = ours(name, world, n_episodes)
        speed, settings = steps / taken, SETTINGS[name]
        loop = _peers.gymnasium_loop(name, world, **settings)
        jax = _peers.jax_loop(name, world, RUNS, steps // RUNS, **settings)
        limit = f"{speed / _peers.c_loop(world, RUNS, n_episodes, **settings):.2f}" if name == "q_learning" else ""
        print(
            f"| `{name}` | {label} | {speed / 1e6:.3g} | {speed / loop:.0f} | {speed / jax:.1f} | {limit} |", flush=True
        )
    print(f"\nThe n-by-α figure: {seconds(n_by_alpha_figure):.2f} s")
    print(f"import rlcourse: {import_time('rlcourse') - import_time('numpy'):.2f} s more than numpy")


if __name__ == "__main__":
    main()
