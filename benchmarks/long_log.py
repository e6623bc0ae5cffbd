"""Today, with ten years in the wear log: `python benchmarks/long_log.py MODEL`.

It is timed through Python, the server and the command, on a copy, beside the same with no log.
"""

import json
import logging
import random
import shutil
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from common import ask, report, run, serving, timed

from goeswith import Stylist
from goeswith.userdata.kinds import WORN

TODAY = "/api/outfit?k=6&occasion=office,+{}+to+17%C2%B0C"
logging.disable(logging.WARNING)


def milliseconds(seconds: list[float]) -> list[float]:
    """The median and the slowest."""
    return [round(1000 * each, 1) for each in (np.median(seconds), max(seconds))]


def measure(folder: Path, days: int) -> None:
    stylist = Stylist.load(folder)
    stylist.outfit()
    python = [timed(lambda n=n: stylist.outfit(occasion=f"office, {n} to 17°C")) for n in range(15)]
    with serving(folder) as server:
        own, taps, after = server.connect(), [], []
        served = [ask(own, TODAY.format(n))[0] for n in range(15)]
        for look in stylist.outfit(k=5):
            body = json.dumps({"items": [piece["id"] for piece in look["items"]]})
            headers = {"Content-Type": "application/json"}
            taps.append(
                timed(
                    lambda b=body, h=headers: (
                        own.request("POST", "/api/worn", b, h),
                        own.getresponse().read(),
                    )
                )
            )
            after.append(ask(own, TODAY.format(8))[0])
    stylist.forget_worn()
    report(
        items=len(stylist.items()),
        days=days,
        python_ms=milliseconds(python),
        server_ms=milliseconds(served),
        wear_ms=milliseconds(taps),
        server_after_wear_ms=milliseconds(after),
        command_seconds=min(run("outfit", folder)[0] for _ in range(3)),
    )


with tempfile.TemporaryDirectory() as scratch:
    measure(folder := shutil.copytree(sys.argv[1], Path(scratch, "model")), 0)
    stylist, draw = Stylist.load(folder), random.Random(0)
    slots = [
        [each["id"] for each in stylist.items(f"slot={slot}")]
        for slot in ("top", "bottom", "shoes", "outerwear")
    ]
    with stylist.user.database.writing() as records:
        for day in (date.today() - timedelta(ago) for ago in range(1, 3654)):
            records.put(WORN, {"date": str(day), "items": list(map(draw.choice, slots))})
    measure(folder, 3653)
