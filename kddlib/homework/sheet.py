"""One student's copy of one homework: what the notebook's `hw` is."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from kddlib.homework import linear, logistic, one_lecture, perceptron
from kddlib.homework.feedback import judge_function, judge_value, require_arrays
from kddlib.homework.problem import Draws, Problem, canonical
from kddlib.homework.question import Inputs, Part, Question
from kddlib.homework.verdicts import NotAttempted, NotRight, WrongID

HOMEWORKS = {
    "00_one_lecture": one_lecture.PARTS,
    "01_linear_regression": [Part(linear.draw, linear.QUESTIONS)],
    "02_perceptron": [Part(perceptron.draw, perceptron.QUESTIONS)],
    "03_logistic_regression": [Part(logistic.draw, logistic.QUESTIONS)],
}
PRACTICE = "practice"
#: In a grading run, this variable holds the IDs of whoever handed the work in, one a line.
SENDER_IDS = "KDDLIB_SENDER_IDS"
NO_ID = "Type your student ID at the top, then run the cells again to get your own numbers."


class Sheet:
    """The numbers that `student` gets in `term`, and the checks on their answers."""

    def __init__(self, name: str, student: str | int, term: str) -> None:
        if name not in HOMEWORKS:
            raise ValueError(f"There is no homework {name!r}. Choose from {', '.join(HOMEWORKS)}.")
        self._sender = [canonical(one) for one in _sender_ids()]
        self.student = canonical(student) or next(iter(self._sender), "")
        self.term = canonical(term)
        draws = Draws(name, self.term, self.student)
        self.problems = [part.draw(draws) for part in HOMEWORKS[name]]
        self.problem = self.problems[0]
        self._questions = {
            key: (question, problem)
            for part, problem in zip(HOMEWORKS[name], self.problems, strict=True)
            for key, question in part.questions.items()
        }

    def show(self, part: int = 1) -> None:
        """Print the problem to work by hand."""
        term = "practice numbers" if self.term == PRACTICE else f"term {self.term}"
        print(f"For {self.student}, {term}:\n{self.problems[part - 1]}" if self.student else NO_ID)

    def check(self, name: str, answer: Any) -> None:
        """Print whether the answer is right, or else its likely mistake."""
        try:
            self._check(name, answer)
        except NotRight as reason:
            print(f"{name}: {reason.label}. {reason}")
        else:
            print(f"{name}: right.")

    def ready(self, name: str, function: Any) -> bool:
        """Whether to open an explorer: the function is attempted, and this is no grading run."""
        if self._sender:
            return False
        try:
            self._check(name, function)
        except NotAttempted:
            print(f"{name}: not attempted yet. Write it, then run this cell to see it at work.")
            return False
        except NotRight:
            pass  # Watching a wrong function is a good way to find what is wrong with it.
        return True

    def grade(self, name: str, answer: Any) -> None:
        """Raise unless the answer earns its points. A function meets inputs it has not seen."""
        question, _ = self._question(name)
        if question.inputs:
            seen, unseen = (_cases(question.inputs, name, word) for word in ("check", "grade"))
            judge_function(question, answer, seen + unseen)
        else:
            self.confirm_id()
            self._check(name, answer)

    def confirm_id(self) -> None:
        """In a grading run, raise unless the numbers are those of whoever handed the work in."""
        if self._sender and self.student not in self._sender:
            sender = self._sender[0]
            raise WrongID(f"The notebook has the ID {self.student} but came from {sender}.")

    def _question(self, name: str) -> tuple[Question, Problem]:
        if name not in self._questions:
            raise ValueError(f"No question {name!r}. Choose from {', '.join(self._questions)}.")
        return self._questions[name]

    def _check(self, name: str, answer: Any) -> None:
        question, problem = self._question(name)
        if question.inputs:
            cases = _cases(question.inputs, name, "check")
            require_arrays(question, judge_function(question, answer, cases))
        elif self.student:
            judge_value(question, answer, problem)
        else:
            raise NotAttempted(NO_ID)


@cache
def _cases(draw: Callable[[Draws], Inputs], *words: str) -> Inputs:
    return draw(Draws(*words))


def _sender_ids() -> list[str]:
    # nbgrader's own autograde runs a notebook in autograded/ID/NAME.
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return os.environ.get(SENDER_IDS, Path.cwd().parent.name).splitlines()
    return []
