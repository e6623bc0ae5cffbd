"""FashionVC (Song et al. 2017). It counts dresses as bottoms and coats as tops; so do we."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from goeswith.catalog.splits import SPLITS
from goeswith.catalog.values import whole_id
from goeswith.errors import InputError
from goeswith.readers.formats import expfashion
from goeswith.readers.formats.release import Release, find
from goeswith.readers.tables import read_text

PAIRS = "gnd_top_bottom_pairs.csv"
TRIPLETS = "{}_ijk_shuffled_811.txt"


def read(folder: Path) -> Release:
    if any(folder.glob("**/files/traindata*.csv")):
        return expfashion.read(folder)
    root = find(folder, "top.txt" if any(folder.glob("**/top.txt")) else PAIRS).parent
    release = Release()

    def note(top: str, *bottoms: str) -> None:
        for slot, item_id in [("top", top), *(("bottom", each) for each in bottoms)]:
            release.note(item_id, slot, root / slot / f"{item_id}.jpg")

    for slot in ("top", "bottom"):
        lines = (
            read_text(root / f"{slot}.txt").splitlines() if (root / f"{slot}.txt").is_file() else []
        )
        for item_id, title, category, *_ in (
            f"{line}\t\t".split("\t") for line in lines if line.strip()
        ):
            text = {"title": title.strip(), "category": category.rpartition(">")[2].strip()}
            release.items.setdefault(whole_id(item_id), text)
            release.note(whole_id(item_id), slot, root / slot / f"{whole_id(item_id)}.jpg")
    if not any(folder.glob(f"**/{TRIPLETS.format('train')}")):
        for pair in _id_rows(find(folder, PAIRS), 2):
            note(*pair)
            release.outfits.append((pair, ""))
        return release
    for split in SPLITS:
        negatives = defaultdict(list)
        for top, bottom, negative in _id_rows(find(folder, TRIPLETS.format(split)), 3):
            note(top, bottom, negative)
            negatives[top, bottom].append(negative)
        release.outfits += [(list(pair), split) for pair in negatives]
        if split != "train":
            release.questions[split] = [
                ([top], [bottom, *wrong]) for (top, bottom), wrong in negatives.items()
            ]
    return release


def _id_rows(path: Path, width: int) -> Iterator[list[str]]:
    """Ids are numbers, so a line before the first of them is a header."""
    started = False
    for number, line in enumerate(read_text(path).splitlines(), 1):
        ids = [whole_id(cell) for cell in re.findall(r'[^\s,;"]+', line)]
        if len(ids) == width and all(map(str.isdigit, ids)):
            started = True
            yield ids
        elif ids and started:
            raise InputError(f"{path}, row {number}: it should hold {width} ids; mend or remove it")
