"""An answer that is a number, or a list of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kddlib.homework.values import entries, flat, is_blank, is_rounding_error, listed, number_in
from kddlib.homework.verdicts import FaultyQuestion, NotAttempted, NotRight, Unfinished
from kddlib.models.inputs import Array

#: Two computers may differ by this fraction of a result.
ROUNDING_ERROR = 1e-9
#: A sum of five numbers can be this far off if each of them was kept to three decimals.
BY_HAND = 0.0025
#: A small answer may be off by this part of itself, where BY_HAND would be too generous.
PART_OF_SMALL = 0.05
#: An answer that is this many tolerances away, or fewer, is called close.
CLOSE = 4
#: Rounding could join a mistake to the answer if it is this many tolerances away, or fewer.
TOO_NEAR = 3
THREE_DECIMALS = 0.0012


@dataclass
class NumberAnswer:
    right: Any
    #: What to tell a student, and the wrong answer that calls for it.
    mistakes: Mapping[Any, Any]
    labels: Sequence[str]
    #: An entry may be off by `within` plus the `fraction` of itself.
    within: float | None
    fraction: float
    #: Whether an answer that is near enough still fails if it is a mistake's, to three decimals.
    strict: bool

    @cached_property
    def values(self) -> Array:
        return flat(self.right)

    @cached_property
    def tolerances(self) -> Array:
        """How far each of the `values` may be off."""
        return self.tolerances_of(self.values)

    def tolerances_of(self, wanted: Array) -> Array:
        within = [usual_tolerance(one) if self.within is None else self.within for one in wanted]
        return np.asarray((self.fraction + ROUNDING_ERROR) * abs(wanted) + within)

    def misses(self, given: Any, wanted: Any, slack: float = 1) -> list[int]:
        wanted = flat(wanted)
        return differing(flat(given), wanted, slack * self.tolerances_of(wanted))

    def hidden_mistakes(self) -> list[str]:
        """The mistakes that land so near the right value that rounding could join them."""
        near = TOO_NEAR * self.tolerances
        wrongs = self.mistakes.items()
        return [slip for slip, wrong in wrongs if not differing(flat(wrong), self.values, near)]

    def judge(self, answer: Any) -> None:
        """Raise NotRight unless `answer` is right."""
        if not np.isfinite(self.values).all():
            raise FaultyQuestion(
                "With your numbers, this question has no answer: its own calculation does not give "
                "a number. This is not your fault. Please tell your instructor."
            )
        parts = entries(answer)
        blanks = [place for place, part in enumerate(parts) if is_blank(part)]
        if parts and len(blanks) == len(parts):
            raise NotAttempted("Replace the ... with your answer when you are ready.")
        given = numbers_in([np.nan if is_blank(part) else part for part in parts], self.labels)
        wrong = [place for place in self.misses(given, self.values) if place not in blanks]
        if blanks and len(given) == self.values.size:
            so_far = self._look_again(wrong) or "The rest is right."
            raise Unfinished(f"Fill in {self._places(blanks)}. {so_far}")
        if wrong or blanks:
            raise self._why_not(given, wrong)
        if self.strict and differing(given, self.values, self.tolerances / 6):
            wrongs = self.mistakes.items()
            if slips := [s for s, one in wrongs if not differing(given, flat(one), THREE_DECIMALS)]:
                raise NotRight(slips=slips)

    def _why_not(self, given: Array, wrong: list[int]) -> NotRight:
        where = self._look_again(wrong) if len(given) == self.values.size else ""
        if slips := [slip for slip, one in self.mistakes.items() if not self.misses(given, one)]:
            return NotRight(where, slips=slips)
        if len(given) != self.values.size:
            comma = "A comma separates two numbers. Write a decimal with a point, as in 0.5."
            count = wrong_count(self.labels, self.values.size, len(given))
            return NotRight(count, comma if len(given) > self.values.size else "")
        # Where a search may end several per cent away, the last digits are not the trouble.
        is_close = self.fraction < 0.01 and not self.misses(given, self.values, CLOSE)
        close = "Your answer is close. Keep more decimals as you work, and round only at the end."
        return NotRight(close if is_close else "", where, unexplained=given.tolist())

    def _look_again(self, wrong: list[int]) -> str:
        return f"Look again at {self._places(wrong)}." if wrong and self.values.size > 1 else ""

    def _places(self, places: list[int]) -> str:
        if len(self.labels) == self.values.size:
            return listed([self.labels[at] for at in places])
        return numbered(places)


def usual_tolerance(wanted: float) -> float:
    """Room for work that keeps three decimals, and for an answer that is rounded to two.

    A small answer gets less room, so that 0 and half of the answer are never right.
    """
    if is_rounding_error(wanted):
        return BY_HAND
    shown = [decimals for decimals in (2, 3) if abs(wanted) >= 10**-decimals]
    roundings = [abs(round(wanted, decimals) - wanted) for decimals in shown]
    return max([min(BY_HAND, PART_OF_SMALL * abs(wanted)), *roundings])


def differing(given: Array, wanted: Array, tolerances: Any) -> list[int]:
    """The places at which two answers differ: all of them, if their lengths do."""
    if given.size != wanted.size:
        return list(range(max(given.size, wanted.size)))
    with np.errstate(invalid="ignore"):
        near = (abs(given - wanted) <= tolerances) & np.isfinite(wanted)
    same = (given == wanted) | (np.isnan(given) & np.isnan(wanted))
    return np.flatnonzero(~(near | same)).tolist()


def numbers_in(answer: Any, labels: Sequence[str]) -> Array:
    numbers = []
    for entry in entries(answer):
        try:
            numbers.append(number_in(entry))
        except (TypeError, ValueError, ArithmeticError):
            shown = "..." if entry is ... else f"{entry!r:.60}"
            raise NotRight(f"{_form(labels)} {shown} is not a number.") from None
    return np.array(numbers)


def wrong_count(labels: Sequence[str], wanted: int, given: int) -> str:
    return f"{_form(labels)} The count of numbers should be {wanted}, not {given}."


def numbered(places: list[int]) -> str:
    word = "entries" if len(places) > 1 else "entry"
    return f"{word} {listed([str(at + 1) for at in places])}"


def _form(labels: Sequence[str]) -> str:
    return f"Give {listed([*labels]) if labels else 'numbers'}."
