"""The one decorator that converts and validates a reference function's arguments, by their names."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from rlcourse import validation
from rlcourse.worlds import Step

Arguments = Mapping[str, Any]  # those converted so far


def checked(function: Callable[..., Any], finished: bool = False, updates: str = "") -> Callable[..., Any]:
    """`function` behind argument checks; the bare one stays at `.__wrapped__`.

    `finished` refuses episodes that were cut off. `updates` names the tables that the function changes in place.
    """
    signature = inspect.signature(function)

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        arguments = convert(given)
        if finished:
            _require_finished(arguments["episodes"])
        result = function(**arguments)
        for name in updates.split():
            if arguments[name] is not given[name]:
                _write_back(name, arguments[name], given[name])
        return result

    wrapper.needs_finished_episodes = finished  # type: ignore[attr-defined]
    return wrapper


def convert(given: Arguments) -> dict[str, Any]:
    """Apply `RULES` in their order, so that sizes are known before states are checked against them."""
    arguments = dict(given)
    for name, rule in RULES.items():
        if name in arguments:
            arguments[name] = rule(name, arguments[name], arguments)
    return arguments


def _alone(rule: Callable[..., Any], *settings: Any) -> Callable[[str, Any, Arguments], Any]:
    return lambda name, value, _: rule(name, value, *settings)


def _own_copy(name: str, value: Any, *axes: str) -> validation.Floats:
    return validation.table(name, value, *axes).copy()


def _schedule(name: str, schedule: Any) -> Callable[[int], float]:
    if not callable(schedule):
        raise ValueError(f"{name} must be a function from n to a step size, not {schedule!r}.")
    return lambda n: validation.fraction(f"{name}({n})", schedule(n))


def _generator(name: str, rng: Any) -> np.random.Generator:
    return np.random.default_rng(rng)


def _transition_table(name: str, value: Any) -> validation.Floats:
    T = validation.table(name, value, "state", "action", "next state")
    return validation.distributions(name, validation.shaped(name, T, (len(T), T.shape[1], len(T))), True)


def _reward_table(name: str, value: Any, arguments: Arguments) -> validation.Floats:
    R = validation.table(name, value, "state", "action", "next state")
    if "V" in arguments:
        validation.shaped("V", arguments["V"], arguments["T"].shape[:1])
    return validation.shaped(name, R, arguments["T"].shape)


def _policy(name: str, value: Any, arguments: Arguments) -> validation.Floats:
    if "T" in arguments:
        return validation.policy_table(value, arguments["T"].any(axis=(1, 2)), arguments["T"].shape[1])
    policy = validation.distributions(name, validation.table(name, value, "state", "action"), True)
    n_states = len(arguments["V"]) if "V" in arguments else arguments.get("n_states", len(policy))
    return validation.shaped(name, policy, (n_states, policy.shape[1]))


def _behaviour(name: str, value: Any, arguments: Arguments) -> validation.Floats:
    behaviour = _policy(name, value, arguments)
    return validation.covering(behaviour, arguments.get("policy", behaviour))


def _features(name: str, value: Any, arguments: Arguments) -> validation.Floats:
    """Those of states go with episodes, and those of state-action pairs with one step."""
    axes = ("state",) if "episodes" in arguments else ("state", "action")
    features = validation.table(name, value, *axes, "feature")
    validation.shaped("w", arguments["w"], features.shape[-1:])
    return features


def _step(name: str, value: Any, arguments: Arguments) -> Step:
    try:
        state, action, reward, next_state, terminated = value
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a Step{Step._fields}, not {value!r}.".replace("'", "")) from None
    table = next((arguments[key] for key in ("V", "Q", "Q1", "behaviour", "features") if key in arguments), None)
    n_states = arguments["n_states"] if table is None else len(table)
    n_actions = next((arguments[key].shape[1] for key in ("Q", "Q1") if key in arguments), arguments.get("n_actions"))
    if "features" in arguments and arguments["features"].ndim == 3:
        n_actions = arguments["features"].shape[1]
    if "behaviour" in arguments:
        action = _taken_by(arguments["behaviour"], name, state, action)
    return Step(
        validation.index(f"{name}: state", state, n_states),
        action if n_actions is None else validation.index(f"{name}: action", action, n_actions),
        validation.number(f"{name}: reward", reward),
        validation.index(f"{name}: next state", next_state, n_states),
        bool(terminated),
    )


def _taken_by(behaviour: validation.Floats, name: str, state: Any, action: Any) -> int:
    state = validation.index(f"{name}: state", state, len(behaviour))
    action = validation.index(f"{name}: action", action, behaviour.shape[1])
    if behaviour[state, action] == 0:
        raise ValueError(f"{name} takes action {action} in state {state}, which behaviour never does.")
    return action


def _not_negative(name: str, value: Any) -> float:
    if validation.number(name, value) < 0:
        raise ValueError(f"{name} must be at least 0, not {value}.")
    return float(value)


def _positive(name: str, value: Any) -> float:
    if validation.number(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, not {value}.")
    return float(value)


def _flag(name: str, value: Any) -> bool:
    if np.ndim(value) or value not in (False, True):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _second_table(name: str, value: Any, arguments: Arguments) -> validation.Floats:
    return validation.shaped(name, validation.table(name, value, "state", "action"), arguments["Q1"].shape)


def _for_each_pair(name: str, value: Any, arguments: Arguments) -> validation.Floats:
    table = validation.shaped(name, validation.table(name, value, "state", "action"), arguments["Q"].shape)
    _not_negative(f"Every entry of {name}", table.min())
    return table


def _pair(name: str, value: Any, arguments: Arguments) -> tuple[int, ...]:
    if not isinstance(value, Iterable) or len(pair := tuple(value)) != 2:
        raise ValueError(f"{name} must be a (state, action), not {value!r}.")
    return tuple(map(validation.index, (f"{name}: state", f"{name}: action"), pair, arguments["Q"].shape))


def _model(name: str, model: Any, arguments: Arguments) -> Any:
    """Not copied, since it is changed in place. It comes with every update, so a sound entry is passed quickly."""
    if not isinstance(model, dict):
        raise ValueError(f"{name} must be a dict from (state, action) to a Step, not {model!r}.")
    states, actions = map(range, arguments["Q"].shape)
    for pair, step in model.items():
        if not isinstance(step, Step) or pair != step[:2]:
            raise ValueError(f"{name}[{pair}] must be a Step with that state and action, not {step!r}.")
        if not (step.state in states and step.action in actions and step.next_state in states):
            _step(f"{name}[{pair}]", step, arguments)
    for state, action in np.argwhere(arguments["priority"]).tolist() if "n_planning" in arguments else []:
        if (state, action) not in model:
            raise ValueError(f"priority[{state}, {action}] is above 0, but that pair is not in the model.")
    return model


def _each(rule: Callable[[str, Any, Arguments], Any]) -> Callable[[str, Any, Arguments], list[Any]]:
    def for_each(name: str, values: Any, arguments: Arguments) -> list[Any]:
        if not isinstance(values, Iterable) or isinstance(values, Step):
            raise ValueError(f"{name} must be a list, not {values!r}. An episode is a list of Steps.")
        return [rule(f"{name}[{i}]", value, arguments) for i, value in enumerate(values)]

    return for_each


def _require_finished(episodes: list[list[Step]]) -> None:
    for i, episode in enumerate(episodes):
        if episode and not episode[-1].terminated:
            raise ValueError(f"episodes[{i}] was cut off, and this method needs finished episodes.")


def _write_back(name: str, updated: validation.Floats, original: Any) -> None:
    if not all(isinstance(row, list) or np.issubdtype(getattr(row, "dtype", int), np.floating) for row in original):
        raise ValueError(f"{name} is updated in place, so it must be a float array or a list of lists.")
    for row, new in zip(original, updated.tolist(), strict=True):
        row[:] = new


RULES: dict[str, Callable[[str, Any, Arguments], Any]] = {
    **dict.fromkeys(["alpha", "gamma", "lam", "epsilon"], _alone(validation.fraction)),
    **dict.fromkeys(["n", "n_states", "n_actions"], _alone(validation.whole, 1)),
    "n_points": _alone(validation.whole, 1),
    "n_episodes": _alone(validation.whole),
    "initial": _alone(validation.number),
    "schedule": _alone(_schedule),
    "rng": _alone(_generator),
    **dict.fromkeys(["samples", "rewards"], _alone(validation.table, "time")),
    "q_values": _alone(validation.table, "action"),
    "V": _alone(_own_copy, "state"),
    "Q": _alone(validation.table, "state", "action"),
    "Q1": _alone(validation.table, "state", "action"),
    "Q2": _second_table,
    **dict.fromkeys(["heads", "double"], _alone(_flag)),
    "optimism": _alone(validation.number),
    **dict.fromkeys(["softness", "bonus"], _alone(_not_negative)),
    "temperature": _alone(_positive),
    "T": _alone(_transition_table),
    "R": _reward_table,
    "policy": _policy,
    "behaviour": _behaviour,
    "goal": lambda name, value, arguments: validation.index(name, value, len(arguments["T"])),
    "living_reward": _alone(validation.number),
    **dict.fromkeys(["kappa", "theta"], _alone(_not_negative)),
    "n_planning": _alone(validation.whole),
    **dict.fromkeys(["tau", "priority"], _for_each_pair),
    "model": _model,
    "pairs": _each(_pair),
    "state": lambda name, value, arguments: validation.index(name, value, len(arguments["Q"])),
    "group_size": _alone(validation.whole, 1),
    "w": _alone(_own_copy, "feature"),
    "features": _features,
    "step": _step,
    **dict.fromkeys(["episode", "transitions"], _each(_step)),
    "episodes": _each(_each(_step)),
    "t": lambda name, value, arguments: validation.index(name, value, len(arguments["episode"])),
}
