"""One student's copy of one homework: what the notebook's `hw` is."""

import os
from pathlib import Path
from typing import Any

from kddlib.homework import linear, logistic, perceptron
from kddlib.homework.feedback import NotAttempted, NotRight, judge
from kddlib.homework.problem import Draws, canonical
from kddlib.homework.question import Question

HOMEWORKS = {
    "01_linear_regression": (linear.draw, linear.QUESTIONS),
    "02_perceptron": (perceptron.draw, perceptron.QUESTIONS),
    "03_logistic_regression": (logistic.draw, logistic.QUESTIONS),
}
NO_ID = "Type your student ID at the top, then run the cells again to get your own numbers."


class WrongID(Exception):
    """The ID in a notebook is not that of the student who handed it in."""


class Sheet:
    """The numbers that `student` gets in `term`, and the checks on their answers."""

    def __init__(self, name: str, student: str | int, term: str) -> None:
        if name not in HOMEWORKS:
            raise ValueError(f"There is no homework {name!r}. Choose from {', '.join(HOMEWORKS)}.")
        # nbgrader runs a submission in autograded/ID/NAME, and the student does not pick that ID.
        grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        self._sender = canonical(Path.cwd().parent.name) if grading else None
        self.student, self.term = canonical(student) or self._sender or "", canonical(term)
        draw, self._questions = HOMEWORKS[name]
        self.problem = draw(Draws(name, self.term, self.student))

    def show(self) -> None:
        """Print the problem to work by hand."""
        print(f"For {self.student}, term {self.term}:\n{self.problem}" if self.student else NO_ID)

    def check(self, name: str, answer: Any) -> None:
        """Print whether the answer is right, or else its likely mistake."""
        try:
            self._judge(name, answer, "check")
        except NotAttempted as reason:
            print(f"{name}: not attempted yet. {reason}")
        except NotRight as reason:
            print(f"{name}: not right yet. {reason}")
        else:
            print(f"{name}: right.")

    def ready(self, name: str, function: Any) -> bool:
        """Whether to open an explorer: the function is attempted, and this is no grading run."""
        try:
            self._judge(name, function, "check")
        except NotAttempted:
            print(f"{name}: not attempted yet. The explorer opens here once you have written it.")
            return False
        except NotRight:
            pass  # Watching a wrong function is a good way to find what is wrong with it.
        return self._sender is None

    def grade(self, name: str, answer: Any) -> None:
        """Raise unless the answer earns its points. A function meets inputs it has not seen."""
        if self._question(name).inputs is None:
            self.confirm_id()
        self._judge(name, answer, "check", "grade")

    def confirm_id(self) -> None:
        """In a grading run, raise unless the numbers are those of whoever handed the work in."""
        if self._sender not in (None, self.student):
            raise WrongID(f"The notebook has the ID {self.student} but came from {self._sender}.")

    def _question(self, name: str) -> Question:
        if name not in self._questions:
            raise ValueError(f"No question {name!r}. Choose from {', '.join(self._questions)}.")
        return self._questions[name]

    def _judge(self, name: str, answer: Any, *rounds: str) -> None:
        question = self._question(name)
        if question.inputs:
            cases = [case for word in rounds for case in question.inputs(Draws(name, word))]
        elif self.student:
            cases = [(self.problem,)]
        else:
            raise NotAttempted(NO_ID)
        judge(question, answer, cases)
