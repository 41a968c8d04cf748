"""The command line of python -m kddlib.homework."""

import argparse
import io
import sqlite3
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kddtools.course import CourseError
from kddtools.course.grading import grade
from kddtools.course.key import answer_key
from kddtools.course.release import release, start

#: Each takes the course folder and its options by name, and gives the text to print.
COMMANDS: dict[str, Any] = {"new": start, "release": release, "key": answer_key, "grade": grade}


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
    return parser
