"""What an instructor's questions ask and expect, in a form that two Pythons can compare."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from kddlib.homework import Sheet
from kddlib.homework.kinds import FunctionAnswer, NumberAnswer
from kddlib.homework.kinds.function import results_of

#: For each ID and each question's name: the text that is shown, and the right answer.
Outline = dict[str, dict[str, Any]]


def outline(name: str, term: str, sealed_cells: list[str], students: list[str]) -> Outline:
    found = {}
    for student in students:
        hw = Sheet(name, student, term)
        with redirect_stdout(io.StringIO()):
            for source in sealed_cells:
                exec(source, {"hw": hw})
        found[student] = outline_of(hw)
    return found


def outline_of(hw: Sheet) -> dict[str, Any]:
    return {name: ["\n".join(hw.shown[name]), _answer(hw, name)] for name in hw.own}


def differences(one: Outline, other: Outline) -> Iterator[tuple[str, str]]:
    """Each ID and question for which the text or the answer is not the same in both."""
    for student, questions in one.items():
        for name, (text, answer) in questions.items():
            other_text, other_answer = other[student].get(name, (None, None))
            if text != other_text or not agree(answer, other_answer):
                yield student, name


def agree(one: Any, other: Any) -> bool:
    """Whether two answers are the same, apart from the last digits."""
    if isinstance(one, str) or isinstance(other, str):
        return bool(one == other)
    return len(one) == len(other) and np.allclose(one, other, 1e-7, 1e-12, equal_nan=True)


def _answer(hw: Sheet, name: str) -> Any:
    kind = hw.ask(name).kind
    if isinstance(kind, FunctionAnswer):
        return np.concatenate([[], *results_of(kind.right, kind.cases(name, unseen=True))]).tolist()
    return kind.values.tolist() if isinstance(kind, NumberAnswer) else kind.letter
