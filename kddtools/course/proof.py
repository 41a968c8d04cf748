"""Proof that a student can get a question right. A ValueError says why nobody could."""

import re
from typing import Any

import numpy as np

from kddlib.homework import Ask
from kddlib.homework.kinds import FunctionAnswer, NumberAnswer
from kddlib.homework.kinds.function import results_of
from kddlib.homework.slips import Slip
from kddlib.homework.values import is_rounding_error, plain
from kddlib.homework.verdicts import NotRight

COUNTS = ["zero", "one", "two", "three", "four", "five", "six"]
PRECISION = re.compile(rf"\b(?:to|with|give|keep) (\d|{'|'.join(COUNTS)}) decimal", re.IGNORECASE)
#: An answer below this size, for a question whose other answers are not, is rounding error.
NOISE, ORDINARY = 1e-13, 1e-4


def prove(name: str, ask: Ask) -> None:
    """Put the instructor's own answer through the self-check and through grading."""
    _require_numbers(name, ask)
    for grading in (False, True):
        _require_right(name, ask, grading)
    if isinstance(ask.kind, NumberAnswer) and (found := PRECISION.search(ask.text)):
        count = found[1].lower()
        decimals = COUNTS.index(count) if count in COUNTS else int(count)
        if ask.kind.misses(rounded := ask.kind.values.round(decimals), ask.kind.values):
            raise ValueError(
                f'The question says "{found[0]}", but its check refuses {plain(rounded)} for '
                f"{plain(ask.kind.values)}. Give decimals={decimals} to Ask."
            )


def lets_zero_pass(name: str, ask: Ask) -> bool:
    """Whether the instructor's tolerance is so wide that 0 is right, although it is no answer."""
    if not isinstance(ask.kind, NumberAnswer | FunctionAnswer):
        return False
    values = _values(name, ask)
    if all(map(is_rounding_error, values)):
        return False
    if isinstance(ask.kind, NumberAnswer):
        return not ask.kind.misses(0 * values, values)
    return bool(np.nanmax(abs(values)) <= (ask.kind.within or 0))


def require_exact_zeros(name: str, asks: dict[str, Ask]) -> None:
    """Rounding error in place of 0 would be taken for a tiny answer, and then 0 would be wrong."""
    kinds = {
        student: ask.kind
        for student, ask in asks.items()
        if isinstance(ask.kind, NumberAnswer) and ask.kind.within is None
    }
    everyones = abs(np.concatenate([[], *(kind.values for kind in kinds.values())]))
    if not (everyones.size and (np.median(everyones) > ORDINARY or 0 in everyones)):
        return
    for student, kind in kinds.items():
        sizes = abs(kind.values)
        if (suspect := (sizes < NOISE) & (sizes > kind.tolerances)).any():
            raise ValueError(
                f"For the ID {student}, the answer to {name} is {kind.values[suspect][0]:.3g}, so "
                "the check refuses 0. If 0 is right, give within=0.001 to Ask. If this tiny number "
                "is meant, give within=0 and fraction=0.01."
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
