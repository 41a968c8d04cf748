"""The quiz command: a file for Moodle or Canvas, with many versions of each question."""

from collections.abc import Hashable
from pathlib import Path

from kddlib.homework.kinds import ChoiceAnswer, NumberAnswer
from kddlib.homework.question import Ask
from kddlib.homework.verdicts import NotRight
from kddtools.course import CourseError
from kddtools.course.exams import canvas, moodle
from kddtools.course.exams.chosen import Chosen, choose, report
from kddtools.course.files import write

FORMATS = {"moodle": moodle, "canvas": canvas}


def quiz(
    course: Path, questions: list[str], lms: str, versions: int, out: Path, title: str, seed: str
) -> str:
    writer, path = FORMATS[lms], course / out
    if path.is_dir() or (path.exists() and path.suffix.lower() != writer.SUFFIX):
        raise CourseError(f"{out} exists, and is no quiz. Name a file such as quiz{writer.SUFFIX}.")
    chosen = choose(course, questions, versions, f"quiz {seed}", form=_in_any_order)
    unfit = {one.name: _obstacle(one, lms) for one in chosen}
    if reasons := [f"  {name}: {reason}" for name, reason in unfit.items() if reason]:
        heading = f"Nothing was written, because {lms.title()} cannot hold these questions."
        raise CourseError("\n".join([heading, *reasons, "Leave them out, or ask them in an exam."]))
    write(path, writer.file_of(chosen, title))
    if lms == "canvas":
        canvas.remark_on_parts(chosen)
    return "\n".join([f"Wrote {out}.", *report(chosen, versions), writer.NEXT_STEP])


def _in_any_order(ask: Ask) -> Hashable:
    """The LMS shuffles the options itself, so another order is not another version."""
    return ask.text, frozenset(ask.kind.reasons if isinstance(ask.kind, ChoiceAnswer) else ())


def _obstacle(one: Chosen, lms: str) -> str:
    """Why the LMS would not mark the question as kddlib does, if there is a reason."""
    for ask in one.versions:
        if ask.is_function:
            return "Its answer is a function, and a quiz cannot run code."
        if isinstance(ask.kind, NumberAnswer) and (slip := _failed_within_tolerance(ask.kind)):
            return f'It is strict, and the mistake "{slip}" is within its tolerance.'
    return canvas.obstacle(one) if lms == "canvas" else ""


def _failed_within_tolerance(answer: NumberAnswer) -> str:
    for slip, wrong in answer.mistakes.items():
        if not answer.misses(wrong, answer.values):
            try:
                answer.judge(wrong)
            except NotRight:
                return str(slip)
    return ""
