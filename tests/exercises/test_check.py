"""What `check` says, whatever the exercise."""

import sys
import warnings
from collections import defaultdict, deque

import numpy as np
import pytest

from rlcourse import CheckFailed, check, hand_trace, progress, reference
from rlcourse.exercises import EXERCISES, PUBLIC_SEED, guard
from rlcourse.exercises.by_hand import HandTrace

TRACES = [exercise for exercise in EXERCISES.values() if isinstance(exercise, HandTrace)]


def failure(*arguments):
    with pytest.raises(CheckFailed) as failed:
        check(*arguments)
    return failed.value


def cell(source):
    namespace = {"np": np, "reference": reference, "__name__": "__main__"}
    exec(source, namespace)
    return namespace


def right_td0(episodes, V, alpha, gamma):
    for episode in episodes:
        for state, _, reward, next_state, terminated in episode:
            V[state] += alpha * (reward + gamma * V[next_state] * (not terminated) - V[state])
    return V


def test_a_right_answer_gets_a_tick_and_nothing_else(capsys):
    def chatty(*arguments):
        print("hello")
        print("hello", file=sys.stderr)
        warnings.warn("hello", stacklevel=1)
        return right_td0(*arguments)

    assert check("td0", chatty) is None
    assert capsys.readouterr() == ("✓ td0 is right.\n", "")


@pytest.mark.parametrize(
    "style", [list, tuple, deque, iter, np.float32, lambda V: defaultdict(float, {s: v for s, v in enumerate(V) if v})]
)
def test_any_kind_of_table_is_accepted(style):
    check("td0", lambda *arguments: style(right_td0(*arguments)))


def test_a_failure_shows_the_smallest_case_and_the_cause():
    def bootstraps_always(episodes, *rest):
        return right_td0([[step._replace(terminated=False) for step in episode] for episode in episodes], *rest)

    error = failure("td0", bootstraps_always)
    assert error.mistake == "bootstraps-after-end"
    assert str(error).count("→") == 1
    assert "V[0]" in str(error) and "Nothing follows" in str(error)
    assert error._render_traceback_() == [str(error)]


@pytest.mark.parametrize("body", ["raise NotImplementedError()", "raise NotImplementedError", "pass", "...", ""])
def test_a_stub_is_not_attempted(body):
    error = failure("td0", cell(f"def td0(episodes, V, alpha, gamma):\n  'Docstring.'\n  {body}")["td0"])
    assert (error.mistake, error.failure.headline) == ("not-attempted", "td0 is not attempted yet.")


def forgets_return(*arguments):
    right_td0(*arguments)


def leaves_stub(*arguments):
    right_td0(*arguments)
    raise NotImplementedError()


@pytest.mark.parametrize(
    ("answer", "name", "text"),
    [
        (forgets_return, "missing-return", "returned None"),
        (leaves_stub, "stub-left-in", "delete it"),
        (lambda *a: right_td0(*a)[:, None], "wrong-shape", r"got a table of shape (2, 1)"),
        (lambda *a: right_td0(*a) * np.nan, "not-a-number", "got nan"),
        (lambda episodes, V: V, "wrong-signature", "`def` line"),
        (lambda *a: right_td0(*a)[99], None, "IndexError"),
        (lambda *a: a[99], None, "lambda *a: a[99]"),
        (lambda *a: sys.exit(a), None, "SystemExit"),
        (lambda *a: type("Anything", (), {"__eq__": lambda *_: True})(), "wrong-shape", "got a Anything"),
        (lambda *a: np.zeros(10**6), "wrong-shape", "too large"),
        (3, None, "not a function"),
    ],
)
def test_each_plain_problem_has_its_own_message(answer, name, text):
    error = failure("td0", answer)
    assert error.mistake == name
    assert text in str(error)


def test_an_unknown_mistake_gets_what_the_failures_share_and_no_guess():
    def odd_at_cuts(episodes, *rest):
        return right_td0(episodes, *rest) + 0.37 * any(not episode[-1].terminated for episode in episodes)

    error = failure("td0", odd_at_cuts)
    assert error.mistake is None
    assert "Every failing case has an episode that was cut off" in error.failure.explanation


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while True:\n    try:\n      while True: V[0] += 1\n    except: pass",
        "[0 for _ in iter(int, 1) if V is None]",
        "all(map(lambda _: V, iter(int, 1)))",
        "def stay(): return V\n  while True:\n    try: stay()\n    except: pass",
        "reference.ema(np.zeros(10**7), 1, 0)",
    ],
)
@pytest.mark.parametrize("may_doze", [False, True])
def test_an_endless_loop_is_stopped(loop, may_doze):
    td0 = cell(f"def td0(V):\n  {loop}")["td0"]
    tracer = sys.gettrace()
    assert guard.guarded("td0", td0, lambda: td0([0]), 0.02, may_doze).problem == "endless-loop"
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    "source",
    [
        "td0 = reference.td0",
        "td0 = reference.td0.__wrapped__",
        "from rlcourse.reference.td import td0 as theirs\ndef td0(*a): return theirs(*a)",
        "def td0(*a): return reference.td_lambda(*a, 0)",
        "def td0(*a):\n  try: return reference.td0(*a)\n  except: pass",
    ],
)
def test_the_reference_earns_nothing_however_it_is_reached(source):
    assert failure("td0", cell(source)["td0"]).mistake == "calls-reference"


@pytest.mark.parametrize(
    ("helper", "call"),
    [
        ("def td_error(V, step, gamma): return 0", "td_error(V, step, gamma)"),
        ("def td_error(V, step, gamma): raise NotImplementedError()", "td_error(V, step, gamma)"),
        ("def td_error(s, g, V): return reference.td_error(V, s, g)", "td_error(step, gamma, V)"),
        ("", "reference.td_error(V, step, gamma)"),
    ],
)
def test_one_mistake_costs_once(helper, call):
    namespace = cell(
        f"{helper}\ndef td0(episodes, V, alpha, gamma):\n"
        f"  for step in sum(episodes, []): V[step.state] += alpha * {call}\n  return V"
    )
    own = namespace.get("td_error")
    check("td0", namespace["td0"])
    assert namespace.get("td_error") is own


def test_a_lookup_table_of_the_visible_cases_fails_on_others():
    exercise = EXERCISES["td0"]
    table = {repr(tuple(case.values())): reference.td0(**case) for case in exercise.cases(PUBLIC_SEED)}

    def remembers(*arguments):
        return table.get(repr(arguments), arguments[1])

    check("td0", remembers)
    assert exercise.judge(exercise.observe(remembers, 1), 1)


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace.name)
def test_a_hand_trace_is_judged_against_the_typed_id(trace):
    answers = {student: trace.solve(student).round(trace.decimals) for student in map(str, range(200))}
    assert len({tuple(answer) for answer in answers.values()}) > 100
    for student, answer in answers.items():
        check(trace.name, answer, f" {student}\t")
    assert repr(hand_trace(trace.name, " Ab1")) == repr(hand_trace(trace.name, "aB1 "))
    assert failure(trace.name, answers["7"], " ").mistake == "blank-id"
    assert failure(trace.name, None, "7").mistake == "not-attempted"
    assert f"{answers['7'][0]:g}" not in failure(trace.name, answers["7"] + 1234.567, "7").failure.case.split()


def test_hand_trace_numbers_never_change():
    """Hand-ins that are already marked depend on them."""
    assert EXERCISES["ema_trace"].arguments("s123") == {"samples": [12, 24, 4], "alpha": 0.2, "initial": 50}


def test_a_hand_trace_names_a_mistake_too():
    given = hand_trace("ema_trace", "s123")
    swapped = reference.ema(given.samples, 1 - given.alpha, given.initial)
    assert failure("ema_trace", swapped, "s123").mistake == "alpha-weights-old"


def test_progress_shows_the_latest_verdicts():
    failure("td_error", None)
    failure("td0", forgets_return)
    assert "| `td0` | ✗ not right yet: missing return |" in repr(progress("04_td"))
    check("td0", right_td0)
    assert "| `td_error` | not attempted |\n| `td0` | ✓ right |" in repr(progress("04_td"))


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Try td0"):
        check("tdO", right_td0)
