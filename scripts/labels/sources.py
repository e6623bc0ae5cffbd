"""The photos and titles that labels refer to. None of them is kept in this repository."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from goeswith import Catalog
from goeswith.cache import digest

PHONE_SLOTS = {"pants": "bottom", "shorts": "bottom", "skirt": "bottom", "dress": "dress"}
PHONE_SLOTS |= {"outwear": "outerwear", "shoes": "shoes", "hat": "accessory"}
SHOPS_OF_TITLES = ("german-feed", "shein", "shopify-2022", "shopify-menswear")


class Item(NamedTuple):
    key: str  # A photo's path in the data folder, or a title's source and digest.
    slot: str
    gender: str
    text: str = ""  # A photo's own title is never shown on a board.
    split: str = "train"

    @property
    def source(self) -> str:
        return self.key.replace("#", "/").split("/")[0]


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def split_of(name: str) -> str:
    """Three fifths are for training, and a fifth each for validation and test."""
    return {0: "valid", 1: "test"}.get(int(digest(name), 16) % 5, "train")


def photos(data: Path) -> Iterator[Item]:
    for row in rows_of(data / "phone" / "labels.csv"):
        slot = PHONE_SLOTS.get(row["label"], "top")
        split = "test" if int(digest(row["image"]), 16) % 4 == 0 else "train"
        yield Item(f"phone/{row['image']}", slot, "", split=split)
    for row in rows_of(data / "myntra" / "labels.csv"):
        split = "test" if split_of(row["image"]) == "test" else "train"
        yield Item(f"myntra/{row['image']}", row["slot"], row["gender"], split=split)
    for source, gender in (("mango", "women"), ("street", "")):
        for row, split in _in_outfits(data / source):
            yield Item(f"{source}/{row['image']}", row["slot"], gender, row.get("title", ""), split)
    for shop in ("boutique", "sportswear"):
        for own in _items(data / "shops" / shop / "products.csv"):
            if "image" in own:
                key = Path(own["image"]).relative_to(data.resolve()).as_posix()
                split = "train" if split_of(own["title"]) == "train" else "test"
                yield Item(key, own.get("slot", ""), own.get("gender", ""), _text(own), split)


def titles(data: Path) -> Iterator[Item]:
    for source in ("polyvore", "musinsa"):
        for row, split in _in_outfits(data / source):
            key = f"{source}#{digest(row['title'])[:12]}"
            yield Item(key, row["slot"], row.get("gender", "women"), row["title"], split)
    for shop in SHOPS_OF_TITLES:
        for own in _items(data / "shops" / f"{shop}.csv"):
            key = f"shops#{digest(text := _text(own))[:12]}"
            yield Item(key, own.get("slot", ""), own.get("gender", ""), text)


def _text(item: dict[str, str]) -> str:
    return ", ".join(filter(None, map(item.get, ("title", "color"))))


def _in_outfits(folder: Path) -> Iterator[tuple[dict[str, str], str]]:
    """An item that only held-out outfits have is held out too."""
    splits: dict[str, set[str]] = {}
    for row in rows_of(folder / "outfits.csv"):
        splits.setdefault(row["item"], set()).add(row["split"])
    for row in rows_of(folder / "items.csv"):
        yield row, "train" if "train" in splits.get(row["id"], {"train"}) else "test"


def _items(path: Path) -> Iterator[dict[str, str]]:
    catalog = Catalog.read(path.resolve())
    return map(catalog.item, range(len(catalog)))
