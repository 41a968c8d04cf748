"""What a student is told: marks, named mistakes and the marker's comments.

It is built from the master's titles, kddlib's own sentences and what the marker wrote. Nothing
that a notebook holds, printed or returned has a way in.
"""

import json

from jinja2 import Environment, PackageLoader, select_autoescape

from kddtools.course.record import Record

TEMPLATES = Environment(
    loader=PackageLoader("kddtools.course.marks"),
    autoescape=select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
)


def feedback(record: Record, file: str) -> str:
    """The feedback in a form that opens under the name `file`."""
    notices = [notice.as_sentence for notice in record.all_notices() if notice.text]
    kind = file.casefold().rpartition(".")[2]
    text = TEMPLATES.get_template("feedback.html" if kind == "html" else "feedback.txt").render(
        record=record, notes=[*notices, *record.remarks]
    )
    if kind != "ipynb":
        return text
    cell = {"cell_type": "raw", "metadata": {}, "source": text}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
