"""`sync` of 10,000 products against the tests' mock shops: `python benchmarks/sync.py DATA`.

The shop is made of Polyvore's titles, each in two sizes. Shopify's mock restores 100 points a
second, as a standard plan does. A mock shares the machine, and its own time is counted too.
"""

import csv
import os
import random
import sys
import tempfile
from pathlib import Path

from common import report, run

sys.path.append(str(Path(__file__).parent.parent / "tests" / "shop"))
from mock_shops import Shopify, WooCommerce

draw = random.Random(0)
with Path(sys.argv[1], "polyvore/items.csv").open(encoding="utf-8", newline="") as file:
    titles = draw.sample(sorted({row["title"] for row in csv.DictReader(file)}), 10_000)
products = [
    (f"p{number}", title, "women", "Black", "S,M", str(draw.randint(15, 200)))
    for number, title in enumerate(titles)
]
for platform in (Shopify, WooCommerce):
    with platform(products).served() as shop, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(shop.environment)
        shop.throttles_every = 100
        for job in ("first", "with nothing new", "with one product sold out"):
            if "sold out" in job:
                for variant in shop.products[1]["variants"]:
                    variant["stock"] = 0
            before = shop.writes
            seconds, gigabytes = run(
                "sync", Path(scratch, "shop"), "--shop", shop.address, "--write"
            )
            figures = {"seconds": seconds, "gigabytes": gigabytes, "writes": shop.writes - before}
            report(platform=platform.__name__, job=job, **figures)
