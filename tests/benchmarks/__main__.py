"""Measure kddlib's speed in JupyterLab in Chromium. docs/performance.md explains the figures."""

import argparse
import statistics
import tempfile

from tests.benchmarks import controls, kernel, solvers
from tests.browser.lab import Lab, chromium

PARTS = ["loopback", "80ms", "kernel", "solvers"]
MAIN_CONTROLS = {"η", "η of A", "η of B", "step", "update", "point"}


def describe(row):
    figures = [("fps", "fps"), ("key", "ms key to picture"), ("lag", "ms after letting go")]
    measured = ", ".join(
        f"{row[key]:.1f} {unit}" for key, unit in figures if row.get(key) is not None
    )
    return f"{row['explorer']} | {row['control']} | {measured}"


def summarise(rows):
    peers = [row for row in rows if row["group"] == "peer"]
    fastest = max(row["fps"] for row in peers)
    lessons = [row for row in rows if row["group"] == "lesson"]
    for title, chosen in [
        ("η, iteration and point drags", [r for r in lessons if r["control"] in MAIN_CONTROLS]),
        ("all drags in the lessons", lessons),
        ("heavy cases", [row for row in rows if row["group"] == "heavy"]),
    ]:
        if drags := [row for row in chosen if "fps" in row]:
            slowest = min(drags, key=lambda row: row["fps"])
            median = statistics.median(row["fps"] for row in drags)
            lags = [row["lag"] for row in drags]
            yield (
                f"{title} ({len(drags)}): median {median:.0f} fps, {median / fastest:.1f}× the "
                f"fastest peer; slowest {slowest['fps'] / fastest:.1f}× ({describe(slowest)}); "
                f"final picture after {statistics.median(lags):.0f} ms, at worst {max(lags):.0f}"
            )
    if keys := [row["key"] for row in lessons if row["key"]]:
        ours = statistics.median(keys)
        same = min(row["key"] for row in rows if row["group"] == "same scene")
        yield f"key to picture, median of {len(keys)} controls: {ours:.1f} ms"
        for name in controls.PEERS:
            theirs = min(row["key"] for row in peers if row["explorer"] == name)
            shares = f"{ours / theirs:.2f}, and on the same scene {same / theirs:.2f},"
            yield f"  {shares} of {name}'s {theirs:.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--match", default="", help="time only explorer cells with this text")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Lab(scratch) as lab, chromium() as browser:
        for part, round_trip_ms in [("loopback", 0), ("80ms", 80)]:
            if part in options.only:
                print(f"\n== Controls, {part}")
                rows = []
                for row in controls.time_controls(lab, browser, round_trip_ms, options.match):
                    rows.append(row)
                    print(describe(row), flush=True)
                print("", *summarise(rows), sep="\n")
        if "kernel" in options.only:
            print("\n== Kernel")
            for measure in (
                kernel.time_run_all,
                kernel.time_opening,
                kernel.time_play,
                kernel.watch_memory,
            ):
                print(*measure(lab, browser), sep="\n", flush=True)
    if "solvers" in options.only:
        print("\n== Times as fast as scikit-learn", *solvers.time_solvers(), sep="\n")


main()
