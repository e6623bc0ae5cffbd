"""`outfit` for a day and `pack` for a week, once loaded: `python benchmarks/day_speed.py MODEL`.

Each phrase is new to the process, so the time includes reading it.
"""

import logging
import sys
from pathlib import Path

import numpy as np
from common import report, timed

from goeswith import Stylist
from goeswith.language.reading import read

logging.disable(logging.WARNING)
stylist = Stylist.load(sys.argv[1])
days = (Path(__file__).with_name("phrases") / "days.txt").read_text("utf-8").split("\n")
days = list(filter(None, days))
stylist.outfit(occasion="a stroll along the quayside")
seconds = [timed(lambda day=day: stylist.outfit(occasion=day)) for day in days]
median, p95 = (1000 * np.percentile(seconds, [50, 95])).tolist()
report(job="outfit --for", items=len(stylist.items()), median_ms=median, p95_ms=p95)
read.cache_clear()
weeks = [days[start : start + 7] for start in range(0, len(days), 7)]
seconds = [timed(lambda week=week: stylist.pack(week)) for week in weeks]
report(job="pack", median_seconds=float(np.median(seconds)), most_seconds=max(seconds))
for week in weeks:
    alone = (stylist.outfit(occasion=day, k=1, without=["bag", "accessory"]) for day in week)
    best = [look for looks in alone for look in looks]
    trip = stylist.pack(week)
    report(
        packed=len(trip["pieces"]),
        mean_score=float(np.mean([day["look"]["score"] for day in trip["days"]])),
        in_each_days_best=len({piece["id"] for look in best for piece in look["items"]}),
        their_mean_score=float(np.mean([look["score"] for look in best])),
    )
