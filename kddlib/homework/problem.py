"""A student's numbers, and the hash that they are drawn from.

Saved answers are right only for the numbers they were worked on. So what an ID and a term give,
here and in each sheet's `draw` functions, must never change. New numbers need a new homework name.
"""

import hashlib
import itertools
import json
import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.models.inputs import Array, with_dummy


def canonical(word: str | int) -> str:
    """An ID or a term's word without case, spaces, invisible marks or a number's leading zeros."""
    if not isinstance(word, str | int):
        raise ValueError(f'Write an ID or a term as text in quotes, such as "s1001", not {word!r}.')
    letters = unicodedata.normalize("NFKC", str(word)).casefold()
    text = "".join(letter for letter in letters if letter.isprintable() and letter != " ")
    return str(int(text)) if text.isdecimal() else text


class Draws:
    """Whole numbers that depend only on some words, not on any library's random stream."""

    def __init__(self, *words: str) -> None:
        self._words, self._calls = words, itertools.count()

    def integers(self, low: int, high: int, *shape: int) -> Any:
        """From `low` to `high`, both included: one int, or with a shape an array of floats."""
        if low % 1 or high % 1 or low > high:
            raise ValueError("Give whole numbers, the lower first. Divide afterwards for decimals.")
        message = json.dumps([*self._words, next(self._calls)]).encode()
        stream = hashlib.shake_256(message).digest(4 * math.prod(shape))
        steps = np.frombuffer(stream, "<u4") % (high - low + 1)
        return (low + steps.astype(float)).reshape(shape) if shape else low + int(steps[0])

    def quarters(self, low: int, high: int, *shape: int) -> Any:
        """Fractions, which show up code that rounds, yet add and multiply exactly."""
        return self.integers(4 * low, 4 * high, *shape) / 4

    def choice(self, *options: Any) -> Any:
        if len(options) < 2:
            raise ValueError(
                "Give the options one by one: draw.choice(a, b) or draw.choice(*list)."
            )
        return options[self.integers(0, len(options) - 1)]

    def shuffled(self, options: Iterable[Any]) -> list[Any]:
        left = list(options)
        return [left.pop(self.integers(0, last)) for last in reversed(range(len(left)))]


@dataclass(frozen=True)
class Problem:
    #: The few tuples to work by hand.
    table: Dataset
    #: The larger set for the experiment. A sheet with no experiment has the table here too.
    data: Dataset
    #: The starting weights, bias last, and the learning rate, if the work by hand needs them.
    w: tuple[float, ...] = ()
    eta: float = 0

    @property
    def X(self) -> Array:
        """The table's attributes, with a last column of ones."""
        return with_dummy(self.table.X)

    @property
    def y(self) -> Array:
        return self.table.y

    def __str__(self) -> str:
        # In the lessons x₁ is the first tuple, so two attributes are called A and B.
        rows = [["i", *(["x"] if self.table.X.shape[1] == 1 else ["A", "B"]), "y"]]
        for i, values in enumerate(np.column_stack([self.table.X, self.y]), 1):
            rows.append([f"{value:g}" for value in (i, *values)])
        lines = ["".join(f"{cell:>6}" for cell in row) for row in rows]
        return "\n".join([*lines, self._weights_in_words()] if self.w else lines)

    def _weights_in_words(self) -> str:
        weights = [f"{weight:g}" for weight in self.w]
        if len(weights) == 2:
            sentence = f"The line has the slope w = {weights[0]} and the bias b = {weights[1]}."
        else:
            sentence = f"The weights of A, B and the bias are w = ({', '.join(weights)})."
        return f"{sentence} The learning rate is η = {self.eta:g}." if self.eta else sentence
