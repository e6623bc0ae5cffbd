"""The commands that read a data set, each from a cold start. `everything.py` times the others.

    python benchmarks/data_commands.py DATA_DIR

`import` converts the data set's own pairs of tops and bottoms, written in ExpFashion's layout.
"""

import csv
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from common import report, run

data = Path(sys.argv[1])
catalog = data / "items.csv", "--outfits", data / "outfits.csv"


def rows(name: str) -> list[dict[str, str]]:
    with open(data / name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_release(folder: Path) -> int:
    slots, looks = {row["id"]: row["slot"] for row in rows("items.csv")}, defaultdict(dict)
    for row in rows("outfits.csv"):
        looks[row["outfit"]][slots[row["item"]]] = row["item"]
    whole = [look for look in looks.values() if {"top", "bottom"} <= look.keys()]
    (folder / "files").mkdir(parents=True)
    lines = "".join(f"{look['top']},{look['bottom']}\n" for look in whole)
    (folder / "files" / "traindata.csv").write_text("tshirt,positive_pant\n" + lines)
    return len(whole)


with tempfile.TemporaryDirectory() as scratch:
    out = Path(scratch)
    report(items=len(rows("items.csv")), pairs=write_release(out / "release"))
    jobs = {
        "models": [],
        "download": [],
        "check": catalog,
        "index": [catalog[0], "--out", out / "model"],
        "evaluate": [out / "model", "--questions", next(data.glob("questions/test*"))],
        "rules mine": [*catalog, "--out", out / "rules.toml"],
        "rules check": [*catalog, "--rules", out / "rules.toml"],
        "import expfashion": [out / "release", "--out", out / "imported"],
        "benchmark --models=pop,dbpr": [data, "--out", out / "report"],
    }
    for job, arguments in jobs.items():
        seconds, gigabytes = run(*job.split(), *arguments)
        report(job=job, seconds=seconds, gigabytes=gigabytes)
