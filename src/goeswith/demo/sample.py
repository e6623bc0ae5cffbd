"""A synthetic wardrobe with a planted taste: each top's kind and colour choose its partners."""

from itertools import product
from pathlib import Path

import numpy as np

from goeswith.demo.garments import draw_garment
from goeswith.readers.output import write_table

PALETTE = {
    "white": (252, 251, 247), "black": (42, 41, 46), "red": (188, 62, 56), "navy": (42, 58, 102),
    "blue": (98, 140, 190), "beige": (210, 184, 146), "green": (84, 128, 98),
    "yellow": (230, 184, 72), "brown": (126, 84, 56), "pink": (228, 156, 168),
}  # fmt: skip
# A top's kind gives its bottom's and its shoes'; likewise its colour.
KINDS = {
    "t-shirt": ("jeans", "sneakers"), "tank top": ("shorts", "sandals"),
    "blouse": ("skirt", "heels"), "sweater": ("trousers", "boots"),
}  # fmt: skip
COLORS = {
    "white": ("blue", "brown"), "red": ("black", "black"), "navy": ("beige", "brown"),
    "yellow": ("navy", "red"), "pink": ("green", "black"), "green": ("beige", "red"),
}  # fmt: skip
SLOTS = ("top", "bottom", "shoes")
DESCRIBED = ("slot", "title", "category", "color")
COLUMNS = ("id", *DESCRIBED, "price", "in_stock", "cohort", "source", "image")


def write_sample(folder: Path, copies: int = 4) -> None:
    """Write items.csv, outfits.csv and photos. Held-out outfits have garments of their own."""
    random = np.random.default_rng(0)
    (folder / "photos").mkdir(parents=True, exist_ok=True)
    items: list[list[object]] = []
    made: dict[tuple[str, str, int], str] = {}

    def garment(slot: str, kind: str, color: str, copy: int) -> str:
        if (kind, color, copy) not in made:
            item_id = made[kind, color, copy] = f"{slot}-{len(made) + 1:03}"
            striped = slot == "top" and random.random() < 0.3
            image = f"photos/{item_id}.jpg"
            draw_garment(kind, PALETTE[color], striped, random).save(folder / image, quality=92)
            title = f"{color} {'striped ' * striped}{kind}"
            price, in_stock = 10 * int(random.integers(2, 13)) - 1, random.random() > 0.05
            # A cohort of their own makes unseen garments compete with each other.
            cohort = max(copy - copies + 1, 0)
            items.append(
                [item_id, slot, title, kind, color, price, in_stock, cohort, "synthetic", image]
            )
        return made[kind, color, copy]

    outfits = []
    casts = [(a, b, b, "train") for a, b in product(range(copies), repeat=2)]
    casts += [(copies + at, copies + at, copies + at, s) for at, s in enumerate(("valid", "test"))]
    for (*numbers, split), kind, color in product(casts, KINDS, COLORS):
        pieces = zip(SLOTS, (kind, *KINDS[kind]), (color, *COLORS[color]), numbers, strict=True)
        outfits.append([*(garment(*piece) for piece in pieces), split])
    write_table(folder / "items.csv", COLUMNS, [items[at] for at in random.permutation(len(items))])
    write_table(folder / "outfits.csv", [*SLOTS, "split"], outfits)
