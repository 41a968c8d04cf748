"""An answer that is one of a few options."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from kddlib.homework.problem import Draws
from kddlib.homework.values import is_blank
from kddlib.homework.verdicts import NotAttempted, NotRight


@dataclass
class ChoiceAnswer:
    #: The text of the right option.
    right: str
    #: The text of each option, in the order that is shown, and why it is right or wrong.
    reasons: Mapping[str, str]
    may_shuffle: bool

    def __post_init__(self) -> None:
        is_worded = isinstance(self.reasons, Mapping) and all(
            isinstance(text, str) for pair in self.reasons.items() for text in pair
        )
        if not is_worded or not 2 <= len(self.reasons) <= len(ascii_uppercase):
            raise ValueError('Give 2 to 26 choices, as text: {"an option": "its reason", ...}.')
        if not isinstance(self.right, str) or self.right not in self.reasons:
            raise ValueError(f"The answer {self.right!r} must be the text of one of the choices.")

    @property
    def options(self) -> dict[str, str]:
        """The text of each option, by its letter."""
        return dict(zip(ascii_uppercase, self.reasons, strict=False))

    @property
    def letter(self) -> str:
        """The right option's letter."""
        return ascii_uppercase[list(self.reasons).index(self.right)]

    def shuffle(self, draws: Draws) -> None:
        if self.may_shuffle:
            self.reasons = dict(draws.shuffled(self.reasons.items()))

    def judge(self, answer: Any) -> None:
        """Raise NotRight unless `answer` is the right option's letter, or its text."""
        if is_blank(answer) or (isinstance(answer, str) and not answer.strip()):
            raise NotAttempted('Replace the ... with a letter in quotes, such as "A".')
        typed = answer if isinstance(answer, str) else ""
        chosen = self.options.get(typed.strip(" .()").upper(), typed)
        if chosen not in self.reasons:
            raise NotRight(f'Give one letter from A to {max(self.options)} in quotes, such as "A".')
        if chosen != self.right:
            raise NotRight(slips=[self.reasons[chosen]])
