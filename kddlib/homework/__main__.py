"""The instructor's commands: python -m kddlib.homework release | key | grade."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from kddlib.homework import course


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m kddlib.homework", description="Run these in your course folder."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    release = commands.add_parser("release", help="write the student copies from the masters")
    release.add_argument("--term", metavar="WORD", help="a new word gives everyone new numbers")
    commands.add_parser("key", help="print one student's worked answers").add_argument("id")
    commands.add_parser("grade", help="autograde submitted/ and write grades.csv")
    options, here = parser.parse_args(arguments), Path.cwd()
    try:
        if options.command == "release":
            print("Hand out:", *(copy.name for copy in course.release(here, options.term)))
        elif options.command == "key":
            print(course.answer_key(here, options.id))
        else:
            print(*course.grade(here), "Wrote grades.csv.", sep="\n")
    except course.CourseError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
