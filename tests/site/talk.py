"""A lecturer's own deck."""

from nbformat.v4 import new_output

from tests.site.notebooks import PIXEL, RULE, code, text, write

OPENING = "eta=0.4, step=0, show=['eta', 'step']"
VOTE = """> **Predict.** How many updates?

<details><summary>A. One</summary>

**Not so.** One is too few.

</details>

<details><summary>B. Two</summary>

**Right.** Both are on the same point.

</details>

> **Try it.** Press Play."""
PLOT = """import matplotlib.pyplot as plt
x = [1, 2, 3]
plt.plot(x, x)
plt.xlabel("x")
plt.show()"""


def write_talk(folder):
    picture = new_output("display_data", {"image/png": PIXEL})
    return write(
        folder / "talk.ipynb",
        code("setup", "import kddlib as kdd", "skip"),
        text("title", "# A talk", "slide"),
        text("remember", "Say hello.", "notes"),
        code("aside", "secret = 6", "notes"),
        text("question", "## Which way will $w$ turn?", "slide"),
        code("rule", RULE, "-"),
        code("first", f"figure = kdd.explore.rotation(update, {OPENING})\nfigure", "-"),
        code("experiment", "# Take a long step\nfigure.set(eta=1.0, step=1)", "fragment"),
        text("answer", "Toward the point that it missed.", "fragment"),
        text("again", "## To the end", "subslide"),
        code("second", f"figure = kdd.explore.rotation({OPENING})\nfigure"),
        text("vote", VOTE),
        code("play", "# Try it: play\nfigure.play()", "fragment"),
        code("further", "# Go further\nfigure.set(eta=1.0, step=1)", "fragment"),
        text("sums", "## Sums", "slide"),
        code("defines", "product = secret * 7", "fragment"),
        code("prints", "print(product)", "fragment"),
        text("plotted", "## A plot\n\nIs it straight?", "slide"),
        code("plot", PLOT, "-", outputs=[picture], execution_count=1),
        text("straight", "It is.", "fragment"),
        text("long", "## Too much\n\n" + "A line.\n\n" * 20, "slide"),
        text("wide", "## Too wide\n\n$$\\frac{" + "x + " * 60 + "x}{2}$$", "slide"),
    )
