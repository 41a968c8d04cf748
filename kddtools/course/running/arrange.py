"""Put a student's cells together with the master's tests, whatever became of the given cells."""

import re
from collections import Counter
from difflib import SequenceMatcher

from kddtools.course.copies import older_cells
from kddtools.course.master import Master
from kddtools.course.notebook import Cell, Unreadable, setting
from kddtools.course.release import FOR_PRACTICE, TIME_LIMIT

#: The place among the given cells of a cell that the student added.
OWN = -1


class Arrangement:
    """`cells` is the notebook to run. `answers` holds, by question, the text that a mark is for."""

    def __init__(self, master: Master, given: list[Cell], theirs: list[Cell]) -> None:
        notes = FOR_PRACTICE[:30], TIME_LIMIT[:30]
        theirs = [cell for cell in theirs if not cell.source.startswith(notes)]
        self._older = older_cells(master, given)
        places = _recognise(theirs, given, self._older)
        counts = Counter(given[place].name for place in places if place != OWN)
        if not counts:
            raise Unreadable("the notebook has none of this homework's cells")
        self.copied = {name for name in counts if counts[name] > 1}
        self.variables = {cell.name: _variable_of(cell) for cell in given if cell.is_answer}
        self.missing = {*self.variables} - {*counts}
        self.typed_id = setting(theirs, "STUDENT_ID")
        _put_back_locked(theirs, places, given)
        #: Each cell, with the given cell that it is, or with a blank one.
        self._pairs = [
            (cell, Cell(cell.kind, "") if place == OWN else given[place], place)
            for cell, place in zip(theirs, places, strict=True)
        ]
        self.their_cells = theirs
        #: The student's form of each given cell, by its name. Of a copied cell, the last counts.
        self.theirs = {given.name: cell for cell, given, _ in self._pairs if given.name}
        self.answers = {question.name: "" for question in master.questions}
        self._read_code()
        self._read_prose(given)
        # Stubs for deleted answers go first, where they overwrite nothing.
        self.cells = [cell for cell in given if cell.name in self.missing]
        self._add_cells({cell.name: cell.source for cell in master.cells})
        self._questions = master.questions

    def title(self, cell: Cell) -> str:
        """What to call one of `cells`, in words that no student had a say in."""
        titles = {q.name: f"the check of {q.title}" for q in self._questions}
        titles |= {q.answer: f"the answer to {q.title}" for q in self._questions if q.answer}
        if cell.name:
            return titles.get(cell.name, f"the cell {cell.name}")
        below = [one.name for one in self.cells[self.cells.index(cell) :] if one.name in titles]
        return f"a cell above {titles[below[0]]}" if below else "a cell"

    def _read_code(self) -> None:
        """A test's mark is for the code since the test before it. A task's is for all the work."""
        work = [cell for cell, given, place in self._pairs if place == OWN or given.is_answer]
        code: list[str] = []
        for cell, given, _ in self._pairs:
            if given.is_test:
                self.answers[given.name] += "\n".join(code)
                code = []
            elif given.earns_points and not given.is_answer:
                self.answers[given.name] = "\n".join(one.source for one in work)
            elif cell.kind == "code" and cell in work:
                code.append(cell.source)

    def _read_prose(self, all_given: list[Cell]) -> None:
        """A written answer is its own cell, and whatever else the student wrote around it."""
        written = {c.name: c for c in all_given if c.is_answer and c.earns_points}
        texts: dict[str, list[str]] = {name: [] for name in written}
        names, given_ids = [c.name for c in all_given], {c.id for c in all_given if c.id}
        # Notes from elsewhere stand in for an answer that is blank, but no reworded question does.
        elsewhere, owner = [], ""
        openings = {(c.id, *c.source.split()[:2]) for c in all_given if c.id}
        for cell, given, place in self._pairs:
            text = cell.source
            if place != OWN:
                # A given cell belongs to the named one that it leads up to, or else to the last.
                owner = next(filter(None, [*names[place:], *reversed(names)]), "")
            if not given.is_answer:
                wordings = [given, *(one for one in self._older if one.id in (cell.id, given.id))]
                question = _given_text(cell, wordings) or given.source.strip()
                text = text.replace(question, "") if question in text else ""
            # This may be a question from a copy that is not known here, with an answer inside it.
            is_older = place == OWN and (cell.id, *text.split()[:2]) in openings
            if owner in written and is_older:
                elsewhere.append(text)
            elif owner in written:
                texts[owner].append(text)
            elif cell.kind != "code" and (place != OWN or cell.id not in given_ids):
                elsewhere.append(text)
        for name, stub in written.items():
            stubs = [stub, *(cell for cell in self._older if cell.name == name)]
            self.answers[name] = _joined(texts[name], stubs) or _joined(elsewhere, stubs)

    def _add_cells(self, sources: dict[str, str]) -> None:
        last = {given.name: at for at, (_, given, _) in enumerate(self._pairs)}
        for at, (cell, given, _) in enumerate(self._pairs):
            counts = given.name and last[given.name] == at
            if counts and given.is_answer:
                self.cells.append(given._replace(source=cell.source))
                continue
            # What a student typed into a locked cell still runs, before the master's version.
            if given.is_answer or not given.name or not _has_its_text(cell, given):
                self.cells.append(Cell(given.kind, cell.source))
            if counts:
                self.cells.append(given._replace(source=sources[given.name]))


def _variable_of(stub: Cell) -> str:
    """The function or value that an answer cell is there to define."""
    found = re.search(r"(?m)^def (\w+)|^(\w+) *=", stub.source)
    return found[1] or found[2] if found else re.escape(stub.name)


def _recognise(theirs: list[Cell], given: list[Cell], older: list[Cell]) -> list[int]:
    """Know each cell by its metadata, or else by its ID, its text or the answer that it defines."""
    named = {clue: at for at, c in enumerate(given) if c.name for clue in (c.id, c.name) if clue}
    places = [named.get(cell.name or cell.id, OWN) for cell in theirs]

    def has_its_older_text(cell: Cell, model: Cell) -> bool:
        return bool(_given_text(cell, [one for one in older if one.id == model.id]))

    for is_like in (_has_its_text, has_its_older_text, _stands_for):
        for place, model in enumerate(given):
            for at, cell in enumerate(theirs):
                if places[at] == OWN and place not in places and is_like(cell, model):
                    places[at] = place
    return places


def _put_back_locked(theirs: list[Cell], places: list[int], given: list[Cell]) -> None:
    """Put back each deleted test or set-up cell, after the student's work that leads to it."""
    for place, cell in enumerate(given):
        if cell.name and not cell.is_answer and place not in places:
            before = max((one for one in places if one < place), default=OWN)
            at = 0 if before == OWN else places.index(before)
            while at < len(places) and places[at] in (OWN, before):
                at += 1
            theirs.insert(at, cell)
            places.insert(at, place)


def _has_its_text(cell: Cell, given: Cell) -> bool:
    return cell.source.strip() == given.source.strip()


def _given_text(cell: Cell, wordings: list[Cell]) -> str:
    """The longest of the texts that `cell` came with, leaving aside the stubs of answers."""
    texts = [one.source.strip() for one in wordings if not one.is_answer]
    return max((text for text in texts if text in cell.source), key=len, default="")


def _stands_for(cell: Cell, given: Cell) -> bool:
    if given.is_answer:
        return given.kind == "code" and cell.defines(_variable_of(given))
    if given.name or not given.source.strip():
        return False
    # The instructor may have reworded a cell since the student got it.
    if cell.id == given.id and len(cell.source) < len(given.source) + 80:
        words = SequenceMatcher(None, cell.source.split(), given.source.split(), autojunk=False)
        if words.ratio() > 0.7:
            return True
    return given.source.strip() in cell.source


def _joined(texts: list[str], stubs: list[Cell]) -> str:
    """The texts as one, without the lines that came with the answer's cell."""
    came_with = {line.strip() for stub in stubs for line in stub.source.splitlines()} - {""}
    lines = "\n\n".join(dict.fromkeys(text.strip() for text in texts)).splitlines()
    kept = "\n".join(line for line in lines if line.strip() not in came_with)
    return re.sub(r"\n{3,}", "\n\n", kept).strip()
