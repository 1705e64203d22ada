"""Convert arguments to the types that the course works with, or refuse them by name."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SUM_TOLERANCE = 1e-6  # float32 probabilities sum to 1 within this


def number(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")
    return float(value)


def fraction(name: str, value: Any) -> float:
    if not 0 <= number(name, value) <= 1:
        raise ValueError(f"{name} must lie in [0, 1], not {value}.")
    return float(value)


def whole(name: str, value: Any, least: int = 0) -> int:
    if not number(name, value).is_integer() or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value}.")
    return int(value)


def index(name: str, value: Any, size: int) -> int:
    if not number(name, value).is_integer() or not 0 <= value < size:
        raise ValueError(f"{name} {value} is out of range: it must be a whole number from 0 to {size - 1}.")
    return int(value)


def table(name: str, value: Any, *axes: str) -> Floats:
    """A float array with one dimension for each of `axes`. A float array is passed on, not copied."""
    layout = f"[{', '.join(axes)}]"
    if isinstance(value, Mapping):
        raise ValueError(f"{name} must be a list or an array indexed {layout}, not a mapping.")
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a table of numbers indexed {layout}, with equal rows.") from None
    if array.ndim != len(axes):
        raise ValueError(f"{name} must be indexed {layout}, but has shape {array.shape}.")
    return array


def shaped(name: str, array: Floats, shape: tuple[int, ...]) -> Floats:
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}.")
    return array


def distributions(name: str, array: Floats, may_be_empty: bool = False) -> Floats:
    """Probabilities along the last axis. With `may_be_empty`, a row of zeros is allowed too."""
    if not np.all(array >= 0):
        raise ValueError(f"{name} holds {array[~(array >= 0)][0]}, which is not a probability.")
    sums = array.sum(axis=-1)
    bad = (np.abs(sums - 1) > SUM_TOLERANCE) & ~(may_be_empty & (sums == 0))
    if bad.any():
        row = tuple(np.argwhere(bad)[0].tolist())
        allowed = "1, or 0 for a terminal state" if may_be_empty else "1"
        raise ValueError(f"{name}{list(row) or ''} sums to {sums[row]:.6g}, but must sum to {allowed}.")
    return array


def policy_table(value: Any, live: NDArray[np.bool_], n_actions: int, name: str = "policy") -> Floats:
    """An [s, a] table of probabilities. Only the rows of `live` states need to sum to 1."""
    policy = shaped(name, table(name, value, "state", "action"), (len(live), n_actions))
    distributions(name, np.where(live[:, None], policy, 1 / n_actions))
    return policy


def covering(behaviour: Floats, policy: Floats) -> Floats:
    """`behaviour`, if it can take every action that `policy` can. A row of zeros is a terminal state's."""
    shaped("behaviour", behaviour, policy.shape)
    missed = (policy > 0) & (behaviour == 0) & behaviour.any(axis=1, keepdims=True)
    if missed.any():
        state, action = np.argwhere(missed)[0]
        raise ValueError(f"behaviour does not cover policy: it never takes action {action} in state {state}.")
    return behaviour
