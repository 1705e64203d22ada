"""What a command has to tell the instructor."""

from dataclasses import dataclass, field

MAX_NAMES = 12


@dataclass
class Summary:
    lines: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)  # by heading

    def add(self, heading: str, entry: str) -> None:
        self.lists.setdefault(heading, []).append(entry)

    def __str__(self) -> str:
        """Every entry is shown. A student's name or file name must not steer the terminal."""
        lines = [
            line
            for heading, entries in self.lists.items()
            for line in (heading, *(f"  {each}" for each in entries), "")
        ]
        return "\n".join("".join(each if each.isprintable() else "?" for each in line) for line in lines + self.lines)


def listed(students: list[str]) -> str:
    more = f" and {len(students) - MAX_NAMES} more" if len(students) > MAX_NAMES else ""
    return ", ".join(students[:MAX_NAMES]) + more
