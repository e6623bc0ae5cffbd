"""Cold starts, `outfit` once loaded, and matching 100 rules against 100,000 items.

python benchmarks/latency.py MODEL_DIR TEXT_CATALOG
"""

import subprocess
import sys
from collections import Counter

import numpy as np
from common import report, run, timed

from goeswith import Catalog, Stylist
from goeswith.catalog.lookup import Columns
from goeswith.catalog.slots import ACCESSORY
from goeswith.catalog.words import words
from goeswith.rules.rule_file import Rules
from goeswith.rules.sides import RuleSides

stylist = Stylist.load(sys.argv[1])
encoded = stylist.encoded
ids = [
    encoded.catalog.ids[row]
    for row in np.random.default_rng(0).choice(np.concatenate(encoded.rows_of[:-1]), 100)
]
for arguments in (["--help"], ["recommend", sys.argv[1], "--item", ids[0]]):
    report(job=arguments[0], seconds=float(np.median([run(*arguments)[0] for _ in range(7)])))
torch, text = np.median(
    [
        (
            timed(lambda: subprocess.run([sys.executable, "-c", "import torch"], check=True)),
            run("recommend", sys.argv[1], "--text", f"red wool sweater {number}")[0],
        )
        for number in range(7)
    ],
    axis=0,
)
report(job="recommend --text", seconds=text, import_torch_seconds=torch, times=text / torch)

stylist.outfit(ids[0])
seconds = [timed(lambda item=item: stylist.outfit(item)) for item in ids]
report(
    job="outfit",
    median_ms=1000 * float(np.median(seconds)),
    p95_ms=1000 * float(np.percentile(seconds, 95)),
)

most = [encoded.catalog.ids[row] for row in encoded.rows_of[ACCESSORY][:30]]
report(job="20 looks around 30 items", seconds=timed(lambda: stylist.outfit(most, k=20)))

dead_ends = '[[never]]\nshoes = {}\nbottom.color = { not = "gold" }\n'
rules = Rules.parse(dead_ends + '[[never]]\nany = {}\nbag = "red"\nsame = "color"\n' * 99)
strict = Stylist(stylist.trained, encoded, rules)
report(job="the same under 100 rules", seconds=timed(lambda: strict.outfit(most, k=20)))

source = Catalog.read(sys.argv[2])
columns = {
    name: [cells[n % len(source)] for n in range(100_000)] for name, cells in source.columns.items()
}
columns["title"] = [f"{title} {n}" for n, title in enumerate(columns["title"])]  # All distinct.
common = [
    word
    for word, _ in Counter(w for t in source.column("title") for w in words(t)).most_common(200)
]
text = "".join(
    f'[[never]]\ntop = "{a}"\nbottom = "{b}"\nsame = "color"\n'
    for a, b in zip(common[::2], common[1::2], strict=True)
)
report(
    job="100 rules, 100,000 items",
    seconds=timed(lambda: RuleSides.of(Rules.parse(text).rules, Columns(columns))),
)
