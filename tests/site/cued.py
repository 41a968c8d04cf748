"""A small lesson with cues of every kind."""

from tests.site.notebooks import RULE, code, text, write

FILLER = "\n\n".join(["These words are here so that the reader has to scroll. " * 6] * 3)


def predict(try_it):
    return f"""> **Predict.** What will happen?

<details><summary>A. Nothing.</summary>

**Not so.** Something happens.

</details>

<details><summary>B. Something.</summary>

**Right.** It does.

</details>

> **Try it.** {try_it}"""


CELLS = [
    text("title", "# Cues\n\nTake [a first line](#set:w=1,b=5)."),
    code("imports", "import kddlib as kdd"),
    code("line", 'kdd.explore.line(w=0, b=10, show=["w", "b"])'),
    text("near", f"{FILLER}\n\n[Second](#set:w=2,b=1)"),
    text("between", FILLER),
    text("further", FILLER),
    text("far", f"[Third](#set:w=3)\n\n{FILLER}"),
    text("training-title", "## Training"),
    code("rule", RULE),
    code("training", 'kdd.explore.training(rule=update, step=0, show=["step", "gap"])'),
    text("overlap", predict("[Let the classes overlap](#set:gap=-1,step=end).")),
    text("after", f"{FILLER}\n\n[Play a little](#play:gap=-1,step=5)\n\n{FILLER}"),
    text("edit-title", "### An edit"),
    code("turn", 'kdd.explore.rotation(rule=update, step=0, show=["step"])'),
    text("edit", predict("[Change the rule](#edit:update), and [take a step](#set:step=1).")),
    text("bowl-title", "## A bowl\n\n[From above](#set:tilt=90)"),
    code("bowl", 'kdd.explore.bowl(show=["tilt"])'),
    text("own-title", "## Your turn"),
    code("own", "if False:\n    display(kdd.explore.line())"),
]


def write_cued(folder):
    return write(folder / "cued.ipynb", *CELLS)
