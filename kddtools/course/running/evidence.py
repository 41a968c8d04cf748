"""What the student saw, as a submission's saved outputs hold it, against what grading sees.

A page and the grader are different Pythons, and a master can change after it is handed out. Where
the two disagree, a question is in doubt, and a person marks it. Outputs can be forged, so they
never earn points by themselves.
"""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from kddlib.homework.sheet import NO_ID
from kddlib.homework.verdicts import NotAttempted
from kddtools.course.master import Master, sealed
from kddtools.course.notebook import NUMBER, Cell
from kddtools.course.record import Doubt
from kddtools.course.running.arrange import Arrangement
from kddtools.course.running.execute import Run

ASKS = re.compile(r"""hw\.(?:check|grade)\(\s*["'](\w+)""")
SEALED = re.compile(r'hw\.unseal\("""([^"]*)"""')
DIFFERS = "the question in the notebook is not the one that was graded."
CHECK_FAILS = 'the check in the notebook said "right", and the same check fails in grading.'
FAULTY = "the question cannot be checked with the numbers of this ID."
NOT_SAVED = "not saved"


class Evidence:
    def __init__(
        self,
        master: Master,
        arranged: Arrangement,
        runs: list[Run],
        run_again: Callable[[list[Cell]], list[Run]],
    ) -> None:
        self._runs, self._their_cells = runs, arranged.their_cells
        self._declarations = {cell.name for cell in master.declarations.values()}
        #: What each of the given cells printed for the student, by its name.
        self._saved = {name: cell.printed for name, cell in arranged.theirs.items()}
        # Without outputs, the sealed questions of an older copy can still show what they asked.
        older = dict(_older_questions(master, arranged))
        if any(not self._saved[name] for name in older):
            cells = [
                cell._replace(source=older.get(cell.name, cell.source)) for cell in arranged.cells
            ]
            for run in run_again(cells):
                self._saved[run.cell.name] = self._saved.get(run.cell.name) or run.printed

    def doubt(self, test: Run, is_blank: bool) -> Doubt | None:
        """Why a test that lost points needs a person, if it does."""
        for name in dict.fromkeys(ASKS.findall(test.cell.source)):
            seen, graded = self._verdict_seen(name, test), test.verdicts.get(name, "not reached")
            if fault := self._fault(test):
                return Doubt(FAULTY, seen, graded, fault)
            # Other numbers are no reason to leave a question blank, but other words may be.
            only_words = is_blank and seen in (NotAttempted.label, NOT_SAVED)
            if difference := self._difference(name, only_words):
                return Doubt(DIFFERS, seen, graded, difference)
            if seen == "right" != graded and "hw.check(" in test.cell.source:
                return Doubt(CHECK_FAILS, seen, graded)
        return None

    def _verdict_seen(self, name: str, test: Run) -> str:
        """The last word of the check's own cell, or else of any cell that the student ran it in."""
        anywhere = "\n".join(cell.printed for cell in self._their_cells)
        for printed in (self._saved.get(test.cell.name, ""), anywhere):
            if verdicts := re.findall(rf"\b{name}: ([a-z ]{{1,30}})\.", printed):
                return str(verdicts[-1])
        return NOT_SAVED

    def _fault(self, test: Run) -> str:
        """What is wrong with the question itself, if anything is."""
        if test.error == "FaultyQuestion":
            return test.message or test.error
        above = self._runs[: self._runs.index(test)]
        for run in [run for run in above if run.cell.name in self._declarations][-1:]:
            # A notebook with no `hw` has failed in the student's own cell for the ID.
            if run.error not in ("", "NotRun") and run.missing != "hw" and not test.verdicts:
                return f"Its cell ended in {run.error}: {run.message}"
        return ""

    def _difference(self, name: str, only_words: bool) -> str:
        """Both forms of the question, if the student was shown another than grading asks."""
        for run in self._runs:
            saved = self._saved.get(run.cell.name, "") if run.cell.name else ""
            if name not in run.shown or not saved.strip() or NO_ID in saved:
                continue
            if run.cell.name not in self._declarations:
                # The words around a bundled table differ between releases, and its numbers do not.
                tables = [] if only_words else run.shown[name]
                is_same = all(_numbers(table) in _numbers(saved) for table in tables)
            elif only_words:
                texts = [*run.shown[name], *_printed_beside(run)]
                is_same = all(_words(text) in _words(saved) for text in texts)
            else:
                is_same = all(_holds(saved, text) for text in run.shown[name])
                is_same = is_same and all(line in saved for line in _printed_beside(run))
            if not is_same:
                return f"The student saw:\n{saved[:2000]}\nGrading asks:\n{run.printed[:2000]}"
        return ""


def _older_questions(master: Master, arranged: Arrangement) -> Iterator[tuple[str, str]]:
    """Each sealed cell that the master has changed since, in a form that grading will run."""
    for cell in master.declarations.values():
        found = SEALED.search(arranged.theirs[cell.name].source)
        # A student may have typed into the sealed text.
        with suppress(ValueError):
            if found and (source := base64.b64decode(found[1]).decode()) != cell.source:
                yield cell.name, sealed(source, ", from_master=True")


def _holds(printed: str, text: str) -> bool:
    """Whether `text` was printed whole, on lines of its own or after a question's name."""
    words = r"\s+".join(map(re.escape, text.split()))
    return bool(re.search(rf"(?m)(^|\.) *{words}\s*$", printed))


def _numbers(text: str) -> str:
    return "".join(f" {one} " for one in NUMBER.findall(text))


def _words(text: str) -> str:
    return "".join(f" {one} " for one in re.findall(r"[^\W\d]+", text))


def _printed_beside(run: Run) -> list[str]:
    """The lines that an instructor's cell printed by itself, which all of its questions share."""
    texts = "\n".join(text for texts in run.shown.values() for text in texts)
    asked = tuple(line.strip() for line in texts.splitlines() if line.strip())
    return [line for line in map(str.strip, run.printed.splitlines()) if not line.endswith(asked)]
