"""Faults in a user's file that are reported and worked around, not fatal."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

log = logging.getLogger(__name__)
KINDS_SHOWN, ROWS_SHOWN = 20, 4
# A photo's path or URL before its fault, a quoted cell, or a number.
_PARTICULARS = re.compile(r"""^[^:]*(://|/|:\\).*?: |(?<!\w)('.*?'|".*?")(?!\w)|\d+""", re.DOTALL)


@dataclass(frozen=True)
class Problem:
    file: str
    row: int | None
    id: str
    message: str

    def __str__(self) -> str:
        place = f"{self.file}, row {self.row}" if self.row else self.file
        return f"{place}: {self.id!r}: {self.message}" if self.id else f"{place}: {self.message}"


def first_few(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def grouped(problems: Sequence[Problem]) -> list[str]:
    """A line for each kind of problem. Alike ones differ only in their quoted cells and numbers."""
    kinds = defaultdict(list)
    for problem in problems:
        kinds[problem.file, _PARTICULARS.sub("", problem.message)].append(problem)
    lines = []
    for first, *alike in kinds.values():
        places = [f"row {each.row}" if each.row else repr(each.id) for each in alike[:ROWS_SHOWN]]
        rest = ", ".join(places) + ", ..." * (len(alike) > ROWS_SHOWN)
        lines.append(f"{first} ({len(alike) + 1:,} alike; also {rest})" if alike else str(first))
    return lines


def report(problems: Sequence[Problem], notes: Sequence[str] = ()) -> None:
    for note in notes:
        log.info("%s", note)
    lines = grouped(problems)[:KINDS_SHOWN]
    for line in lines:
        log.warning("%s", line)
    if problems:
        rest = "; `goeswith check --json`, or problems.csv in the model folder, lists them all"
        log.warning("Problems found: %d%s.", len(problems), rest * (len(problems) > len(lines)))
