"""Run one known notebook before any student's, to learn whether this system can confine code."""

import sys
from pathlib import Path

from kddtools.course.notebook import Cell
from kddtools.course.running.execute import NotStarted, execute

#: The launcher has not imported these, so they have to be read from within the confinement.
IMPORTS = "import fractions, numpy.fft, numpy.polynomial, matplotlib.units, kddlib.homework.lessons"
WARNING = (
    "This system cannot confine submitted code, so that code runs with your permissions, and can "
    "read and change the course folder. {} {}"
)
ON_LINUX = (
    "To confine it, grade on Linux 5.13 or later with Landlock switched on. A container must allow "
    "the calls landlock_create_ruleset, landlock_add_rule, landlock_restrict_self and seccomp."
)
IN_ONE_PLACE = (
    "Python needs a file outside its own folders. To confine the code, grade from a new "
    "environment that `python -m venv` and pip have made."
)


def why_not_confined(course: Path) -> str:
    """A warning with the cause and the way out, or "" if confinement works."""
    if sys.platform != "linux":
        return WARNING.format("Only Linux can.", "Use an account that holds nothing else.")
    cells = [Cell("code", IMPORTS), Cell("code", f"import os; os.listdir({str(course)!r})")]
    try:
        imports, reach = execute(cells, 60, {}, ["nobody"], course)
    except NotStarted as error:
        return WARNING.format(
            error, IN_ONE_PLACE if "Permission denied" in str(error) else ON_LINUX
        )
    if imports.error:
        cause = f"A confined notebook failed with {imports.error}: {imports.message}."
        return WARNING.format(cause, IN_ONE_PLACE)
    if reach.error != "PermissionError":
        return WARNING.format("A confined notebook could still list that folder.", ON_LINUX)
    return ""
