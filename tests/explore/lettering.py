"""Find what is wrong with a picture's text, measured with the font's own glyphs."""

from functools import cache
from itertools import combinations

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path

from kddlib.live.marks import MARKERS, Label, Shape
from kddlib.live.obstacles import is_faint
from kddlib.live.owners import Area, Line, Point, Spot
from kddlib.live.panel import Layer

FONT = FontProperties(family="DejaVu Sans", size=100)
ON_A_MARK = "lies on a mark"


@cache
def glyph(character):
    """Its advance, and how far its ink goes above and below the baseline, at size 1."""
    advance = text_to_path.get_text_width_height_descent(f"|{character}|", FONT, False)[0]
    advance -= text_to_path.get_text_width_height_descent("||", FONT, False)[0]
    if character.isspace():
        return advance / 100, 0, 0
    heights = TextPath((0, 0), character, prop=FONT).vertices[:, 1]
    return advance / 100, heights.max() / 100, -heights.min() / 100


def ink(label):
    """The top left and the bottom right corner of a label."""
    glyphs = label.size * np.array([glyph(each) for each in label.text])
    width, (up, down) = glyphs[:, 0].sum(), glyphs[:, 1:].max(axis=0)
    start = -width * {"left": 0, "center": 0.5, "right": 1}[label.align]
    corners = [(start, -up), (start + width, down)]
    if label.upright:
        corners = [(-up, -start - width), (down, -start)]
    return np.add(corners, (label.x, label.y))


def distance(corners, points):
    outside = np.maximum(corners[0] - points, points - corners[1]).clip(0)
    return np.hypot(*outside.T).min(initial=np.inf)


def along(starts, ends):
    """Points that are at most 2 pixels apart, on each of these straight pieces."""
    drawn = np.isfinite(starts + ends).all(axis=1)
    starts, steps = starts[drawn], (ends - starts)[drawn]
    counts = (np.hypot(*steps.T) / 2).astype(int) + 2
    piece = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(piece)) - (counts.cumsum() - counts)[piece]) / (counts[piece] - 1)
    return starts[piece] + shares[:, None] * steps[piece]


def stroked(shape):
    """Points along the middle of a shape's strokes."""
    vertices = np.frombuffer(shape.vertices).reshape(-1, 2)
    if shape.marker:
        outline = shape.marker[1] * MARKERS[shape.marker[0]]
        return (vertices[:, None] + along(outline[:-1], outline[1:])).reshape(-1, 2)
    return along(vertices[:-1], vertices[1:])


def owner_points(owner):
    if isinstance(owner, Point):
        return np.array([owner.at])
    return along(*np.frombuffer(owner.pieces).reshape(2, -1, 2))


def faults(scene):
    """A sentence for each fault."""
    marks = [mark for layer in scene.layers for mark in layer]
    labels = [(mark, ink(mark)) for mark in marks if isinstance(mark, Label) and mark.text]
    for label, corners in labels:
        if (corners[0] < -0.5).any() or (
            corners[1] > (scene.width + 0.5, scene.height + 0.5)
        ).any():
            yield f"{label.text!r} is cut"
        if "…" in label.text:
            yield f"{label.text!r} is shortened"
    boxes = [(label.text, *corners.ravel().tolist()) for label, corners in labels]
    for (one, left, top, right, bottom), (other, *edges) in combinations(boxes, 2):
        if left < edges[2] and edges[0] < right and top < edges[3] and edges[1] < bottom:
            yield f"{one!r} is on {other!r}"
    # Each layer ends with its labels, panel by panel, in the order in which they were asked for.
    written = [
        iter([m for m in layer if isinstance(m, Label) and m.halo]) for layer in scene.layers
    ]
    for panel in scene.panels:
        yield from panel_faults(scene, panel, written)


def panel_faults(scene, panel, written):
    if not panel.tags:
        return
    strokes = [
        (stroked(mark), mark.width / 2)
        for layer in scene.kept_layers()[Layer.STILL :]
        for mark in layer
        if isinstance(mark, Shape) and mark.width and not is_faint(mark)
        if mark.marker or mark.clip == panel.box
    ]
    owners = {
        tag: owner_points(tag.owner) for tag in panel.tags if type(tag.owner) in (Point, Line)
    }
    for tag in panel.tags:
        rows = [next(written[tag.layer], None) for _ in tag.rows]
        name = repr(tag.rows[0].text)
        if [row and row.text for row in rows] != [row.text for row in tag.rows]:
            yield f"{name} is not drawn"
            continue
        inks = np.array([ink(row) for row in rows])
        corners = np.array([inks[:, 0].min(axis=0), inks[:, 1].max(axis=0)])
        fixed = isinstance(tag.owner, Spot) and tag.owner.fixed
        if not fixed and any(distance(each, at) < half for each in inks for at, half in strokes):
            yield f"{name} {ON_A_MARK}"
        if isinstance(tag.owner, Area):
            outline = np.frombuffer(tag.owner.corners).reshape(-1, 2)
            if not Path(np.vstack([outline, outline[:1]])).contains_point(corners.mean(axis=0)):
                yield f"{name} is outside its area"
        for rival, at in owners.items() if tag in owners else ():
            # The placer measures from a line of text, which is a little higher than its ink.
            nearer = distance(corners, at) + tag.rows[0].size / 4 < distance(corners, owners[tag])
            if nearer and type(rival.owner) is type(tag.owner):
                yield f"{name} is nearer to the owner of {rival.rows[0].text!r}"
