"""The titles of `labels/titles`, each with its kind, colour and wearer."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from made_up_titles import Example

from goeswith.cache import digest
from goeswith.readers.catalogs import read_catalog

FOLDER = Path(__file__).parent.parent / "labels" / "titles"
# What Polyvore and MUSINSA file elsewhere than we do. They have no slot for a dress or a swimsuit.
FILED_ELSEWHERE = re.compile(
    r"\b(dress|gown|jumpsuit|romper|playsuit|swim\w*|bikini|bra|pajama|vest|kimono|wallet|"
    r"cardigan|ops)(e?s)?\b|원피스|드레스|[가카]디건|베스트"
)


def split_of(title: str) -> str:
    share = int(digest(title.lower())[:4], 16) / 16**4
    return "train" if share < 0.6 else "valid" if share < 0.75 else "test"


def written(split: str) -> Iterator[Example]:
    """Whole shops are held out, a tenth each for validation and test."""
    for path in sorted(FOLDER.glob("*.txt")):
        shop = 0
        for line in filter(None, path.read_text("utf-8").splitlines()):
            if line.startswith("#"):
                shop += 1
            elif split == {3: "valid", 8: "test"}.get(shop % 10, "train"):
                kind, color, wearer, title = line.split("|", 3)
                yield Example(title, [kind], {"color": color, "wearer": wearer})


def of_real_shops(data: Path, split: str) -> Iterator[Example]:
    """Their titles are not ours to keep, so a label knows its title by a digest."""
    with (FOLDER / "shops.csv").open(encoding="utf-8", newline="") as file:
        labels = {row.pop("title_digest"): row for row in csv.DictReader(file)}
    for path in sorted([*data.glob("shops/*.csv"), *data.glob("shops/*/products.csv")]):
        for title in read_catalog(path, {}).column("title"):
            if split_of(title) == split and (row := labels.pop(digest(title)[:12], None)):
                yield Example(title, [row.pop("kind")], row)
