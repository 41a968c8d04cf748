"""Choose a file, pick its columns, and get a lesson's explorer on them."""

import base64
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from kddlib.author.sets import least_squares_report, logistic_report, perceptron_report
from kddlib.data.dataset import Dataset
from kddlib.data.reader.errors import MAX_BYTES, Question, ask
from kddlib.explore.linear import descent, plane
from kddlib.explore.logistic import ascent, hill, sigmoid_curve
from kddlib.explore.perceptron import training
from kddlib.live.errors import explain
from kddlib.live.explorer import Explorer
from kddlib.live.live import Live, Message
from kddlib.live.student import AnyFunction, StudentFunction
from kddlib.models.inputs import DataError, classes

if TYPE_CHECKING:
    from kddlib.explore.chooser.reading import Reading

REPORTS = {
    "linear": least_squares_report,
    "perceptron": perceptron_report,
    "logistic": logistic_report,
}
#: By model and file name. A page makes its choosers anew at each run, and they go on from here.
_readings: dict[tuple[str, str], "Reading"] = {}


def own_data(
    model: str, gradient: AnyFunction | None = None, rule: AnyFunction | None = None
) -> "Chooser":
    """A file chooser for "linear", "perceptron" or "logistic", run with the given function."""
    if model not in REPORTS:
        raise ValueError(
            f"The model must be one of {', '.join(map(repr, REPORTS))}, not {model!r}."
        )
    if rule and (gradient or model != "perceptron"):
        raise ValueError("Give one function: a rule for the perceptron, or else a gradient.")
    # The perceptron's rule may come by position too.
    return Chooser(model, rule or gradient)


class Chooser(Live):
    kind, name = "chooser", "file chooser"

    def __init__(self, model: str, function: AnyFunction | None) -> None:
        super().__init__()
        #: The picked columns, once they have been read.
        self.data: Dataset | None = None
        self.explorer: Explorer | None = None
        self._model = model
        self._function = None if function is None else StudentFunction(function, None)
        self._reading: Reading | None = None
        self._received = bytearray()
        self._problem = self._message = ""
        #: Counts the explorers, so that a view's late request cannot reach the next one.
        self._number = 0
        self._lock = threading.RLock()

    def answer(self, request: Message) -> Message:
        with self._lock:
            match request:
                case {"explorer": number, "request": inner}:
                    if self.explorer is None or number != self._number:
                        return {}
                    return {"explorer": number, "message": self.explorer.answer(inner)}
                case {"name": name, "size": size, "start": start, "piece": piece}:
                    if not self._receive(name, size, start, base64.b64decode(piece)):
                        return {}
                case {"refused": problem}:
                    self._open(None, problem)
                case {"menu": name, "entry": entry} if self._reading:
                    if (menu := self._reading.menus().get(name)) and entry in menu.entries:
                        self._reading.choose(name, menu.entries[entry])
                        self._open(self._reading)
                case {"choice": [option, value]} if self._reading:
                    self._reading.choose(option, value)
                    self._open(self._reading)
            return {"form": self._form()}

    def follow(self) -> None:
        """An explorer follows its own function. This is for the explorers still to come."""
        self._function = self._function and self._function.followed()

    def state(self) -> Message:
        return {
            "file": self._reading and self._reading.name,
            "explorer": self.explorer and self.explorer.state(),
        }

    def restore(self, state: Message) -> None:
        self._open(_readings.get((self._model, state["file"])))
        if self.explorer and state["explorer"]:
            self.explorer.restore(state["explorer"])

    def close(self) -> None:
        super().close()
        self._open(None)

    def _receive(self, name: str, size: int, start: int, piece: bytes) -> bool:
        """Add a piece of a file, and tell whether that was the end of it."""
        if not start:
            self._received.clear()
        if start != len(self._received) or start > MAX_BYTES:
            self._open(None, f"Part of {name} was lost on the way. Choose it again.")
            return True
        self._received += piece
        if len(self._received) < size:
            return False
        try:
            # The reader is slow to import, so it is loaded only with the first file.
            from kddlib.data.reader.sources import chosen_files
            from kddlib.explore.chooser.reading import Reading
        except ImportError as error:
            # A page may have to download some of it.
            self._open(None, explain(error))
            return True
        chosen_files[name] = bytes(self._received)
        reading = Reading(name, chosen_files[name], self._model != "linear")
        _readings[self._model, name] = reading
        self._received.clear()
        # Someone who has mended a file wants the same columns again.
        for menu in ("x", "second", "y") if self._reading else ():
            reading.choose(menu, self._reading and self._reading.value(menu))
        self._open(reading)
        return True

    def _open(self, reading: "Reading | None", problem: str = "") -> None:
        """Replace all that is shown with what this reading gives."""
        if self.explorer:
            self.explorer.close()
        self.data = self.explorer = None
        self._reading, self._problem, self._message = reading, problem, ""
        try:
            if reading:
                self._explore(reading)
        except ValueError as error:
            self._problem = error.args[0] if isinstance(error, DataError) else explain(error)
        except (Exception, KeyboardInterrupt) as error:
            # Every request needs its reply, even if memory runs out or a reader cannot be fetched.
            self._problem = explain(error)

    def _explore(self, reading: "Reading") -> None:
        data = self.data = reading.read()
        if data is None:
            assert reading.table
            size = f"{len(reading.table.rows):,} rows and {len(reading.table.names)} columns"
            second = ", a second x" * (self._model == "perceptron")
            self._message = f"{reading.name} has {size}. Pick x{second} and y."
            return
        self._message = f"{reading.name}: {len(data):,} rows are used."
        if self._model != "linear":
            data = _with_classes(data, reading.labels())
        function = self._function and self._function.function
        match self._model, len(data.x_names):
            case "linear", 1:
                self.explorer = descent(function, data=data)
            case "linear", 2:
                self.explorer = plane(data=data)
                if function:
                    self._message += " The plane is solved directly, without your gradient."
            case "perceptron", 2:
                self.explorer = training(function, data=data)
            case "logistic", 1:
                self.explorer = hill(function, data=data) if function else sigmoid_curve(data=data)
            case "logistic", 2:
                self.explorer = ascent(function, data=data)
            case "perceptron", 1:
                self._message += " Pick a second x."
                return
            case _, count:
                # An explorer shows its own fit, so this one is only for when there is none.
                self._message += f" On these, {REPORTS[self._model](data)}"
                raise DataError(
                    f"{count} attributes are too many to draw. Pick fewer for a picture."
                )
        number = self._number = self._number + 1
        self.explorer.listeners.append(lambda it: self.push({"explorer": number, "message": it}))

    def _form(self) -> Message:
        """All that the view shows."""
        form: Message = {"limit": MAX_BYTES, "message": self._message, "menus": [], "values": {}}
        form["problem"] = _with_choices(self._problem) if self._problem else None
        form["explorer"] = self._number if self.explorer else None
        if reading := self._reading:
            form["rows"] = reading.first_rows()
            form["remarks"] = [_with_choices(remark) for remark in reading.remarks(self.data)]
            for name, (label, entries, more) in reading.menus().items():
                menu = {"type": "menu", "name": name, "label": label, "more": more}
                form["menus"].append(menu | {"options": list(entries)})
                in_use = [entry for entry, value in entries.items() if value == reading.value(name)]
                form["values"][name] = [*in_use, *entries][0]
        return form


def _with_classes(data: Dataset, labels: list[str]) -> Dataset:
    try:
        return replace(data, y=classes(data.y)[0])
    except DataError:
        problem = f"This model needs two classes in `{data.y_name}`."
        if not labels:
            raise DataError(f"{problem} Pick another column for y.") from None
        choices = [(label, "positive", label) for label in labels]
        raise DataError(ask(f"{problem} Which value counts as 1?", *choices)) from None


def _with_choices(text: str) -> Message:
    if isinstance(text, Question):
        return {"text": text.text, "choices": [list(choice) for choice in text.choices]}
    text = text.replace("pass another encoding=", "set the encoding under More")
    return {"text": text, "choices": []}
