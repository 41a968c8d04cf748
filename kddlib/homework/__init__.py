"""Homework: each student's own numbers, self-checks, and the tests that earn the points."""

from kddlib.homework.sheet import Sheet
from kddlib.homework.verdicts import WrongID

__all__ = ["Sheet", "WrongID"]
