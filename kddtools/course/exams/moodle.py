"""Moodle XML, written by moodle-tools. Each question is a category, which holds its versions."""

import html
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kddlib.homework.kinds import ChoiceAnswer, NumberAnswer
from kddlib.homework.question import Ask
from kddlib.homework.values import flat
from kddtools.course.exams.boxes import Box, boxes_of, in_digits
from kddtools.course.exams.chosen import Chosen
from kddtools.course.exams.wording import CONTROLS, as_html, escaped
from kddtools.course.release import require

SUFFIX = ".xml"
NEXT_STEP = (
    "In your Moodle quiz, choose Question bank, Import, and Moodle XML format. Then add one "
    "random question from each new category to the quiz, and set its mark."
)
#: Moodle decodes the entities in a box's feedback once before it reads the feedback as HTML.
IN_A_BOX = str.maketrans({"~": "&#126;", "#": r"\#", "\\": "&amp;#92;", "[": "&#91;"})


def file_of(chosen: list[Chosen], title: str) -> bytes:
    require("moodle_tools")
    from loguru import logger
    from moodle_tools.make_questions import generate_moodle_questions

    logger.disable("moodle_tools")
    documents = [
        {
            "title": _in_xml(f"{one.name}, version {number}"),
            # A slash parts a category from its parent, and two stand for one in a name.
            "category": _in_xml(f"top/{title.replace('/', '//')}/{one.name}")
            if number == 1
            else "",
            "grade": one.points,
            "general_feedback": as_html(ask.working),
            **_question(ask),
        }
        for one in chosen
        for number, ask in enumerate(one.versions, 1)
    ]
    with TemporaryDirectory() as folder:
        # It reads YAML files, and JSON is YAML.
        path = Path(folder, "quiz.yaml")
        texts = (json.dumps(document, ensure_ascii=False) for document in documents)
        path.write_text("\n---\n".join(texts), encoding="utf-8")
        # Its validation would silently drop a question that has no working.
        xml: str = generate_moodle_questions(
            paths=iter([path]), skip_validation=True, parse_markdown=False, table_styling=False
        )
    return xml.encode()


def _in_xml(text: str) -> str:
    return html.escape(CONTROLS.sub(" ", " ".join(text.split())), quote=False)


def _question(ask: Ask) -> dict[str, Any]:
    text = str(as_html(ask.text))
    if isinstance(ask.kind, ChoiceAnswer):
        right = ask.kind.right
        return {
            "type": "multiple_choice",
            "question": text,
            "shuffle_answers": ask.kind.may_shuffle,
            "answers": [
                {"answer": as_html(one), "points": 100 * (one == right), "feedback": as_html(why)}
                for one, why in ask.kind.reasons.items()
            ],
        }
    assert isinstance(ask.kind, NumberAnswer)
    boxes = boxes_of(ask.kind)
    if len(boxes) == 1:
        answers = _answers(ask.kind, boxes[0], as_html)
        return {"type": "numerical", "question": text, "answers": answers}
    places = "".join(f'<p>{escaped(box.label)}: [["{at}"]]</p>' for at, box in enumerate(boxes))
    parts = {
        str(at): {"type": "numerical", "weight": 1, "answers": _answers(ask.kind, box, _in_a_box)}
        for at, box in enumerate(boxes)
    }
    return {"type": "cloze", "question": text + places, "subquestions": parts}


def _answers(answer: NumberAnswer, box: Box, worded: Callable[[str], str]) -> list[dict[str, Any]]:
    """The right value comes first, because Moodle takes the first one that fits."""
    rows = [(box.value, box.tolerance, 100, "")]
    for value, slip in box.mistakes.items():
        rows.append((value, answer.tolerances_of(flat(value))[0], 0, worded(slip)))
    return [
        {"answer": in_digits(value), "tolerance": in_digits(room), "points": part, "feedback": why}
        for value, room, part, why in rows
    ]


def _in_a_box(feedback: str) -> str:
    """moodle-tools puts the backslash before a }."""
    return html.escape(_in_xml(feedback), quote=False).translate(IN_A_BOX)
