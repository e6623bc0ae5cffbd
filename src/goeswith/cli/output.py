"""Printing results."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

# Catalogue text must not drive the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def printable(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*map(printable, header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    # A terminal wraps long cells; a pipe gets a row a line. Catalogue text is never markup.
    width = None if sys.stdout.isatty() else 100_000
    console = Console(width=width, markup=False, emoji=False, highlight=False)
    for column in table.columns:
        column.overflow = "fold"
    with console.capture() as drawn:
        console.print(table)
    print(*map(str.rstrip, drawn.get().splitlines()), sep="\n")


def shortened(text: str, length: int = 44) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
