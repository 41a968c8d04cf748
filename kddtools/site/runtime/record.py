"""Where each cell of a deck leaves the figures above it. A press shows that, and runs no code."""

from collections.abc import Callable
from functools import partial
from typing import Any


def record(figures: dict[str, Any], run: Callable[[], Any], role: str) -> Any:
    """The cell's result, with `moves`: by figure, the `state` at the end, and any run to `play`."""
    above = {key: figure for key, figure in figures.items() if figure.kind == "explorer"}
    moves: dict[str, Any] = {}

    def note(key: str, message: Any) -> None:
        move = moves.setdefault(key, {})
        if "play" in message:
            to = message["play"]
            move["play"] = to and {"from": above[key].state(), "to": to}

    listeners = {key: partial(note, key) for key in above}
    for key, figure in above.items():
        figure.listeners.append(listeners[key])
    result = run()
    for key, figure in above.items():
        figure.listeners[:] = [each for each in figure.listeners if each is not listeners[key]]
    for output in [*result["outputs"]]:
        # `figure.set(...)` returns the figure, which is on the slide already.
        if role == "fragment" and figures.get(output.get("figure")) in above.values():
            result["outputs"].remove(output)
            figures.pop(output["figure"]).listeners.pop()
    for key, move in moves.items():
        figure = above[key]
        if move.get("play"):
            figure.set(**dict.fromkeys(figure.session.last_steps(), move["play"]["to"]))
        move["state"] = figure.state()
    return result | {"moves": moves}
