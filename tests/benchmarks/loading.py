"""Time and peak memory of kdd.load. Run: python tests/benchmarks/loading.py"""

import csv
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

NAMES = ["area", "age", "rooms", "major", "passed", "price"]


def write(path, count):
    import openpyxl

    rng = random.Random(0)
    rows = [NAMES] + [
        [
            round(rng.uniform(20, 400), 2),
            round(rng.uniform(0, 90), 4),
            rng.randint(1, 9),
            rng.choice(["Art", "Law", "Math"]),
            rng.choice(["Yes", "No"]),
            rng.randrange(50_000, 900_000),
        ]
        for _ in range(count)
    ]
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(path, warm_up):
    import kddlib as kdd

    # A small file first, so that importing the readers is not counted.
    kdd.load(warm_up, x=NAMES[:-1], y="price")
    before, start = peak_megabytes(), time.perf_counter()
    data = kdd.load(path, x=NAMES[:-1], y="price")
    return len(data), time.perf_counter() - start, peak_megabytes() - before


def in_new_process(function, *arguments):
    """A process's peak memory never falls, so each job gets its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    print("| Format | Rows | File, MB | Time, s | Added peak memory, MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("csv", "xlsx"):
            paths = {count: Path(folder, f"{count}.{kind}") for count in (20, 10_000, 100_000)}
            for count, path in paths.items():
                in_new_process(write, path, count)
            warm_up, *files = paths.values()
            for path in files:
                rows, seconds, memory = in_new_process(measure, path, warm_up)
                size = path.stat().st_size / 1e6
                print(f"| {kind} | {rows:,} | {size:.1f} | {seconds:.2f} | {memory:.0f} |")


if __name__ == "__main__":
    main()
