"""Gradient descent on a line: the path over the loss contours, beside the line that it gives."""

import numpy as np

from kddlib.author import (
    BEST,
    DASHED,
    END,
    MODEL,
    NEGATIVE,
    Dataset,
    Function,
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
#: An unlucky batch can raise the loss for a few steps, but not to this many times the first.
FAR_WORSE = 1000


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
    # On a phone the line goes under the map, and needs the height for its axis's name.
    share = 1.2 if scene.narrow else 2.4
    main, side = panels.main_and_side(scene, share, needs=WIDTH_FOR_LINE[with_line])
    plot = scene.plane(side, "The line") if side else None
    rows = losses.rows_to_fit(scene, scene.data)
    n = len(rows)
    if loss and batch < n and not gradient:
        # This is said before the loss is called, so that it stands beside the error it explains.
        scene.note("Your loss gets only a batch's rows. To weight each row, leave out `batch`.")
    valley = steady = scene.cached(Valley, rows, standardise, gradient, loss)
    if len(np.unique(scene.anchor.X)) > 1:
        anchor = losses.rows_to_fit(scene, scene.anchor)
        steady = scene.cached(Valley, anchor, standardise, gradient, loss)
    # A generator's sliders move the best b, so the map leaves it room.
    room = 1 if scene.unedited is scene.anchor else (1, 1.5)
    ground = valley.draw(scene, main, *gradients.weight_axes(steady.best * room, standardise))
    run = scene.cached(Valley.run, valley, eta, batch)
    path = gradients.path_to(scene, run, step)
    step, w = len(path) - 1, tidy(valley.scaling.to_data_units(path[-1]), (0, valley.y.max()))
    gradients.draw_next(ground, run, step)
    gradients.draw_path(ground, path)
    if plot:
        draw_line(plot, valley.scaling.to_data_units(valley.best), BEST, DASHED, "best (dashed)")
        draw_line(plot, w)

    wanders = batch < n or valley.comparison.sentence == gradients.RANDOM
    verdict, limit = _verdict(valley, run, step, wanders), None if wanders else valley.limit
    now = f"{'your loss' if loss else 'MSE'} {num(valley.loss(path[-1]))}"
    panels.show_readings(scene, main, (now, MODEL), (f"best {num(valley.floor)}", BEST))
    gradients.show_step(scene, "(w, b)", run, path, eta)
    scene.note(verdict, valley.comparison.sentence)
    if batch < n:
        scene.note(f"Each step uses {plural(batch, 'random row')} of the {n:,}.")
    scene.description = (
        f"{scene.data.name}. After step {step} with η = {eta:g}, the line has w = {num(w[0])}, "
        f"b = {num(w[1])}, and {now}; the best possible is {num(valley.floor)}."
    )
    if limit and (spoilers or verdict.startswith("Diverg")):
        ground.label_corner("bottom right", f"diverges above η = {num(limit)}", NEGATIVE)
        scene.description += f" Descent is stable below η = {num(limit)}."
    if standardise:
        scene.note(units_note(w))
    elif limit and limit < ETA.low:
        scene.note("In these units, every η on the slider is too large. Switch on standardise.")


def _verdict(valley: Valley, run: Descent, step: int, wanders: bool) -> str:
    """What the last step and the next one show."""
    path = run.up_to(step + 1)
    if len(path) == step + 1:
        if not run.converged:
            return "Diverged: the weights grew too large to follow, so the run stops here."
        if valley.is_near_best(path[-1]):
            return gradients.converged_words(valley.tolerance)
        return "Converged: no line is better."
    if not step:
        return "No step yet: the faint arrow shows the first step, against the gradient."
    if wanders:
        return _wandering(valley.loss(path[0]), valley.loss(path[-2]))
    last, ahead = np.diff(path[-3:], axis=0)
    if ahead @ ahead > last @ last * (1 + 1e-9) and valley.loss(path[-1]) > valley.loss(path[-2]):
        return "Diverging: the steps grow longer, and the loss rises."
    if last @ ahead < 0:
        return f"Bouncing: the steps go to and fro, and the next moves w by {num(abs(ahead[0]))}."
    if panels.MAX_STEPS * np.hypot(*ahead) < np.hypot(*path[-2] - valley.best):
        return f"Crawling: {panels.MAX_STEPS} more steps of this length would not reach the bottom."
    return "Not converged yet: w and b are still moving toward the bottom."


def _wandering(first_loss: float, loss: float) -> str:
    """One step of a random gradient shows little, so the loss is held against the first."""
    if loss > FAR_WORSE * first_loss:
        return "Diverging: the loss is now far higher than it was at the start. Lower η."
    return "The loss is now higher than it was at the start." if loss > first_loss else ""
