"""Gradient descent on a line: the path over the loss contours, beside the line that it gives."""

import numpy as np

from kddlib.author import (
    BEST,
    DASHED,
    END,
    NEGATIVE,
    Dataset,
    Function,
    Label,
    Layer,
    Scene,
    Slider,
    explorer,
    lines,
    num,
    plural,
    tidy,
)
from kddlib.explore.kit import gradients, losses, panels
from kddlib.explore.kit.boundaries import draw_line
from kddlib.explore.kit.units import standardise_switch, units_note
from kddlib.explore.linear.valley import Given, Valley
from kddlib.models.descent import Descent

ETA = Slider(1e-4, 2.0, 0.04, log=True, label="η")
#: How wide the picture must be to show the line, for each value of `with_line`.
WIDTH_FOR_LINE = {True: 0, None: 520, False: END}


def _batch_slider(data: Dataset, _given: bool) -> Slider:
    return Slider(1, max(2, len(data)), 1, optional=True)


@explorer(
    points=lines(),
    gradient=Function(),
    loss=Function(shape=()),
    eta=ETA,
    step=gradients.STEPS,
    standardise=standardise_switch,
    batch=_batch_slider,
)
def descent(
    scene: Scene,
    gradient: Given,
    loss: Given,
    eta: float,
    step: int,
    standardise: bool,
    batch: int = END,
    spoilers: bool = True,
    with_line: bool | None = True,
) -> None:
    """Steps from w = b = 0 against `gradient(w, X, y)`, the gradient of the mean squared error or
    of `loss(y, y_hat)`. With `batch`, each step sees only that many rows.

    `with_line=None` draws the points and the line only where they fit beside the contours.
    """
    main, side = panels.main_and_side(scene, 2.4, needs=WIDTH_FOR_LINE[with_line])
    plot = scene.plane(side, "The line") if side else None
    n = len(scene.data)
    losses.note_rows(scene, loss, in_batches=batch < n and not gradient)
    valley = steady = scene.cached(Valley, scene.data, standardise, gradient, loss)
    if len(np.unique(scene.anchor.X)) > 1:
        steady = scene.cached(Valley, scene.anchor, standardise, gradient, loss)
    # A generator's sliders move the best b, so the map leaves it room.
    room = 1 if scene.unedited is scene.anchor else (1, 1.5)
    ground = valley.draw(scene, main, *gradients.weight_axes(steady.best * room, standardise))
    run = scene.cached(Valley.run, valley, eta, batch)
    path = gradients.path_to(scene, run, step)
    step, w = len(path) - 1, tidy(valley.scaling.to_data_units(path[-1]), (0, valley.y.max()))
    gradients.draw_next(ground, run, step)
    gradients.draw_path(ground, path)
    if plot:
        draw_line(plot, valley.scaling.to_data_units(valley.best), BEST, DASHED)
        draw_line(plot, w)

    verdict, limit = _verdict(valley, run, step), valley.limit
    if batch < n and not verdict.startswith("Diverged"):
        verdict, limit = f"Each step sees {plural(batch, 'random row')} of the {n}.", None
    now = f"{'your' if loss else 'mean'} loss {num(valley.loss(path[-1]))}"
    # Inside the panel, these would hide the path.
    scene.layers[Layer.MOVING] += [
        Label(main.left - 20, main.top - 8, now, align="left"),
        Label(
            main.left + main.width, main.top - 8, f"best {num(valley.floor)}", BEST, align="right"
        ),
    ]
    scene.formula(gradients.step_formula("(w, b)", run, path, eta))
    scene.note(verdict, valley.comparison.sentence)
    scene.description = (
        f"{scene.data.name}. After step {step} with η = {eta:g}, the line has w = {num(w[0])}, "
        f"b = {num(w[1])}, and {now}; the best possible is {num(valley.floor)}."
    )
    if limit and (spoilers or verdict.startswith("Diverg")):
        corner = ground.x.high, ground.y.low
        ground.text(corner, f"diverges above η = {num(limit)}", NEGATIVE, align="right")
        scene.description += f" Descent is stable below η = {num(limit)}."
    if standardise:
        scene.note(units_note(w))
    elif limit and limit < ETA.low:
        scene.note("In these units every η on the slider is too large. Standardise.")


def _verdict(valley: Valley, run: Descent, step: int) -> str:
    """What the last step and the next one show."""
    path = run.up_to(step + 1)
    if len(path) == step + 1:
        if not run.converged:
            return "Diverged: the weights grew too large to follow, so the run stops here."
        if valley.is_near_best(path[-1]):
            return gradients.converged_words(valley.tolerance)
        return "Converged: no line is better."
    if not step:
        return "No step yet. The faint arrow is the first."
    if valley.comparison.sentence == gradients.RANDOM:
        return ""
    last, ahead = np.diff(path[-3:], axis=0)
    if ahead @ ahead > last @ last * (1 + 1e-9) and valley.loss(path[-1]) > valley.loss(path[-2]):
        return "Diverging: the steps grow longer, and the loss rises."
    if last @ ahead < 0:
        return f"Bouncing: the steps go to and fro, and the next moves w by {num(abs(ahead[0]))}."
    if panels.MAX_STEPS * np.hypot(*ahead) < np.hypot(*path[-2] - valley.best):
        return f"Crawling: {panels.MAX_STEPS} more steps of this length would not reach the best."
    return "Not converged yet: w and b are still on their way."
