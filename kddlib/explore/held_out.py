"""Error on the rows that a model was fitted to, against error on rows that it has not seen."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from kddlib.data import datasets
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import Data, Source
from kddlib.explore.tasks import TABLE
from kddlib.explore.words import num, plural
from kddlib.live.axes import Axis
from kddlib.live.controls import count
from kddlib.live.frame import DASHED, Panel
from kddlib.live.palette import CHANGE, GHOST, POINT
from kddlib.models.inputs import Array, DataError
from kddlib.models.linear import least_squares

MOST_ATTRIBUTES, MOST_ROWS, MOST_DRAWN = 20, 3000, 150


def held_out(*, data: Data = None, **state: Any) -> Explorer:
    """Least squares on a few random rows and the first few attributes, tried on the other rows."""
    source = Source(TABLE, data, {"houses": datasets.houses_in_detail})
    whole = source.first
    p = min(len(whole.x_names), MOST_ATTRIBUTES)
    if len(whole) < 2 * (p + 3) or not np.ptp(whole.y):
        raise DataError(
            f"Holding rows out of a fit with {plural(p, 'attribute')} needs at least "
            f"{2 * (p + 3)} rows and a y that varies. The data has {plural(len(whole), 'row')}."
        )
    pool = np.random.RandomState(0).permutation(len(whole))[:MOST_ROWS]
    X, y = whole.X[pool, :p], whole.y[pool]

    @lru_cache(maxsize=1)
    def experiment(rows: int, seed: int) -> tuple[Array, Array]:
        """The shuffled outputs, and their predictions from 1, 2, … attributes."""
        order = np.random.RandomState(seed).permutation(len(y))
        shuffled, weights = X[order], np.full((p, p + 1), np.nan)
        for used in range(1, p + 1):
            with suppress(DataError):
                fit = least_squares(shuffled[:rows, :used], y[order[:rows]])
                weights[used - 1] = [*fit.w, *[0] * (p - used), fit.b]
        return y[order], weights[:, :-1] @ shuffled.T + weights[:, -1:]

    def draw(scene: Scene, rows: int, attributes: int, seed: int) -> None:
        left, right = scene.cells(1.2, 1)
        used = Axis(
            0.5,
            p + 0.5,
            "attributes used",
            tuple((k, str(k)) for k in range(1, p + 1, 1 + p // 13)),
        )
        errors = Panel(scene, left, used, Axis(0, 2 * y.std(), "typical error"), whole.y_name)
        span = float(y.min() - 0.1 * np.ptp(y)), float(y.max())
        plot = Panel(scene, right, Axis(*span, "true y"), Axis(*span, "predicted ŷ"), "Predictions")
        plot.line(np.transpose([span, span]), GHOST, 1.5, DASHED)

        true, predicted = experiment(rows, seed)
        squares, typical = (predicted - true) ** 2, []
        for part, name, colour, marker, shift in [
            (slice(rows, None), "held-out rows", CHANGE, "square", 18),
            (slice(rows), "training rows", POINT, "dot", -18),
        ]:
            error = np.sqrt(squares[:, part].mean(axis=1))
            curve = errors.inside(np.column_stack([np.arange(1, p + 1), error]), inset=4)
            errors.line(curve[:attributes], colour)
            errors.markers(curve[:attributes], marker, colour, 3.5)
            if not np.isnan(error[attributes - 1]):
                errors.markers(curve[attributes - 1], "ring", colour, 10)
            above = np.nanmax(curve[: 1 + p // 3, 1], initial=0)
            below = np.nanmin(curve[: 1 + p // 3, 1], initial=errors.y.high)
            errors.text((1, above if shift > 0 else below), name, colour, (14, shift), "left")
            pairs = np.column_stack([true[part], predicted[attributes - 1, part]])[:MOST_DRAWN]
            plot.markers(plot.inside(pairs, inset=4), marker, colour, 3, 1.2)
            typical.append(error[attributes - 1])
        if np.isnan(typical[0]):
            raise DataError(
                "On these few rows one attribute is constant or a combination of others, "
                "so there is no fit. Use more rows, fewer attributes or another seed."
            )
        scene.formulas = [
            f"√(L / n) = {num(typical[1])} on {rows} training rows,  "
            f"{num(typical[0])} on {len(y) - rows:,} held-out rows"
        ]
        scene.notes.append(f"The last attribute used is {whole.x_names[attributes - 1]}.")
        if X.shape != whole.X.shape:
            scene.notes.append(f"Used: a random {len(y):,} rows and the first {p} attributes.")
        scene.description = f"With {plural(attributes, 'attribute')}, {scene.formulas[0]}."

    controls = {
        "rows": count("rows", p + 2, min(300, len(y) // 2), p + 3),
        "attributes": count("attributes", 1, p, p),
        "seed": count("seed", 0, 99, 0),
    }
    return Explorer("held-out error", draw, source, controls, state)
