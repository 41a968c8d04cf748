"""A reader of printed working, which calculates every side of every equation as a student would."""

import re

import numpy as np

NAMES = (
    r"new [wb]|derivative for [wb]|baseline loss|effect of \w+|change in z|right predictions"
    r"|largest eigenvalue|numerator|denominator|gradient|difference|accuracy|precision|recall"
    r"|factor|R²|[TF][PN]|[wbxyŷȳzpnηλLℓ]"
)
TOKEN = re.compile(rf"{NAMES}|ln|e⁻ᶻ|e\^|\d+\.?\d*|\S")
#: Working shows three decimals, and goes on from what it has shown.
SHOWN = {"atol": 0.0021, "rtol": 0.002}


class Expression:
    """Sums of products of factors. Factors side by side bind more tightly than · and /."""

    def __init__(self, text, names, rows):
        self.tokens, self.at, self.names, self.rows = [*TOKEN.findall(text), ""], 0, names, rows
        self.value = self.sum()
        assert not self.tokens[self.at], f"{text!r} cannot be read to its end"

    def take(self, *tokens):
        found = self.tokens[self.at] in tokens
        self.at += found
        return found and self.tokens[self.at - 1]

    def sum(self):
        value = self.product()
        while sign := self.take("+", "−"):
            value = value + self.product() * (1 if sign == "+" else -1)
        return value

    def product(self):
        value = self.side_by_side()
        while operator := self.take("·", "/"):
            value = value * self.side_by_side() if operator == "·" else value / self.side_by_side()
        return value

    def side_by_side(self):
        value = self.factor()
        while self.tokens[self.at] not in ("", "+", "−", "·", "/", ")", ","):
            value = value @ self.factor() if self.take("ᵀ") else value * self.factor()
        return value

    def factor(self):
        if self.take("−", "-"):
            return -self.factor()
        if self.take("ln"):
            return np.log(self.factor())
        if self.take("e^"):
            return np.exp(self.factor())
        if self.take("e⁻ᶻ"):
            return np.exp(-self.names["z"])
        if self.take("Σ"):
            return self.over_the_rows()
        value = self.brackets() if self.take("(") else self.atom()
        return value**2 if self.take("²") else value

    def over_the_rows(self):
        start, names, total = self.at, self.names, 0
        for row in self.rows:
            self.at, self.names = start, names | row
            total = total + self.side_by_side()
        self.names = names
        return total

    def brackets(self):
        parts = [self.sum()]
        while self.take(","):
            parts.append(self.sum())
        assert self.take(")")
        return np.array(parts) if len(parts) > 1 else parts[0]

    def atom(self):
        token, self.at = self.tokens[self.at], self.at + 1
        return float(token) if token[0].isdigit() else self.names[token]


def evaluate(working, names, rows):
    """Assert that each equation holds. Gives every value that the working arrives at.

    `names` and the `rows` of the table are what the question states. A name that is new there is
    defined by its first equation.
    """
    names, rows, row, results = {"n": len(rows)} | names, [dict(one) for one in rows], {}, []
    for line in working.splitlines():
        label, _, rest = line.rpartition(": ")
        if found := re.fullmatch(r"Tuple (\d)", label):
            row = rows[int(found[1]) - 1]
        for clause in re.split(r", so |, and |\. ", rest):
            if verdict := re.match(r"The prediction is (right|wrong)", clause):
                assert (row["ŷ"] == row["y"]) == (verdict[1] == "right"), line
            if "=" not in clause:
                continue
            left, *sides = clause.split(" = ")
            is_new = re.fullmatch(NAMES, left) and left not in names | row
            sides = sides if is_new else [left, *sides]
            value, *others = (Expression(side, names | row, rows).value for side in sides)
            for other in others:
                assert np.shape(value) == np.shape(other), line
                assert np.allclose(value, other, **SHOWN), line
            if is_new:
                (row if found else names)[left.removeprefix("new ")] = value
            if left == "z":
                row["ŷ"] = float(value > 0)
            results += np.ravel(value).tolist()
    return results
