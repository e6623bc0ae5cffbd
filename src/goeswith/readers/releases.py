"""Converting a research release to our own tables."""

import logging
import os
import random
import re
from pathlib import Path

from goeswith import layout
from goeswith.errors import InputError
from goeswith.readers.formats import expfashion, fashionvc, mango, polyvore
from goeswith.readers.formats.release import Release
from goeswith.readers.output import write_table

log = logging.getLogger(__name__)
READERS = {"mango": mango, "fashionvc": fashionvc, "expfashion": expfashion, "polyvore": polyvore}


def import_release(kind: str, folder: Path, out: Path, sample: int | None = None) -> Release:
    if kind.lower() not in READERS:
        raise InputError(f"there is no format {kind!r}; choose from {', '.join(READERS)}")
    if not folder.is_dir():
        raise InputError(f"{folder}: this is not a folder; give the unpacked release")
    release = READERS[kind.lower()].read(folder.resolve())
    if not release.outfits:
        raise InputError(f"{folder}: the release has no outfits; unpack all of it")
    if sample and sample < len(release.outfits):
        release = _sampled(release, sample)
    if photoless := sum(not item["image"] for item in release.items.values()):
        log.warning("%d of %d items have no photo in the release", photoless, len(release.items))
    layout.claim_for("import", out)
    _write(release, out.resolve())
    return release


def _sampled(release: Release, count: int) -> Release:
    """Random outfits, each in its own split, with the questions about them."""
    chosen = sorted(random.Random(0).sample(range(len(release.outfits)), count))
    outfits = [release.outfits[at] for at in chosen]
    kept = {frozenset(look) for look, _ in outfits}
    used = set().union(*kept)
    questions: dict[str, list[tuple[list[str], list[str]]]] = {}
    for name, asked in release.questions.items():
        for query, choices in asked:
            if frozenset([*query, choices[0]]) in kept:
                questions.setdefault(name, []).append((query, choices))
                used.update(choices)
    for rows in release.compatibility.values():
        used.update(*(look for _, look in rows))
    items = {item_id: item for item_id, item in release.items.items() if item_id in used}
    return Release(items, outfits, questions, release.compatibility)


def _write(release: Release, out: Path) -> None:
    for item in release.items.values():
        item["image"] = item["image"] and Path(os.path.relpath(item["image"], out)).as_posix()
    columns = list(dict.fromkeys(name for item in release.items.values() for name in item))
    items = (
        [item_id, *(item.get(name, "") for name in columns)]
        for item_id, item in release.items.items()
    )
    write_table(out / "items.csv", ["id", *columns], items)
    width = 3 if any(split for _, split in release.outfits) else 2
    rows = (
        [n, item_id, split][:width]
        for n, (look, split) in enumerate(release.outfits, 1)
        for item_id in look
    )
    write_table(out / "outfits.csv", ["outfit", "item", "split"][:width], rows)
    _write_questions(release, out / "questions")


def _write_questions(release: Release, folder: Path) -> None:
    # An earlier import's questions would not fit these items.
    for old in folder.glob("*.csv"):
        if re.fullmatch("(valid|test)(_fill_in_the_blank|_compatibility)?", old.stem):
            old.unlink()
    for name, asked in release.questions.items():
        most = max((len(choices) for _, choices in asked), default=1)
        header = ["query", "answer", *(f"negative_{n}" for n in range(1, most))]
        rows = [[" ".join(q), *choices, *[""] * (most - len(choices))] for q, choices in asked]
        write_table(folder / f"{name}.csv", header, rows)
    for name, looks in release.compatibility.items():
        rows = [[label, " ".join(look)] for label, look in looks]
        write_table(folder / f"{name}.csv", ["label", "items"], rows)
