"""From a learning-management system's download to its upload: Canvas, Moodle, Blackboard or plain files."""

from enum import StrEnum


class System(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    PLAIN = "plain files"
    ROSTER = "roster"
