"""Printing results."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

# Catalogue text must not drive the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def printable(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def shortened(text: str, length: int = 44) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
