"""Judge an answer, and say what is likely wrong with it."""

import copy
import inspect
import io
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from types import FrameType
from typing import Any

import numpy as np

from kddlib.homework.question import Inputs, Question, Slip
from kddlib.models.inputs import Array


class NotRight(Exception):
    """The answer earns nothing yet. The message is a sentence for the student."""


class NotAttempted(NotRight):
    pass


def judge(question: Question, answer: Any, cases: Inputs) -> None:
    """Raise NotRight unless `answer`, a value or a function, is right in every case."""
    overflowed = False
    if question.inputs is None:
        if _blank(answer):
            raise NotAttempted("Replace the ... with your answer when you are ready.")
        results = [answer]
    else:
        results, overflowed = _run(question, answer, cases)
    given = [_numbers(result, question.form) for result in results]

    def misses(slip: Slip | None) -> list[tuple[int, Array]]:
        with np.errstate(all="ignore"):
            wanted = [_numbers(question.solve(*case, slip), question.form) for case in cases]
        return [(i, one) for i, one in enumerate(wanted) if not _close(given[i], one, question)]

    wrong = misses(None)
    if not wrong and (question.may_overflow or not overflowed):
        return
    if hints := [slip.value for slip in question.slips if wrong and not misses(slip)]:
        raise NotRight("\nOr else: ".join(hints))
    if overflowed and Slip.OVERFLOW in question.slips:
        raise NotRight(Slip.OVERFLOW.value)
    if Slip.OFF_BY_ONE in question.slips and all(_miscounted(given[i], one) for i, one in wrong):
        raise NotRight(Slip.OFF_BY_ONE.value)
    first, wanted = wrong[0]
    if given[first].size != wanted.size:
        hint = f"Give {question.form}. That is {wanted.size} in all, not {given[first].size}."
    elif question.advice:
        hint = question.advice
    elif _close(given[first], wanted, question, slack=4):
        hint = "This is close. Check the last digits, and round only at the end."
    else:
        hint = "This is not a mistake that the check knows. Go through it one step at a time."
    if question.inputs:
        named = _named(question, cases[first]).items()
        arguments = ", ".join(f"{name}={_plain(value)}" for name, value in named)
        hint += f"\nFor {arguments}\nyour function gave {_plain(results[first])}."
    raise NotRight(hint)


def _named(question: Question, case: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(inspect.signature(question.solve).parameters, case, strict=False))


def _plain(value: Any) -> Any:
    """`value` in the same shape, with Python's own numbers, rounded for reading."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    return round(value, 4) if isinstance(value, float) else value


def _blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple):
        return all(map(_blank, answer))
    return answer is None or answer is ...


def _numbers(answer: Any, form: str) -> Array:
    """Every number in `answer`, in order, however it is nested."""
    if isinstance(answer, list | tuple) and answer:
        return np.concatenate([_numbers(part, form) for part in answer])
    try:
        return np.array([float(number) for number in np.ravel(answer)])
    except (TypeError, ValueError, OverflowError):
        raise NotRight(f"Give {form}. {answer!r:.60} is not a number.") from None


def _close(given: Array, wanted: Array, question: Question, slack: float = 1) -> bool:
    return given.size == wanted.size and np.allclose(
        given, wanted, rtol=slack * question.fraction, atol=slack * question.within
    )


def _miscounted(given: Array, wanted: Array) -> bool:
    """Whether the count at the end is off by one, and the weights by one small step at most."""
    return (
        given.size == wanted.size
        and abs(given[-1] - wanted[-1]) == 1
        and np.allclose(given[:-1], wanted[:-1], atol=0.01)
    )


def _run(question: Question, function: Any, cases: Inputs) -> tuple[list[Any], bool]:
    """The function's result in each case, and whether anything overflowed."""
    if not callable(function):
        raise NotRight("This question needs a function. Run the cell that defines it again.")
    copies = [copy.deepcopy(case) for case in cases]
    # nbgrader gives no points to a cell that writes to stderr, even one that passes.
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        redirect_stderr(io.StringIO()),
        np.errstate(all="warn", under="ignore"),
    ):
        results = [_call(function, case) for case in copies]
    if _blank(results):
        raise NotAttempted("The function returns nothing so far. Fill it in when you are ready.")
    for case, used in zip(cases, copies, strict=True):
        for (name, before), after in zip(_named(question, case).items(), used, strict=True):
            if name not in question.may_change and not np.array_equal(before, after):
                raise NotRight(f"Your function changes the caller's {name}. Work on a copy.")
    signs = ("overflow", "divide by zero")
    return results, any(str(warning.message).startswith(signs) for warning in caught or ())


def _call(function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
    modules: set[str] = set()

    # Watching the calls finds a borrowed solver under any name and behind any wrapper.
    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call":
            modules.add(frame.f_globals.get("__name__", ""))

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = function(*case)
    except NotImplementedError:
        result = None
    except OverflowError:
        raise NotRight(Slip.OVERFLOW.value) from None
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[1:2]
        line = "".join(f"\nLine {frame.lineno}: {frame.line}" for frame in place)
        raise NotRight(f"Your function raised {type(error).__name__}: {error}{line}") from None
    finally:
        sys.setprofile(previous)
    if any(module.startswith(("kddlib.models", "kddlib.homework")) for module in modules):
        raise NotRight("This calls kddlib's own code. Write the steps yourself, with NumPy.")
    return result
