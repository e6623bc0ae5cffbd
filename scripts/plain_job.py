"""A person's and a shop's whole job, by the command. `plain_install.py` runs it in a new folder."""

import csv
import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import httpx2
from PIL import Image

from goeswith.demo.sample import write_sample

COMMAND = Path(sys.executable).with_name("goeswith")


def run(*arguments: str, status: int = 0) -> str:
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == status, f"goeswith {' '.join(arguments)}\n{done.stderr}"
    return done.stderr if status else done.stdout


def answer(*arguments: str) -> dict:
    return json.loads(run(*arguments, "--json"))


def ranked(*arguments: str) -> dict[str, float]:
    found = answer("recommend", *arguments, "--slot", "bottom", "-k", "99")
    return {match["id"]: match["score"] for match in found["results"]}


assert not any(map(find_spec, ("torch", "transformers", "pyarrow", "faiss", "matplotlib")))
os.environ["GOESWITH_CACHE"] = str(Path("cache").resolve())
write_sample(Path("sample"), copies=1)
top, photo = ("--item", "top-001"), "sample/photos/top-001.jpg"
run("download")
os.environ["HF_HUB_OFFLINE"] = "1"

assert answer("check", "sample/items.csv", "--outfits", "sample/outfits.csv")["problems"] == []
run("index", "sample/photos", "--out", "wardrobe")
assert answer("outfit", "wardrobe", "--for", "a cold day")["understood"]["high"] < 10
assert answer("pack", "wardrobe", "--day", "work", "--day", "a picnic")["pieces"]
worn = answer("plan", "wardrobe", "--day", "work")["days"][0]["look"]["items"][0]["id"]
run("wear", "wardrobe", "--item", worn)
assert answer("stats", "wardrobe")["most_worn"][0]["id"] == worn
run("cutout", "wardrobe", "--item", worn, "--out", "cutout.png")
assert Image.open("cutout.png").getextrema()[3] == (0, 255)
assert answer("capsule", "wardrobe", "--pieces", "6")
run("index", "sample/items.csv", "--out", "shop")
before = ranked("shop", *top)
assert ranked("shop", "--text", "chemisier rouge")
assert ranked("shop", "--image", photo)
for query in (("judge", *top, "--item", "bottom-002"), ("worth", "--image", photo), ("items",)):
    assert answer(query[0], "shop", *query[1:])
assert answer("pieces", "shop", photo)
run("sketch", "shop", *top, "--like", "a pleated skirt", "--out", "sketch.png")
assert len(set(Image.open("sketch.png").convert("L").tobytes())) > 50
assert "added-" in run("add", "shop", "sketch.png")
for kind, out in (("matches", "matches.csv"), ("looks", "looks.csv"), ("widget", "site")):
    run("export", "shop", "--format", kind, "--out", out)
    assert Path(out).stat().st_size
with open("products.csv", "w", newline="") as file:
    names = ["red wool sweater", "blue jeans", "black skirt", "white sneakers"]
    header = ["Handle", "Title", "Option1 Name", "Option1 Value", "Variant Price"]
    rows = ([name.split()[-1], name, "Size", "M", 9] for name in names)
    csv.writer(file).writerows([header, *rows])
run("index", "products.csv", "--out", "shopify")
run("export", "shopify", "--format", "shopify", "--out", "links.csv")
assert "jeans" in Path("links.csv").read_text()

worst = min(before, key=before.get)
with subprocess.Popen([COMMAND, "serve", "shop", "--port", "0"], stderr=subprocess.PIPE) as server:
    try:
        lines = (re.search(r"http://127\.0\.0\.1:\d+", line.decode()) for line in server.stderr)
        address = next(filter(None, lines))[0]
        api = httpx2.Client(base_url=f"{address}/api", trust_env=False, timeout=60)
        assert api.get("/items", params={"q": "zebra pullover"}).json()["by_meaning"]
        api.post("/looks", json={"items": ["top-001", worst]}).raise_for_status()
    finally:
        server.terminate()
run("teach", "shop")
assert ranked("shop", *top)[worst] > before[worst] + 0.5
run("backup", "shop", "--out", "backup.zip")

assert ranked("released/encoders", "--image", "released/query.jpg")
assert ranked("released/atgcm", *top)
for extra, *arguments in (
    ("train", "train", "sample/items.csv", "--outfits", "sample/outfits.csv", "--out", "trained"),
    ("train", "benchmark", "sample", "--out", "report"),
    ("train", "demo"),
    ("train", "sketch", "released/atgcm", *top, "--out", "drawn.png"),
    ("parquet", "export", "shop", "--out", "matches.parquet"),
):
    assert f'pip install ".[{extra}]"' in run(*arguments, status=2)
print("The whole job ran without PyTorch.")
