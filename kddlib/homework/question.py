"""What a question is: a function from a student's numbers to an Ask."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from typing import Any

import numpy as np

from kddlib.homework.kinds import ChoiceAnswer, FunctionAnswer, NumberAnswer
from kddlib.homework.kinds.function import Inputs
from kddlib.homework.kinds.trial import Case, Solver
from kddlib.homework.problem import Draws
from kddlib.homework.values import flat, plain

__all__ = ["Ask", "Inputs", "Question", "Solver", "each", "flat", "plain", "question"]

Mistakes = Mapping[Any, Any]
GENERAL_HINTS = [
    "Go through the question one step at a time, and write each step down.",
    "Compare each of your steps with the lesson. Look carefully at every plus and minus sign.",
]


class Ask:
    """A question with its numbers filled in. docs/homework.md explains each argument."""

    #: What knows the right answer and the mistakes, and judges what a student gives.
    kind: NumberAnswer | FunctionAnswer | ChoiceAnswer

    def __init__(
        self,
        text: str,
        answer: Any,
        mistakes: Mistakes | None = None,
        hints: Sequence[str] = (),
        working: str = "",
        labels: Sequence[str] = (),
        inputs: Callable[[Draws], Inputs] | None = None,
        *,
        decimals: int | None = None,
        within: float | None = None,
        fraction: float = 0,
        strict: bool = False,
        idle: Sequence[Case] = (),
        may_overflow: bool = True,
        may_change: Sequence[str] = (),
        choices: Mapping[str, str] | None = None,
        shuffle: bool = True,
    ) -> None:
        if callable(answer) != callable(inputs):
            raise ValueError("A function as the answer goes with inputs=lambda draw: [...].")
        if isinstance(hints, str) or isinstance(labels, str):
            raise ValueError('Give the hints and the labels as lists: ["The first.", ...].')
        if decimals is not None:
            if within is not None or not isinstance(decimals, int) or decimals < 0:
                raise ValueError("Give `decimals` as a whole number from 0 up, without `within`.")
            within = 10**-decimals / 2
            if "decimal" not in text and "whole number" not in text:
                places = f"{decimals} decimal place{'' if decimals == 1 else 's'}"
                text += f" Round to {places if decimals else 'a whole number'}."
        self.text, self.answer, self.working, self.labels = text, answer, working, labels
        self.mistakes, self.hints = mistakes or {}, hints or GENERAL_HINTS
        if choices is not None:
            if mistakes:
                raise ValueError("With `choices`, leave out `mistakes`: each option has a reason.")
            self.kind = ChoiceAnswer(answer, choices, shuffle)
            self.working = working or choices[answer]
        elif inputs:
            self.kind = FunctionAnswer(
                answer,
                self.mistakes,
                labels,
                inputs,
                idle,
                within,
                fraction,
                may_overflow,
                may_change,
            )
        else:
            self.kind = NumberAnswer(answer, self.mistakes, labels, within, fraction, strict)

    def __str__(self) -> str:
        """The question as a student reads it, with any options."""
        options = self.kind.options if isinstance(self.kind, ChoiceAnswer) else {}
        return "\n".join([self.text, *(f"{letter}. {text}" for letter, text in options.items())])

    @property
    def is_function(self) -> bool:
        return isinstance(self.kind, FunctionAnswer)

    @property
    def solution(self) -> Any:
        """What a student types to be right."""
        return self.kind.letter if isinstance(self.kind, ChoiceAnswer) else self.answer

    def judge(self, answer: Any, name: str = "", grading: bool = False) -> None:
        """Raise NotRight unless `answer` is right.

        A function's cases are drawn from the question's `name`. In grading it meets more of them.
        """
        if not isinstance(self.kind, FunctionAnswer):
            return self.kind.judge(answer)
        trials = self.kind.judge(answer, self.kind.cases(name, unseen=grading))
        if not grading:
            self.kind.require_arrays(trials)

    def hidden_mistakes(self) -> list[str]:
        """The mistakes whose numbers cannot be told from the right answer."""
        return self.kind.hidden_mistakes() if isinstance(self.kind, NumberAnswer) else []


#: It gets a Draws, or else the numbers that it shares with other questions.
Question = Callable[[Any], Ask]


def question(function: Question) -> Question:
    """Declare a question, under the name of `function`."""

    @wraps(function)
    def checked(numbers: Any) -> Ask:
        # A known mistake may well overflow.
        with np.errstate(all="ignore"):
            ask = function(numbers)
        if not isinstance(ask, Ask):
            raise TypeError(f"The question {function.__name__} must end with `return Ask(...)`.")
        if isinstance(ask.kind, ChoiceAnswer):
            # The order never depends on the wording, which may be mended after it is handed out.
            ask.kind.shuffle(numbers if isinstance(numbers, Draws) else Draws(function.__name__))
        return ask

    return checked


def each(wrong: Mistakes, solver: Solver, part: str) -> Mistakes:
    """`solver` with each wrong function in place of one of its parts."""
    return {slip: partial(solver, **{part: one}) for slip, one in wrong.items()}
