"""Weather, variety and capsules: `python benchmarks/wardrobe.py PHOTO_DIR`."""

import random
import sys
from collections import Counter
from itertools import product

import numpy as np
from common import report, timed

import goeswith
from goeswith.looks.policy import POLICY

DRAWS = 200
stylist, draw = goeswith.index(sys.argv[1]), random.Random(0)
items = {item["id"]: item for item in stylist.items("slot!=other")}


def of(slot: str, ids) -> list[str]:
    return [each for each in ids if items[each]["slot"] == slot]


def good_looks(ids: list[str]) -> int:
    top, bottom, dress, shoes = (of(slot, ids) for slot in ("top", "bottom", "dress", "shoes"))
    looks = [*product(top, bottom, shoes), *product(dress, shoes)]
    return sum(stylist.judge(look)["score"] >= POLICY.good for look in looks)


first = {each: stylist.outfit(each, k=1)[0]["items"] for each in items}
uses = Counter(
    piece["id"] for start, look in first.items() for piece in look if piece["id"] != start
)
hats = np.mean([any(piece["slot"] == "accessory" for piece in look) for look in first.values()])
report(items=len(items), most_used=max(uses.values()) / len(first), with_accessory=float(hats))

for weather in ("a freezing day", "a heatwave"):
    looks = [
        [items[p["id"]] for p in look["items"]] for look in stylist.outfit(occasion=weather, k=50)
    ]
    report(
        weather=weather,
        looks=len(looks),
        with_shorts=sum(any("shorts" in piece["kind"] for piece in look) for look in looks),
        with_outerwear=sum(any(piece["slot"] == "outerwear" for piece in look) for look in looks),
    )

seconds, capsule = timed(lambda: stylist.capsule(10)), stylist.capsule(10)
slots = Counter(piece["slot"] for piece in capsule["pieces"])
drawn = ([p for s, n in slots.items() for p in draw.sample(of(s, items), n)] for _ in range(DRAWS))
report(
    seconds=seconds,
    good_looks=good_looks([piece["id"] for piece in capsule["pieces"]]),
    of_random_pieces=float(np.mean(list(map(good_looks, drawn)))),
)
