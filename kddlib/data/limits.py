"""How large a table may be."""

from kddlib.models.inputs import DataError

MAX_BYTES = 50_000_000
MAX_COLUMNS = 200
MAX_ROWS = 1_000_000


def check_bytes(size: int, what: str = "This file") -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB. "
            "Save only the rows and columns that you need, as CSV."
        )


def check_shape(rows: int, columns: int, what: str = "This table") -> None:
    for size, limit, things in ((columns, MAX_COLUMNS, "columns"), (rows, MAX_ROWS, "rows")):
        if size > limit:
            raise DataError(
                f"{what} has {size:,} {things}, and the limit is {limit:,}. "
                f"Keep only the {things} that you need."
            )
