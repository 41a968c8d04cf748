"""The best line, following the points."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from kddlib.author import (
    DASHED,
    END,
    GENERATED,
    GHOST,
    MODEL,
    Array,
    Axis,
    DataError,
    Dataset,
    Function,
    Layer,
    Scene,
    Sets,
    Unusable,
    datasets,
    explorer,
    lines,
    num,
    plus,
    tidy,
    with_dummy,
)
from kddlib.explore.kit import losses
from kddlib.explore.kit.boundaries import draw_line
from kddlib.explore.kit.features import columns, expanded
from kddlib.explore.linear.valley import Given

SETS: Sets = {
    GENERATED: datasets.noisy_line,
    "houses, square feet": datasets.houses,
    "houses, square metres": lambda: datasets.houses(metric=True),
    "houses, standardised": lambda: replace(
        datasets.houses().standardised(), x_names=["living area (standard deviations)"]
    ),
    **{f"Anscombe {k}": lambda k=k: datasets.anscombe(k) for k in (1, 2, 3, 4)},
}


def _weights(data: Dataset, fit: Given, loss: Given, features: Given) -> Array:
    if [fit, loss, features].count(None) < 2:
        raise Unusable("Each of fit, loss and features decides the line. Pass only one of them.")
    # The library goes first, since it can say why no line exists.
    w = losses.best_weights(loss, expanded(data, features))
    return fit(data.X[:, 0], data.y) if fit else w


@explorer(
    points=lines(SETS), fit=Function(shape=(2,)), loss=Function(shape=()), features=Function()
)
def best_line(
    scene: Scene, fit: Given, loss: Given, features: Given, residuals: bool = True, boxed: int = 1
) -> None:
    """A line beside its residuals: the (w, b) that `fit(x, y)` returns, or the one with the least
    `loss(y, y_hat)`, or least squares on the columns in `features(x)`.

    `boxed` is the number of the point that is in the box until the user selects another.
    """
    main, side = scene.boxes(1.6, 1, height=360) if residuals else (None, None)
    data, plot = scene.data, scene.plane(main)
    # A formula is quick on any number of rows, but the search for the least loss is not.
    rows = losses.rows_to_fit(scene, data, losses.MOST_ROWS if loss else END)
    w, table = scene.cached(_weights, rows, fit, loss, features), expanded(data, features)
    y_hat = with_dummy(table.X) @ w
    misses = tidy(data.y - y_hat, np.abs(data.y).max())
    if side:
        spread = Axis(-0.45 * plot.y.span, 0.45 * plot.y.span, "residual y − ŷ")
        rest = scene.panel(side, plot.x, spread, "Residuals")
        rest.line([(rest.x.low, 0), (rest.x.high, 0)], GHOST, 1.5, layer=Layer.STILL)
        rest.dots(np.column_stack([data.X, misses]))

    def draw(w: Array, colour: str, dashes: tuple[float, ...] = ()) -> None:
        if features:
            x = np.linspace([plot.x.low], plot.x.high, 200)
            plot.line(
                np.column_stack([x, with_dummy(columns(features, x)) @ w]), colour, 2.5, dashes
            )
        else:
            draw_line(plot, w, colour, dashes)

    row = scene.box_a_point(boxed - 1)
    sentence = f"The point in the box has x = {num(data.X[row, 0])}, so ŷ = {num(y_hat[row])}."
    if loss or data is not scene.unedited:
        with suppress(DataError):
            before = rows if loss else losses.rows_to_fit(scene, scene.unedited, END)
            other = scene.cached(_weights, before, fit, None, features)
            draw(other, GHOST, DASHED)
            name = "the least-squares line" if loss else "the fit before your edits"
            sentence = f"The dashed line is {name}, with w = {num(other[0])}. {sentence}"
    draw(w, MODEL)

    names = table.x_names if features else ["x"]
    terms = " + ".join(f"{num(each)} · {name}" for each, name in zip(w, names, strict=False))
    total = num(losses.measure(loss, rows.y, with_dummy(expanded(rows, features).X) @ w, w))
    scene.formula(f"ŷ = {terms.replace('+ −', '− ')} {plus(w[-1])}     L = {total}")
    scene.note(sentence)
    scene.description = (
        f"{data.name}. The fit is {scene.formulas[0]}. "
        f"Residuals run from {num(misses.min())} to {num(misses.max())}."
    )
