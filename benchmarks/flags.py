"""How often the report flags honest work, and how often it catches a copy. Run it from the repository's root.

Every class is made from the right answers in tests/bank and the lessons' model answers; docs/report.md says how.
"""

import argparse
import ast
import functools
import inspect
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from autograder.course import Course, init_course
from autograder.grading.handin import read_cells
from autograder.grading.lesson import Lesson
from autograder.report.flags import Flags
from autograder.report.given import Given
from rlcourse.call_graph import uses
from rlcourse.exercises import EXERCISES
from tests import bank

Answers = dict[str, str]

USUAL_NAMES = [
    *("s state st S", "a action act A", "r reward rew", "s2 next_state s_next ns new_state s_prime"),
    *("done terminated term end terminal", "episode ep e traj", "step transition tr", "t i k idx n"),
    *("G g ret total", "target td_target y tgt", "delta error err td diff", "x sample value val"),
    *("out result res estimates values returns", "counts N visits count", "new V_new new_V updated"),
]
USUAL_COMMENTS = [
    *("loop over all the episodes", "update the value", "compute the target", "initialize", "return the result"),
    *("check if the state is terminal", "V(s) = V(s) + alpha * (r + gamma * V(s') - V(s))", "YOUR CODE HERE"),
]
OWN_COMMENT = "I kept getting the last entry wrong until I drew it on paper"


@functools.cache
def local_variables(source: str) -> list[str]:
    nodes = list(ast.walk(ast.parse(source)))
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg | ast.keyword)}
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return sorted(stored - arguments)


def renamed(source: str, new_name: Callable[[str], str]) -> str:
    taken = set(re.findall(r"\w+", source))
    for old in local_variables(source):
        if (new := new_name(old)) not in taken:
            source = re.sub(rf"(?<![\w.]){old}\b", new, source)
            taken.add(new)
    return source


def commented(source: str, comment: str) -> str:
    return f"{source.rstrip()}\n    # {comment}"


class Maker:
    """Hand-ins for one lesson."""

    def __init__(self, lesson: Lesson, rng: random.Random) -> None:
        self.given, self.rng = Given(lesson), rng
        self.styles: dict[str, list[str]] = {}
        self.models = {}
        for cell in read_cells(lesson.name, lesson.model):
            if functions := [function for name, function in bank.RIGHT if name == cell.grade_id]:
                name = str(cell.grade_id)
                self.models[name] = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", cell.source)
                self.styles[name] = [as_answer(name, function) for function in functions]

    def each_once(self, size: int) -> list[Answers]:
        shuffled = {name: self.rng.sample(styles, len(styles)) for name, styles in self.styles.items()}
        return [{name: styles[i] for name, styles in shuffled.items() if i < len(styles)} for i in range(size)]

    def drawn(self, size: int) -> list[Answers]:
        return [{name: self.rng.choice(styles) for name, styles in self.styles.items()} for _ in range(size)]

    def varied(self, size: int) -> list[Answers]:
        return [
            {name: self.vary(self.rng.choice([*styles, self.models[name]])) for name, styles in self.styles.items()}
            for _ in range(size)
        ]

    def alike(self, size: int) -> list[Answers]:
        """Half write the model answer or the bank's shortest, to the letter."""
        plain = {name: (self.models[name], min(styles, key=len)) for name, styles in self.styles.items()}
        same = [{name: self.rng.choice(pair) for name, pair in plain.items()} for _ in range(size // 2)]
        return same + self.varied(size - len(same))

    def vary(self, source: str) -> str:
        def usual(old: str) -> str:
            return self.rng.choice(next((names.split() for names in USUAL_NAMES if old in names.split()), [old]))

        source = renamed(source, usual)
        return commented(source, self.rng.choice(USUAL_COMMENTS)) if self.rng.random() < 0.3 else source

    def flagged(self, hand_ins: list[Answers]) -> set[int]:
        flags = Flags(self.given)
        for number, answers in enumerate(hand_ins):
            flags.add(str(number), answers)
        return {int(student) for flag in flags.found() for student in flag.students}

    def copies(self, source: Answers) -> dict[str, list[Answers]]:
        """By kind: what the writer of `source` and the copier, who comes last, hand in."""
        (own,) = self.varied(1)
        name = self.rng.choice(list(source))
        noted = source | {name: commented(source[name], OWN_COMMENT)}
        pasted = {each: pasted_reference(each) for each in source}
        bare = {each: undocumented(text) for each, text in pasted.items()}
        return {
            "a classmate's functions, all": [source, source],
            "the same, respaced and without comments": [source, {n: respaced(s) for n, s in source.items()}],
            "the same, variables renamed": [source, {n: renamed(s, "{}_".format) for n, s in source.items()}],
            "one function, with a sentence of comment": [noted, own | {name: noted[name]}],
            "three functions": [source, own | dict(self.rng.sample(list(source.items()), min(3, len(source))))],
            "one function, without": [source, own | {name: source[name]}],
            "the reference, all of the lesson's": [source, pasted],
            "the same, without comments or annotations": [source, bare],
            "the reference, one function": [source, own | {name: pasted[name]}],
            "that one, without comments or annotations": [source, own | {name: bare[name]}],
        }


def as_answer(name: str, function: Callable) -> str:
    source = inspect.getsource(function)
    return source[source.index("def ") :].replace(function.__name__, name, 1)


@functools.cache
def pasted_reference(name: str) -> str:
    """With the helpers that are not exercises themselves."""
    functions = uses(inspect.unwrap(EXERCISES[name].function))
    needed = [each for each in functions if each.__name__ == name or each.__name__ not in EXERCISES]
    return "\n\n".join(sorted(map(inspect.getsource, needed)))


def respaced(source: str) -> str:
    return re.sub(r" ([-+*/=]+) ", r"\1", re.sub(r" *#.*", "", source)).replace(":\n", ":\n\n")


def undocumented(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns, node.body = None, node.body[bool(ast.get_docstring(node)) :]
        elif isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list("0123456"), help="those with answers in the bank")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--large", type=int, default=2000, help="the size of the largest class")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        init_course(Path(folder))
        course = Course(Path(folder))
        lessons = course.lessons(options.lessons)
        makers = [Maker(Lesson(course, name), random.Random(f"{options.seed} {name}")) for name in lessons]
    print(f"{len(makers)} lessons, {sum(len(s) for maker in makers for s in maker.styles.values())} right answers\n")

    def row(label: str, cells: list[tuple[int, int]]) -> None:
        print(f"| {label} | {' | '.join(f'{k} of {n:,} ({k / n:.1%})' for k, n in cells)} |", flush=True)

    def honest(make: Callable, size: int, classes: int) -> tuple[int, int]:
        flagged = sum(len(maker.flagged(make(maker, size))) for maker in makers for _ in range(classes))
        return flagged, size * classes * len(makers)

    sizes = {10: 20, 30: 7, 200: 1, options.large: 1}
    print(f"| Honest class | {' | '.join(f'{size:,} students' for size in sizes)} |\n|:--|{'--:|' * len(sizes)}")
    for make in (Maker.drawn, Maker.varied, Maker.alike):
        row(make.__name__, [honest(make, size, classes) for size, classes in sizes.items()])
    row("each_once, 8 students", [honest(Maker.each_once, 8, 1)])

    caught: Counter[tuple[str, int]] = Counter()
    trials = {10: 6, 200: 3}
    for maker in makers:
        for size, count in trials.items():
            for source, *others in (maker.varied(size - 1) for _ in range(count)):
                for kind, pair in maker.copies(source).items():
                    caught[kind, size] += size - 1 in maker.flagged([*others, *pair])
    print(f"\n| Copied | {' | '.join(f'{size} students' for size in trials)} |\n|:--|--:|--:|")
    for kind in dict.fromkeys(kind for kind, _ in caught):
        row(kind, [(caught[kind, size], count * len(makers)) for size, count in trials.items()])


if __name__ == "__main__":
    main()
