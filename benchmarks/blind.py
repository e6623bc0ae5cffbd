"""First looks on photos that were kept from training, shuffled for a rater who is told nothing.

    python benchmarks/blind.py DATA OUT OTHER_CHECKOUT    # Draws the sheets into OUT
    python benchmarks/blind.py DATA OUT                   # Reads the ratings from OUT/*.txt

The same pieces get a look from this checkout, from the other one, and by chance. The rater follows
`labels/guide.md`. Fashion-How's real outfits are mixed in.
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from common import report

SCRIPTS = Path(__file__).parent.parent / "scripts"
sys.path.append(str(SCRIPTS))
from labels.sources import Item  # noqa: E402

from labels import looks, sources  # noqa: E402

ASKED = {"wardrobes": 30, "shops": 20, "fashionhow": 40}  # Pieces in each catalogue.
OFFER = """
import json, sys, goeswith
found = []
for rows in json.load(sys.stdin):
    stylist = goeswith.index(rows)
    worn = [item["id"] for item in stylist.items() if item["slot"] != "other"]
    found.append({each: look for each in worn for look in stylist.outfit(each, k=1)})
print(json.dumps(found))
"""
data, out = Path(sys.argv[1]), Path(sys.argv[2])
answers = out.with_name(f"{out.name}-answers.json")  # Where the rater does not look.


def first_looks(catalogs: list[list[Item]], checkout: Path) -> list[dict]:
    rows = json.dumps([looks.rows_of(data, items) for items in catalogs])
    paths = os.environ | {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, "-c", OFFER]
    return json.loads(subprocess.check_output(command, input=rows.encode(), env=paths))


def draw_sheets(other: Path) -> None:
    rows, real = sources.rows_of(data / "fashionhow" / "items.csv"), defaultdict(list)
    of_id = {r["id"]: Item(f"fashionhow/{r['image']}", r["slot"], "") for r in rows}
    for row in sources.rows_of(data / "fashionhow" / "outfits.csv"):
        real[row["outfit"]].append(of_id[row["item"]]._asdict() | {"id": of_id[row["item"]].key})
    groups = {
        "wardrobes": list(looks.wardrobes(data, "test", 6, 0)),
        "shops": list(looks.shops(data, "test", 6, 0)),
        "fashionhow": [list(of_id.values())],
    }
    draw, found = random.Random(0), []
    found += [("fashionhow", "real", looks.in_order(own), None) for own in list(real.values())[:40]]
    for group, catalogs in groups.items():
        made = {
            "ours": first_looks(catalogs, SCRIPTS.parent),
            "other": first_looks(catalogs, other),
        }
        for maker, own in made.items():
            uses = [
                Counter(p["id"] for k, look in each.items() for p in look["items"] if p["id"] != k)
                for each in own
            ]
            most = [max(use.values()) / len(each) for use, each in zip(uses, own, strict=True)]
            report(
                group=group,
                by=maker,
                partners=float(np.mean(list(map(len, uses)))),
                most_used=float(np.mean(most)),
            )
        for at, items in enumerate(catalogs):
            able = [item for item in items if all(item.key in own[at] for own in made.values())]
            for number, item in enumerate(draw.sample(able, ASKED[group])):
                for maker, own in made.items():
                    look = own[at][item.key]
                    found.append((group, maker, looks.in_order(look["items"]), look["score"]))
                if number % 3 == 0:
                    found.append((group, "chance", looks.by_chance(items, item, draw), None))
    draw.shuffle(found)
    out.mkdir(parents=True, exist_ok=True)
    answers.write_text(json.dumps(found))
    for number, sheet in enumerate(looks.sheets(data, [each[2] for each in found]), 1):
        sheet.save(out / f"{number}.png", compress_level=1)


def read_ratings() -> None:
    """The correlation is of our score, so the other checkout's looks are judged by us."""
    import goeswith

    found, rated, judged = json.loads(answers.read_text()), looks.ratings_in(out), defaultdict(list)
    for group, maker in sorted({(each[0], each[1]) for each in found}):
        own = [at for at in rated if found[at][:2] == [group, maker]]
        ratings = np.array([rated[at] for at in own])
        good, clash = float(np.mean(ratings >= 4)), float(np.mean(ratings <= 2))
        figures = {"looks": len(own), "good": good, "clash": clash}
        if maker in ("ours", "other"):
            figures["own_r"] = float(np.corrcoef(ratings, [found[at][3] for at in own])[0, 1])
            judged[group] += own
        report(group=group, by=maker, **figures)
    slots = {item.key: item for item in sources.photos(data)}
    slots |= {
        (key := f"fashionhow/{row['image']}"): Item(key, row["slot"], "")
        for row in sources.rows_of(data / "fashionhow" / "items.csv")
    }
    for group, own in judged.items():
        keys = sorted({key for at in own for key in found[at][2]})
        stylist = goeswith.index(looks.rows_of(data, [slots[key] for key in keys]))
        scored = [
            (stylist.judge(found[at][2])["score"], rated[at]) for at in own if found[at][2][1:]
        ]
        report(group=group, looks=len(scored), r=float(np.corrcoef(scored, rowvar=False)[0, 1]))


if sys.argv[3:]:
    draw_sheets(Path(sys.argv[3]))
else:
    read_ratings()
