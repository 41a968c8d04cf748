"""The reasons why an answer earns nothing. Each message is a sentence for the student."""

from kddlib.homework.slips import Slip


class NotRight(Exception):
    label = "not right yet"

    def __init__(self, *reasons: Slip | str) -> None:
        #: Unlike the message, these hold nothing of the student's, so feedback may quote them.
        self.slips = [reason for reason in reasons if isinstance(reason, Slip)]
        hints = "\nOr else: ".join(slip.value for slip in self.slips)
        details = [reason for reason in reasons if isinstance(reason, str)]
        super().__init__("\n".join(filter(None, [hints, *details])))


class NotAttempted(NotRight):
    label = "not attempted yet"


class Unfinished(NotAttempted):
    label = "unfinished"


class WrongID(Exception):
    """The ID in a notebook is not that of the student who handed it in."""
