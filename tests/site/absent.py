"""A notebook whose author had packages that a page lacks, as Jupyter saved it."""

from nbformat.v4 import new_output

from tests.site.notebooks import code, write

#: Each cell's source, what it printed, and the package that makes it show that.
CELLS = {
    "imports": ("%matplotlib inline\nimport numpy as np, matplotlib.pyplot as plt", "", "IPython"),
    "table": ("X, losses, w, k = np.array([0.3, 0.6]), [], 0, 7", "", ""),
    "scaled": ("from sklearn.preprocessing import scale\nX = scale(X) * 3", "", "sklearn"),
    "largest": ("print(X.max())", "3.0\n", "sklearn"),
    "loop": (
        "for _ in [k for k in (1, 2)]:\n    w += 1\n    losses.append(w)\n    plt.plot(losses)",
        "",
        "matplotlib",
    ),
    "weight": ("print(w)", "2\n", "matplotlib"),
    "losses": ("print(losses)", "[1, 2]\n", "matplotlib"),
    "defines": ("def draw():\n    plt.show()\n    return 1", "", ""),
    "calls": ("print(draw())", "1\n", "matplotlib"),
    "anew": ("w = 5\nprint(w * k, np.pi > 3)", "35 True\n", ""),
    "lists": (
        "xs, ys, zs, kept = [1, 2, 3], [4, 5], [6, 7], [8]\nsame, it = xs, iter([1, 2])\n"
        "def take(values):\n    return values.pop()",
        "",
        "",
    ),
    "pops": (
        "from __future__ import annotations\nimport scipy, heapq\nlast = xs.pop()\n"
        "print(take(ys), heapq.heappop(zs), next(it), kept.count(8))",
        "5 6 1 1\n",
        "scipy",
    ),
    "popped": ("print(sum(xs))", "3\n", "scipy"),
    "alias": ("print(sum(same))", "3\n", "scipy"),
    "taken": ("print(ys)", "[4]\n", "scipy"),
    "heap": ("print(zs)", "[7]\n", "scipy"),
    "iterator": ("print(next(it))", "2\n", "scipy"),
    "only-read": ("print(heapq.nlargest(1, kept))", "[8]\n", ""),
    "timed": ("%time w = 6", "Wall time: 1 µs\n", "IPython"),
    "after-timed": ("print(w)", "6\n", "IPython"),
}


def write_absent(folder):
    cells = [
        code(name, source, execution_count=1, outputs=[new_output("stream", text=text)])
        for name, (source, text, _) in CELLS.items()
    ]
    return write(folder / "absent.ipynb", *cells)
