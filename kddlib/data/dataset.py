"""A table of attributes and outputs, with its names and where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kddlib.models.columns import Scaling
from kddlib.models.inputs import Array, DataError, Mask, column_names, table

Range = tuple[float, float]


class NamedColumns(np.ndarray[Any, np.dtype[np.float64]]):
    """An array that tells the models its column names, as a DataFrame does.

    Whatever is computed or sliced from it has no names, since they might no longer fit.
    """

    columns: tuple[str, ...] = ()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`X` is n × p and `y` has n entries. Both are read-only copies of what was given."""

    X: Array
    y: Array
    x_names: Sequence[str] = ()
    y_name: str = "y"
    name: str = "your data"
    #: What y = 0 and y = 1 stand for, if y is a class.
    classes: tuple[str, str] | None = None
    #: The rows of the source that are not in X, each as (row number, reason).
    left_out: Sequence[tuple[int, str]] = ()
    #: Sentences on how the data was read.
    notes: Sequence[str] = ()
    #: Invented data comes in friendly units. Explorers standardise all other data.
    invented: bool = False
    #: What a plot should show along its two axes, if not just the range of the data.
    view: tuple[Range, Range] | None = None

    def __post_init__(self) -> None:
        X, y = table(self.X, self.y)
        p = X.shape[1]
        plain = ["x"] if p == 1 else [f"x{j + 1}" for j in range(p)]
        names = tuple(self.x_names or column_names(self.X) or plain)
        if len(names) != p:
            raise DataError(f"X has {p} columns but x_names has {len(names)} names.")
        named, y = X.copy().view(NamedColumns), y.copy()
        named.columns = names
        named.flags.writeable = y.flags.writeable = False
        for field, value in {"X": named, "y": y, "x_names": names}.items():
            object.__setattr__(self, field, value)

    def __len__(self) -> int:
        return len(self.y)

    def standardised(self) -> "Dataset":
        """The same rows, with every attribute at mean 0 and standard deviation 1."""
        names = [f"{name}, standardised" for name in self.x_names]
        return replace(self, X=Scaling.standard(self.X).apply(self.X), x_names=names, view=None)

    def split(self, share: float = 0.25, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """A training set, and a random `share` as a test set. Two classes keep their shares."""
        count = round(share * len(self))
        if not 0 < count < len(self):
            raise DataError(
                f"A share of {share} of {len(self):,} rows leaves one part empty. "
                "Give a share between 0 and 1, such as 0.25."
            )
        # RandomState promises the same numbers in every version of NumPy.
        order = np.random.RandomState(seed).permutation(len(self))
        if len(np.unique(self.y)) == 2:
            order = order[np.argsort(self.y[order], kind="stable")]
        held_out = np.zeros(len(self), dtype=bool)
        held_out[order[((np.arange(count) + 0.5) * len(self) / count).astype(int)]] = True
        return self._part(~held_out, "training set"), self._part(held_out, "test set")

    def _part(self, rows: Mask, name: str) -> "Dataset":
        """It keeps the whole set's view, so that one plot can hold both parts."""
        return replace(self.framed(), X=self.X[rows], y=self.y[rows], name=f"{self.name}, {name}")

    def framed(self) -> "Dataset":
        """The same rows, with a view that holds them all unless they have one."""
        across, upward, *_ = *self.X.T, self.y
        return replace(self, view=self.view or (_padded(across), _padded(upward)))

    def __repr__(self) -> str:
        lines = [
            f"{self.name}{' (invented)' if self.invented else ''}: {len(self):,} row"
            + "s" * (len(self) != 1),
            f"X: {'; '.join(self.x_names)}",
            f"y: {self.y_name}",
        ]
        if self.classes:
            lines[-1] += f" (1 = {self.classes[1]}, 0 = {self.classes[0]})"
        return "\n".join([*lines, *self._left_out_lines(), *self.notes])

    def _left_out_lines(self) -> list[str]:
        rows_by_reason: dict[str, list[int]] = {}
        for row, reason in self.left_out:
            rows_by_reason.setdefault(reason, []).append(row)
        return [
            f"Left out {len(rows):,} ({'row' if len(rows) == 1 else 'rows'} "
            f"{', '.join(map(str, rows[:5]))}{', …' if len(rows) > 5 else ''}): {reason}"
            for reason, rows in rows_by_reason.items()
        ]


def _padded(values: Array) -> Range:
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    room = 0.1 * (high - low) if high - low > 1e-12 * abs(high) else max(1, 0.1 * abs(high))
    return float(low - room), float(high + room)
