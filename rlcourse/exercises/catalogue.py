"""Every exercise of the course, by lesson and by name."""

from rlcourse.exercises import action_values, averages, models, monte_carlo, planning, td, traces
from rlcourse.exercises.exercise import Exercise

LESSONS: dict[str, tuple[Exercise, ...]] = {
    "00_planning": planning.EXERCISES,
    "01_ema": averages.EXERCISES,
    "02_model_based": models.EXERCISES,
    "03_monte_carlo": monte_carlo.EXERCISES,
    "04_td": td.EXERCISES,
    "05_td_lambda": traces.EXERCISES,
    "06_q_learning": action_values.EXERCISES,
}

EXERCISES = {exercise.name: exercise for exercises in LESSONS.values() for exercise in exercises}
