"""One student's copy of one homework: what the notebook's `hw` is."""

import base64
import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import cache, partial
from itertools import takewhile
from typing import Any, ClassVar

import numpy as np

import kddlib
from kddlib.homework import linear, logistic, one_lecture, perceptron
from kddlib.homework.feedback import self_check
from kddlib.homework.problem import Draws, canonical
from kddlib.homework.question import Ask, Question, plain, question
from kddlib.homework.verdicts import NotAttempted, NotRight, WrongID
from kddlib.live.student import parsed

#: For each part of a bundled sheet, what draws its table, and the questions that share it.
HOMEWORKS: dict[str, dict[Any, list[Question]]] = {
    "00_one_lecture": one_lecture.PARTS,
    "01_linear_regression": linear.PARTS,
    "02_perceptron": perceptron.PARTS,
    "03_logistic_regression": logistic.PARTS,
}
#: What a cell of questions sees, beside `hw`.
GIVEN: dict[str, Any] = {"np": np, "kdd": kddlib, "question": question, "Ask": Ask, "plain": plain}
PRACTICE = "practice"
NO_ID = "Type your student ID at the top, then run the cells again to get your own numbers."


class Sheet:
    """The numbers that `student` gets in `term`, and the checks on their answers."""

    #: The IDs of whoever handed the work in. Outside grading there are none.
    _sender: ClassVar[list[str]] = []

    @classmethod
    def grade_for(cls, ids: Sequence[str]) -> None:
        """Make this process a grading run. The grader calls it before a notebook's first cell."""
        cls._sender = [*map(canonical, ids)]

    def __init__(self, name: str, student: str | int, term: str) -> None:
        self.name, self.term = name, canonical(term)
        self.student = canonical(student) or next(iter(self._sender), "")
        #: What the last check of each question said: "right", "unfinished" and so on.
        self.verdicts: dict[str, str] = {}
        #: For each question, the wrong answers that have had a hint.
        self.hinted: dict[str, list[str]] = {}
        #: The texts that were printed to put each question, such as its table.
        self.shown: dict[str, list[str]] = {}
        #: Each is worked out when it is first needed, as an experiment's answer takes a while.
        self._asks: dict[str, Callable[[], Ask]] = {}
        #: The instructor's own questions, each with its points if they were given.
        self.own: dict[str, float | None] = {}
        #: The names that each sealed cell left, in the order in which the cells first ran.
        self._names_after = {"": GIVEN | {"hw": self}}
        self.problems = []
        draws = Draws(name, self.term, self.student)
        for draw, questions in HOMEWORKS.get(name, {}).items():
            self.problems.append(draw(draws))
            self.problem = self.problems[0]
            self._asks |= {q.__name__: cache(partial(q, self.problems[-1])) for q in questions}

    @property
    def questions(self) -> list[str]:
        """The names of the bundled questions, and of those that were added so far."""
        return [*self._asks]

    def add(
        self,
        *questions: Question,
        numbers: Callable[[Draws], Any] | None = None,
        points: float | None = None,
    ) -> None:
        """Ask questions of your own. With `numbers`, they share what it draws, which is shown."""
        lines: list[str] = []
        for one in questions:
            name = one.__name__
            if name in self._asks and name not in self.own:
                raise ValueError(f"This sheet has a question {name} already. Choose another name.")
            # Drawn by name, so that a new question leaves the numbers of the others alone.
            draws = Draws(self.name, self.term, self.student, (numbers or one).__name__)
            drawn = numbers(draws) if numbers else draws
            if numbers and not lines:
                lines.append(str(drawn))
            self._asks[name], self.own[name] = cache(partial(one, drawn)), points
            worth = "" if points is None else f" ({points:g} point{'s' * (points != 1)})"
            text = str(self.ask(name))
            self.shown[name] = [lines[0], text] if numbers else [text]
            lines.append(f"{name}{worth}. {text}")
        print("\n".join(lines) if self.student else NO_ID)

    def unseal(self, sealed: str, from_master: bool = False) -> None:
        """Run a cell of questions, apart from the notebook's names. Grading takes the master's."""
        if self._sender and not from_master:
            return
        # A cell works on a copy of the names above it, so that no later cell changes its values.
        *_, above = takewhile(lambda cell: cell != sealed, self._names_after)
        names = dict(self._names_after[above])
        tree = parsed(base64.b64decode(sealed), "<question>")
        exec(compile(tree, "<question>", "exec"), names)
        self._names_after[sealed] = names

    def show(self, part: int = 1) -> None:
        """Print the problem to work by hand."""
        term = "practice numbers" if self.term == PRACTICE else f"term {self.term}"
        table = str(self.problems[part - 1])
        for one in [*HOMEWORKS[self.name].values()][part - 1]:
            self.shown[one.__name__] = [table]
        print(f"For {self.student}, {term}:\n{table}" if self.student else NO_ID)

    def check(self, name: str, answer: Any) -> None:
        """Print whether the answer is right, or else its likely mistake."""
        if self.student or not self.needs_id(name):
            hinted = self.hinted.setdefault(name, [])
            self.verdicts[name] = self_check(self.ask(name), name, answer, hinted)
        else:
            self.verdicts[name] = NotAttempted.label
            print(f"{name}: {NotAttempted.label}. {NO_ID}")

    def ready(self, name: str, function: Any) -> bool:
        """Whether to open an explorer: the function is attempted, and this is no grading run."""
        if self._sender:
            return False
        try:
            self.ask(name).judge(function, name)
        except NotAttempted:
            print(f"{name}: not attempted yet. Write it, then run this cell to see it at work.")
            return False
        except NotRight:
            pass  # Watching a wrong function is a good way to find what is wrong with it.
        return True

    def grade(self, name: str, answer: Any) -> None:
        """Raise unless the answer earns its points. A function meets inputs it has not seen."""
        is_anothers = self._sender and self.student not in self._sender
        if is_anothers and self.needs_id(name) and not self._suits_the_sender(name, answer):
            self.confirm_id()
        self.ask(name).judge(answer, name, grading=True)

    def confirm_id(self) -> None:
        """In a grading run, raise unless the numbers are those of whoever handed the work in."""
        if self._sender and self.student not in self._sender:
            sender = self._sender[0]
            raise WrongID(f"The notebook has the ID {self.student} but came from {sender}.")

    def ask(self, name: str) -> Ask:
        """The question with this student's numbers, and its answer."""
        if name not in self._asks:
            known = ", ".join(self._asks) or "none so far"
            raise ValueError(
                f"No question {name!r} in {self.name}, which has {known}. "
                "Run the cell that asks it, or all the cells from the top."
            )
        return self._asks[name]()

    #: The masters of release 0.3.0 call it by this name.
    _ask = ask

    def needs_id(self, name: str) -> bool:
        """Whether a question may depend on the ID. The bundled functions do not."""
        return name in self.own or not self.ask(name).is_function

    def _suits_the_sender(self, name: str, answer: Any) -> bool:
        """Whether the sender's ID gives the same question of the instructor's, and this answer."""
        if name not in self.own:
            return False
        senders = Sheet(self.name, self._sender[0], self.term)
        try:
            with redirect_stdout(io.StringIO()):
                for sealed in filter(None, self._names_after):
                    senders.unseal(sealed, from_master=True)
            senders.ask(name).judge(answer, name, grading=True)
        except Exception:
            return False
        return str(senders.ask(name)) == str(self.ask(name))
