"""The instructor's side of the homework: release, key and grade, in a course folder."""


class CourseError(ValueError):
    """The course folder does not allow what was asked. The message is for the instructor."""
