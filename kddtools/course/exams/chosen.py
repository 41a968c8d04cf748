"""The questions that an instructor names, and different versions of each."""

import copy
import itertools
import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kddlib.homework.bundled import DRILLS, version
from kddlib.homework.kinds import NumberAnswer
from kddlib.homework.problem import Draws
from kddlib.homework.question import Ask, Question
from kddtools.course import CourseError, proof
from kddtools.course.master import Master, find_masters
from kddtools.course.own_questions import GRADES, IDS, require_the_same_each_time, sheet_of

MOST_VERSIONS = 200
#: After this many draws in a row that give nothing new, a question is taken to have no more forms.
PATIENCE = 40


@dataclass
class Chosen:
    """A question that was named, with its versions."""

    name: str
    points: float
    versions: list[Ask]
    #: The sheet of an instructor's own question.
    master: Master | None
    #: What the instructor should know about it.
    remarks: list[str] = field(default_factory=list)


def choose(
    course: Path, names: list[str], count: int, seed: str, form: Callable[[Ask], Hashable]
) -> list[Chosen]:
    """Up to `count` versions of each question, no two of which have the same `form`."""
    if not 1 <= count <= MOST_VERSIONS:
        raise CourseError(f"Ask for 1 to {MOST_VERSIONS} versions, not {count}.")
    chosen: list[Chosen] = []
    for written in names:
        name, has_points, points = written.partition("=")
        worth = _points_in(points, written) if has_points else None
        for full_name, master in _find(course, name).items():
            if any(one.name == full_name for one in chosen):
                raise CourseError(f"The question {full_name} is named twice. Name it once.")
            if master and master.path not in [one.master.path for one in chosen if one.master]:
                require_the_same_each_time(master, to_prove=[])
            one = Chosen(full_name, 0, [], master)
            one.versions = [*itertools.islice(_versions(one, seed, form), count)]
            one.points = worth or _usual_points(one)
            chosen.append(one)
    return chosen


def _points_in(text: str, written: str) -> float:
    try:
        points = float(text)
    except ValueError:
        points = math.nan
    if not 0 < points < math.inf:
        raise CourseError(f"In {written}, the points must be a number above 0: linear.line=2.5")
    return points


def _find(course: Path, name: str) -> dict[str, Master | None]:
    """The full names that `name` stands for: a drill, an own question, or all of a sheet's."""
    if name in DRILLS:
        return {name: None}
    masters = find_masters(course).values() if any(course.glob("source/*/*.ipynb")) else []
    own: dict[str, Master] = {
        f"{master.name}.{question}": master
        for master in masters
        if master.declarations
        for question in sheet_of(master, IDS[0]).own
    }
    if found := [full for full, master in own.items() if name in (full, master.name)]:
        return {full: own[full] for full in found}
    found = [full for full in own if _short(full) == name]
    if len(found) > 1:
        raise CourseError(f"More than one sheet has {name}. Write {' or '.join(found)}.")
    if found:
        return {found[0]: own[found[0]]}
    yours = ", ".join(own) or "none here. To use them, run this command in your course folder"
    raise CourseError(
        f"There is no question {name}.\nThe bundled questions are {', '.join(DRILLS)}.\n"
        f"Your own questions: {yours}."
    )


def _short(name: str) -> str:
    return name.rpartition(".")[2]


def _versions(one: Chosen, seed: str, form: Callable[[Ask], Hashable]) -> Iterator[Ask]:
    """Always in the same order, so that asking for more versions keeps the first ones."""
    question = _own_question(one.master, _short(one.name)) if one.master else DRILLS[one.name]
    words = (f"{seed} {one.name} {number}" for number in itertools.count())
    homework = _homework_to_avoid(one, one.master) if one.master else set()
    seen: set[Hashable] = set()
    failures = 0
    while failures < PATIENCE:
        ask = version(question, next(words))
        _require_a_right_answer(one.name, ask)
        if form(ask) in seen or ask.text in homework:
            failures += 1
        else:
            seen.add(form(ask))
            failures = 0
            yield ask
    if not seen:
        raise CourseError(
            f"Every version of {one.name} was some student's homework. Let the question draw its "
            "numbers from a wider range, under a new name."
        )


def _require_a_right_answer(name: str, ask: Ask) -> None:
    # A person marks a function on paper, so the rules of its check do not apply.
    if ask.is_function:
        return
    try:
        proof.prove(name, ask)
    except ValueError as error:
        raise CourseError(f"A version of {name} cannot be used. {error}\n{ask}") from None


def _own_question(master: Master, name: str) -> Question:
    def question(draws: Draws) -> Ask:
        # No student has such an ID, because a folder's name cannot hold a slash.
        return _as_set_for(master, f"version/{draws.integers(0, 10**9)}", name)

    return question


def _as_set_for(master: Master, student: str, name: str) -> Ask:
    """The question, with the numbers that it shares with others above its text."""
    hw = sheet_of(master, student)
    ask = copy.copy(hw.ask(name))
    ask.text = "\n".join([*hw.shown[name][:-1], ask.text])
    return ask


def _homework_to_avoid(one: Chosen, master: Master) -> set[str]:
    """An own question may draw from so few numbers that a version is a student's by chance."""
    name = _short(one.name)
    sample = [_as_set_for(master, student, name).text for student in IDS[:100]]
    if len(set(sample)) == 1:
        one.remarks.append("It draws no numbers, so it is the same question as in the homework.")
        return set()
    students = [path.parent.name for path in master.course.glob(f"submitted/*/{master.name}")]
    if len(set(sample)) < len(sample):
        one.remarks.append(
            f"Its numbers repeat: {len(sample)} trial IDs got {len(set(sample))} different "
            "questions. This matters only if you also hand this sheet out as homework. In that "
            "case, run this command after you have graded all of that homework, so that it can "
            "leave out each student's numbers."
        )
    return {_as_set_for(master, student, name).text for student in students}


def _usual_points(one: Chosen) -> float:
    """What the question earns on its sheet, or else one point for each number that it asks for."""
    if one.master:
        name = _short(one.name)
        tests = [q for q in one.master.questions if name in GRADES.findall(q.cell.source)]
        if points := sheet_of(one.master, IDS[0]).own[name] or sum(q.points for q in tests):
            return points
    kind = one.versions[0].kind
    return kind.values.size if isinstance(kind, NumberAnswer) else 1


def report(chosen: list[Chosen], count: int) -> list[str]:
    """A line for each question, and under it what the instructor should know."""
    lines = []
    for one in chosen:
        made = counted(len(one.versions), "version")
        short = ", because it has no more" if len(one.versions) < count else ""
        lines.append(f"  {one.name}: {counted(one.points, 'point')}, {made}{short}.")
        lines += [f"    {remark}" for remark in one.remarks]
    return lines


def counted(number: float, thing: str) -> str:
    return f"{number:g} {thing}{'' if number == 1 else 's'}"
