"""The Shopify export and the widget, for 10,000 products: `python benchmarks/shop.py DATA`.

The shop is made of Polyvore's titles, each in two colours and three sizes. The clients share the
server's cores. A first visit asks about a product whose look has not been made yet.
"""

import csv
import random
import sys
import tempfile
from itertools import cycle, product
from pathlib import Path

from common import load, report, run, serving

from goeswith.catalog.values import COLORS

PRODUCTS, SIZES = 10_000, ("S", "M", "L")
HEADER = "Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price"

draw = random.Random(0)
with Path(sys.argv[1], "polyvore/items.csv").open(encoding="utf-8", newline="") as file:
    titles = draw.sample(sorted({row["title"] for row in csv.DictReader(file)}), PRODUCTS)
with tempfile.TemporaryDirectory() as scratch:
    export, model = Path(scratch, "products.csv"), Path(scratch, "model")
    with export.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER.split(","))
        for number, title in enumerate(titles):
            for color, size in product(draw.sample(COLORS, 2), SIZES):
                writer.writerow([f"p{number}", title, "Color", color, "Size", size, 49])
    run("index", export, "--out", model)
    out = Path(scratch, "links.csv")
    seconds, gigabytes = run("export", model, "--format", "shopify", "--out", out)
    rows = len(out.read_text(encoding="utf-8").splitlines()) - 1
    report(job="export", seconds=seconds, gigabytes=gigabytes, rows=rows)
    paths = [f"/api/widget?product=p{number}" for number in range(PRODUCTS)]
    with serving(model, "--read-only") as server:
        report(job="first visits", **load(server, iter(paths), clients=4, seconds=120))
        report(job="later visits", **load(server, cycle(paths), clients=4, seconds=10))
