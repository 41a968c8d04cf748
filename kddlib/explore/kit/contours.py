"""Level lines and shaded regions of any function of a panel's two axes."""

import numpy as np

from kddlib.author import Array, Axis
from kddlib.explore.kit.panels import rectangles
from kddlib.live.marks import GAP


def grid_over(x: Axis, y: Axis, count: int) -> Array:
    """`count` rows of `count` positions, from corner to corner."""
    across, up = np.linspace(x.low, x.high, count), np.linspace(y.low, y.high, count)
    return np.stack(np.meshgrid(across, up), axis=-1)


def level_lines(grid: Array, heights: Array, level: float = 0) -> Array:
    """Short lines that together run where `heights` equals `level`."""
    above = heights > level
    count = above[:-1, :-1].astype(int) + above[:-1, 1:] + above[1:, :-1] + above[1:, 1:]
    row, column = np.nonzero(count % 4)
    # A triangle is crossed on two sides or none, whereas a square can be crossed in two ways.
    rows = np.add.outer(row, [(0, 0, 1), (0, 1, 1)])
    columns = np.add.outer(column, [(0, 1, 1), (0, 0, 1)])
    start, at_start = grid[rows, columns], heights[rows, columns] - level
    end, at_end = np.roll(start, 1, axis=2), np.roll(at_start, 1, axis=2)
    crossed = (at_start > 0) != (at_end > 0)
    share = at_start[crossed] / (at_start - at_end)[crossed]
    return np.reshape(start[crossed] + share[:, None] * (end - start)[crossed], (-1, 2, 2))


def outline_above(grid: Array, heights: Array, level: float) -> Array:
    """Closed lines around where `heights` is above `level`, with a gap after each."""
    # A low border, in the same place as the grid's edge, closes the lines that reach that edge.
    rows, width = np.add(heights.shape, 2)
    padded = np.full((rows, width), -1e300)
    padded[1:-1, 1:-1] = np.fmax(heights - level, -1e300)
    above = padded > 0
    count = above[:-1, :-1].astype(int) + above[:-1, 1:] + above[1:, :-1] + above[1:, 1:]
    row, column = np.nonzero(count % 4)
    squares = np.add.outer(row * width + column, [0, 1, width + 1, width])
    is_above = above.ravel().tolist()
    # A side is named by its corner that is above, then the other. In each square, the line
    # goes from a side where a walk around the square falls to the next one where it rises.
    following = {}
    for corners in squares.tolist():
        sides = zip(corners, [*corners[1:], corners[0]], strict=True)
        crossed = [(start, end) for start, end in sides if is_above[start] != is_above[end]]
        for k, (start, end) in enumerate(crossed):
            if is_above[end]:
                following[crossed[k - 1]] = end, start
    loops = [np.empty((0, 2))]
    while following:
        loop = [next(iter(following))]
        while loop[-1] in following:
            loop.append(following.pop(loop[-1]))
        row, column = np.divmod(np.transpose(loop), width)
        high, low = padded[row, column]
        inner, outer = grid[(row - 1).clip(0, rows - 3), (column - 1).clip(0, width - 3)]
        loops += [inner + (high / (high - low))[:, None] * (outer - inner), np.array([GAP])]
    return np.concatenate(loops)


def region_above(grid: Array, heights: Array, level: float = 0) -> Array:
    """Thin strips that together cover where `heights` is above `level`."""
    x, y = grid[0, :, 0], grid[:, 0, 1]
    padded = np.pad(heights - level, ((0, 0), (1, 1)), constant_values=-1e300)
    row, column = np.nonzero(np.diff(padded > 0))
    before, after = padded[row, column], padded[row, column + 1]
    ends = x[0] + (column - 1 + before / (before - after)) * (x[1] - x[0])
    middle, half = y[row[::2]], 0.55 * (y[1] - y[0])
    return rectangles(ends[::2], ends[1::2], middle - half, middle + half)
