"""A census on one worker and on two, and its memory as the number of graphs grows."""

import json
import os
import sys
import time

from harness import EXACTIDENT, process, skipped, table


def speed_up():
    if (os.cpu_count() or 1) < 2:
        skipped("two workers need two cores")
        return
    runs = []
    for workers in (1, 2):
        start = time.perf_counter()
        size = ["--latents", 4, "--items", 7, "--family", "dina"]
        run = process([*EXACTIDENT, "census", *size, "--workers", workers, "--json"])
        runs.append((workers, time.perf_counter() - start, json.loads(run.output)))
    assert runs[0][2] == runs[1][2]
    rows = [
        (workers, result["graphs"], seconds, runs[0][1] / seconds)
        for workers, seconds, result in runs
    ]
    table("Census at K = 4, J = 7, DINA", ("workers", "graphs", "wall s", "speed-up"), rows)


def memory():
    rows = []
    for latents, items in ((4, 6), (4, 8), (5, 8)):
        script = (
            f"import exactident as e; print(e.census({latents}, {items}, bool, workers=2).graphs)"
        )
        run = process([sys.executable, "-c", script])
        rows.append((latents, items, f"{int(run.output):,}", run.megabytes))
    table("Census of a trivial conjecture", ("K", "J", "graphs", "peak MB of a process"), rows)


def main():
    speed_up()
    memory()


if __name__ == "__main__":
    main()
