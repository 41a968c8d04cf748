"""The one pass that puts a panel's labels in place, after every mark has been drawn."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kddlib.live.glyphs import text_width
from kddlib.live.marks import Align, Box, Label, Shape
from kddlib.live.obstacles import Obstacles
from kddlib.live.owners import Corner, Owner, Spot
from kddlib.models.inputs import Array, Mask

#: What a place costs if it covers other text, is nearer to another label's owner than to its own,
#: or covers a mark. Each outweighs the next, and the last outweighs any owner's preference.
ON_TEXT, MISLEADS, ON_MARK = 1000, 100, 12
#: A mark that is nearer than this many pixels costs a little, although it is not covered.
CLEARANCE = 3
#: A label leaves the place that it had only for one that is better by this much.
LOYALTY = 5
#: The height of a line of text, as a share of the font size.
LINE_HEIGHT = 1.14
#: Places are tried in groups, best first, because the first group usually has a free one.
GROUP = 40

#: For each label of the last picture, which of its owner's places it had.
Taken = dict[Hashable, int]


class Row(NamedTuple):
    text: str
    colour: str
    size: float


class Tag(NamedTuple):
    """A label that a drawing has asked for, and that has no place yet."""

    rows: tuple[Row, ...]
    owner: Owner
    layer: int


class Offer(NamedTuple):
    """Half the size of a tag, and its owner's places for it, with their order of merit."""

    half: Array
    centres: Array
    costs: Array
    order: NDArray[np.intp]


@lru_cache(maxsize=128)
def offer(tag: Tag, box: Box) -> Offer:
    width = max(text_width(row.text, row.size) for row in tag.rows)
    return _offer(tag.owner, width, LINE_HEIGHT * sum(row.size for row in tag.rows), box)


@lru_cache(maxsize=128)
def _offer(owner: Owner, width: float, height: float, box: Box) -> Offer:
    """Digits have one width, so a reading that changes still finds its places here."""
    half = np.array([width / 2, height / 2])
    centres, costs = owner.places(half, box)
    # An owner at NaN, as in a run that diverged, has no place to offer.
    usable = 0 if math.isnan(centres[0].sum()) else np.count_nonzero(costs < np.inf)
    order = costs.argsort(kind="stable")[:usable]
    return Offer(half, centres, costs - costs[order[0]] if usable else costs, order)


def names(tags: Sequence[Tag]) -> list[Hashable]:
    """What tells each label from the others in the next picture, where its numbers may differ."""
    seen: Counter[Hashable] = Counter()
    found: list[Hashable] = []
    for tag in tags:
        kind = type(tag.owner).__name__, tag.rows[0].colour, tag.rows[0].size, tag.layer
        seen[kind] += 1
        found.append((kind, seen[kind]))
    return found


@lru_cache(maxsize=16)
def still_places(tags: tuple[Tag, ...], shapes: tuple[Shape, ...], box: Box) -> dict[Tag, int]:
    """The places that the labels of still marks have while no moving mark is in their way."""
    return dict(zip(tags, Placer(tags, shapes, box).arrange([None] * len(tags)), strict=True))


class Placer:
    """Chooses one of its owner's places for each tag."""

    def __init__(self, tags: Sequence[Tag], shapes: Sequence[Shape], box: Box) -> None:
        self._offers = [offer(tag, box) for tag in tags]
        self._halves = np.array([each.half for each in self._offers])
        self._centres = np.zeros_like(self._halves)
        self._obstacles = Obstacles(shapes, [tag.owner for tag in tags])
        kinds = tuple(type(tag.owner).__name__ for tag in tags)
        self._own, self._rivals = _rivalry(kinds, self._obstacles.owned)

    def arrange(self, earlier: Sequence[int | None]) -> list[int]:
        """The place of each tag. One that had an `earlier` place keeps it if it can."""
        chosen, loyalty = [], []
        for each, index in zip(self._offers, earlier, strict=True):
            if index is not None and index < len(each.costs) and each.costs[index] < np.inf:
                chosen.append(index)
                loyalty.append(LOYALTY)
            else:
                chosen.append(int(each.order[0]))
                loyalty.append(0)
        self._centres[:] = [each.centres[k] for each, k in zip(self._offers, chosen, strict=True)]
        penalties = self._penalties(np.arange(len(chosen)), self._centres)
        unsettled = [
            tag
            for tag, each in enumerate(self._offers)
            if each.costs[chosen[tag]] + penalties[tag] > loyalty[tag] and len(each.costs) > 1
        ]
        self._centres[unsettled] = np.inf
        for tag in unsettled:
            chosen[tag], cost = self._search(tag, chosen[tag], loyalty[tag])
            if cost >= MISLEADS:
                self._make_room(tag, chosen)
        return chosen

    def _search(self, tag: int, favourite: int, bonus: float = 0) -> tuple[int, float]:
        """Put a tag in its cheapest place, and return that place and its cost."""
        each = self._offers[tag]
        order, costs = np.append(favourite, each.order), each.costs.copy()
        costs[favourite] -= bonus
        best, least = favourite, np.inf
        for group in (order[:GROUP], order[GROUP:]):
            group = group[costs[group] < least]
            if len(group):
                totals = costs[group] + self._penalties(np.array([tag]), each.centres[group])
                if totals.min() < least:
                    best, least = int(group[totals.argmin()]), totals.min()
        self._centres[tag] = each.centres[best]
        return best, least

    def _make_room(self, tag: int, chosen: list[int]) -> None:
        """Let a tag that found no good place choose before its neighbours, if that is better."""
        reach = 2 * self._halves[tag] + self._halves + 30
        near = np.flatnonzero((np.abs(self._centres - self._centres[tag]) < reach).all(axis=1))
        if len(near) < 2:
            return
        centres = self._centres.copy()
        before = self._penalties(near, centres[near]).sum()
        self._centres[near] = np.inf
        first_to_last = sorted(near.tolist(), key=lambda other: other != tag)
        places = {other: self._search(other, chosen[other])[0] for other in first_to_last}
        if self._penalties(near, self._centres[near]).sum() < before:
            for other, index in places.items():
                chosen[other] = index
        else:
            self._centres = centres

    def _penalties(self, tags: NDArray[np.intp], centres: Array) -> Array:
        """What each centre costs, for one tag or for a tag each."""
        halves, obstacles = self._halves[tags], self._obstacles
        gaps = obstacles.gaps(centres, halves)
        crowding = np.maximum(CLEARANCE - gaps, 0) / CLEARANCE + ON_MARK * (gaps < 0)
        crowding *= obstacles.weights
        # The worst mark decides, so that a curve of many pieces counts much like a straight line.
        penalties: Array = crowding.max(axis=1, initial=0) + np.log1p(crowding.sum(axis=1))
        if len(self._halves) > 1:
            apart = np.abs(centres[:, None] - self._centres) - halves[:, None] - self._halves
            others = tags[:, None] != np.arange(len(self._halves))
            penalties += ON_TEXT * ((apart[..., 0] < 4) & (apart[..., 1] < 0) & others).any(axis=1)
        if self._rivals.any():
            to_owners = gaps[:, : self._own.shape[1]]
            own = np.where(self._own[tags], to_owners, np.inf).min(axis=1)
            rival = np.where(self._rivals[tags], to_owners, np.inf).min(axis=1)
            # Of two owners in one place, neither is the nearer.
            penalties += MISLEADS * (rival < own - 0.2)
        return penalties


@lru_cache(maxsize=16)
def _rivalry(kinds: tuple[str, ...], owned: tuple[int, ...]) -> tuple[Mask, Mask]:
    """For each tag, the pieces of its owner, and those of the other owners of that kind."""
    owners = np.repeat(range(len(kinds)), owned)
    alike = np.array([[one == other for other in kinds] for one in kinds])
    own = owners == np.arange(len(kinds))[:, None]
    return own, alike[:, owners] & ~own


@lru_cache(maxsize=128)
def written(tag: Tag, box: Box, index: int) -> list[Label]:
    """The rows of a tag, in one of its places."""
    half, centres, *_ = offer(tag, box)
    side = tag.owner.side if isinstance(tag.owner, Spot | Corner) else 0
    aligns: dict[int, Align] = {1: "left", 0: "center", -1: "right"}
    x, top = (centres[index] - half * (side, 1)).tolist()
    labels = []
    for text, colour, size in tag.rows:
        baseline = top + LINE_HEIGHT * size / 2 + size / 3
        labels.append(Label(x, baseline, text, colour, size, aligns[side], halo=True))
        top += LINE_HEIGHT * size
    return labels
