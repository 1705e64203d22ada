"""Every exercise of the course, by lesson and by name."""

from rlcourse.exercises import (
    action_values,
    averages,
    control,
    dyna,
    features,
    models,
    monte_carlo,
    off_policy,
    planning,
    td,
    traces,
)
from rlcourse.exercises.exercise import Exercise
from rlcourse.exercises.own import by_key

LESSONS: dict[str, tuple[Exercise, ...]] = {
    "00_planning": planning.EXERCISES,
    "01_ema": averages.EXERCISES,
    "02_model_based": models.EXERCISES,
    "03_monte_carlo": monte_carlo.EXERCISES,
    "04_td": td.EXERCISES,
    "05_td_lambda": traces.EXERCISES,
    "06_q_learning": action_values.EXERCISES,
    "07_control": control.EXERCISES,
    "08_dyna": dyna.EXERCISES,
    "09_off_policy": off_policy.EXERCISES,
    "10_features": features.EXERCISES,
}


class _Catalogue(dict[str, Exercise]):
    """Lists only the package's exercises, but also finds an instructor's own by its `own.key`."""

    def __missing__(self, key: str) -> Exercise:
        return by_key[key]


EXERCISES = _Catalogue({exercise.name: exercise for exercises in LESSONS.values() for exercise in exercises})
