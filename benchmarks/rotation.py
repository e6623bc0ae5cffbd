"""Fourteen like days, each wearing the first look, in wardrobes of 50 unseen phone photos.

    python benchmarks/rotation.py DATA --valid    # Other wardrobes, for choosing settings
    python benchmarks/rotation.py DATA OUT        # Also draws sheets, for a blind rater
    python benchmarks/rotation.py DATA OUT --read # Reads the lines `NUMBER RATING` of OUT/*.txt

Scores are those of a model with no log, since a look scores more once it has been worn.
"""

import json
import logging
import random
import sys
from collections import Counter, defaultdict
from copy import copy
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from common import report

import goeswith
from goeswith.userdata.user_data import UserData

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from labels import looks

DAYS, FIRST = 14, date(2027, 3, 1)
WORDS = ("", "casual, 18°C", "office, 15°C")
logging.disable(logging.WARNING)
data, out = Path(sys.argv[1]), Path(sys.argv[2])
answers = out.with_name(f"{out.name}-answers.json")


def fortnight(plain: goeswith.Stylist, words: str) -> list[list[dict]]:
    stylist, worn = copy(plain), []
    stylist.user = UserData(None)
    for day in (FIRST + timedelta(at) for at in range(DAYS)):
        worn.append(stylist.outfit(occasion=words, date=day, k=1)[0]["items"])
        stylist.wear([piece["id"] for piece in worn[-1]], day)
    return worn


def simulate(is_valid: bool) -> None:
    shown = []
    for items in looks.wardrobes(data, "test", 6, 5 if is_valid else 3):
        plain = goeswith.index(looks.rows_of(data, items))
        for words in WORDS:
            worn = fortnight(plain, words)
            scores = [plain.judge([piece["id"] for piece in look])["score"] for look in worn]
            uses = Counter(p["id"] for look in worn for p in look if p["slot"] in ("top", "dress"))
            report(
                day=words,
                tops_and_dresses=len(uses),
                most_uses=max(uses.values()),
                mean_over_first=float(np.mean(scores) / scores[0]),
                least_over_first=min(scores) / scores[0],
            )
            own = [(words, at, looks.in_order(look)) for at, look in enumerate(worn)]
            shown += own * (words != WORDS[1])
    if not is_valid:
        random.Random(0).shuffle(shown)
        out.mkdir(parents=True, exist_ok=True)
        answers.write_text(json.dumps(shown))
        for number, sheet in enumerate(looks.sheets(data, [each[2] for each in shown]), 1):
            sheet.save(out / f"{number}.png", compress_level=1)


def read_ratings() -> None:
    rated, groups = looks.ratings_in(out), defaultdict(list)
    for at, (_, day, _) in enumerate(json.loads(answers.read_text())):
        groups["later days" if day else "the first day"].append(rated[at])
    for name, own in groups.items():
        good = float(np.mean(np.array(own) >= 4))
        report(looks=name, count=len(own), mean_rating=float(np.mean(own)), good=good)


if "--read" in sys.argv:
    read_ratings()
else:
    simulate("--valid" in sys.argv)
