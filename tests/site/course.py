"""A lecturer's small course, with a front page of its own."""

import nbformat
from nbformat.v4 import new_output

from tests.site.notebooks import PIXEL, code, text, write

INDEX = """# Mining &lt;b&gt; & *data*

Welcome to the course.

Read [week B](b.ipynb#Part), then [the lab](lab.ipynb), then [week A](a%20one.ipynb)."""


def option(label, verdict):
    return f"<details><summary>{label}</summary>\n\n{verdict} This is why.\n\n</details>\n\n"


def predict(question, right="**Right.**", wrong="**Not so.**"):
    return f"> **Predict.** {question}\n\n{option('A. Up.', right)}{option('B. Down.', wrong)}"


def tagged(cell, *tags):
    cell.metadata["tags"] = list(tags)
    return cell


def retold(path, words):
    """Save the notebook with more words in its first cell."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].source += f"\n\n{words}"
    nbformat.write(notebook, path)


def write_course(folder):
    picture = new_output("display_data", {"image/png": PIXEL})
    plot = code("plot", "import pandas\ncost = '$1 <b> $2'", execution_count=1, outputs=[picture])
    plot.metadata["alt"] = 'A "rising" <line>'
    return [
        write(folder / "a one.ipynb", text("title", "# Week A\n\nThe second week.")),
        write(
            folder / "b.ipynb",
            text("title", "# Week B\n\nThe first week.\n\nIt takes about\n**25 minutes**."),
            code("figure", 'import kddlib as kdd\nkdd.explore.line(data="houses")'),
            text("first", predict("Where does $w^2$ go?")),
            text("part", "## Part"),
            tagged(code("chosen", "kdd.explore.sigmoid_curve()"), "thumbnail"),
            text("second", predict("And then?")),
            code("drill", 'kdd.practice("logistic.log_likelihood")'),
        ),
        write(
            folder / "lab.ipynb",
            tagged(text("title", "# The lab\n\nWith pandas."), "run-in-jupyter"),
            plot,
        ),
        write(folder / "index.ipynb", text("title", INDEX)),
    ]
