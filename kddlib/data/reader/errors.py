"""What the reader says where a file is too large, or ambiguous."""

import json
from collections.abc import Sequence

from kddlib.models.inputs import DataError

MAX_BYTES = 50_000_000
MAX_COLUMNS = 200
MAX_ROWS = 1_000_000


class Question(str):
    """A note or an error message that ends with the keywords that would settle it.

    The file chooser shows only `text`, and a button for each choice.
    """

    text: str
    #: Each is an answer in plain words, then the keyword of `load` and the value that give it.
    choices: Sequence[tuple[str, str, object]]


def ask(text: str, *choices: tuple[str, str, object]) -> Question:
    ways = []
    for answer, option, value in choices:
        code = value if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
        ways.append(f"{option}={code}" + f" ({answer})" * (answer != value))
    question = Question(f"{text} Pass {' or '.join(ways)}.")
    question.text, question.choices = text, choices
    return question


def listed(labels: Sequence[str], most: int = 10) -> str:
    return ", ".join(f'"{label}"' for label in labels[:most]) + (", …" * (len(labels) > most))


def check_bytes(size: int, what: str = "This file") -> None:
    if size > MAX_BYTES:
        raise DataError(f"{what} is over the limit of {MAX_BYTES // 10**6} MB. Save a part of it.")


def check_shape(rows: int, columns: int, what: str = "This table") -> None:
    for size, limit, things in ((columns, MAX_COLUMNS, "columns"), (rows, MAX_ROWS, "rows")):
        if size > limit:
            raise DataError(f"{what} is over the limit of {limit:,} {things}. Use a part of it.")
