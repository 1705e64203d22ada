"""Find the helpers of a plain function, so that it can be compiled or edited together with them."""

import inspect
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

Function = Callable[..., Any]


def codes(code: CodeType) -> Iterator[CodeType]:
    """`code` and that of the comprehensions and lambdas inside it."""
    yield code
    for nested in code.co_consts:
        if isinstance(nested, CodeType):
            yield from codes(nested)


def uses(function: Function) -> set[Function]:
    """`function`, the functions of this package that it names, theirs, and so on."""
    named = {name for code in codes(function.__code__) for name in code.co_names}
    helpers = [
        helper
        for helper in map(function.__globals__.get, named)
        if inspect.isfunction(helper) and helper.__module__.startswith("rlcourse.") and helper is not function
    ]
    return {function}.union(*map(uses, helpers))
