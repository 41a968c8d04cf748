"""A QTI zip for Canvas's Classic Quizzes, written by text2qti.

Canvas gives each student one item from each group. An item has one box, so a question that asks
for several numbers becomes several groups.
"""

from typing import NamedTuple

from kddlib.homework.kinds import ChoiceAnswer, NumberAnswer
from kddlib.homework.question import Ask
from kddtools.course.exams.boxes import Box, boxes_of, for_reading, in_digits
from kddtools.course.exams.chosen import Chosen
from kddtools.course.exams.wording import CONTROLS, as_html, escaped
from kddtools.course.release import require

SUFFIX = ".zip"
NEXT_STEP = "In Canvas, choose Settings, Import Course Content, and QTI .zip file."
#: Canvas keeps this many decimals of a number.
DECIMALS = 4
#: This makes an item numerical. `file_of` then gives it its own value and bounds.
BOUNDS_SET_LATER = "2 +- 1"


class Group(NamedTuple):
    title: str
    points: float
    #: Each version, and the one number of it that this group asks for. Options have no box.
    items: list[tuple[Ask, Box | None]]


def obstacle(one: Chosen) -> str:
    """Why Canvas cannot hold the question, if there is a reason."""
    versions = [_boxes(ask) for ask in one.versions]
    if len({len(boxes) for boxes in versions}) > 1:
        return (
            "Its versions ask for different counts of numbers, and Canvas asks for one at a time."
        )
    for box in (box for boxes in versions for box in boxes if box):
        if abs(round(box.value, DECIMALS) - box.value) > box.tolerance:
            return f"The answer {box.value:g} needs more than the {DECIMALS} decimals of Canvas."
    return ""


def remark_on_parts(chosen: list[Chosen]) -> None:
    for one in chosen:
        if (parts := len(_groups(one))) > 1:
            one.remarks.append(f"It asks for {parts} numbers, so Canvas shows {parts} questions.")


def file_of(chosen: list[Chosen], title: str) -> bytes:
    require("text2qti")
    from text2qti.config import Config
    from text2qti.qti import QTI
    from text2qti.quiz import GroupStart, Quiz

    groups = [group for one in chosen for group in _groups(one)]
    quiz = Quiz("\n".join(_source(groups, title)), config=Config())
    # Its text format has only whole points, no name for a group and no bound of exactly 0. It also
    # rounds each bound, which changes a tolerance. So these are set on what it has read.
    read = [each.group for each in quiz.questions_and_delims if isinstance(each, GroupStart)]
    quiz.points_possible = sum(one.points for one in chosen)
    for ours, theirs in zip(groups, read, strict=True):
        theirs.title_xml = quiz.md.xml_escape(ours.title)
        theirs.points_per_question = in_digits(ours.points)
        for (_, box), item in zip(ours.items, theirs.questions, strict=True):
            item.points_possible = in_digits(ours.points)
            if box:
                item.numerical_exact_html_xml = in_digits(box.value)
                item.numerical_min_html_xml = in_digits(box.value - box.tolerance)
                item.numerical_max_html_xml = in_digits(box.value + box.tolerance)
    return bytes(QTI(quiz).zip_bytes())


def _boxes(ask: Ask) -> list[Box | None]:
    return [*boxes_of(ask.kind)] if isinstance(ask.kind, NumberAnswer) else [None]


def _groups(one: Chosen) -> list[Group]:
    parts = [*zip(*map(_boxes, one.versions), strict=True)]
    return [
        Group(
            f"{one.name}, part {number} of {len(parts)}" if len(parts) > 1 else one.name,
            one.points / len(parts),
            [*zip(one.versions, boxes, strict=True)],
        )
        for number, boxes in enumerate(parts, 1)
    ]


def _source(groups: list[Group], title: str) -> list[str]:
    """The quiz in text2qti's own format. Each text is one line of HTML, which it leaves alone."""
    kinds = [ask.kind for group in groups for ask, _ in group.items]
    may_shuffle = all(kind.may_shuffle for kind in kinds if isinstance(kind, ChoiceAnswer))
    lines = [f"Quiz title: {CONTROLS.sub(' ', ' '.join(title.split()))}"]
    lines.append(f"Shuffle answers: {str(may_shuffle).lower()}")
    for group in groups:
        lines.append("GROUP")
        for number, (ask, box) in enumerate(group.items, 1):
            lines += _item(f"{group.title}, version {number}", ask, box)
        lines.append("END_GROUP")
    return lines


def _item(name: str, ask: Ask, box: Box | None) -> list[str]:
    text = str(as_html(ask.text))
    if box and len(_boxes(ask)) > 1:
        text += f"<p><strong>Here, give only {escaped(box.label)}.</strong></p>"
    # text2qti makes an item's ID from its text, which the name keeps apart from every other's.
    lines = [f"Title: {name}", f'1. <div data-name="{escaped(name)}">{text}</div>']
    if ask.working:
        lines.append(f"... <div>{as_html(ask.working)}</div>")
    if isinstance(ask.kind, ChoiceAnswer):
        for letter, option in ask.kind.options.items():
            lines.append(
                f"{'*' * (option == ask.kind.right)}{letter}) <div>{as_html(option)}</div>"
            )
            lines.append(f"... <div>{as_html(ask.kind.reasons[option])}</div>")
    if box:
        # Canvas gives full marks for every answer that is listed, so a mistake is never listed.
        if box.mistakes:
            lines.append(f"- <div>{_about_mistakes(box)}</div>")
        lines.append(f"= {BOUNDS_SET_LATER}")
    return lines


def _about_mistakes(box: Box) -> str:
    return "".join(
        as_html(f"If you answered {for_reading(value, box.tolerance)}: {slip}")
        for value, slip in box.mistakes.items()
    )
