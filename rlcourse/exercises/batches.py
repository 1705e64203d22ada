"""Say why a student's passes over a batch never finished, from the tables that they held when they were stopped."""

import functools
from typing import Any

import numpy as np

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import stuck
from rlcourse.exercises.coding import Case, Coding
from rlcourse.exercises.traits import steps_of

OVERSHOOTING = "Its values were jumping to and fro over the right ones, and coming no closer"
SWINGING = "Its values were swinging slowly round the right ones"
UNMOVED = "Its values had not moved"


class Batch(Coding):
    """The findings rest on the first cases: two of a single step, then one with two terminal steps from one state."""

    def call(self, answer: Function, case: Case) -> Any:
        given = {**case, "V": case["V"].copy(), "episodes": [steps_of(case)]}  # the answer may change its arguments
        with stuck.reporting(functools.partial(self.symptom, given)):
            return super().call(answer, case)

    def symptom(self, case: Case, held: list[Any]) -> str:
        start, steps = case["V"], steps_of(case)
        tables = list(stuck.tables(held, start.shape))
        state, rewards = steps[0].state, [step.reward for step in steps]
        if any(not np.abs(table).max() <= stuck.LONGEST_HORIZON * np.abs([*start, *rewards]).max() for table in tables):
            return stuck.GROWING
        if any((step.state, step.terminated) != (state, True) for step in steps):
            return ""
        values = [table[state] for table in tables if np.array_equal(np.delete(table, state), np.delete(start, state))]
        if results.agree(values, np.mean(rewards)).any():
            return stuck.SETTLED
        if not values:
            return ""
        if len(steps) > 1:
            ends = [start[state], sum(rewards) - start[state]]
            return OVERSHOOTING if results.agree(np.c_[values], ends).any(axis=1).all() else ""
        return UNMOVED if results.agree(values, start[state]).all() else SWINGING
