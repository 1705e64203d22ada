"""Count a class's results, one student at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.grading.lesson import Lesson, Slot
from autograder.grading.marking import AWAITS_MARK, NOT_ATTEMPTED, Mark
from autograder.grading.standing import Standing, Status
from rlcourse.exercises.by_hand import HandTrace
from rlcourse.exercises.coding import ADVICE
from rlcourse.exercises.known.python import EVERYWHERE

# Faults in the Python or in the form of an answer. They say little of what was understood.
SLIPS = {*ADVICE, *(mistake.name for mistake in EVERYWHERE), "stopped", "blank-id"}
TO_RETEACH = 3
# The shares of the class that make a named mistake, and blank or unexplained answers, worth a lecture's time.
SOME, MANY = 0.05, 0.2
FEWEST = 2  # students, however small the class
UNEXPLAINED = {
    "short": ("lost points", "No check named the cause. Read a few of these answers in formgrader."),
    "blank": ("was left blank", "Show how to begin it, and ask whether time ran out."),
}


@dataclass
class Finding:
    """One named mistake, in one exercise."""

    name: str
    does: str  # completes "Their answer ...", where the mistake is a known one
    why: str
    section: str
    students: list[str] = field(default_factory=list)
    example: str = ""  # the shortest answer that makes it


@dataclass
class Row:
    """One graded cell."""

    title: str
    slot: Slot
    outcomes: Counter[str] = field(default_factory=Counter)  # right, named, short, blank or open
    findings: dict[str, Finding] = field(default_factory=dict)
    unexplained: dict[str, list[str]] = field(default_factory=lambda: {outcome: [] for outcome in UNEXPLAINED})

    @property
    def is_personal(self) -> bool:
        """A hand trace's answer means nothing without that student's numbers."""
        return any(isinstance(exercise, HandTrace) for exercise in self.slot.exercises)

    @property
    def pass_rate(self) -> float | None:
        """Full marks, as a share of the scores that are settled. None while most are not."""
        settled = self.outcomes.total() - self.outcomes["open"]
        return self.outcomes["right"] / settled if settled > self.outcomes["open"] else None

    @property
    def lost(self) -> bool:
        return bool(self.findings) or any(self.unexplained.values())

    @property
    def commonest(self) -> list[Finding]:
        return sorted(self.findings.values(), key=lambda finding: (-len(finding.students), finding.name))


@dataclass
class Topic:
    """Something to reteach: a mistake, in whichever exercises it showed, or an exercise that many left."""

    title: str
    students: list[str]
    rows: list[Row]
    finding: Finding | None = None
    advice: str = ""


class Tally:
    def __init__(self, lesson: Lesson) -> None:
        self.rows = {name: Row(slot.title, slot) for name, slot in lesson.graded.items()}
        self.scores: list[float] = []  # before late penalties, with open scores as 0
        self.unsettled = 0
        self.unnamed = 0  # hand-ins that only nbgrader has scored
        self.to_mark = 0  # hand-ins with a written answer that awaits its mark
        self.to_look_at = 0  # those that need a person for any other reason
        self.attention: dict[str, list[str]] = defaultdict(list)
        self.repairs: dict[str, list[str]] = defaultdict(list)
        self.missing: list[str] = []

    def add(self, standing: Standing) -> None:
        student, record = standing.student, standing.record
        routine = [reason.endswith(f": {AWAITS_MARK}.") for reason in standing.reasons]
        self.to_mark += any(routine)
        self.to_look_at += not all(routine)
        if standing.status is Status.MISSING:
            self.missing.append(student)
        for reason in standing.reasons:
            prefix = "Unreadable: " if standing.status is Status.UNREADABLE else ""
            self.attention[prefix + reason.removeprefix("test_")].append(student)
        for repair in dict.fromkeys(record.repairs if record else ()):
            self.repairs[repair].append(student)
        if not standing.scores:
            return
        if any(score is not None for score in standing.scores.values()):
            self.scores.append(standing.so_far + standing.penalty)
        self.unsettled += None in standing.scores.values()
        self.unnamed += record is None
        for name, row in self.rows.items():
            mark = record.marks.get(name) if record else None
            _count(row, student, standing.scores.get(name), mark or Mark(None))

    def topics(self) -> list[Topic]:
        """What affects most students comes first."""
        places: dict[str, list[Row]] = defaultdict(list)
        topics = []
        for row in self.rows.values():
            for name in row.findings.keys() - SLIPS:
                places[name].append(row)
            for outcome, (title, advice) in UNEXPLAINED.items():
                if row.slot.points and len(students := row.unexplained[outcome]) >= MANY * len(self.scores):
                    topics.append(Topic(f"{row.title} {title}", students, [row], advice=advice))
        for name, rows in places.items():
            rows.sort(key=lambda row: -len(row.findings[name].students))
            findings = [row.findings[name] for row in rows]
            students = sorted({student for finding in findings for student in finding.students})
            finding = next((each for each in findings if each.example), findings[0])
            words = name.replace("-", " ")
            title = words.capitalize() if finding.does else f"{rows[0].title}: {words}"
            if len(students) >= SOME * len(self.scores):
                topics.append(Topic(title, students, rows, finding))
        shared = [topic for topic in topics if len(topic.students) >= FEWEST]
        return sorted(shared, key=lambda topic: (-len(topic.students), topic.title))[:TO_RETEACH]


def _count(row: Row, student: str, score: float | None, mark: Mark) -> None:
    """The score is the one that stands, so a mistake that a person has forgiven is not counted."""
    passed = mark.score is not None and not mark.message  # whatever the points have become since
    needed = mark.score if passed else row.slot.points
    if score is None:
        outcome = "open"
    elif score >= (needed or 0) and (needed or not mark.message):
        outcome = "right"
    elif mark.mistake == NOT_ATTEMPTED:
        outcome = "blank"
    elif mark.mistake:
        outcome = "named"
        if mark.mistake not in row.findings:
            row.findings[mark.mistake] = _finding(row.slot, mark.mistake, mark.message)
        finding = row.findings[mark.mistake]
        finding.students.append(student)
        if mark.answer and not row.is_personal:
            finding.example = min(finding.example or mark.answer, mark.answer, key=len)
    else:
        outcome = "short"
    row.outcomes[outcome] += 1
    if outcome in row.unexplained:
        row.unexplained[outcome].append(student)


def _finding(slot: Slot, name: str, message: str) -> Finding:
    for exercise in slot.exercises:
        for mistake in [*getattr(exercise, "mistakes", ()), *EVERYWHERE]:
            if mistake.name == name:
                section = "" if mistake in EVERYWHERE else mistake.section or exercise.section
                return Finding(name, mistake.does, mistake.why, section)
    told = [part for part in message.split("\n\n") if not part.startswith((" ", "This showed", "The answer's cell"))]
    return Finding(name, "", f"The check said: {ADVICE.get(name) or (told or [''])[-1]}", "")
