"""A lecturer's own notebooks, as the tests publish them beside the lessons."""

import inspect

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import kddlib as kdd

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
RULE = """def update(w, x, y, eta):
    y_hat = 1 if w @ x > 0 else 0
    return w + eta * (y - y_hat) * x"""
FLIPPED = RULE.replace("w + eta", "w - eta")
PROSE = r"""# My $\eta$ notes

It costs \$5, `$a_1$` is code, and $a_1 * b_1 * c$ is a formula. `</script><!--<script>`

## A section

$$\sum_i x_i$$

<details><summary>When $w = 0$</summary>

Folded *words*.

</details>

[the lesson](02_perceptron.ipynb), [a lost file](gone.md), ![far](https://example.invalid/a.png)
![near](attachment:dot.png)"""

HABITS = r"""$$ x
> 0 $$ $y % why$ $\text{if $z$}$ $$a \qquad b % c \qquad d
$$

> $$p
> = q$$

    echo $HOME $PATH

<div title="$t$">\$5</div>
<!-- $\unused$ --><style>main { display: none }</style>"""


def text(name, source, role=None, **more):
    metadata = {"slideshow": {"slide_type": role}} if role else {}
    return new_markdown_cell(source, id=name, metadata=metadata, **more)


def code(name, source, role=None, **more):
    metadata = {"slideshow": {"slide_type": role}} if role else {}
    return new_code_cell(source, id=name, metadata=metadata, **more)


def write(path, *cells):
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), path)
    return path


def write_own(folder):
    (folder / "prices.csv").write_text("area,price\n1,4\n3,10\n5,14\n7,16\n")
    picture = new_output("display_data", {"image/png": PIXEL})
    return write(
        folder / "own.ipynb",
        text("prose", PROSE, attachments={"dot.png": {"image/png": PIXEL}}),
        code("setup", "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport kddlib as kdd"),
        code("rule", RULE),
        code("use", "import numpy as np\nprint(update(np.zeros(2), np.ones(2), 1, 2))"),
        code("turn", "kdd.explore.rotation(rule=update, step=1)"),
        code("rate", "rate = 0.4"),
        code("rated", "kdd.explore.rotation(eta=rate)"),
        code("plot", "plt.plot([1, 2])", outputs=[picture]),
        code("file", "print(open('prices.csv').read().split()[-1])"),
        code("chooser", 'kdd.explore.own_data("linear")'),
    )


def write_drill(folder):
    drill = code("drill", 'import kddlib as kdd\nkdd.practice("perceptron.update")')
    return write(folder / "drill.ipynb", drill, code("scratch", "1"))


def write_every_explorer(folder):
    """Each explorer as it opens, and on seeded data if it has any."""
    cells = [code("setup", "import kddlib as kdd")]
    for name in sorted(set(kdd.explore.__all__) - {"own_data"}):
        cells.append(code(name, f"kdd.explore.{name}()"))
        if "seed" in inspect.signature(getattr(kdd.explore, name)).parameters:
            cells.append(code(f"{name}-seeded", f"kdd.explore.{name}(seed=3)"))
    return write(folder / "every.ipynb", *cells)


def write_lecturers(folder):
    """What public courses' notebooks do, each cell as Jupyter saved it."""

    def ran(name, source, *outputs):
        return code(name, source, execution_count=1, outputs=list(outputs))

    def printed(words):
        return new_output("stream", text=words)

    plotly = {"application/vnd.plotly.v1+json": {}, "text/plain": "Figure"}
    return write(
        folder / "lecturers.ipynb",
        text("macros", r"$\newcommand{\vw}{\mathbf{w}}\DeclareMathOperator*{\argmin}{argmin}$"),
        text("uses", r"$\argmin \vw$, \\(a_1 + b_1\\) and \\[\mbox{if } c\\]"),
        text(
            "rows",
            r"\begin{eqnarray} a &=& 1 \label{a} \tag{7} \\ b &=& 2 \end{eqnarray} \eqref{a}",
        ),
        text("unknown", r"$\nosuch$ ![](gone.png) <script>1</script>"),
        ran("indented", " x = 3\n print(x)", printed("3\n")),
        ran("differs", "print('here')", printed("there\n")),
        ran("shell", "! echo hello", printed("hello\n")),
        ran("help", "len?"),
        ran("timed", "%time t = 5", printed("Wall time: 2 µs\n")),
        ran("after-timed", "print(t)", printed("5\n")),
        ran("latex", "import sympy", new_output("display_data", {"text/latex": r"$\vw^2$"})),
        ran("scripted", "import plotly", new_output("display_data", plotly)),
        text("habits", HABITS),
        ran(
            "agrees",
            "import numpy as np\nprint(0.1 + 0.2)\n[np.argmax([1, 2]), int]",
            printed("a.py:1: RuntimeWarning: overflow\n  x ** 2\n0.30000000000000001\n"),
            printed("[np.int64(1),\n int]"),
        ),
        ran("progress", "import tqdm", printed("1 of 2\r2 of 2\n")),
        text("lost", "\\eqref{nowhere} $\\frac{1$ [notes](notes.pdf)\n```mermaid\ngraph TD\n```"),
    )
