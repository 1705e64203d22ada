"""Every exercise of the course, by lesson and by name."""

from rlcourse.exercises import averages, td
from rlcourse.exercises.exercise import Exercise

LESSONS: dict[str, tuple[Exercise, ...]] = {"01_ema": averages.EXERCISES, "04_td": td.EXERCISES}

EXERCISES = {exercise.name: exercise for exercises in LESSONS.values() for exercise in exercises}
