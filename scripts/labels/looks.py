"""Wardrobes and shops to ask, the first looks that they get, and sheets to rate those on."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from PIL import Image, ImageDraw

import goeswith
from labels import boards, sources, tables
from labels.sources import Item

WARDROBE = {"top": 18, "bottom": 12, "shoes": 8, "outerwear": 6, "dress": 4, "accessory": 2}
SHOP = {"top": 20, "bottom": 16, "shoes": 14, "outerwear": 6, "dress": 4, "bag": 5, "accessory": 5}
# By the labels' scale from men's (0) to women's (9).
WEARERS = {"women": (4, 9), "men": (0, 5), "anyone": (0, 9)}
MOST_CHILDISH, ON_A_SHEET, CELL = 3, 12, (126, 158)
ORDER = ("top", "bottom", "dress", "outerwear", "shoes", "bag", "accessory")
Look = list[str]  # Keys.


def wardrobes(data: Path, split: str, count: int, seed: int) -> Iterator[list[Item]]:
    """Of 50 adults' phone photos each. They are a woman's, a man's and anyone's in turn."""
    said = defaultdict(list)
    for row in tables.read("items"):
        if row["child"]:
            said[row["key"]].append((int(row["child"]), int(row["womens"])))
    means = {key: list(map(fmean, zip(*own, strict=True))) for key, own in said.items()}
    pool = [i for i in sources.photos(data) if (i.source, i.split) == ("phone", split)]
    adults = [i for i in pool if i.key in means and means[i.key][0] <= MOST_CHILDISH]
    for number in range(count):
        low, high = list(WEARERS.values())[number % len(WEARERS)]
        own = [item for item in adults if low <= means[item.key][1] <= high]
        yield _drawn(own, WARDROBE, random.Random(f"{seed} {number}"))


def shops(data: Path, split: str, count: int, seed: int) -> Iterator[list[Item]]:
    """Myntra's men's, Myntra's women's and Mango's in turn."""
    pool = [item for item in sources.photos(data) if item.split == split]
    for number in range(count):
        wanted = [("myntra", "men"), ("myntra", "women"), ("mango", "women")][number % 3]
        own = [item for item in pool if (item.source, item.gender) == wanted]
        yield _drawn(own, SHOP, random.Random(f"{seed} {number}"))


def _drawn(pool: Sequence[Item], counts: dict[str, int], draw: random.Random) -> list[Item]:
    """Where a slot has too few, more tops make up the number."""
    pool, drawn = draw.sample(pool, len(pool)), []
    for slot, count in counts.items():
        drawn += [item for item in pool if item.slot == slot][:count]
    spare = [item for item in pool if item.slot == "top" and item not in drawn]
    return drawn + spare[: sum(counts.values()) - len(drawn)]


def rows_of(data: Path, items: Sequence[Item]) -> list[dict[str, str]]:
    """A wardrobe is only photos. A shop also says the slot and the gender."""
    return [
        {"id": item.key, "image": str(data / item.key)}
        | ({} if item.source == "phone" else {"slot": item.slot, "gender": item.gender})
        for item in items
    ]


def offered(data: Path, items: Sequence[Item]) -> list[Look]:
    """The first look around each piece."""
    stylist = goeswith.index(rows_of(data, items))
    worn = [item["id"] for item in stylist.items() if item["slot"] != "other"]
    return [in_order(look["items"]) for each in worn for look in stylist.outfit(each, k=1)]


def in_order(pieces: Sequence[Mapping]) -> Look:
    return [piece["id"] for piece in sorted(pieces, key=lambda own: ORDER.index(own["slot"]))]


def by_chance(items: Sequence[Item], given: Item, draw: random.Random) -> Look:
    slots = {"dress", "shoes"} if given.slot == "dress" else {"top", "bottom", "shoes"}
    own = ([i for i in items if i.slot == slot] for slot in ORDER if slot in slots | {given.slot})
    return [(given if given in each else draw.choice(each)).key for each in own if each]


def sheets(data: Path, looks: Sequence[Look]) -> Iterator[Image.Image]:
    """The looks are numbered from 1, across the sheets."""
    width, height = 5 * CELL[0], CELL[1]
    for start in range(0, len(looks), ON_A_SHEET):
        sheet = Image.new("RGB", (2 * width, height * ON_A_SHEET // 2), "white")
        for at, look in enumerate(looks[start : start + ON_A_SHEET]):
            cells = [("" if n else str(start + at + 1), data / key) for n, key in enumerate(look)]
            left, top = at % 2 * width, at // 2 * height
            cell = min((width - 12) // len(look), height), height - 6
            sheet.paste(boards.picture([cells], cell), (left + 6, top + 3))
            ImageDraw.Draw(sheet).rectangle([left, top, left + width, top + height], None, "red", 3)
        yield sheet


def ratings_in(folder: Path) -> dict[int, int]:
    """By each look's place from 0, out of the lines `NUMBER RATING` of the folder's text files."""
    lines = (
        line.split() for path in folder.glob("*.txt") for line in path.read_text().splitlines()
    )
    return {int(number) - 1: int(rating) for number, rating in filter(None, lines)}
