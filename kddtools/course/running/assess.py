"""Run one submission, score its tests, and list every cause of lost points but a wrong answer."""

from functools import partial
from pathlib import Path

from kddlib.homework.problem import canonical
from kddlib.homework.sheet import PRACTICE
from kddtools.course.master import GradedItem, Master, homeworks_of
from kddtools.course.notebook import Cell, Unreadable, read_cells, setting
from kddtools.course.record import Notice, Outcome, Record
from kddtools.course.running.arrange import Arrangement
from kddtools.course.running.causes import VERDICTS, Causes
from kddtools.course.running.evidence import Evidence
from kddtools.course.running.execute import Run, execute


def assess(
    record: Record, given: list[Cell], masters: dict[str, Master], kept_from: Path | None
) -> list[Run]:
    """Give `record` its outcomes and notices. Its code is confined, and `kept_from` that folder."""
    master = record.master
    nothing = 0, "not graded", f"(The file {record.version} was not graded.)", ()
    record.outcomes = {q.name: Outcome(*nothing, q.title, q.points) for q in master.questions}
    try:
        theirs = read_cells(record.path.read_bytes())
        if (likely := homeworks_of(theirs, masters)) and master.name not in likely:
            raise Unreadable(f"the notebook is another homework, {likely[0]}")
        arranged = Arrangement(master, given, theirs)
        files = record.files | master.files
        run_cells = partial(
            execute, seconds=master.seconds, files=files, sender=record.sender, course=kept_from
        )
        runs = run_cells(arranged.cells)
        evidence = Evidence(master, arranged, runs, run_cells)
    except Unreadable as reason:
        record.notices = [Notice(f"no points: {reason}.")]
        return [Run(cell) for cell in given]
    causes, tests = Causes(arranged, runs), {run.cell.name: run for run in runs}
    record.notices = [causes.failure(run) for run in runs if run.stop]
    record.overran = master.seconds if record.notices else None
    term = canonical(setting(theirs, "TERM"))
    if term and term != canonical(master.term):
        copy = "the practice copy" if term == PRACTICE else "another term's copy"
        detail = f"It has the word {term!r}, not {master.term!r}."
        text = f"this is {copy}, whose numbers are not the ones graded."
        record.notices = [Notice(text, detail), *record.notices]
    for question in master.questions:
        outcome, test = record.outcomes[question.name], tests[question.name]
        outcome.answer = arranged.answers[question.name]
        outcome.slips = [*filter(master.may_quote, test.slips)]
        outcome.score, outcome.verdict = _score(question, test, outcome.answer)
        if outcome.score == 0 < question.points and (cause := causes.of(question, test)):
            outcome.cause = cause
        is_short = question.cell.is_test and (outcome.score or 0) < question.points
        if is_short and (doubt := evidence.doubt(test, outcome.is_blank)):
            outcome.score, outcome.doubt = None, doubt
    return runs


def _score(question: GradedItem, test: Run, answer: str) -> tuple[float | None, str]:
    if not question.cell.is_test:
        return (None, "") if answer else (0, "not attempted")
    if test.error:
        return 0, VERDICTS.get(test.error, "not checked")
    # As in nbgrader, a test that ends with a number gives that many of its points.
    if test.value is None or test.value >= question.points:
        return question.points, "right"
    return (test.value, "partly right") if test.value > 0 else (0, "not right")
