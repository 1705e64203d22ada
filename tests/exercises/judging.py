import json

from rlcourse.exercises import EXERCISES
from rlcourse.exercises.coding import Coding

CODING = [exercise for exercise in EXERCISES.values() if isinstance(exercise, Coding)]


def verdict(exercise, answer, seed):
    """As the grader gets it: the observation travels as JSON."""
    return exercise.judge(json.loads(json.dumps(exercise.observe(answer, seed))), seed)
