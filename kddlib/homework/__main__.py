"""The instructor's commands: python -m kddlib.homework new | release | key | grade."""

from kddtools.course.commands import main

if __name__ == "__main__":
    main()
