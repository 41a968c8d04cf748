"""The exam command: a paper and its key for each version, as pages to print."""

import ast
import inspect
import shlex
from collections import defaultdict
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import jinja2

from kddlib.homework.kinds import ChoiceAnswer, FunctionAnswer, NumberAnswer
from kddlib.homework.kinds.function import result_of
from kddlib.homework.question import Ask
from kddlib.homework.values import entries, flat, plain
from kddlib.models.inputs import Array
from kddtools.course import CourseError
from kddtools.course.exams.boxes import boxes_of, for_reading, rounded_as_asked
from kddtools.course.exams.chosen import Chosen, choose, counted, report
from kddtools.course.exams.wording import as_html
from kddtools.course.files import write
from kddtools.course.master import Master
from kddtools.course.own_questions import DECLARED

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"as_html": as_html, "counted": counted}
#: Every page that this command writes has it, so that no other file is replaced.
OUR_MARK = b'<meta name="generator" content="kddlib exam">'
NO_SEED = (
    "Anyone who has kddlib and guesses this command can make the same keys. For a real exam, add "
    "--seed with a word that only you know."
)
#: Handwriting needs about this many millimetres for what the working prints in one line.
MM_PER_LINE = 10
#: With the most room, two questions still fit on a page.
LEAST_ROOM_MM, MOST_ROOM_MM = 40, 70


def exam(
    course: Path, questions: list[str], versions: int, out: Path, title: str, seed: str
) -> str:
    chosen = choose(course, questions, versions, f"exam {seed}", form=str)
    words = [*questions, "--versions", str(versions), "--title", title]
    command = shlex.join([*words, "--seed", seed] if seed else words)
    pages = {}
    for number in range(versions):
        letter = letter_of(number)
        asked = [_describe(one, one.versions[number % len(one.versions)]) for one in chosen]
        for kind in ("paper", "key"):
            page = TEMPLATES.get_template(f"{kind}.html")
            pages[course / out / f"{kind}-{letter}.html"] = page.render(
                title=title, version=letter, questions=asked, command=command
            )
    for path in pages:
        if path.exists() and OUR_MARK not in path.read_bytes():
            raise CourseError(f"{path} was not written by this command. Choose another --out.")
    for path, html in pages.items():
        write(path, html)

    lines = [f"Wrote {counted(versions, 'paper')} and their keys to {out}."]
    lines += report(chosen, versions)
    if older := sorted({*(course / out).glob("paper-*.html")} - {*pages}):
        names = ", ".join(path.name for path in older)
        lines.append(f"The folder also holds {names}. Those are not versions of this exam.")
    return "\n".join(lines if seed else [*lines, NO_SEED])


def letter_of(number: int) -> str:
    """A to Z from 0, and then AA, AB and so on."""
    rounds, place = divmod(number, len(ascii_uppercase))
    return (letter_of(rounds - 1) if rounds else "") + ascii_uppercase[place]


def _describe(one: Chosen, ask: Ask) -> dict[str, Any]:
    """What the templates show of one version of one question."""
    room = min(max(MM_PER_LINE * (len(ask.working.splitlines()) + 1), LEAST_ROOM_MM), MOST_ROOM_MM)
    described = {"name": one.name, "points": one.points, "ask": ask, "room": room}
    if isinstance(ask.kind, ChoiceAnswer):
        return described | {"choice": ask.kind}
    if isinstance(ask.kind, NumberAnswer):
        return described | _numbers(ask.kind)
    return described | _function(one, ask.kind) | {"room": MOST_ROOM_MM}


def _numbers(answer: NumberAnswer) -> dict[str, Any]:
    def written(values: Array) -> list[str]:
        rounded = rounded_as_asked(answer, values)
        return [*map(for_reading, rounded, answer.tolerances_of(values))]

    boxes = [
        {
            "label": box.label,
            "value": value,
            "tolerance": f"{box.tolerance:.2g}" if box.tolerance > 1e-8 * abs(box.value) else "0",
        }
        for box, value in zip(boxes_of(answer), written(answer.values), strict=True)
    ]
    mistakes = defaultdict(list)
    for slip, wrong in answer.mistakes.items():
        # A mistake that gives the right answer with these numbers cannot be seen on the paper.
        if answer.misses(wrong, answer.values):
            mistakes[", ".join(written(flat(wrong)))].append(slip)
    return {"boxes": boxes, "mistakes": mistakes}


def _function(one: Chosen, answer: FunctionAnswer) -> dict[str, Any]:
    """The solution, and what it and each wrong function give for one set of arguments."""
    name = one.name.rpartition(".")[2]
    case = answer.cases(name)[0]
    mistakes = defaultdict(list)
    for slip, wrongs in answer.mistakes.items():
        results = (str(plain(result_of(wrong, case))) for wrong in entries(wrongs))
        mistakes[" or ".join(results)].append(slip)
    call = f"{name}({', '.join(str(plain(argument)) for argument in case)})"
    return {
        "signature": f"def {name}({', '.join(inspect.signature(answer.right).parameters)}):",
        "source": _source_of(answer.right, one.master, name),
        "example": f"{call} gives {plain(result_of(answer.right, case))}.",
        "mistakes": mistakes,
    }


def _source_of(function: Any, master: Master | None, name: str) -> str:
    """Python keeps no source for a sealed cell, so it is looked up in the master."""
    if not master or not inspect.isfunction(function):
        return ""
    code = function.__code__
    found = [
        ast.unparse(node)
        for cell in master.declarations.values()
        if code.co_filename == "<question>" and name in DECLARED.findall(cell.source)
        for node in ast.walk(ast.parse(cell.source))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and (node.lineno, getattr(node, "name", "<lambda>")) == (code.co_firstlineno, code.co_name)
    ]
    # Of two lambdas on one line, either could be the answer.
    return found[0] if len(found) == 1 else ""
