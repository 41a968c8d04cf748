"""Holds every number in a lesson's text against a run.

A claim is a generator. It yields a text cell's ID and the numbers that must stand in that cell,
in this order. It may also assert what the text says in words.
"""

import re
from collections import defaultdict
from functools import cache

from tests.notebooks.lessons import lesson

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?")
#: A link's address, and the numbers of tuples, weights and powers.
NO_QUANTITY = re.compile(r"\]\(.*?\)|[_^](\d|\{\d+\})")


def numbers_in(text):
    """A minus counts as a sign only where it touches its number."""
    return NUMBER.findall(NO_QUANTITY.sub(" ", text).replace("−", "-").replace("{,}", ","))


def listed(*values, decimals=None):
    return " ".join(f"{each:g}" if decimals is None else f"{each:.{decimals}f}" for each in values)


class Claims(list):
    def __init__(self, number, givens):
        """`givens` has, by cell, the numbers that no run gives, such as years and minutes."""
        self.number, self.givens = number, givens
        self.results = cache(lambda claim: list(claim()))

    def __call__(self, claim):
        self.append(claim)
        return claim

    def check(self, claim):
        for cell, numbers in self.results(claim):
            said = numbers_in(lesson(self.number).source(cell))
            rest = iter(said)
            assert all(each in rest for each in numbers_in(numbers)), (cell, numbers, said)

    def untested(self):
        """By cell, each number of two or more digits that is in no claim, cue or given."""
        tested = defaultdict(str, self.givens)
        for claim in self:
            for cell, numbers in self.results(claim):
                tested[cell] += f" {numbers}"
        found = {}
        for cell in lesson(self.number).cells:
            if cell.cell_type == "markdown" and not cell.id.endswith("-reading"):
                cues = " ".join(re.findall(r"[=;](-?[\d.]+)(?=[,;)])", cell.source))
                known = numbers_in(f"{tested[cell.id]} {cues}")
                said = {each for each in numbers_in(cell.source) if len(each.lstrip("-")) > 1}
                if left := said - {*known}:
                    found[cell.id] = sorted(left)
        return found
