"""What a self-check prints."""

from typing import Any

from kddlib.homework.kinds import ChoiceAnswer
from kddlib.homework.question import Ask
from kddlib.homework.verdicts import NotRight


def self_check(ask: Ask, name: str, answer: Any, hinted: list[str] | None = None) -> str:
    """Print "right", or else the likely mistake or a hint. Gives the verdict.

    `hinted` collects the wrong answers that have had a hint, so that each new one gets the next
    hint. Without it, all the hints are printed together.
    """
    try:
        ask.judge(answer, name)
    except NotRight as reason:
        hints = _hints(ask, str(reason.unexplained), hinted) if reason.unexplained else []
        print(f"{name}: {reason.label}.", "\n".join([str(reason), *hints]).strip())
        return reason.label
    print(f"{name}: right.")
    if isinstance(ask.kind, ChoiceAnswer):
        print(ask.kind.reasons[ask.answer])
    return "right"


def _hints(ask: Ask, given: str, hinted: list[str] | None) -> list[str]:
    hints = [f"Hint {at} of {len(ask.hints)}: {hint}" for at, hint in enumerate(ask.hints, 1)]
    if hinted is None:
        return hints
    if hinted[-1:] != [given]:
        hinted.append(given)
    return [hints[(len(hinted) - 1) % len(hints)]]
