"""An answer that is a function, which is tried on a few cases."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from kddlib.homework.kinds.number import (
    ROUNDING_ERROR,
    differing,
    numbered,
    numbers_in,
    wrong_count,
)
from kddlib.homework.kinds.overflow import overflows
from kddlib.homework.kinds.trial import Case, Solver, Trial
from kddlib.homework.problem import Draws
from kddlib.homework.slips import Slip
from kddlib.homework.values import entries, flat, is_blank
from kddlib.homework.verdicts import NotAttempted, NotRight
from kddlib.models.inputs import Array

Inputs = list[Case]
#: A function this near to a known mistake, or to the right answer, is taken to be a form of it.
NEARLY = 0.001


@dataclass
class FunctionAnswer:
    right: Solver
    #: What to tell a student, and the wrong function, or list of them, that calls for it.
    mistakes: Mapping[Any, Any]
    labels: Sequence[str]
    #: Draws the arguments to try a student's function on.
    inputs: Callable[[Draws], Inputs]
    #: More arguments, on which the function should do nothing. They are tried last.
    idle: Sequence[Case]
    #: A result may be off by `within` plus the `fraction` of itself.
    within: float | None
    fraction: float
    #: Whether a right result counts if something overflowed on the way to it.
    may_overflow: bool
    #: The arguments that a student's function may change in place.
    may_change: Sequence[str]

    def cases(self, name: str, unseen: bool = False) -> Inputs:
        """The self-check's cases. With `unseen`, the further ones of grading follow."""
        uses = ["check", "grade"] if unseen else ["check"]
        return [case for use in uses for case in _drawn(self.inputs, name, use)]

    def wrong_functions(self) -> Iterator[tuple[str, Solver]]:
        for slip, versions in self.mistakes.items():
            for wrong in entries(versions):
                yield slip, wrong

    def judge(self, function: Any, cases: Inputs) -> list[Trial]:
        """Raise NotRight unless `function` is right in every case."""
        if not callable(function):
            raise NotRight("This question needs a function. Run the cell that defines it again.")
        trials = [self._try(function, case) for case in cases]
        if all(is_blank(trial.result) for trial in trials):
            raise NotAttempted(
                "The function returns nothing so far. Fill it in, and end with `return`."
            )
        if any(trial.result is None for trial in trials):
            raise NotRight("Your function sometimes returns nothing. End every path with `return`.")
        given = [numbers_in(trial.result, self.labels) for trial in trials]
        wanted = results_of(self.right, cases)
        if any(self.misses(given, wanted)):
            raise self._why_not(trials, given, wanted)
        if not self.may_overflow and any(overflows(function, case) for case in cases):
            raise NotRight(slips=[Slip.OVERFLOW])
        for case in self.idle:
            trial = self._try(function, case)
            idle = numbers_in(trial.result, self.labels)
            if self.misses([*given, idle], [*wanted, *results_of(self.right, [case])])[-1]:
                raise NotRight(trial.account(), slips=[Slip.IDLE])
        return trials

    def require_arrays(self, trials: list[Trial]) -> None:
        """Raise NotRight if right numbers come in a form that no explorer can draw."""
        for trial in trials:
            try:
                if isinstance(result_of(self.right, trial.case), np.ndarray):
                    np.array(trial.result, dtype=float)
            except ValueError:
                advice = "The numbers are right. Join them into one array, as np.append does."
                raise NotRight(advice) from None

    def _try(self, function: Solver, case: Case) -> Trial:
        return Trial(function, case, self.right, self.may_change)

    def misses(self, given: list[Array], wanted: list[Array], blur: float = 0) -> list[list[int]]:
        """For each case, the places at which the two results differ."""
        sizes = abs(np.concatenate([[], *wanted]))
        # Where every result is tiny, as a likelihood is, a fixed tolerance would let 0 pass.
        scale = min(1, sizes[np.isfinite(sizes)].max(initial=0)) or 1
        within = (ROUNDING_ERROR * scale if self.within is None else self.within) + blur * scale
        fraction = self.fraction + ROUNDING_ERROR + blur
        pairs = zip(given, wanted, strict=True)
        return [differing(one, right, within + fraction * abs(right)) for one, right in pairs]

    def _why_not(self, trials: list[Trial], given: list[Array], wanted: list[Array]) -> NotRight:
        def is_like(solver: Solver) -> bool:
            return not any(
                self.misses([one], results_of(solver, [trial.case]), NEARLY)[0]
                for one, trial in zip(given, trials, strict=True)
            )

        if not any(self.misses(given, wanted, NEARLY)):
            return NotRight(slips=[Slip.INEXACT])
        if slips := [slip for slip, mistake in self.wrong_functions() if is_like(mistake)]:
            return NotRight(slips=slips)
        misses = self.misses(given, wanted)
        wrong = [at for at, places in enumerate(misses) if places]
        # An overflow is the cause only if every finite result is right.
        calm = [at for at in wrong if np.isfinite(given[at]).all() or _has_nan(trials[at].case)]
        if not calm and len(wrong) < len(trials):
            return NotRight(slips=[Slip.OVERFLOW])
        at = (calm or wrong)[0]
        account, size = trials[at].account(), given[at].size
        if size != wanted[at].size:
            return NotRight(wrong_count(self.labels, wanted[at].size, size), account)
        where = f"Look again at {numbered(misses[at])}." if size > 1 else ""
        return NotRight(account, where, unexplained=given[at].tolist())


@lru_cache
def _drawn(inputs: Solver, name: str, use: str) -> Inputs:
    """A lone argument needs no tuple round it."""
    return [case if isinstance(case, tuple) else (case,) for case in inputs(Draws(name, use))]


def _has_nan(case: Case) -> bool:
    return any(isinstance(one, float) and np.isnan(one) for one in entries(case))


def result_of(solver: Solver, case: Case) -> Any:
    """What a right or a wrong solver gives. It may overflow, or change its arguments."""
    with np.errstate(all="ignore"):
        return solver(*copy.deepcopy(case))


def results_of(solver: Solver, cases: Inputs) -> list[Array]:
    return [flat(result_of(solver, case)) for case in cases]
