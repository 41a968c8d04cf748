"""After an Interrupt, a figure stays out of the loop until the student has changed something."""

import pytest

import kddlib as kdd
from kddlib.live.live import follow
from kddlib.live.session import halt_after

HELPER = "def residuals(w, X, y):\n    raise KeyboardInterrupt"
GRADIENT = "def gradient(w, X, y):\n    return -2 * X.T @ residuals(w, X, y) / len(y)"


def interrupt(source, names):
    with pytest.raises(KeyboardInterrupt) as caught:
        exec(source, names)
    halt_after(caught.value)


@pytest.mark.parametrize(
    ("cell", "tries_again"),
    [
        ("def descend(): pass", False),
        (HELPER, False),
        ("def residuals(w, X, y): return y - X @ w", True),
        (GRADIENT, True),
    ],
)
def test_an_interrupt_in_a_cell_halts_the_figure_of_the_same_function(cell, tries_again):
    names = {}
    exec(HELPER, names)
    exec(GRADIENT, names)
    figure = kdd.explore.descent(names["gradient"])
    interrupt("raise KeyboardInterrupt", names)
    assert not figure.session.halted
    interrupt("import numpy as np; gradient(0, np.ones(1), 0)", names)
    assert "in residuals, line 2" in figure.session.halted
    exec(cell, names)
    follow(None, names)
    assert (not figure.session.halted) == tries_again
    figure.close()
