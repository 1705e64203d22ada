"""Read what a student's function returned, in whatever style it came."""

from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlcourse.validation import Floats

MAX_ITEMS = 200_000
MAX_DEPTH = 8
RELATIVE_TOLERANCE = 2e-5  # room for float32 tables
ABSOLUTE_TOLERANCE = 2e-5


class Misshapen(ValueError):
    """A result cannot be read as a table of the right shape."""


def plain(value: Any) -> Any:
    """`value` as JSON data: None, a number, text, a list, {"entries": [[key, value]]} or {"other": its type}."""
    room = MAX_ITEMS

    def convert(value: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if type(value) is float and room >= 0:
            return value
        if type(value) is list and set(map(type, value)) in ({int}, {np.int64}):
            value = np.array(value)  # quicker than one at a time
        if room < 0 or depth > MAX_DEPTH or (isinstance(value, np.ndarray) and value.size > room):
            raise Misshapen(f"more than {MAX_ITEMS:,} numbers, or lists nested more than {MAX_DEPTH} deep")
        if isinstance(value, np.ndarray | np.generic):
            if value.dtype.kind in "fiub" and value.dtype.itemsize <= 8:
                room -= value.size
                return np.asarray(value).tolist()
            value = value.tolist()
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str(value)[:200]
        if isinstance(value, Real):
            return int(value) if isinstance(value, int) and abs(value) < 2**63 else float(value)
        if isinstance(value, Mapping):
            return {"entries": [[convert(key, depth + 1), convert(item, depth + 1)] for key, item in value.items()]}
        if isinstance(value, Iterable) and not isinstance(value, set | frozenset):
            return [convert(item, depth + 1) for item in islice(value, MAX_ITEMS + 1)]
        return {"other": type(value).__name__}

    try:
        return convert(value, 0)
    except (Misshapen, OverflowError):
        return {"other": f"{type(value).__name__} that is too large"}


def as_array(value: Any, shape: tuple[int, ...]) -> Floats:
    """A function's result as a float array. It may be a list, an array, or a mapping whose absent keys are 0."""
    if isinstance(value, np.ndarray) and value.shape == shape and value.dtype.kind == "f":
        return np.asarray(value, dtype=float)
    if type(value) is list and (len(value),) == shape and set(map(type, value)) <= {float, np.float64}:
        return np.array(value)  # quicker than one at a time
    return read(plain(value), shape)


def read(data: Any, shape: tuple[int, ...]) -> Floats:
    """`as_array` for data that is already plain."""
    try:
        return _fill(data, shape)
    except (IndexError, TypeError, ValueError):
        raise Misshapen(f"expected {_describe_shape(shape)}, got {_describe(data)}") from None


def _fill(data: Any, shape: tuple[int, ...]) -> Floats:
    if not shape and isinstance(data, int | float):
        return np.array(data, dtype=float)
    if shape and isinstance(data, list) and len(data) == shape[0]:
        if len(shape) == 1 and set(map(type, data)) <= {float, int}:
            return np.array(data, dtype=float)  # quicker than one at a time
        return np.array([_fill(item, shape[1:]) for item in data]).reshape(shape)
    if not (shape and isinstance(data, dict) and "entries" in data):
        raise ValueError
    table = np.zeros(shape)
    for key, item in data["entries"]:
        place = tuple(key) if isinstance(key, list) else (key,)
        if not all(i == int(i) >= 0 for i in place):
            raise IndexError
        table[tuple(map(int, place))] = _fill(item, shape[len(place) :])
    return table


def _describe_shape(shape: tuple[int, ...]) -> str:
    if len(shape) > 1:
        return f"a table of shape {shape}"
    return f"a list or array of length {shape[0]}" if shape else "a single number"


def _describe(data: Any) -> str:
    if isinstance(data, dict):
        return f"a {data['other']}" if "other" in data else f"a mapping with keys {[k for k, _ in data['entries'][:6]]}"
    if data is None or isinstance(data, str):
        return "None" if data is None else f"the text {data!r}"
    try:
        array = np.array(data)
    except ValueError:
        return "a list whose items differ in length"
    return _describe_shape(array.shape) if array.dtype.kind in "fiub" else "a list with items that are not numbers"


def agree(a: ArrayLike, b: ArrayLike, tolerance: float = ABSOLUTE_TOLERANCE) -> NDArray[np.bool_]:
    """Where two results are the same but for rounding."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if np.isfinite(b).all():  # the usual case, at a quarter of the cost
        return np.abs(a - b) <= tolerance + RELATIVE_TOLERANCE * np.abs(b)
    return np.isclose(a, b, rtol=RELATIVE_TOLERANCE, atol=tolerance, equal_nan=True)
