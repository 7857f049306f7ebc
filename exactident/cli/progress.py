"""A progress bar on standard error, which appears only once a run has proved to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

#: Seconds before the bar appears.
DELAY = 2.0


@contextmanager
def progress_bar(label: str, unit: str = "step") -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the steps that are done and their number in all."""
    start = time.monotonic()
    bar: Any = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            if time.monotonic() - start < DELAY:
                return
            from tqdm import tqdm

            pause = 0.1 if sys.stderr.isatty() else 5.0  # a log keeps every line
            bar = tqdm(
                desc=label, unit=unit, total=total, initial=done, leave=False, mininterval=pause
            )
        bar.total = total
        bar.update(done - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()
