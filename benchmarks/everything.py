"""Every command that answers, and every route, on a copy of a model folder. The slowest is first.

    python benchmarks/everything.py MODEL_DIR GARMENT_PHOTO_DIR OUTFIT_PHOTO_DIR

A command is timed from a cold start. A route is timed three times, with other items and photos.
"""

import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import httpx2
import numpy as np
from common import report, run, serving, timed

from goeswith import Stylist

WEEK = ["a flight, 12°C", "work, 8 to 17°C, rain", "work, mild", "gym", "a hike", "a date", "sunny"]
draw, stylist, seconds = random.Random(), Stylist.load(sys.argv[1]), {}
garments, outfits = (draw.sample(sorted(Path(each).iterdir()), 50) for each in sys.argv[2:])
fresh = tempfile.TemporaryDirectory()
for photos in (garments, outfits):  # The extra bytes keep a photo from being found in the cache.
    for at, path in enumerate(photos):
        photos[at] = Path(fresh.name, path.name)
        photos[at].write_bytes(path.read_bytes() + draw.randbytes(8))
tops, bottoms = ([own["id"] for own in stylist.items(f"slot={s}")] for s in ("top", "bottom"))


def time_commands(model: Path, out: Path) -> None:
    top, bottom = ("--item", draw.choice(tops)), ("--item", draw.choice(bottoms))
    pairs = (f"{draw.choice(tops)},{draw.choice(bottoms)}\n" for _ in range(10_000))
    (out / "pairs.csv").write_text("query,candidate\n" + "".join(pairs))
    (out / "rules.toml").write_text('[[never]]\ntop = "red"\nbottom = "green"\n')
    jobs = {
        "items": [],
        "recommend": top,
        "recommend --image": [garments.pop()],
        "recommend --like": ["a pleated skirt", *top],
        "outfit": [],
        "outfit --for": ["a June wedding", *top],
        "judge": [*top, *bottom],
        "judge --image": [outfits.pop()],
        "pieces": [outfits.pop()],
        "sketch": [*top, "--out", out / "sketch.png"],
        "score": [out / "pairs.csv", "--out", out / "scored.csv"],
        "capsule": ["--pieces", 10],
        "pack": [each for day in WEEK for each in ("--day", day)],
        "wear": [*top, *bottom, "--date", "yesterday"],
        "wash": bottom,
        "plan": [each for day in WEEK for each in ("--day", day)],
        "stats": [],
        "tag": [*top, "--add", "work"],
        "add --replace": [draw.choice(tops), garments.pop()],
        "worth --image": [garments.pop()],
        "export": ["--out", out / "matches.csv"],
        "export --format=looks": ["--out", out / "looks.csv"],
        "export --format=widget": ["--out", out / "site"],
        "correct": [*top, "--set", "warmth=0.9"],
        "undo": [],
        "add": [garments.pop()],
        "backup": ["--out", out / "backup.zip"],
    }
    for job, arguments in jobs.items():
        command, *options = job.split()
        seconds[job] = run(command, model, *options, *arguments)[0]
    changed = Stylist.load(model)
    changed.like([top[1], bottom[1]], True)
    seconds["remove"] = run("remove", model, "--item", changed.items()[-1]["id"])[0]
    seconds["teach"] = run("teach", model)[0]
    seconds["rules apply"] = run("rules", "apply", model, out / "rules.toml")[0]


def visit(client: httpx2.Client, took: dict[str, list[float]]) -> None:
    def call(route: str, body: object = None, look: str = "", **params: object) -> httpx2.Response:
        method, path = route.split()[:2]
        content = body.read_bytes() if isinstance(body, Path) else body and json.dumps(body)
        kind = {"content-type": "image/jpeg" if isinstance(body, Path) else "application/json"}
        answers, url = [], "/api" + path.format(look=look)
        asked = {"params": params, "content": content, "headers": kind}
        once = timed(lambda: answers.append(client.request(method, url, **asked)))
        took.setdefault(route, []).append(once)
        return answers[0].raise_for_status()

    top, bottom = pair = [draw.choice(tops), draw.choice(bottoms)]
    for path in ("health", "catalog", "items", "capsule", "review", "teaching"):
        call(f"GET /{path}")
    for path in ("item", "thumbnail", "description", "review/item"):
        call(f"GET /{path}", id=top)
    for path in ("recommend", "outfit", "score", "sketch", "worth", "picture", "standing"):
        call(f"GET /{path}", item=pair if path in ("score", "picture", "standing") else top)
        call(f"POST /{path}/photo", garments.pop(), **{"item": bottom} if path == "score" else {})
    call("GET /outfit today", occasion=draw.choice(["a cold day", "a party", "the beach"]))
    call("GET /pack", day=draw.sample(WEEK, 7))
    call("GET /understood", occasion=f"a stroll at {draw.randrange(30)} degrees")
    call("GET /items by words", q=draw.choice(["red shirt", "warm blue top", "pants"]))
    call("GET /items by meaning", q=f"something for sailor {draw.random()}")
    call("GET /widget", product=top)
    call("POST /pieces/photo", outfits.pop())
    call("POST /preview/photo", outfits.pop())
    call("PUT /slot", {"id": top, "slot": "top"})
    call("PUT /description", {"id": top, "fields": {"warmth": "0.9"}})
    call("GET /recommend after a correction", item=top)
    call("DELETE /description", id=top)
    look = call("POST /looks", {"items": pair}).json()["id"]
    call("PUT /looks/{look}", {"items": pair, "name": "Monday"}, look)
    call("PUT /opinions", {"items": pair, "liked": True})
    call("POST /review/item", {"id": top, "approve": [bottom]})
    for path in ("looks", "looks.csv", "opinions", "undo"):
        call(f"GET /{path}")
    call("POST /undo", {"action": None})
    call("DELETE /looks/{look}", None, look)
    call("POST /worn", {"items": pair, "date": "yesterday"})
    call("PUT /wash", {"items": [top]})
    call("PUT /plan", {"days": draw.sample(WEEK, 7)})
    call("PUT /tags", {"ids": tops[:20], "add": [str(draw.random())]})
    call("PUT /descriptions", {"ids": tops[:20], "fields": {"warmth": f"{draw.random():.2f}"}})
    call("PUT /place", {"place": None})
    call("GET /places", name="48.85, 2.35")  # Coordinates are looked up nowhere.
    for path in ("worn", "wash", "plan", "place", "stats"):
        call(f"GET /{path}")
    call("DELETE /plan")
    call("DELETE /worn", date="yesterday")
    added = call("POST /garments/photo", garments.pop()).json()["items"][0]["id"]
    call("PUT /garments/photo", garments.pop(), id=added)
    call("DELETE /garments", id=added)
    started, progress = time.perf_counter(), call("POST /teaching").json()
    while progress["state"] == "running":
        time.sleep(0.05)
        progress = client.get("/api/teaching").json()
    if progress["state"] != "done":
        raise SystemExit(f"teaching failed: {progress}")
    took.setdefault("POST /teaching until done", []).append(time.perf_counter() - started)


with tempfile.TemporaryDirectory() as scratch:
    time_commands(shutil.copytree(sys.argv[1], Path(scratch, "commands")), Path(scratch))
    with serving(shutil.copytree(sys.argv[1], Path(scratch, "routes"))) as server:
        address, took = f"http://127.0.0.1:{server.port}", {}
        client = httpx2.Client(base_url=address, trust_env=False, timeout=600)
        for _ in range(3):
            visit(client, took)
        paths = client.get("/openapi.json").json()["paths"]
routes = {f"{method.upper()} {path[4:]}" for path in paths for method in paths[path]}
report(items=len(stylist.items()), not_timed=sorted(routes - set(took)))
for job in sorted(seconds, key=seconds.get, reverse=True):
    report(job=job, seconds=seconds[job])
for route in sorted(took, key=lambda route: -np.median(took[route])):
    report(route=route, seconds=float(np.median(took[route])), first=took[route][0])
