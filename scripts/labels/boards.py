"""Dealing items onto boards, and drawing a board as a picture or a list."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from labels.sources import Item

SLOTS = {"T": "top", "U": "top", "B": "bottom", "D": "dress", "O": "outerwear", "S": "shoes"}
SLOTS |= {"G": "bag", "A": "accessory"}
GRIDS = ("TB", "UB", "TS", "BS", "DS", "OT", "OB", "OD", "GT", "GD", "GS", "AT", "AD", "AO", "OS")
MOST_GRIDS, ACROSS, CELL = 7, 8, (196, 236)
Board = dict[str, Item]  # By place, such as T3.


def deal(pool: Sequence[Item], layouts: Sequence[str], count: int, seed: int) -> Iterator[Board]:
    """Sources take turns, so that no board is of one shop. An item repeats only when it must."""
    draw = random.Random(seed)

    def pile(slot: str) -> Iterator[Item]:
        own = list({item.key: item for item in pool if item.slot == slot}.values())
        if len(own) < 2 * ACROSS:
            raise ValueError(f"too few items of the slot {slot}")
        while True:
            yield from draw.sample(own, len(own))

    piles = {slot: pile(slot) for slot in SLOTS.values()}
    for layout in islice(cycle(layouts), count):
        board: Board = {}
        for place in (f"{row}{at + 1}" for row in layout for at in range(ACROSS)):
            board[place] = next(i for i in piles[SLOTS[place[0]]] if i not in board.values())
        yield board


def asked(rows: str) -> tuple[list[str], str]:
    """The grids of a board with these rows, and the rows whose items each get a look."""
    grids = [pair for pair in GRIDS if set(pair) <= set(rows)][:MOST_GRIDS]
    return grids, "TB" if set("TBS") <= set(rows) else "D" * (set("DS") <= set(rows))


def picture(
    rows: Sequence[Sequence[tuple[str, Path]]], cell: tuple[int, int] = CELL
) -> Image.Image:
    sheet = Image.new("RGB", (cell[0] * max(map(len, rows)), cell[1] * len(rows)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(17)
    for down, row in enumerate(rows):
        for across, (name, path) in enumerate(row):
            left, top = across * cell[0], down * cell[1]
            with Image.open(path) as photo:
                fitted = ImageOps.pad(photo.convert("RGBA"), (cell[0] - 4, cell[1] - 4))
            sheet.paste(fitted, (left + 2, top + 2), fitted)
            if name:
                pen.rectangle(pen.textbbox((left + 3, top + 2), f" {name} ", font), "black")
                pen.text((left + 3, top + 2), f" {name} ", "yellow", font)
    return sheet


def write(board: Board, data: Path, out: Path) -> None:
    """`out` gets the suffix of a picture, or of text."""
    if any("#" in item.key for item in board.values()):
        lines = (f"{place} {item.text[:160]}\n" for place, item in board.items())
        out.with_suffix(".txt").write_text("".join(lines), encoding="utf-8")
    else:
        cells = [(place, data / item.key) for place, item in board.items()]
        rows = [cells[start : start + ACROSS] for start in range(0, len(cells), ACROSS)]
        picture(rows).save(out.with_suffix(".png"), compress_level=1)
