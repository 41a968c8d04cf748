"""Homework: each student's own numbers, self-checks, and the tests that earn the points."""

from kddlib.homework.sheet import Sheet, WrongID

__all__ = ["Sheet", "WrongID"]
