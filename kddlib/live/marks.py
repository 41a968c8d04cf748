"""The two things a picture is made of, and how matplotlib's renderers draw them.

Marks are plain tuples in points, with y upward, so an unchanged layer is found by `==`.
They go straight to a renderer: an Axes with its artists costs many times more per frame.
"""

import io
import threading
import warnings
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from kddlib.live.palette import INK, PAPER

Align = Literal["left", "center", "right"]
# Widget messages may arrive on another thread, and matplotlib's fonts are not thread-safe.
_FONTS = threading.Lock()


class Box(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float


class Shape(NamedTuple):
    """A line or area through `vertices` (x, y doubles). A NaN vertex lifts the pen."""

    vertices: bytes
    colour: str
    width: float = 2
    dashes: tuple[float, ...] = ()
    fill: str | None = None
    clip: Box | None = None

    def draw(self, renderer: RendererBase, scale: float = 1) -> None:
        pen = renderer.new_gc()
        pen.set_foreground(to_rgba(self.colour), isRGBA=True)
        pen.set_linewidth(self.width)
        pen.set_capstyle("round")
        pen.set_joinstyle("round")
        pen.set_snap(False)
        if self.dashes:
            pen.set_dashes(0, self.dashes)
        if self.clip:
            pen.set_clip_rectangle(Bbox.from_bounds(*(scale * side for side in self.clip)))
        path = Path(scale * np.frombuffer(self.vertices).reshape(-1, 2))
        # Simplifying would drop the very short strokes that serve as dots.
        path.should_simplify = False
        renderer.draw_path(pen, path, IdentityTransform(), self.fill and to_rgba(self.fill))
        pen.restore()


class Label(NamedTuple):
    """Literal text on a baseline through (x, y). A halo keeps it readable over other marks."""

    x: float
    y: float
    text: str
    colour: str = INK
    size: float = 15
    align: Align = "center"
    upright: bool = False
    halo: bool = False

    def element(self, height: float) -> str:
        """As SVG text, which the browser lays out, in any script, at no cost to the kernel."""
        anchor = {"left": "start", "center": "middle", "right": "end"}[self.align]
        x, y = round(self.x, 1), round(height - self.y, 1)
        turn = f' transform="rotate(-90 {x} {y})"' if self.upright else ""
        halo = f' stroke="{PAPER}" stroke-width="3.5" paint-order="stroke"' if self.halo else ""
        return (
            f'<text x="{x}" y="{y}"{turn} '
            f'font-size="{self.size}" text-anchor="{anchor}" fill="{self.colour}"{halo}>'
            f"{escape(self.text)}</text>"
        )

    def artist(self, scale: float) -> Text:
        return Text(
            scale * self.x,
            scale * self.y,
            self.text,
            color=self.colour,
            fontsize=self.size,
            horizontalalignment=self.align,
            rotation=90 * self.upright,
            rotation_mode="anchor",
            parse_math=False,
            usetex=False,
            path_effects=[withStroke(linewidth=3.5, foreground=PAPER)] if self.halo else [],
        )


Mark = Shape | Label


def svg(marks: Sequence[Mark], width: float, height: float) -> str:
    """The marks on a transparent sheet, with the labels on top."""
    by_clip: dict[Box, list[Shape]] = defaultdict(list)
    for mark in marks:
        if isinstance(mark, Shape):
            by_clip[mark.clip or Box(0, 0, width, height)].append(mark)
    sheet = io.StringIO()
    renderer = RendererSVG(width, height, sheet, metadata=_NO_METADATA)
    renderer.writer.flush()
    start = sheet.tell()
    # One nested <svg> clips a whole panel. A clip path per shape costs the browser far more.
    for (left, bottom, across, up), shapes in by_clip.items():
        box = [f"{side:.1f}" for side in (left, height - bottom - up, across, up)]
        place = dict(zip(["x", "y", "width", "height"], box, strict=True))
        renderer.writer.start("svg", place, viewBox=" ".join(box))
        for shape in shapes:
            shape._replace(clip=None).draw(renderer)
        renderer.writer.end("svg")
    labels = "".join(mark.element(height) for mark in marks if isinstance(mark, Label))
    return f'<svg viewBox="0 0 {width} {height}">{sheet.getvalue()[start:]}{labels}</svg>'


_NO_METADATA: Any = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class _Picture(Artist):
    def __init__(self, marks: Sequence[Mark]) -> None:
        super().__init__()
        self._marks = marks

    def draw(self, renderer: RendererBase) -> None:
        scale = float(np.asarray(renderer.points_to_pixels(1.0)))
        for mark in self._marks:
            if isinstance(mark, Shape):
                mark.draw(renderer, scale)
            else:
                text = mark.artist(scale)
                text.set_figure(self.figure)
                text.draw(renderer)


def export(marks: Sequence[Mark], width: float, height: float, kind: str, dpi: int) -> bytes:
    """The marks on white paper, as an "svg", "png" or "pdf" file."""
    file = io.BytesIO()
    with _FONTS, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(width / 72, height / 72), facecolor=PAPER)
        figure.add_artist(_Picture(marks))
        figure.savefig(
            file, format=kind, dpi=dpi, bbox_inches=figure.bbox_inches, transparent=False
        )
    return file.getvalue()
