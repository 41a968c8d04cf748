"""The command line of python -m kddlib.homework."""

import argparse
import io
import sqlite3
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kddtools.course import CourseError
from kddtools.course.exams.paper import exam
from kddtools.course.exams.quiz import FORMATS, quiz
from kddtools.course.grading import grade
from kddtools.course.key import answer_key
from kddtools.course.release import release, start

#: Each takes the course folder and its options by name, and gives the text to print.
COMMANDS: dict[str, Any] = {
    "new": start,
    "release": release,
    "key": answer_key,
    "grade": grade,
    "exam": exam,
    "quiz": quiz,
}


def main(arguments: Sequence[str] | None = None) -> None:
    # Windows would encode redirected output as cp1252, which has no η or ȳ.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = vars(_parser().parse_args(arguments))
    try:
        print(COMMANDS[options.pop("command")](Path.cwd(), **options))
    except PermissionError as error:
        sys.exit(f"{error}. If a spreadsheet has the file open, close it and try again.")
    except (CourseError, OSError) as error:
        sys.exit(str(error))
    except sqlite3.DatabaseError as error:
        sys.exit(f"gradebook.db: {error}.")
    except KeyboardInterrupt:
        sys.exit("Stopped. What was done is kept; run the command again to go on.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m kddlib.homework", description="Run these in your course folder."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("new", help="start a sheet of your own").add_argument("name")
    release = commands.add_parser("release", help="write the student copies from the masters")
    release.add_argument("--term", metavar="WORD", help="a new word gives everyone new numbers")
    key = commands.add_parser("key", help="print one student's worked answers")
    key.add_argument("student", metavar="ID")
    key.add_argument("homework", nargs="?", help="one sheet's name; by default, all of them")
    grade = commands.add_parser("grade", help="grade a download, or what is in submitted/")
    grade.add_argument(
        "archive", metavar="download", nargs="?", type=Path, help="Canvas's or Moodle's zip file"
    )
    grade.add_argument("--roster", type=Path, metavar="FILE", help="the gradebook or worksheet")
    grade.add_argument("--homework", metavar="NAME", help="which homework the roster is for")
    grade.add_argument("--column", metavar="TITLE", help="which assignment of Canvas's it is")
    for command in (release, grade):
        command.add_argument("--limit", type=int, metavar="SECONDS", help="time for each cell")
    _add_exam_and_quiz(commands)
    return parser


def _add_exam_and_quiz(commands: Any) -> None:
    exam = commands.add_parser("exam", help="write exam papers and their keys, to print")
    exam.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    quiz = commands.add_parser("quiz", help="write a quiz that Moodle or Canvas can import")
    quiz.add_argument("--for", dest="lms", type=str.lower, choices=FORMATS, required=True)
    quiz.add_argument("--out", type=Path, required=True, metavar="FILE", help="the file to write")
    for command, title, versions in [(exam, "Exam", 1), (quiz, "Quiz", 20)]:
        command.add_argument(
            "questions",
            nargs="+",
            metavar="QUESTION",
            help="a drill such as linear.line, or your own SHEET.QUESTION; add =3 for 3 points",
        )
        command.add_argument(
            "--versions", type=int, default=versions, metavar="N", help="default: %(default)s"
        )
        command.add_argument("--title", type=_words, default=title, help="default: %(default)s")
        command.add_argument("--seed", default="", metavar="WORD", help="gives other numbers")


def _words(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("It cannot be empty.")
    return text
