"""The files of `labels/`."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from labels.answers import FIELDS, Answer
from labels.boards import Board
from labels.sources import rows_of

FOLDER = Path(__file__).parents[2] / "labels"
COLUMNS = {
    "items": ("board", "place", "key", "split", "text", *FIELDS),
    "pairs": ("board", "rows", "ratings"),
    "composed": ("board", "places"),
    "looks": ("round", "made_by", "keys", "rating"),
}
WRITTEN = "written"  # The source of the titles that the labeller made up. Only those are kept here.


def read(name: str) -> list[dict[str, str]]:
    return rows_of(FOLDER / f"{name}.csv")


def append(name: str, rows: Iterable[Mapping[str, object]]) -> None:
    with (FOLDER / f"{name}.csv").open("a", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS[name], lineterminator="\n")
        if not file.tell():
            writer.writeheader()
        writer.writerows(rows)


def add(number: int, board: Board, answer: Answer) -> None:
    items = (
        {"place": place, "key": item.key, "split": item.split, **answer.items[place]}
        | {"text": item.text * (item.source == WRITTEN)}
        for place, item in board.items()
    )
    grids = ({"rows": rows, "ratings": " ".join(grid)} for rows, grid in answer.grids.items())
    looks = ({"places": " ".join(look)} for look in answer.looks)
    for name, rows in (("items", items), ("pairs", grids), ("composed", looks)):
        append(name, ({"board": number, **row} for row in rows))


def places() -> dict[tuple[str, str], str]:
    """The key at each place of each board, where that is a garment."""
    return {(r["board"], r["place"]): r["key"] for r in read("items") if r["kind"] != "none"}


def rated_pairs() -> Iterator[tuple[int, str, str, int]]:
    """The board, the two keys and the rating."""
    keys = places()
    for row in read("pairs"):
        for down, digits in enumerate(row["ratings"].split(), 1):
            for across, digit in enumerate(digits, 1):
                own = zip(row["rows"], (down, across), strict=True)
                first, second = (keys.get((row["board"], f"{letter}{at}")) for letter, at in own)
                if first and second and digit != "-":
                    yield int(row["board"]), first, second, int(digit)
