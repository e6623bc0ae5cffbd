"""Progress with time left, on stderr: a bar on a terminal, a line now and then in a log."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)
SECONDS_BETWEEN_LINES = 15


def track(steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    if not log.isEnabledFor(logging.INFO) or total < 2:
        yield from steps
    elif sys.stderr.isatty():
        from rich import console, progress

        yield from progress.track(
            steps, label, total, console=console.Console(stderr=True), transient=True
        )
    else:
        started = shown = time.monotonic()
        for done, step in enumerate(steps, 1):
            yield step
            if (now := time.monotonic()) - shown > SECONDS_BETWEEN_LINES:
                left = (now - started) / done * (total - done)
                log.info("%s: %d%%, %s left", label, 100 * done // total, duration(left))
                shown = now


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
