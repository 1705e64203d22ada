"""Which of the course's students a person in a download or a sheet is."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from autograder.lms import System
from autograder.lms.names import Details, Link, Person, folded, overlap, spellings, squashed, words

Evidence = Callable[[Person], set[str]]


class Index(dict[str, set[str]]):
    """Who goes by each key."""

    def add(self, key: str | None, who: str) -> None:
        if key:
            self.setdefault(key, set()).add(who)

    def find(self, *keys: str) -> set[str]:
        return {who for key in keys for who in self.get(key, ())}


class Matcher:
    def __init__(self, students: Mapping[str, Details], links: Iterable[Link], lesson: str) -> None:
        self._students = students
        self._ids, self._folded_ids, self._names, self._linked, self._systems = (Index() for _ in range(5))
        self._usernames, self._moodle_names, self._moodle_emails = Index(), Index(), Index()
        self._moodlers: set[str] = set()
        self._participants: dict[str, Link] = {}  # Moodle's keys last for one lesson only
        for student, details in students.items():
            self._goes_by(student, student, details.lms_user_id, details.email)
            for spelling in self._spellings(student):
                self._names.add(spelling, student)
        for link in links:
            self._goes_by(link.student, link.email, link.key if link.system == System.ROSTER else None)
            if link.system != System.MOODLE:
                self._linked.add(f"{link.system}/{link.key}", link.student)
                if link.system == System.BLACKBOARD:
                    self._usernames.add(folded(link.key), link.student)
            else:
                self._moodlers.add(link.student)
                self._moodle_names.add(link.name.casefold(), link.student)
                if link.email:
                    self._moodle_emails.add(link.student, folded(link.email))
                if link.lesson != lesson:
                    continue
                self._participants[link.key] = link
            self._systems.add(link.student, link.system)

    def recognise(self, people: Sequence[Person]) -> dict[Person, str]:
        return _matched(people, self._by_link, self._by_email, self._by_exact_id, self._by_id, self._by_name)

    def misfiled(self, people: Sequence[Person]) -> dict[Person, str]:
        """Whom a download took for a namesake, whose own address or id another of these people has."""
        keys = {folded(each.key) for each in people if each.system is not System.MOODLE}
        claimed = {
            student
            for each in people
            for student in self._holders(each, but=keys)
            if spellings(each.first, each.last) & self._spellings(student)
        }
        return {each: student for each, student in self._unconfirmed(people).items() if student in claimed}

    def doubles(self, people: Sequence[Person]) -> list[tuple[Person, str, str]]:
        """Whom a download made one student, though their other ids are a second's. With both."""
        added = self._unconfirmed([each for each in people if each.system in (System.CANVAS, System.BLACKBOARD)])
        known = _matched(list(added), lambda each: self._by_id(each) & self._holders(each))
        return [(person, added[person], student) for person, student in known.items()]

    def _unconfirmed(self, people: Sequence[Person]) -> dict[Person, str]:
        linked = _matched([each for each in people if each.system is not System.ROSTER], self._by_link)
        return {each: student for each, student in linked.items() if student not in self._holders(each)}

    def _holders(self, person: Person, but: Set[str] = frozenset()) -> set[str]:
        """Who goes by what a sheet tells of a person, and a download does not."""
        keys = {folded(key) for key in (person.email, *person.ids) if key != person.key}
        return self._folded_ids.find(*(key for key in keys if key not in but))

    def _spellings(self, student: str) -> set[str]:
        first, last, *_ = self._students.get(student, Details())
        return spellings(first or "", last or "") or _as_a_name(student)

    def _goes_by(self, student: str, *keys: str | None) -> None:
        for key in filter(None, keys):
            self._ids.add(key, student)
            self._folded_ids.add(folded(key), student)

    def _by_link(self, person: Person) -> set[str]:
        """Moodle's links may rest on a name alone, so they yield to an address, an id, or a name that was hidden."""
        if person.system is not System.MOODLE:
            respelt = self._usernames.find(folded(person.key)) if person.system is System.BLACKBOARD else set()
            return self._linked.find(f"{person.system}/{person.key}") or respelt
        link = self._participants.get(person.key)
        if link is None or (person.name and not link.name):
            return set()
        others = self._by_email(person) or self._by_id(person)
        is_anothers = (others and link.student not in others) or self._has_other_email(link.student, person)
        return set() if is_anothers and not link.email else {link.student}

    def _by_email(self, person: Person) -> set[str]:
        return self._folded_ids.find(folded(person.email)) if "@" in person.email else set()

    def _by_exact_id(self, person: Person) -> set[str]:
        return self._plausible(person, self._ids.find)

    def _by_id(self, person: Person) -> set[str]:
        return self._plausible(person, lambda key: self._folded_ids.find(folded(key)))

    def _plausible(self, person: Person, holders: Callable[[str], set[str]]) -> set[str]:
        """One person's Canvas id may be another's student number, so a number needs a name that fits."""
        return {
            student
            for key in (person.ids if person.system is System.MOODLE else (person.key, *person.ids))
            for student in holders(key)
            if not folded(key).isdigit() or overlap(person.name, self._students.get(student, Details()).name)
            if not (person.system in (System.CANVAS, System.BLACKBOARD) and self._is_known_to(student, person.system))
        }

    def _by_name(self, person: Person) -> set[str]:
        """Among students whom this system has not named by another key."""
        names = spellings(person.first, person.last) or (
            _as_a_name(person.key) if person.system is System.PLAIN else ()
        )
        students = self._names.find(*names)
        if person.system is System.MOODLE:  # which writes a name one way: once known, Wei Li is not Li Wei
            students = students - self._moodlers
        if person.ids:  # and none of them is the roster's
            students = {student for student in students if not self._is_known_to(student, System.ROSTER)}
        if person.system is not System.MOODLE:
            return {student for student in students if not self._is_known_to(student, person.system)}
        own = self._participants.get(person.key)
        return {
            student
            for student in students | self._moodle_names.find(person.name.casefold())
            if not self._has_other_email(student, person)
            if not self._is_known_to(student, System.MOODLE) or (own and own.student == student)
        }

    def _is_known_to(self, student: str, system: System) -> bool:
        return system in self._systems.get(student, ())

    def _has_other_email(self, student: str, person: Person) -> bool:
        emails = self._moodle_emails.find(student)
        return bool(person.email and emails and folded(person.email) not in emails)


def _matched(people: Sequence[Person], *surest_first: Evidence) -> dict[Person, str]:
    """No two people get one student, and a doubt gives no match."""
    found: dict[Person, str] = {}
    for evidence in surest_first:
        taken = set(found.values())
        candidates = {each: evidence(each) - taken for each in people if each not in found}
        claims = Counter(student for students in candidates.values() for student in students)
        for person, students in candidates.items():
            if len(students) == 1 and claims[student := students.pop()] == 1:
                found[person] = student
    return found


def _as_a_name(key: str) -> set[str]:
    """A folder called ada_lovelace may be Ada Lovelace's."""
    return {squashed(key)} if len(words(key)) > 1 and not re.search(r"\d", key) else set()
