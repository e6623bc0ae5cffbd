"""Slots from titles alone: `python benchmarks/titles.py DATA/polyvore [valid|all]`.

Unless `all`, only titles that the word network was not trained on count.
The misses are written to stdout, so that the source's own mistakes can be told from ours.
"""

import sys
from pathlib import Path

import goeswith
from goeswith.readers.tables import read_table

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from labelled_titles import FILED_ELSEWHERE, split_of

folder, split = Path(sys.argv[1]), [*sys.argv, "test"][2]
rows = [row for _, row in read_table(folder / "items.csv", ["id"]).rows]
rows = [row for row in rows if split in (split_of(row["title"]), "all")]
catalog = goeswith.Catalog.read([{"id": row["id"], "title": row["title"]} for row in rows])
found = zip(rows, goeswith.index(catalog).items(), strict=True)
misses = [(row, item) for row, item in found if row["slot"] != item["slot"]]
for row, item in misses:
    print(row["slot"], "unsure" if item["unsure"] else item["slot"], row["title"], sep="\t")
print(f"{1 - len(misses) / len(rows):.1%} of {len(rows):,} agree with the source", file=sys.stderr)
wrong, asked = (
    sum(not FILED_ELSEWHERE.search(row["title"].lower()) for row in own)
    for own in ([row for row, _ in misses], rows)
)
print(f"{1 - wrong / asked:.1%} of {asked:,} that it files as we do", file=sys.stderr)
