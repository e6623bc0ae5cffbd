"""Faults in a user's file that are reported and worked around, not fatal."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

log = logging.getLogger(__name__)
SHOWN = 20


@dataclass(frozen=True)
class Problem:
    file: str
    row: int | None
    id: str
    message: str

    def __str__(self) -> str:
        place = f"{self.file}, row {self.row}" if self.row else self.file
        return f"{place}: {self.id!r}: {self.message}" if self.id else f"{place}: {self.message}"


def report(problems: Sequence[Problem]) -> None:
    for problem in problems[:SHOWN]:
        log.warning("%s", problem)
    if problems:
        rest = (
            "; `goeswith check`, or problems.csv in the model folder, lists them all"
            if problems[SHOWN:]
            else ""
        )
        log.warning("Problems found: %d%s.", len(problems), rest)
