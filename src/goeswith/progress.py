"""Progress with time left, on stderr: a bar on a terminal, a line now and then in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from goeswith.hardware import on_every_core

T = TypeVar("T")
R = TypeVar("R")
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


def for_each(work: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
    return list(track(on_every_core(work, items), len(items), label))


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
