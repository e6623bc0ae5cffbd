"""Knowing items again: `python benchmarks/following.py PHOTO_DIR`.

Of up to 2,000 photos, half are converted and must be found. The other half leave, and must not be
taken for as many new ones. Then 100,000 made-up items are followed, unchanged and all renamed.
"""

import sys
from pathlib import Path

from common import report, timed

from goeswith.catalog.items import ItemTable
from goeswith.readers import photos
from goeswith.readers.resemblance import same_pictures
from goeswith.userdata.keys import follow
from goeswith.userdata.known_items import items_of
from goeswith.userdata.matches import match

ITEMS = 100_000

paths = sorted(p for p in Path(sys.argv[1]).rglob("*") if p.suffix.lower() in photos.SUFFIXES)
contents = list(dict.fromkeys(path.read_bytes() for path in paths[:2000]))
small = list(map(photos.thumbnail, contents))
kept, others = small[::2], small[1::2]
for name, share in (("saved again as JPEG", 1), ("at half the size", 2)):
    pictures = (photos.decode(content, 10_000).reduce(share) for content in contents[::2])
    converted = [photos.thumbnail(photos.encode(picture, "JPEG")) for picture in pictures]
    pairs = same_pictures(kept, converted)
    right = sum(a == b for a, b in pairs)
    report(job=name, photos=len(kept), found=right, wrong=len(pairs) - right)
report(job="other photos", photos=len(kept), taken_for_one=len(same_pictures(kept, others)))


def shop(prefix: str) -> ItemTable:
    handles = [f"{prefix}{number // 2}" for number in range(ITEMS)]
    ids = [f"{handle}:{('red', 'blue')[number % 2]}" for number, handle in enumerate(handles)]
    return ItemTable({"id": ids, "handle": handles, "skus": [f"{n}-S|{n}-M" for n in range(ITEMS)]})


def followed(before: ItemTable, after: ItemTable) -> int:
    known, new = (items_of(each, list(map(str, range(ITEMS)))) for each in (before, after))
    return len(follow(known, new, match(known, new)).renamed)


for job, prefix in (("unchanged", "a"), ("all renamed", "b")):
    catalogs, counts = (shop("a"), shop(prefix)), []
    seconds = timed(lambda: counts.append(followed(*catalogs)))  # noqa: B023
    report(job=job, items=ITEMS, followed=counts[0], seconds=seconds)
