"""Judge an answer, and say what is likely wrong with it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kddlib.homework.problem import Problem
from kddlib.homework.question import Inputs, Question, Solver, answer_of, entries
from kddlib.homework.slips import Slip
from kddlib.homework.trial import Trial, arguments, try_out
from kddlib.homework.verdicts import NotAttempted, NotRight, Unfinished
from kddlib.models.inputs import Array


def judge_value(question: Question, answer: Any, problem: Problem) -> None:
    """Raise NotRight unless `answer` is right for the student's own numbers."""
    parts, wanted = entries(answer), answer_of(question.solve, (problem,))
    blanks = [place for place, part in enumerate(parts) if _is_blank(part)]
    if parts and len(blanks) == len(parts):
        raise NotAttempted("Replace the ... with your answer when you are ready.")
    given = _numbers([np.nan if _is_blank(part) else part for part in parts], question)
    wrong = [place for place in question.misses(given, wanted) if place not in blanks]
    if blanks and given.size == wanted.size:
        so_far = f"Look again at {_places(wrong)}." if wrong else "The rest is right."
        raise Unfinished(f"Fill in {_places(blanks)}. {so_far}")
    # As slack, a tenth of a strict question's tolerance is what three decimals can be off by.
    slack = 1 if wrong else 1 / 10
    slips = [
        slip
        for slip, mistake in question.mistakes
        if not question.misses(given, answer_of(mistake, (problem,)), slack)
    ]
    if wrong or blanks:
        hint = "" if slips else _hint(question, given, wanted)
        raise NotRight(*slips, hint, _where(given, wanted, wrong))
    if question.strict and slips and question.misses(given, wanted, slack=1 / 6):
        raise NotRight(*slips)


def judge_function(question: Question, function: Any, cases: Inputs) -> list[Trial]:
    """Raise NotRight unless `function` is right in every case."""
    trials = [try_out(question, function, case) for case in cases]
    if all(_is_blank(trial.result) for trial in trials):
        raise NotAttempted(
            "The function returns nothing so far. Fill it in, and end with `return`."
        )
    if any(trial.result is None for trial in trials):
        raise NotRight("Your function sometimes returns nothing. End every path with `return`.")

    def failures(solver: Solver) -> list[tuple[Trial, Array, Array]]:
        pairs = [(t, _numbers(t.result, question), answer_of(solver, t.case)) for t in trials]
        return [(t, given, wanted) for t, given, wanted in pairs if question.misses(given, wanted)]

    wrong = failures(question.solve)
    if not wrong:
        if any(trial.overflowed for trial in trials) and not question.may_overflow:
            raise NotRight(Slip.OVERFLOW)
        return trials
    if slips := [slip for slip, mistake in question.mistakes if not failures(mistake)]:
        raise NotRight(*dict.fromkeys(slips))
    # An overflow is the cause only if every case without one comes out right.
    calm = [failure for failure in wrong if not failure[0].overflowed]
    if not calm and len(wrong) < len(trials):
        raise NotRight(Slip.OVERFLOW)
    trial, given, wanted = (calm or wrong)[0]
    named = arguments(question, trial.case).items()
    raise NotRight(
        _hint(question, given, wanted),
        "For " + ", ".join(f"{name}={_plain(value)}" for name, value in named),
        f"your function gave {_plain(trial.result)}.",
        _where(given, wanted, question.misses(given, wanted)),
    )


def require_arrays(question: Question, trials: Sequence[Trial]) -> None:
    """Raise NotRight if a right result is nested so unevenly that no explorer could draw it."""
    for trial in [] if question.counts else trials:
        try:
            np.array(trial.result, dtype=float)
        except ValueError:
            raise NotRight("The numbers are right. Join them into one array: np.append.") from None


def _is_blank(entry: Any) -> bool:
    return entry is None or entry is ...


def _numbers(answer: Any, question: Question) -> Array:
    numbers = []
    for entry in entries(answer):
        try:
            numbers.append(float(entry))
        except (TypeError, ValueError, OverflowError):
            shown = "..." if entry is ... else f"{entry!r:.60}"
            raise NotRight(f"Give {question.form}. {shown} is not a number.") from None
    return np.array(numbers)


def _hint(question: Question, given: Array, wanted: Array) -> str:
    """What to say of a wrong answer that no known mistake gives."""
    if given.size != wanted.size:
        return f"Give {question.form}. That is {wanted.size} in all, not {given.size}."
    if question.advice:
        return question.advice
    if not question.misses(given, wanted, slack=4):
        return "This is close. Check the last digits, and round only at the end."
    return "This is not a mistake that the check knows. Go through it one step at a time."


def _where(given: Array, wanted: Array, wrong: list[int]) -> str:
    return f"Look again at {_places(wrong)}." if given.size == wanted.size > 1 else ""


def _places(places: list[int]) -> str:
    *others, last = (str(place + 1) for place in places)
    return f"entries {', '.join(others)} and {last}" if others else f"entry {last}"


def _plain(value: Any) -> Any:
    """`value` in the same shape, with Python's own numbers, rounded for reading."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    return round(value, 4) if isinstance(value, float) else value
