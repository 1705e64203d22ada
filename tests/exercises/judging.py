import json
import warnings

from rlcourse.exercises import EXERCISES
from rlcourse.exercises.coding import Coding

CODING = [exercise for exercise in EXERCISES.values() if isinstance(exercise, Coding)]


def verdict(exercise, answer, seed):
    """As the grader gets it: the observation travels as JSON."""
    with warnings.catch_warnings(action="error"):  # nbgrader gives 0 for anything on stderr
        return exercise.judge(json.loads(json.dumps(exercise.observe(answer, seed))), seed)
