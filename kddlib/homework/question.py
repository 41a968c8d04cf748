"""What a question is: its right answer, and the wrong ones that a check can name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kddlib.homework.problem import Draws, Problem
from kddlib.homework.slips import Slip
from kddlib.models.inputs import Array

Case = tuple[Any, ...]
Inputs = list[Case]
Solver = Callable[..., Any]
Mistakes = Sequence[tuple[Slip, Solver]]


@dataclass(frozen=True)
class Question:
    #: Gives the right answer. Its parameters have the names that the notebook gives to those of
    #: the student's function.
    solve: Solver
    #: What the answer consists of, in words.
    form: str
    #: Wrong versions of `solve`, each with the slip that it makes.
    mistakes: Mistakes = ()
    #: Draws the arguments to try a student's function on. Without it, the answer is a value and
    #: the one input is the student's Problem.
    inputs: Callable[[Draws], Inputs] | None = None
    #: An answer may be off by `within` plus the `fraction` of the right answer.
    within: float = 0.001
    fraction: float = 1e-6
    #: Whether an answer that is near enough still fails if it is a mistake's, to three decimals.
    strict: bool = False
    #: Whether the function ends its result with a count, as in `return w, steps`.
    counts: bool = False
    #: Whether a right result counts if something overflowed on the way to it.
    may_overflow: bool = True
    #: The arguments that a student's function may change in place.
    may_change: Sequence[str] = ()
    #: What to say of a wrong answer that no slip explains, in place of the general hints.
    advice: str = ""

    def misses(self, given: Array, wanted: Array, slack: float = 1) -> list[int]:
        """The places at which two answers differ: all of them, if their lengths do."""
        if given.size != wanted.size:
            return list(range(max(given.size, wanted.size)))
        near = np.isclose(given, wanted, slack * self.fraction, slack * self.within, equal_nan=True)
        return [int(place) for place in np.flatnonzero(~near)]


@dataclass(frozen=True)
class Part:
    """Questions that share one table of numbers."""

    draw: Callable[[Draws], Problem]
    questions: dict[str, Question]


def entries(answer: Any) -> list[Any]:
    """Every entry of `answer`, in order, however it is nested."""
    if isinstance(answer, list | tuple):
        return [entry for part in answer for entry in entries(part)]
    return list(np.ravel(answer).tolist())


def answer_of(solver: Solver, case: Case) -> Array:
    """What a right or a wrong solver gives, as a flat array. A wrong one may well overflow."""
    with np.errstate(all="ignore"):
        return np.array(entries(solver(*case)), dtype=float)
