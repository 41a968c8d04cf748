"""Why a question earned nothing, where the cause is other than a wrong answer."""

import builtins
import re
from typing import NamedTuple

from kddtools.course.master import GradedItem
from kddtools.course.record import Notice
from kddtools.course.running.arrange import Arrangement
from kddtools.course.running.execute import Run

#: The errors by which a test says that an answer is wrong, and what feedback calls each.
VERDICTS = {
    "NotRight": "not right",
    "AssertionError": "not right",
    "NotAttempted": "not attempted",
    "Unfinished": "unfinished",
    "FaultyQuestion": "cannot be checked",
}
LIMITS = " In grading, code has 2 GB, no network, and no file outside its own folder."


class Causes(NamedTuple):
    arranged: Arrangement
    runs: list[Run]

    def of(self, question: GradedItem, test: Run) -> Notice | None:
        arranged, at = self.arranged, self.runs.index(test)
        if question.answer in arranged.missing:
            return Notice("the notebook has no cell for the answer.")
        if not question.cell.is_test:
            return None
        if test.error == "WrongID":
            detail = (
                f"It has the ID {arranged.typed_id}. If that is a typing mistake, enter the points "
                "in Formgrader."
            )
            return Notice("the student ID in the notebook is not the sender's.", detail)
        if test.error == "NotRun":
            return Notice("too many cells overran or crashed, so the rest was not run.")
        variable = arranged.variables.get(question.answer)
        # Follow the name that the test lacked up to the cell that failed to give it a value.
        failed, name = test, test.missing or variable
        for run in reversed(self.runs[:at]):
            sets = name and run.cell.kind == "code" and _sets(run.cell.source, name)
            if sets and not run.error:
                break
            if run.error and (
                sets or (failed is test and variable and run.cell.name == question.answer)
            ):
                failed, name = run, run.missing
        if failed is not test:
            return self.failure(failed)
        below = [run.cell for run in self.runs[at:] if run.cell.name in ("", question.answer)]
        if variable and any(cell.defines(variable) for cell in below):
            return Notice("the answer is set again below its check, where it does not count.")
        if {question.answer, question.name} & arranged.copied:
            return Notice("a given cell was copied. The last answer above the last check counts.")
        if test.error and not test.slips and test.cause not in VERDICTS:
            return self.failure(test)
        return None

    def failure(self, run: Run) -> Notice:
        """Which cell failed, and how."""
        where, begins = self.arranged.title(run.cell), ""
        if run.error in VERDICTS and run.cell.is_test:
            where = "the function"
        if not run.cell.name:
            begins = f" It begins {run.cell.source[:40]!r}."
        if run.stop:
            return Notice(f"{where} {run.stop}, and was left out.", begins)
        # Submitted code may give an error any name, so feedback quotes only Python's own.
        kind = f" ({run.cause})" if hasattr(builtins, run.cause) else ""
        limits = LIMITS if run.cause in ("MemoryError", "PermissionError", "URLError") else ""
        return Notice(f"{where} ended in an error{kind}.{limits}", run.message + begins)


def _sets(source: str, name: str) -> bool:
    """Whether code defines, imports or assigns to `name`. It need not be valid Python."""
    word = rf"\b{re.escape(name)}\b"
    pattern = rf"(?m)^ *(def|class) {word}|\bimport .*{word}|^[^=#(\n]*{word}[^=(\n]*=(?!=)"
    return bool(re.search(pattern, source))
