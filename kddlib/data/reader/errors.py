"""What the reader says where a file is too large, or ambiguous."""

import json
from collections.abc import Sequence

from kddlib.models.inputs import DataError

MAX_BYTES, MAX_COLUMNS, MAX_ROWS = 50_000_000, 200, 1_000_000
LIMITS = {"MB": MAX_BYTES // 10**6, "columns": MAX_COLUMNS, "rows": MAX_ROWS}
#: An answer in plain words, then the keyword of `load` and the value that give it.
Choice = tuple[str, str, object]


class Question(str):
    """A message that ends with the keywords that settle it. The chooser shows buttons instead."""

    text: str
    choices: Sequence[Choice]


def ask(text: str, *choices: Choice) -> Question:
    ways = []
    for answer, option, value in choices:
        code = value if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
        ways.append(f"{option}={code}" + f" ({answer})" * (answer != value))
    question = Question(f"{text} Pass {' or '.join(ways)}.")
    question.text, question.choices = text, choices
    return question


def listed(labels: Sequence[str], most: int = 10) -> str:
    return ", ".join(f'"{label}"' for label in labels[:most]) + (", …" * (len(labels) > most))


def check_size(what: str = "This table", **sizes: float) -> None:
    for unit, size in sizes.items():
        if size > LIMITS[unit]:
            raise DataError(f"{what} is over the limit of {LIMITS[unit]:,} {unit}. Use part of it.")
