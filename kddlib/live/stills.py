"""Pictures that are kept. matplotlib draws them from the same marks as the live SVG."""

import io
import textwrap
import threading
import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from kddlib.live.glyphs import text_width
from kddlib.live.marks import GAP, MARKERS, Label, Mark, Shape
from kddlib.live.palette import PAPER
from kddlib.live.scene import Scene

CAPTION_SIZE, CAPTION_LINE = 16, 24
# Widget messages may arrive on another thread, and matplotlib's fonts are not thread-safe.
FONTS = threading.Lock()


def export(scene: Scene, kind: str, dpi: int, caption: Sequence[str] = ()) -> bytes:
    """The scene on white paper, with lines of text beneath, as an "svg", "png" or "pdf" file."""
    columns = int((scene.width - 20) / text_width("0", CAPTION_SIZE))
    lines = [line for text in caption for line in textwrap.wrap(text, columns)]
    height = scene.height + CAPTION_LINE * len(lines) + 8 * bool(lines)
    marks: list[Mark] = [mark for layer in scene.kept_layers() for mark in layer]
    for row, line in enumerate(lines, 1):
        y = scene.height + CAPTION_LINE * row - 4
        marks.append(Label(10, y, line, size=CAPTION_SIZE, align="left"))
    file = io.BytesIO()
    with FONTS, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(scene.width / 72, height / 72), facecolor=PAPER)
        page = Affine2D().scale(1 / scene.width, -1 / height).translate(0, 1) + figure.transFigure
        for mark in marks:
            figure.add_artist(_shape(mark, page) if isinstance(mark, Shape) else _text(mark, page))
        figure.savefig(
            file, format=kind, dpi=dpi, bbox_inches=figure.bbox_inches, transparent=False
        )
    return file.getvalue()


def _shape(shape: Shape, page: Transform) -> Artist:
    vertices = np.frombuffer(shape.vertices).reshape(-1, 2)
    if shape.marker:
        name, radius = shape.marker
        vertices = vertices[:, None] + radius * np.vstack([MARKERS[name], GAP])
    path = Path(vertices.reshape(-1, 2))
    # Simplifying would drop the very short strokes that serve as dots.
    path.should_simplify = False
    patch = PathPatch(
        path,
        transform=page,
        edgecolor=shape.colour,
        facecolor=shape.fill or "none",
        linewidth=shape.width,
        linestyle=(0, [part / shape.width for part in shape.dashes]) if shape.dashes else "-",
        capstyle="round",
        joinstyle="round",
        snap=False,
    )
    if shape.clip:
        # A path, since a box would be upside down, which in SVG hides all that it clips.
        left, top, width, height = shape.clip
        patch.set_clip_path(
            Path.unit_rectangle(), Affine2D().scale(width, height).translate(left, top) + page
        )
    return patch


def _text(label: Label, page: Transform) -> Artist:
    return Text(
        label.x,
        label.y,
        label.text,
        transform=page,
        color=label.colour,
        fontsize=label.size,
        horizontalalignment=label.align,
        rotation=90 * label.upright,
        rotation_mode="anchor",
        parse_math=False,
        usetex=False,
        path_effects=[withStroke(linewidth=3.5, foreground=PAPER)] if label.halo else [],
    )
