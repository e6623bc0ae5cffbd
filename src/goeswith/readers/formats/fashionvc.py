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
from goeswith.readers.text import read_text

SLOTS = ("top", "bottom")
PAIRS = "gnd_top_bottom_pairs.csv"
TRIPLETS = "{}_ijk_shuffled_811.txt"


def read(folder: Path) -> Release:
    if any(folder.glob("**/files/traindata*.csv")):
        return expfashion.read(folder)
    release, photos = Release(), {slot: _anywhere(folder, f"{slot}/") for slot in SLOTS}
    cells = _cells(folder)

    def note(slot: str, item_id: str) -> None:
        release.items.setdefault(item_id, cells[item_id])
        release.note(item_id, slot, (photos[slot] or folder) / f"{item_id}.jpg")

    for slot in SLOTS:
        for item_id, text in _texts(folder, slot):
            cells[item_id].update(text | cells[item_id])
            note(slot, item_id)
    train = _anywhere(folder, TRIPLETS.format("train"))
    for split in SPLITS if train else [""]:
        path = find(train.parent, TRIPLETS.format(split)) if train else find(folder, PAIRS)
        negatives: dict[tuple[str, str], list[str]] = defaultdict(list)
        for top, *bottoms in _id_rows(path, 3 if train else 2):
            note("top", top)
            for bottom in bottoms:
                note("bottom", bottom)
            negatives[top, bottoms[0]] += bottoms[1:]
        release.outfits += [(list(pair), split) for pair in negatives]
        if split in ("valid", "test"):
            release.questions[split] = [
                ([top], [bottom, *wrong]) for (top, bottom), wrong in negatives.items()
            ]
    return release


def _anywhere(folder: Path, name: str) -> Path | None:
    return min(folder.glob(f"**/{name}"), key=lambda path: (len(path.parts), path), default=None)


def _lines(path: Path | None) -> list[str]:
    return re.split(r"\r\n?|\n", read_text(path).rstrip()) if path else []


def _texts(folder: Path, slot: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The release has a line for each item. AKD-DBPR has its id and its text in two files."""
    for line in filter(str.strip, _lines(_anywhere(folder, f"{slot}.txt"))):
        item_id, title, levels, *_ = f"{line}\t\t".split("\t")
        category = levels.rpartition(">")[2].strip()
        yield whole_id(item_id), {"title": title.strip(), "category": category}
    if path := _anywhere(folder, f"{slot}_text.txt"):
        ids, titles = _lines(find(path.parent, f"{slot}_id.txt")), _lines(path)
        if len(ids) != len(titles):
            raise InputError(f"{path}: it should have a line for each of {slot}_id.txt's")
        for item_id, title in zip(ids, titles, strict=True):
            yield whole_id(item_id), {"title": " ".join(title.split())}


def _cells(folder: Path) -> dict[str, dict[str, str]]:
    """PAICM's categories and colours, each after its item's id."""
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for name in ("category", "color"):
        lines = _lines(_anywhere(folder, f"item_{name}.txt"))
        for item_id, *value in filter(None, map(str.split, lines)):
            cells[whole_id(item_id)][name] = " ".join(value)
    return cells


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
