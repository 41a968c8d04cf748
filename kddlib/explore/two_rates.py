"""Two perceptrons that differ only in η."""

from typing import Any

import numpy as np

from kddlib.explore import panels, plane, runs
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import GROUPS, Data, Source, group_knobs
from kddlib.explore.student import Function
from kddlib.explore.tasks import PERCEPTRON
from kddlib.explore.words import in_full, plural
from kddlib.live.axes import Axis
from kddlib.live.frame import DASHED, Panel
from kddlib.live.palette import BEST, MODEL

EPOCHS, MOST_UPDATES = 10, 30


def two_rates(rule: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """Both runs of `rule(w, x, y, eta)`: their last boundaries, and the tuple of each update."""
    train = runs.trainer(rule)

    def draw(scene: Scene, eta: float, other_eta: float, start: str) -> None:
        left, right = scene.cells(1, 1.1)
        data, standardise = scene.data, not scene.data.invented
        plot = plane.plane_panel(scene, left)
        n = max(1, len(data))
        tuples = Axis(0.5 - n / 20, 0.5 + 1.05 * n, "tuple missed", ((1, "1"), (n, str(n))))
        updates = Axis(0, MOST_UPDATES + 1, "update")
        trace = Panel(scene, right, updates, tuples, "Mistakes of A (dots) and B (squares)")

        scaling = plane.prepared(data, standardise)[1]
        missed = []
        for name, rate, colour, dashes, marker, radius, end in [
            ("A", eta, MODEL, (), "dot", 3, 1),
            ("B", other_eta, BEST, DASHED, "square", 5, -1),
        ]:
            fit = train(data, rate, EPOCHS, runs.STARTS[start], standardise)
            w = scaling.to_data_units(fit.weights)
            plane.draw_boundary(plot, w, colour, dashes, name, end=end)
            rows = fit.updates[:MOST_UPDATES]
            trace.markers(np.column_stack([np.arange(len(rows)), rows]) + 1, marker, colour, radius)
            effort = f"{plural(len(fit.updates), 'update')}, {fit.status}"
            scene.formulas.append(f"{name}:  η = {rate:g} ends at {in_full(w)}  ({effort})")
            missed.append(fit.updates.tolist())
        shared = next(
            (k for k, (a, b) in enumerate(zip(*missed, strict=False)) if a != b),
            min(map(len, missed)),
        )
        same = "A and B make the same mistakes, in the same order."
        scene.notes.append(
            same if missed[0] == missed[1] else f"A and B part at update {shared + 1}."
        )
        if standardise:
            scene.notes.append("Trained on standardised attributes; w is in the data's units.")
        scene.description = f"Two perceptrons start from {start}. {'. '.join(scene.formulas)}."

    controls = {
        "eta": panels.eta_slider(0.01, 10, 0.1, "η of A"),
        "other_eta": panels.eta_slider(0.01, 10, 1.0, "η of B"),
        "start": runs.start_menu("w = 0"),
    }
    source = Source(PERCEPTRON, data, GROUPS, group_knobs)
    return Explorer("two rates", draw, source, controls, state, height=310)
