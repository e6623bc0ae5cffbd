"""Converting a research release to our own tables."""

import logging
import os
import random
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
    outfits = [
        release.outfits[at]
        for at in sorted(random.Random(0).sample(range(len(release.outfits)), count))
    ]
    kept = {frozenset(look) for look, _ in outfits}
    questions = {
        name: [
            (query, choices) for query, choices in asked if frozenset([*query, choices[0]]) in kept
        ]
        for name, asked in release.questions.items()
    }
    used = {item_id for look in kept for item_id in look}
    used.update(
        item_id for asked in questions.values() for _, choices in asked for item_id in choices
    )
    used.update(
        item_id for rows in release.compatibility.values() for _, look in rows for item_id in look
    )
    items = {item_id: item for item_id, item in release.items.items() if item_id in used}
    return Release(
        items,
        outfits,
        {name: asked for name, asked in questions.items() if asked},
        release.compatibility,
    )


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
    tables = {}
    for name, asked in release.questions.items():
        most = max((len(choices) for _, choices in asked), default=1)
        header = ["query", "answer", *(f"negative_{n}" for n in range(1, most))]
        tables[name] = (
            header,
            [[" ".join(q), *choices, *[""] * (most - len(choices))] for q, choices in asked],
        )
    for name, looks in release.compatibility.items():
        tables[name] = ["label", "items"], [[label, " ".join(look)] for label, look in looks]
    # An earlier import's questions would not fit these items.
    for old in (out / "questions").glob("*.csv"):
        if old.stem.replace("valid", "test") in (
            "test",
            "test_fill_in_the_blank",
            "test_compatibility",
        ):
            old.unlink()
    for name, (header, lines) in tables.items():
        write_table(out / "questions" / f"{name}.csv", header, lines)
