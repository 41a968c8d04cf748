"""All that is known of one student's work on one homework. records/ keeps it between runs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kddlib.homework.problem import canonical
from kddtools.course.files import digest, write_json
from kddtools.course.master import Master
from kddtools.course.notebook import cells_if_any

KEPT = [
    "file",
    "ids",
    "versions",
    "notes",
    "work",
    "grader",
    "outcomes",
    "notices",
    "overran",
    "earlier",
]


class Notice(NamedTuple):
    """Something other than a wrong answer that cost points, or may have."""

    #: This goes into the student's feedback, so it holds nothing that their code had a say in.
    text: str
    #: This is for the instructor alone.
    detail: str = ""

    @property
    def as_sentence(self) -> str:
        return self.text[:1].upper() + self.text[1:]


class Doubt(NamedTuple):
    """Why a person has to mark an answer that is usually autograded."""

    #: This goes into the student's feedback. The rest is for the instructor alone.
    reason: str
    #: What the check said in the student's saved outputs, and in grading.
    seen: str
    graded: str
    detail: str = ""


@dataclass
class Outcome:
    """What one answer earned."""

    #: None if a person has to mark the answer.
    score: float | None
    verdict: str
    #: The text that any mark entered by hand is for.
    answer: str
    slips: Sequence[str]
    title: str = ""
    most: float = 0
    #: Why it has no score, if not for being wrong.
    cause: Notice | None = None
    doubt: Doubt | None = None
    #: What a person entered, as the gradebook has it.
    mark: float | None = None
    extra: float | None = None
    comment: str = ""
    #: The last mark that was entered for an answer since replaced.
    earlier: float | None = None

    def __post_init__(self) -> None:
        # A record's file has them as lists.
        self.cause = self.cause and Notice(*self.cause)
        self.doubt = self.doubt and Doubt(*self.doubt)

    @property
    def cause_in_full(self) -> str:
        return f"{self.cause.as_sentence} {self.cause.detail}".strip() if self.cause else ""

    @property
    def is_blank(self) -> bool:
        """An answer whose cell ended in an error also leaves its check with nothing to see."""
        return self.verdict == "not attempted" and not self.cause

    @property
    def waiting(self) -> bool:
        return self.score is None and self.mark is None

    @property
    def points(self) -> float:
        score = self.score if self.mark is None else self.mark
        return (score or 0) + (self.extra or 0)


@dataclass
class Record:
    master: Master
    #: The ID as the gradebook and the folders spell it, and the file that keeps the record.
    student: str
    kept_in: Path
    #: What reports call the student: with a roster, the name and ID as it spells them.
    name: str
    #: The files in submitted/.
    paths: Sequence[Path] = ()

    #: From the LMS: the file's name there, the IDs that this student may type, the digest of each
    #: version that was downloaded, and what was odd about the last.
    file: str = ""
    ids: Sequence[str] = ()
    versions: Sequence[str] = ()
    notes: Sequence[str] = ()

    #: From grading: digests of what was handed in and of what graded it, and what that found.
    work: str = ""
    grader: str = ""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    notices: Sequence[Notice] = ()
    #: The time limit, if a cell was left out.
    overran: int | None = None
    #: Marks and comments that were entered for answers since replaced, oldest first.
    earlier: Sequence[dict[str, Any]] = ()

    #: From the gradebook: nbgrader's facts and late penalty, and the comments on no question.
    about: Sequence[str] = ()
    penalty: float = 0
    remarks: Sequence[str] = ()

    def save(self) -> None:
        write_json(self.kept_in, {name: getattr(self, name) for name in KEPT})

    def is_current(self, grader: str) -> bool:
        unchanged = (self.work, self.grader) == (self.digest, grader)
        shown = self.master.place("autograded", self.student).exists()
        return unchanged and shown and self.overran in (None, self.master.seconds)

    @cached_property
    def notebooks(self) -> list[Path]:
        """The files that could be the notebook, the one that counts last."""
        likely = [path for path in self.paths if ".ipynb" in path.name.casefold()] or self.paths
        return sorted(likely, key=self._rank)

    def _rank(self, path: Path) -> tuple[object, ...]:
        """Copying a folder resets its files' times, so a browser's `NAME (2)` says more."""
        named = path.name.casefold().startswith(self.master.path.stem.casefold())
        fits = self.master.likeness(cells_if_any(path.read_bytes())) > 0
        copy = [int(digits) for digits in re.findall(r"\(([0-9]+)\)", path.name)]
        return named, fits, copy, path.stat().st_mtime

    @property
    def path(self) -> Path:
        return self.notebooks[-1]

    @property
    def sender(self) -> list[str]:
        return list(dict.fromkeys([canonical(self.student), *self.ids]))

    @property
    def files(self) -> dict[str, bytes]:
        """Other files beside the notebook, which it may read."""
        return {
            path.relative_to(self.path.parent).as_posix(): path.read_bytes()
            for path in self.paths
            if path not in self.notebooks and self.path.parent in path.parents
        }

    @property
    def version(self) -> str:
        return digest(self.path.read_bytes())

    @cached_property
    def digest(self) -> str:
        return digest(self.version, self.files, self.sender)

    @property
    def points(self) -> float:
        return sum(outcome.points for outcome in self.outcomes.values())

    @property
    def total(self) -> float:
        return max(0, self.points - self.penalty)

    @property
    def waiting(self) -> list[str]:
        """The titles of the answers that a person has yet to mark."""
        return [outcome.title for outcome in self.outcomes.values() if outcome.waiting]

    def all_notices(self) -> Iterator[Notice]:
        if self.version in self.versions[-1:]:
            yield from (Notice("", note) for note in self.notes)
        if len({path.read_bytes() for path in self.notebooks}) > 1:
            *rest, graded = (str(path.relative_to(self.master.course)) for path in self.notebooks)
            detail = f"Graded {graded}, not {', '.join(rest)}. Remove the one that must not count."
            yield Notice("there are several notebooks, and only one counts.", detail)
        # Each cause is given once, with the questions that it costs.
        costs: dict[Notice, list[str]] = {Notice(*notice): [] for notice in self.notices}
        doubts: dict[Notice, list[str]] = {}
        for outcome in self.outcomes.values():
            if outcome.doubt and outcome.waiting:
                notice = Notice(outcome.doubt.reason, outcome.cause_in_full)
                doubts.setdefault(notice, []).append(outcome.title)
            elif outcome.cause and not outcome.points:
                costs.setdefault(outcome.cause, []).append(outcome.title)
            if outcome.earlier is not None and outcome.mark is None:
                detail = f"Your {outcome.earlier:g} was for the earlier answer. Mark it again."
                costs[Notice(f"{outcome.title} has changed since it was marked.", detail)] = []
            if (outcome.mark or 0) > outcome.most:
                yield Notice("", f"your mark for {outcome.title} is above its points.")
        for (text, detail), titles in costs.items():
            yield Notice(f"no points for {', '.join(titles)}: {text}" if titles else text, detail)
        for (text, detail), titles in doubts.items():
            yield Notice(f"in doubt for {', '.join(titles)}: {text}", detail)
        if self.penalty:
            yield Notice(f"{self.penalty:g} points are taken off for lateness.")
