"""What a decision does to other pieces and looks: `python benchmarks/review.py MODEL`.

It works on copies of a shop's model folder, through the routes that the app calls.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

import httpx2
import numpy as np
from common import report, serving


@contextmanager
def fresh() -> Iterator[httpx2.Client]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(sys.argv[1], Path(scratch, "model"))
        with serving(folder) as server:
            yield httpx2.Client(base_url=f"http://127.0.0.1:{server.port}/api", trust_env=False)


def partners(api: httpx2.Client, item: str) -> list[dict]:
    return api.get("/review/item", params={"id": item}).json()["partners"]


def states(api: httpx2.Client) -> dict[str, str]:
    while (queue := api.get("/review", params={"limit": 500}).json())["unchecked"]:
        pass
    return {entry["item"]["id"]: entry["state"] for entry in queue["entries"]}


def ids(items: list[dict]) -> list[str]:
    return [item["id"] for item in items]


with fresh() as api:
    tried, moved, seconds = 0, 0, []
    for item in states(api):
        for place in range(len(look := partners(api, item))):
            if place >= len(look := partners(api, item)):
                break
            leaving, rest = look[place], ids(look[:place] + look[place + 1 :])
            asked = {"item": [item, *rest], "slot": leaving["slot"], "k": 5}
            offered = api.get("/recommend", params=asked).json()["results"]
            for chosen in [m["id"] for m in offered if m["handle"] != leaving["handle"]][:1]:
                decision = {"id": item, "approve": [chosen], "reject": [leaving["id"]]}
                answer = api.post("/review/item", json=decision)
                tried, seconds = tried + 1, [*seconds, answer.elapsed.total_seconds()]
                moved += set(ids(answer.json()["partners"])) != {*rest, chosen}
                api.post("/review/item", json={"id": item, "undo": [chosen, leaving["id"]]})
    median = 1000 * float(np.median(seconds))
    report(job="replace", tried=tried, changed_other_pieces=moved, median_ms=median)

with fresh() as api:
    looks = {item: ids(partners(api, item)) for item in states(api)}
    for item, look in looks.items():
        api.post("/review/item", json={"id": item, "approve": look})
    before = {item: set(ids(partners(api, item))) for item in looks}
    pairs = Counter(pair for look in looks.values() for pair in combinations(sorted(look), 2))
    (first, second), times = pairs.most_common(1)[0]
    answer = api.post("/review/item", json={"id": first, "reject": [second]}).json()
    after, now = {item: partners(api, item) for item in looks if item != first}, states(api)
    changed = [item for item, look in after.items() if set(ids(look)) != before[item]]
    doubled = [
        item
        for item, look in after.items()
        if max(Counter(p["slot"] for p in look if p["slot"] != "accessory").values(), default=0) > 1
    ]
    report(
        job="reject the commonest pair of the approved looks",
        looks=len(looks),
        with_the_pair=times,
        changed=len(changed),
        changed_and_not_listed=sum(now.get(item) != "changed" for item in changed),
        two_of_a_slot=len(doubled),
    )
    print(json.dumps(answer.get("change", {}).get("notes", []), ensure_ascii=False))
