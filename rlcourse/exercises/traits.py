"""What cases made of episodes can have in common."""

from rlcourse.exercises.coding import Case, Traits
from rlcourse.worlds import Step


def episodes_of(case: Case) -> list[list[Step]]:
    return case.get("episodes") or [case.get("episode") or case.get("transitions") or [case["step"]]]


def steps_of(case: Case) -> list[Step]:
    return [step for episode in episodes_of(case) for step in episode]


def _has_revisit(case: Case) -> bool:
    return any(len({step.state for step in episode}) < len(episode) for episode in episodes_of(case))


STEP_TRAITS: Traits = {
    "a terminal step": lambda case: any(step.terminated for step in steps_of(case)),
    "a step that is not terminal": lambda case: not all(step.terminated for step in steps_of(case)),
    "a step from a state to itself": lambda case: any(s.state == s.next_state for s in steps_of(case)),
    "a negative reward": lambda case: any(step.reward < 0 for step in steps_of(case)),
    "a reward of 0": lambda case: any(step.reward == 0 for step in steps_of(case)),
    "a reward that is not a whole number": lambda case: any(step.reward % 1 for step in steps_of(case)),
    "gamma below 1": lambda case: case.get("gamma", 1) < 1,
    "gamma = 0": lambda case: case.get("gamma") == 0,
    "gamma = 1": lambda case: case.get("gamma") == 1,
}

EPISODE_TRAITS: Traits = {
    "an episode that was cut off": lambda case: any(not episode[-1].terminated for episode in episodes_of(case)),
    "a state that is visited twice in one episode": _has_revisit,
    "more than one episode": lambda case: len(episodes_of(case)) > 1,
    "an episode of more than one step": lambda case: any(len(episode) > 1 for episode in episodes_of(case)),
    **STEP_TRAITS,
}
