"""What a shop's pages show, beside another checkout's, shuffled for a rater who is told nothing.

    python benchmarks/pages.py DATA OUT OTHER_CHECKOUT    # Draws the sheets into OUT
    python benchmarks/pages.py DATA OUT                   # Reads the ratings from OUT/*.txt

Each of some pages gives its first look, and one of its later ones.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from common import report

SCRIPTS = Path(__file__).parent.parent / "scripts"
sys.path.append(str(SCRIPTS))
from labels import looks  # noqa: E402

PAGES, SEED = 60, 1
SHOWN = """
import json, sys, goeswith
catalog = goeswith.Catalog.read(sys.argv[1])
own, found = goeswith.index(catalog).product_looks, {}
for row in (r for rows in own.products().values() for r in rows if own.is_wearable[r]):
    later = own.on_page(row)[1:] if hasattr(own, "on_page") else []
    found[row] = [look for look in (own.shown(row).partners, *later) if look]
items = [own.catalog.item(r) | {"image": image} for r, image in enumerate(catalog.column("image"))]
print(json.dumps([found, items, (own.on_sale & own.is_wearable).tolist()]))
"""
data, out = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
answers = out.with_name(f"{out.name}-answers.json")


def draw_sheets(other: Path) -> None:
    found = []
    for shop in ("boutique", "sportswear"):
        for maker, checkout in (("ours", SCRIPTS.parent), ("other", other)):
            command = [sys.executable, "-c", SHOWN, data / "shops" / shop / "products.csv"]
            paths = os.environ | {"PYTHONPATH": str(checkout / "src")}
            pages, items, on_sale = json.loads(subprocess.check_output(command, env=paths))
            shown = {each for own in pages.values() for look in own for each in look}
            products = [
                {items[r]["handle"] for r in rows} for rows in (shown, np.flatnonzero(on_sale))
            ]
            dearest = [
                max(float(items[each]["price"]) for each in own[0])
                / float(items[int(row)]["price"])
                for row, own in pages.items()
                if own
            ]
            figures = {"shown": len(products[0]) / len(products[1]), "dearest": np.mean(dearest)}
            report(shop=shop, by=maker, **figures)
            draw = random.Random(SEED)
            for row in draw.sample(sorted(pages), min(PAGES, len(pages))):
                chosen = {"first": pages[row][:1], "later": pages[row][1:]}
                for place, own in ((name, own) for name, own in chosen.items() if own):
                    pieces = [items[each] for each in (int(row), *draw.choice(own))]
                    keyed = [e | {"id": str(Path(e["image"]).relative_to(data))} for e in pieces]
                    found.append((shop, maker, place, looks.in_order(keyed)))
    random.Random(0).shuffle(found)
    out.mkdir(parents=True, exist_ok=True)
    answers.write_text(json.dumps(found))
    for number, sheet in enumerate(looks.sheets(data, [each[3] for each in found]), 1):
        sheet.save(out / f"{number}.png", compress_level=1)


def read_ratings() -> None:
    found, rated = json.loads(answers.read_text()), looks.ratings_in(out)
    for group in sorted({tuple(each[:3]) for each in found}):
        own = np.array([rated[at] for at in rated if tuple(found[at][:3]) == group])
        report(of=group, looks=len(own), good=int((own >= 4).sum()), mean=float(own.mean()))


if sys.argv[3:]:
    draw_sheets(Path(sys.argv[3]))
else:
    read_ratings()
