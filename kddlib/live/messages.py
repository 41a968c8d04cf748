"""All that an explorer's view and its session say to each other, as plain JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict


class Request(NamedTuple):
    """From a view, which leaves out what is at its default. Each request gets one reply."""

    #: The view's name, the request's number, and the view's clock in milliseconds.
    view: str = ""
    id: int = 0
    sent: float = 0
    #: The controls that the user moved, and what was done to the points, as `Editor` reads it.
    changes: Mapping[str, Any] = {}
    edits: Sequence[Sequence[Any]] = ()
    #: A cue's link, which goes before those, and whether its run is to be played or only ended.
    cue: str = ""
    play: bool = False
    #: How many Interrupts the user had seen by then.
    interrupts: int | None = None
    #: The picture's width in pixels. 0 keeps the last.
    width: float = 0
    #: The height that the picture should fill. 0 leaves it to the explorer.
    room: int = 0
    #: These two are handed to the scene.
    progress: float = 1
    hurried: bool = False
    #: Send everything, whatever this view was told before.
    fresh: bool = False
    #: It need not be drawn if it is late, as another was under way and Play did not send it.
    skippable: bool = False
    #: Measure lateness from this one, as the last was skipped or a clock may have jumped.
    retry: bool = False


class Reply(TypedDict, total=False):
    """To every view. Of a frame, it has only what the view that asked does not know yet."""

    #: Those of the request. A frame that Python's code caused has no `id`.
    view: str
    id: int
    #: The state has changed, so other views should ask for a frame.
    changed: bool
    #: Why a change or an edit was refused.
    notice: str
    #: The request was applied, but not drawn; or else the milliseconds that it took.
    skipped: bool
    cost: float
    #: Sent alone: play up to this step, or pause.
    play: int | None
    #: The cue that this answers, and the step up to which the view should now play.
    cued: str
    playTo: int

    #: Each control, as it describes itself; the buttons for points; each value; each run's end.
    controls: list[dict[str, Any]]
    tools: dict[str, Any]
    values: dict[str, Any]
    lastSteps: dict[str, int]
    #: The picture's width and height, and the SVG of each `Layer` by its number.
    size: list[int]
    layers: dict[str, str]
    #: The boxes in which points are edited, and the x, y, x, y, … of all that can be dragged.
    pads: list[list[float]]
    targets: list[int]
    formulas: str
    #: The colour of each term in the formulas that stands for a mark.
    terms: dict[str, str]
    notes: str
    #: Sentences that show only under More.
    details: str
    error: str
    printed: str
    description: str
    #: A corner was cut, so the view should ask again once the control rests.
    draft: bool
    #: The number of the Interrupt that halted the explorer, or 0.
    interrupted: int
