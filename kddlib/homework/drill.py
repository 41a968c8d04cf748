"""A question as a drill. Python draws the numbers and judges; view/practice.js shows them."""

import secrets
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from kddlib.homework.bundled import DRILLS, drill_named, version, with_numbers
from kddlib.homework.kinds import ChoiceAnswer
from kddlib.homework.problem import Draws
from kddlib.homework.question import Ask, Question, flat, plain
from kddlib.homework.values import number_in
from kddlib.homework.verdicts import NotAttempted, NotRight
from kddlib.live.live import Live, Message

#: The mixed practice asks this many other questions before it repeats one.
PAUSE = 4
# A page makes every drill anew at each run. An author's own question may have changed meanwhile.
_bundled_version = lru_cache(version)


class Drill(Live):
    kind = "practice"

    def __init__(self, name: str, question: Question, word: str = "first") -> None:
        self.name, self._topic, self._question = f"drill on {name}", name, question
        # The first numbers are always the same, as in a saved notebook or on a page not yet live.
        self._draw(word)
        super().__init__()

    def state(self) -> str:
        return self._word

    def restore(self, state: str) -> None:
        self._draw(state)

    def words(self) -> str:
        return str(self._ask)

    def opening(self) -> Message:
        ask = self._ask
        options = ask.kind.options if isinstance(ask.kind, ChoiceAnswer) else {}
        working = f"The answer is {ask.solution}. {ask.working}" if options else ask.working
        return super().opening() | {
            "topic": self._topic,
            "word": self._word,
            "text": ask.text,
            "options": options,
            "boxes": 0 if options else flat(ask.answer).size,
            "labels": list(ask.labels),
            "hints": list(ask.hints),
            "working": working or f"The answer is {plain(ask.answer)}.",
        }

    def answer(self, request: Message) -> Message:
        if "typed" in request:
            return _judged(self._ask, request["typed"])
        before = str(self._ask)
        # A question may have only a few forms, or just one.
        for _ in range(20):
            if request.get("new") and str(self._ask) == before:
                self._draw(secrets.token_hex(8))
        return self.opening()

    def _draw(self, word: str) -> None:
        is_bundled = self._question in DRILLS.values()
        ask = (_bundled_version if is_bundled else version)(self._question, word)
        if ask.is_function:
            raise ValueError("A drill takes numbers. Ask for a function on a sheet, with hw.add.")
        self._word, self._ask = word, ask


class MixedDrill(Drill):
    """All the bundled drills in turn. The view says how this browser has answered them."""

    def __init__(self) -> None:
        super().__init__(*next(iter(DRILLS.items())), word="mixed")
        self.name = "mixed practice"
        self._recent: deque[str] = deque(maxlen=PAUSE)

    def state(self) -> str:
        return f"{self._topic} {self._word}"

    def restore(self, state: str) -> None:
        topic, word = state.split()
        self._question, self._topic = drill_named(topic), topic
        self._draw(word)

    def words(self) -> str:
        return "This box asks questions from all three lessons."

    def opening(self) -> Message:
        return super().opening() | {"mixed": True}

    def answer(self, request: Message) -> Message:
        if request.get("moveOn"):
            self._recent.append(self._topic)
        if topic := request.get("topic") or self._weakest(request.get("attempts")):
            self.restore(f"{topic} {secrets.token_hex(8)}")
        return super().answer(request)

    def _weakest(self, attempts: list[Message] | None) -> str | None:
        """Last answered wrongly, then never tried, then right. Equals alternate their lessons."""
        if attempts is None:
            return None
        lessons = [topic.partition(".")[0] for topic in self._recent]

        def strength(topic: str) -> tuple[float, ...]:
            rights = [attempt["right"] for attempt in attempts if attempt["name"] == topic]
            latest, share = (rights[-1], sum(rights) / len(rights)) if rights else (0.5, 0)
            chance = secrets.randbelow(1000)
            return latest, share, sum(rights), lessons.count(topic.partition(".")[0]), chance

        return min((topic for topic in DRILLS if topic not in self._recent), key=strength)


def _judged(ask: Ask, typed: list[str]) -> Message:
    """`counts` is false if nothing was answered yet, as when a box is empty or holds a typo."""
    is_choice = isinstance(ask.kind, ChoiceAnswer)
    try:
        ask.judge(typed[0] if is_choice else [entry or None for entry in typed])
    except NotRight as reason:
        counts = not isinstance(reason, NotAttempted) and (is_choice or _are_numbers(typed))
        verdict = f"{reason.label.capitalize()}. {reason}"
        hint = bool(reason.unexplained)
        return {"verdict": verdict, "right": False, "hint": hint, "counts": counts}
    why = f" {ask.kind.reasons[ask.answer]}" if isinstance(ask.kind, ChoiceAnswer) else ""
    return {"verdict": f"Right.{why}", "right": True}


def _are_numbers(typed: list[str]) -> bool:
    try:
        return bool([number_in(entry) for entry in typed])
    except (ValueError, ArithmeticError):
        return False


def practice(
    question: str | Question | None = None, numbers: Callable[[Draws], Any] | None = None
) -> Drill:
    """A drill on a bundled question, such as "linear.loss", or on one of your own.

    With no question, it mixes all the bundled ones, and starts with those that were missed.
    """
    if question is None:
        return MixedDrill()
    if callable(question):
        return Drill(question.__name__, with_numbers(question, numbers) if numbers else question)
    return Drill(question, drill_named(question))
