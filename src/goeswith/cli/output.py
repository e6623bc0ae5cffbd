"""Printing results."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

GAP, NARROWEST = "  ", 4
# Catalogue text must not drive the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def printable(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A pipe gets a row a line. A terminal folds the widest columns until the rest fit."""
    from rich.cells import cell_len

    lines = [list(map(printable, row)) for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    room = shutil.get_terminal_size().columns - len(GAP) * (len(widths) - 1)
    while sys.stdout.isatty() and sum(widths) > room and max(widths) > NARROWEST:
        widths[widths.index(max(widths))] -= 1

    @cache
    def folded(cell: str, width: int) -> list[str]:
        parts = [cell] if cell_len(cell) <= width else textwrap.wrap(cell, width)
        return [part + " " * (width - cell_len(part)) for part in parts]

    blanks = [" " * width for width in widths]
    for cells in lines:
        for parts in zip_longest(*map(folded, cells, widths)):
            print(GAP.join(p or blank for p, blank in zip(parts, blanks, strict=True)).rstrip())


def shortened(text: str, length: int = 44) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
