"""Answers as students write them, one module an exercise. They are model-written and model-labelled.

A module marks its functions `@right`, or `@wrong("the name that the check must give")`. Its `EQUIVALENT` maps each
mutant of the model answer that is still right, by the line that changed, to the reason.
"""

import importlib
import pkgutil

RIGHT = []  # (exercise's name, function)
WRONG = []  # (exercise's name, function, mistake's name or None)


def right(function):
    RIGHT.append((function.__module__.rpartition(".")[2], function))
    return function


def wrong(mistake):
    def mark(function):
        WRONG.append((function.__module__.rpartition(".")[2], function, mistake))
        return function

    return mark


MODULES = {name: importlib.import_module(f"{__name__}.{name}") for _, name, _ in pkgutil.iter_modules(__path__)}
