"""Cases and results as text."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rlcourse.worlds import Step

MAX_STEPS_SHOWN = 12
STEPS_ON_A_LINE = 6
ABOUT_ACTIONS = {"Q", "Q1", "n_actions", "behaviour"}  # a case with one of these shows each step's action

Rows = list[tuple[str, str]]  # a label and its text


def number(value: float) -> str:
    return f"{value + 0.0:.6g}"


def value_text(value: Any) -> str:
    """A number, a nested list of numbers, or anything else as it prints."""
    if isinstance(value, list | tuple | np.ndarray):
        return f"[{', '.join(map(value_text, value))}]"
    return number(value) if isinstance(value, float) else str(value)


def episode_text(steps: list[Step], actions: bool = False) -> str:
    """0 ─(+1)→ 1, terminated. With `actions`, 0 ─(a1, +1)→ 1."""
    if not steps:
        return "no steps"
    text = str(steps[0].state)
    for t, step in enumerate(steps[:MAX_STEPS_SHOWN]):
        text += "\n " if t and t % STEPS_ON_A_LINE == 0 else ""
        text += f" ─({f'a{step.action}, ' if actions else ''}{step.reward + 0.0:+g})→ {step.next_state}"
    if len(steps) > MAX_STEPS_SHOWN:
        text += f" … {len(steps) - MAX_STEPS_SHOWN} more steps"
    return text + (", terminated" if steps[-1].terminated else ", cut off")


def case_rows(case: Mapping[str, Any]) -> Rows:
    """Experience and tables each get their rows; single numbers share the last one."""
    actions = not ABOUT_ACTIONS.isdisjoint(case) or np.ndim(case.get("features", 0)) == 3
    rows: Rows = []
    settings = []
    for name, value in case.items():
        if name == "episodes":
            labels = [f"episode {i}" for i in range(len(value))] if len(value) > 1 else ["episode"]
            rows += zip(labels, (episode_text(episode, actions) for episode in value), strict=False)
        elif name == "episode":
            rows.append((name, episode_text(value, actions)))
        elif name in ("step", "transitions"):
            steps = [value] if name == "step" else value
            lines = [episode_text([step], actions).replace("cut off", "not terminated") for step in steps]
            rows.append((name, "\n".join(lines) or "none"))
        elif isinstance(value, list | np.ndarray):
            rows.append((name, "\n".join(map(value_text, value)) if np.ndim(value) > 1 else value_text(value)))
        elif not isinstance(value, np.random.Generator):
            settings.append(f"{name} = {value_text(value)}")
    return rows + ([("with", "   ".join(settings))] if settings else [])


def layout(rows: Iterable[tuple[str, str]]) -> str:
    """Two aligned columns."""
    rows = list(rows)
    width = max((len(label) for label, _ in rows), default=0) + 3
    return "\n".join(label.ljust(width) + text.replace("\n", "\n" + " " * width) for label, text in rows)
