"""Whatever touches solutions, hidden cases or grades, and the command line. Students never hold it."""


class CourseError(Exception):
    """Something that the user can put right. The command line shows it without a traceback."""
