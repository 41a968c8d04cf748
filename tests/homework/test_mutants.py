"""Every small change to a master's function that changes its results must fail its check."""

import ast
import copy
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest

from kddlib.homework import Sheet
from kddlib.homework.sheet import HOMEWORKS
from kddlib.homework.values import entries
from kddlib.homework.verdicts import NotRight

FUNCTIONS = [
    (hw.name, key)
    for hw in (Sheet(name, "s1001", "practice") for name in HOMEWORKS)
    for key in hw.questions
    if hw.ask(key).is_function
]
OTHER_OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Gt],
}
OTHER_FUNCTIONS = {"sum": "mean", "ones": "zeros", "zeros": "ones", "exp": "exp2", "abs": "sign"}
WRAPPERS = ["abs({})", "-({})", "({}) + 1", "({}) - 1", "2 * ({})", "np.round({})", "({})[::-1]"]


def variants(node):
    """The expressions that differ from `node` by one slip of the pen."""
    text = ast.unparse(node)
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right, ast.BinOp(node.right, node.op, node.left))
        for other in OTHER_OPERATORS.get(type(node.op), []):
            yield ast.BinOp(node.left, other(), node.right)
    elif isinstance(node, ast.Compare):
        for other in OTHER_OPERATORS[type(node.ops[0])]:
            yield ast.Compare(node.left, [other()], node.comparators)
    elif isinstance(node, ast.Attribute) and node.attr in OTHER_FUNCTIONS:
        yield ast.Attribute(node.value, OTHER_FUNCTIONS[node.attr], ast.Load())
    if isinstance(node, ast.Name | ast.Constant | ast.BinOp | ast.Call):
        yield from (ast.parse(wrapper.format(text), mode="eval").body for wrapper in WRAPPERS)


class Swap(ast.NodeTransformer):
    def __init__(self, place, new):
        self.place, self.new = place, new

    def visit(self, node):
        return self.new if getattr(node, "place", None) == self.place else self.generic_visit(node)


def mutants(source):
    tree = ast.parse(source)
    tree.body[0].body.pop(0)
    for place, node in enumerate(nodes := list(ast.walk(tree))):
        node.place = place
    for node in nodes:
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read and ast.unparse(node) != "np":
            for new in variants(node):
                yield ast.unparse(Swap(node.place, new).visit(copy.deepcopy(tree)))


def fresh_cases(key, count=40):
    """Inputs that owe nothing to the checks' own."""
    random = np.random.default_rng(0)
    for _ in range(count):
        n, p = random.integers(3, 10), random.integers(1, 4)
        X, labels = random.integers(-8, 9, (n, p)) / 2, random.integers(0, 2, n)
        ones, w = np.column_stack([X, np.ones(n)]), random.integers(-4, 5, p + 1) / 2
        y, eta, margin = random.normal(size=n), random.choice([0.25, 2]), random.choice([0, 1.5])
        yield {
            "squared_error": (y, random.normal(size=n)),
            "update": (w, ones[0], labels[0], eta),
            "margin_update": (w, ones[0], labels[0], eta, margin),
            "pocket": (X, labels, eta, random.integers(1, 5)),
            "ridge_gradient": (w, ones, y, eta),
            "descend": (X, 3 * y, 0.04, random.uniform(0.1, 2), random.integers(3, 40)),
            "sigmoid": (3 * y,),
            "weighted_gradient": (w, ones, labels, eta),
            "climb": (X, labels, eta / 4, 3),
        }[key]


def leashed(function):
    """`function`, made to fail where it would loop for ever."""

    def call(*case):
        lines = iter(range(20_000))

        def trace(frame, *_):
            next(lines)
            return trace if frame.f_code is function.__code__ else None

        previous = sys.gettrace()
        sys.settrace(trace)
        try:
            return function(*copy.deepcopy(case))
        finally:
            sys.settrace(previous)

    return call


def agree(mutant, right, case):
    try:
        results = [np.array(entries(function(*case)), float) for function in (mutant, right)]
    except Exception:
        return False
    return results[0].shape == results[1].shape and np.allclose(*results, atol=1e-7)


@pytest.mark.parametrize(("name", "key"), FUNCTIONS)
def test_a_mutant_passes_only_if_it_gives_the_same_results(solve, solutions, questions, name, key):
    _, right = solve(name, key)
    sources, survivors = set(mutants(solutions(name)[key])), []
    assert len(sources) > 40
    # Without its known mistakes, a check reaches the same verdict sooner.
    question = replace(questions[key].kind, mistakes={})
    seen = question.cases(key)
    with warnings.catch_warnings(action="ignore"):
        for source in sorted(sources):
            exec(source, space := dict(right.__globals__))
            mutant = leashed(space[key])
            try:
                question.judge(mutant, seen)
            except NotRight:
                continue
            if not all(agree(mutant, right, case) for case in fresh_cases(key)):
                survivors.append(source)
    assert not survivors, "\n\n".join(survivors)


def test_a_margin_update_that_steps_by_the_size_of_x_is_not_right(solve):
    hw, wrong = solve("02_perceptron", "margin_update", "s1001", "- 1) * x", "- 1) * abs(x)")
    with pytest.raises(NotRight):
        hw.grade("margin_update", wrong)
