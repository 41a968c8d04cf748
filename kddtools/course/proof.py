"""Proof that a student can get a question right. A ValueError says why nobody could."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from kddlib.homework import Ask
from kddlib.homework.kinds import FunctionAnswer, NumberAnswer
from kddlib.homework.kinds.function import NEARLY, results_of
from kddlib.homework.slips import Slip
from kddlib.homework.values import is_rounding_error, plain
from kddlib.homework.verdicts import NotRight

COUNTS = ["zero", "one", "two", "three", "four", "five", "six"]
COUNT = rf"(?:\b(?:to|with|give|keep|use) |\()(\d|{'|'.join(COUNTS)}) "
DECIMALS = re.compile(COUNT + r"(?:decimals?|d\.?p)\b", re.IGNORECASE)
SIGNIFICANT = re.compile(COUNT + r"(?:significant|s\.?f)\b", re.IGNORECASE)
WHOLE = re.compile(
    r"\b(?:nearest|round\w*(?: \w+)? to an?) (?:whole number|integer)\b", re.IGNORECASE
)
#: An answer below this size, for a question whose other answers are not, is rounding error.
NOISE, ORDINARY = 1e-13, 1e-4


def prove(name: str, ask: Ask) -> None:
    """Put the instructor's own answer through the self-check and through grading."""
    _require_numbers(name, ask)
    for grading in (False, True):
        _require_right(name, ask, grading)
    if isinstance(ask.kind, NumberAnswer):
        for words, rounded, option in _roundings(ask.text, ask.kind.values):
            if ask.kind.misses(rounded, ask.kind.values):
                raise ValueError(
                    f'The question says "{words}", but its check refuses {plain(rounded)} for '
                    f"{plain(ask.kind.values)}. Give {option} to Ask."
                )


def _roundings(text: str, values: Any) -> Iterator[tuple[str, Any, str]]:
    """Each precision that `text` asks for, the answer at that precision, and how to allow it."""
    if found := DECIMALS.search(text):
        yield found[0].lstrip("("), values.round(count := _count(found[1])), f"decimals={count}"
    if found := WHOLE.search(text):
        yield found[0], values.round(), "decimals=0"
    if found := SIGNIFICANT.search(text):
        count = _count(found[1])
        rounded = np.array([float(f"{value:.{count}g}") for value in values])
        yield found[0].lstrip("("), rounded, f"fraction={5 / 10**count:g}"


def _count(word: str) -> int:
    return int(word) if word.isdigit() else COUNTS.index(word.lower())


def hidden_mistakes(name: str, ask: Ask) -> list[str]:
    """The mistakes that the self-check cannot tell from the right answer."""
    if not isinstance(kind := ask.kind, FunctionAnswer):
        return ask.hidden_mistakes()
    cases = kind.cases(name)
    right = results_of(kind.right, cases)
    return [
        slip
        for slip, wrong in kind.wrong_functions()
        if not any(kind.misses(results_of(wrong, cases), right, NEARLY))
    ]


def lets_zero_pass(name: str, ask: Ask) -> bool:
    """Whether the instructor's tolerance is so wide that 0 is right, although it is no answer."""
    if not isinstance(ask.kind, NumberAnswer | FunctionAnswer):
        return False
    values = _values(name, ask)
    if all(map(is_rounding_error, values)):
        return False
    if isinstance(ask.kind, NumberAnswer):
        return not ask.kind.misses(0 * values, values)
    # A function may give a likelihood beside its log, so each place of a result is tried alone.
    right = results_of(ask.answer, ask.kind.cases(name, unseen=True))
    refused = {at for places in ask.kind.misses([0 * one for one in right], right) for at in places}
    places = range(min(one.size for one in right))
    meant = {at for at in places if not any(is_rounding_error(one[at]) for one in right)}
    return not refused or bool(meant - refused)


def require_clear_zeros(name: str, asks: dict[str, Ask]) -> None:
    """One check may take rounding error for a tiny answer, or 0.5 ** 50 for rounding error.

    The answers of all the IDs together show which of the two a tiny number is likely to be.
    """
    kinds = {
        student: ask.kind
        for student, ask in asks.items()
        if isinstance(ask.kind, NumberAnswer) and ask.kind.within is None
    }
    everyones = abs(np.concatenate([[], *(kind.values for kind in kinds.values())]))
    is_zero_meant = bool(everyones.size) and (np.median(everyones) > ORDINARY or 0 in everyones)
    for student, kind in kinds.items():
        sizes = abs(kind.values)
        is_misread = (sizes <= kind.tolerances) != is_zero_meant
        if (suspect := (sizes < NOISE) & is_misread).any():
            raise ValueError(
                f"For the ID {student}, the answer to {name} is {kind.values[suspect][0]:.3g}, and "
                f"the check {'refuses' if is_zero_meant else 'accepts'} 0. If 0 is right, give "
                "within=0.001 to Ask. If this tiny number is meant, give within=0 and "
                "fraction=0.01."
            )


def _values(name: str, ask: Ask) -> Any:
    if isinstance(ask.kind, FunctionAnswer):
        cases = [*ask.kind.cases(name, unseen=True), *ask.kind.idle]
        return np.concatenate([[], *results_of(ask.answer, cases)])
    return ask.kind.values if isinstance(ask.kind, NumberAnswer) else np.zeros(1)


def _require_numbers(name: str, ask: Ask) -> None:
    finite = np.isfinite(values := _values(name, ask))
    # A function may rightly give a NaN for some of its inputs, such as one that holds a NaN.
    if not values.size or not (finite.any() if ask.is_function else finite.all()):
        raise ValueError(f"The answer to {name} must be finite numbers, not {values}.")
    if isinstance(ask.kind, FunctionAnswer) and ask.kind.within is None:
        sizes = abs(values[finite])
        if 0 < sizes.max() < NOISE and is_rounding_error(sizes.max()):
            raise ValueError(
                f"The results of {name} look like rounding error, which a student's function would "
                "have to copy. If they stand for 0, give within=1e-9 to Ask. If these tiny numbers "
                "are meant, give within=0."
            )


def _require_right(name: str, ask: Ask, grading: bool) -> None:
    try:
        ask.judge(ask.solution, name, grading)
    except NotRight as reason:
        advice = {
            Slip.BORROWED: " Write the answer with NumPy alone, as a student has to.",
            Slip.CHANGES_ARGUMENT: " If that is allowed, name the argument in may_change=[...].",
        }
        raise ValueError(
            f'Your own answer to {name} fails its check, which says: "{reason}"'
            + "".join(advice.get(slip, "") for slip in reason.slips)
        ) from None
