"""Gridworlds to plan in. `GridWorld` gives their states, actions and rules."""

import numpy as np

from rlcourse.validation import Floats
from rlcourse.worlds.grids import GridWorld
from rlcourse.worlds.step import Step


def two_corners() -> GridWorld:
    """Sutton & Barto's Example 4.1: every move costs 1, until the agent reaches either of two corners."""
    map = """
        G...
        ....
        ....
        ...G
    """
    return GridWorld(map, living_reward=-1, exits={"G": 0})


def ledge(slip: float = 0.2, living_reward: float = 0.0) -> GridWorld:
    """A near exit that pays 3 and a far one that pays 10, reached along a drop that costs 10 or the long way round."""
    map = """
        .......
        .#N###.
        .#.###G
        S......
        #XXXXX#
    """
    return GridWorld(map, slip, living_reward, exits={"N": 3, "G": 10, "X": -10})


def intended_route(world: GridWorld, Q: Floats) -> list[Step]:
    """The greedy moves from the start if none of them slips, until an exit, a tie or a cell seen before."""
    route: list[Step] = []
    state = int(world.start.argmax())
    while world.live[state] and state not in [step.state for step in route]:
        best = np.flatnonzero(np.isclose(Q[state], Q[state].max(), rtol=1e-9, atol=0))
        if len(best) != 1:
            break
        _, landing, reward, terminated = world._outcomes(state, int(best[0]))[0]
        route.append(Step(state, int(best[0]), reward, landing, terminated))
        state = landing
    return route
