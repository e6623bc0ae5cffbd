"""ExpFashion (Lin et al. 2019), as pair files with photos."""

from pathlib import Path

from goeswith.catalog.values import whole_id
from goeswith.readers.formats.release import Release, find
from goeswith.readers.tables import read_table

TOP, BOTTOM = "tshirt", "positive_pant"


def read(folder: Path) -> Release:
    files = find(folder, "traindata*.csv").parent
    photos = files.parent / "img"
    release = Release()
    for prefix, split in (("train", "train"), ("dev", "valid"), ("test", "test")):
        pairs: dict[tuple[str, str], list[str]] = {}
        for path in sorted(files.glob(f"{prefix}data*.csv")):
            table = read_table(path, (TOP, BOTTOM))
            table.require(TOP, BOTTOM)
            negatives = [name for name in table.headers if name.startswith("neg")]
            for _, row in table.rows:
                top, bottom = whole_id(row[TOP]), whole_id(row[BOTTOM])
                wrong = [whole_id(row[name]) for name in negatives if row[name]]
                release.note(top, "top", photos / f"{top}.jpg")
                for each in (bottom, *wrong):
                    release.note(each, "bottom", photos / f"{each}.jpg")
                pairs[top, bottom] = pairs.get((top, bottom)) or wrong
        release.outfits += [(list(pair), split) for pair in pairs]
        asked = [([top], [bottom, *wrong]) for (top, bottom), wrong in pairs.items() if wrong]
        if asked and split != "train":
            release.questions[split] = asked
    return release
