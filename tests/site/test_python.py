"""A page's Python gives Jupyter's values, and marks the cell that is at fault."""

import base64
import subprocess
import sys

import numpy as np
from playwright.sync_api import expect

from tests.site.notebooks import RULE

#: Calls all that NumPy has, and prints what each function that gives whole numbers gave.
EVERY_FUNCTION = """
import warnings
import numpy as np
warnings.simplefilter("ignore")
big, mask, VALUE = [60000, 70000], np.array([True, True]), (np.ndarray, np.generic)
def is_whole(made):
    parts = made if type(made) in (tuple, list) else [made]
    return parts and all(isinstance(it, VALUE) and it.dtype.kind == "i" for it in parts)
for name in NAMES:
    for k, given in enumerate([[big], [big, big], [[big, big]], [mask], [big, 2], [7, 3]]):
        try:
            made = getattr(np, name)(*given)
        except Exception:
            continue
        if is_whole(made) and np.size(made[0] if type(made) in (tuple, list) else made) < 30:
            print(name, k, *repr(made).split())
"""
#: These take 60000 as a size, give memory as it was, or do something other than calculate.
NOT_CALCULATIONS = (
    "empty zeros ones full eye identity tri indices tile repeat resize broadcast_to pad linspace "
    "logspace geomspace vander diag_ mask_indices bincount split array_split hsplit vsplit set get "
    "show info test save load from genfrom unravel histogram diff ravel_multi"
)
#: The page's NumPy is newer than the one that Python 3.11 gets, and has dropped these uses.
DROPPED = ("row_stack", "cross")
BY_HAND = """
import numpy as np
from numpy import square
misses, y = [60000, 70000], np.array([1, 0, 1])
print(np.array(misses) ** 2, square(misses), np.multiply.reduce(misses), np.r_[misses] ** 2)
print(((y > 0) * 60000) ** 2, (1 - (y > 0)) * 90**5, repr(sum(y > 0)), repr((y > 0).sum()))
print(y.argsort() * 90**5, np.zeros(1, "int") + 90**5, np.ones(1, np.int_) * 90**5)
print(np.linalg.matrix_power([[60000]], 2), np.random.RandomState(0).randint(50, 99, 2) ** 6)
np.random.RandomState(0).shuffle(misses := [1, 2, 3])
print(misses, np.array([2], dtype=object) ** 70, (np.ones(1, np.float32) + 1).dtype)
print(np.add(np.uint8(1), 1).dtype, np.sum([[1, 2]], axis=(0, 1)), np.array([1, None]))
print(np.where(y > 0, 90**5, 0), np.add(y > 0, 90**5), np.full(1, 90**5), np.clip(y, 0, 90**5))
print(*map(np.square, [60000, 70000]), *map(pow, [2], [70]))
try:
    np.zeros(3, 4)
except TypeError:
    print("4 is not a type")
class Row(list):
    def __init__(self):
        super().__init__([1])
        print(self, list(locals())[0], eval("len(self)"))
row = Row()
"""


def in_jupyter(source):
    return subprocess.check_output([sys.executable, "-c", source], text=True)


def test_whole_numbers_are_jupyters_and_a_typo_marks_the_edited_cell(visit):
    own = visit("own.html").ready()
    names = [
        name
        for name in np.__all__
        if callable(function := getattr(np, name))
        and not isinstance(function, type)
        and not name.startswith((*NOT_CALCULATIONS.split(), *DROPPED))
    ]
    every = f"NAMES = {names}{EVERY_FUNCTION}"
    expected = in_jupyter(every).splitlines()
    assert len(expected) > 300
    own.run("use", every)
    expect(own.outputs("use")).to_contain_text("square 0")
    assert set(expected) - set(own.outputs("use").inner_text().splitlines()) == set()

    own.run("use", BY_HAND)
    expect(own.outputs("use")).to_have_text(in_jupyter(BY_HAND))
    sealed = base64.b64encode(b"print(np.array([60000]) ** 2, np.square([70000]))").decode()
    sheet = "from kddlib.homework.sheet import Sheet\nhw = Sheet('own', 's1', 'spring')"
    own.run("use", f"{sheet}\nhw.unseal({sealed!r})")
    expect(own.outputs("use")).to_have_text("[3600000000] [4900000000]")
    own.run("use", "import warnings; warnings.resetwarnings()\nwarnings.warn('careful')")
    expect(own.outputs("use")).to_contain_text("cell use:2: UserWarning: careful")

    # First only a figure calls the function, and then a cell does too.
    own.run("rule", RULE.replace("y_hat) * x", "y_hat) * z"))
    own.cell("turn").scroll_into_view_if_needed()
    expect(own.cell("rule").locator(".wrong")).to_contain_text("* z")
    own.press("Reset", "use")
    expect(own.outputs("use")).to_contain_text("line 3 of another cell")
    expect(own.page.locator(".cell .wrong")).to_have_count(1)
    expect(own.cell("rule")).to_contain_text("Line 3 failed when it was used: NameError")
    own.run("rule", RULE + "\n")
    expect(own.page.locator(".cell .wrong")).to_have_count(0)
    expect(own.cell("rule")).not_to_contain_text("failed")
