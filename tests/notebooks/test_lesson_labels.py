"""The pictures that the lessons speak of have clean labels."""

import re

import pytest

from tests.explore.lettering import faults
from tests.explore.test_labels import SIZES
from tests.notebooks.lessons import in_two, is_explorer, lesson


def sections(number):
    """The explorer calls and the cues under each heading."""
    found = [([], [])]
    for cell in lesson(number).cells:
        if is_explorer(cell):
            found[-1][0].append(in_two(cell.source)[1])
        elif cell.cell_type == "markdown":
            for place, text in enumerate(re.split(r"(?m)^#{1,3} ", cell.source)):
                if place:
                    found.append(([], []))
                found[-1][1].extend(re.findall(r"\]\((#(?:set|play):[^)]*)\)", text))
    return found


@pytest.mark.parametrize("number", [1, 2, 3])
def test_each_figure_is_clean_as_it_opens_and_at_each_cue(number):
    found = []
    for calls, cues in sections(number):
        for call in calls:
            explorer = lesson(number).explorer(call)
            for cue in ["#set:", *cues]:
                explorer.cue(cue)
                for width, room in SIZES:
                    scene = explorer.session.draw(width, room=room)
                    found += [(call, cue, width, room, fault) for fault in faults(scene)]
    assert not found, "\n".join(map(str, found))
