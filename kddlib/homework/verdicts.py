"""The reasons why an answer earns nothing. Each message is a sentence for the student."""

from typing import Any


class NotRight(Exception):
    label = "not right yet"

    def __init__(self, *details: str, slips: Any = (), unexplained: Any = None) -> None:
        #: Unlike the details, these hold nothing of the student's, so feedback may quote them.
        self.slips = list(dict.fromkeys(slips))
        #: The wrong numbers, if nothing accounts for them, so that a hint is called for.
        self.unexplained = unexplained
        super().__init__("\n".join(filter(None, ["\nOr else: ".join(self.slips), *details])))


class NotAttempted(NotRight):
    label = "not attempted yet"


class Unfinished(NotAttempted):
    label = "unfinished"


class FaultyQuestion(NotRight):
    """The question has no answer for this student's numbers. Grading leaves it to a person."""

    label = "cannot be checked"


class WrongID(Exception):
    """The ID in a notebook is not that of the student who handed it in."""
