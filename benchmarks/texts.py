"""The text encoders against Transformers, each as a whole process.

    python benchmarks/texts.py TEXT_CATALOG PHOTO_MODEL_DIR

The first rows encode 5,000 titles with an empty cache. The others time the first search by
meaning and the first free-worded sketch of a new process, once the model is loaded.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import report, run, timed

COUNT = 5000
START = """
import json, sys, numpy as np
from goeswith.encoders.spec import DEFAULT_TEXT_ENCODER as name, TextEncoderSpec
titles = json.load(open(sys.argv[1]))
"""
PLAIN = """
import torch, transformers
network = transformers.AutoModel.from_pretrained(name).eval()
tokenizer, parts = transformers.AutoTokenizer.from_pretrained(name), []
with torch.no_grad():
    for start in range(0, len(titles), 64):
        tokens = tokenizer(titles[start : start + 64], padding=True, return_tensors="pt")
        states = network(**tokens).last_hidden_state * tokens["attention_mask"][..., None]
        parts.append(torch.nn.functional.normalize(states.sum(1)).numpy())
np.save(sys.argv[2], np.vstack(parts))
"""
OURS = """
from goeswith.encoders.vectors import sentence_vectors
np.save(sys.argv[2], sentence_vectors(TextEncoderSpec(name), titles))
"""
FIRST = """
import sys, time, goeswith
stylist = goeswith.Stylist.load(sys.argv[1])
top, started = stylist.items("slot=top")[0]["id"], time.perf_counter()
if sys.argv[2] == "search":
    stylist.search_by_meaning("something for a sailor", None, (), slice(48))
else:
    stylist.sketch(top, like="a pleated skirt")
print(time.perf_counter() - started)
"""


def python(code: str, *arguments: object) -> str:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


with open(sys.argv[1], encoding="utf-8", newline="") as file:
    titles = random.Random(0).sample(sorted({row["title"] for row in csv.DictReader(file)}), COUNT)
with tempfile.TemporaryDirectory() as scratch:
    given, theirs, ours = (Path(scratch, name) for name in ("titles.json", "a.npy", "b.npy"))
    given.write_text(json.dumps(titles))
    os.environ["GOESWITH_CACHE"] = str(Path(scratch, "titles"))
    baseline = timed(lambda: python(START + PLAIN, given, theirs))
    seconds = timed(lambda: python(START + OURS, given, ours))
    cosines = (np.load(ours) * np.load(theirs)).sum(1)
    report(job="plain loop", titles=COUNT, seconds=baseline)
    agreement = {"cosine": float(cosines.mean()), "least": float(cosines.min())}
    report(job="encoding", seconds=seconds, speedup=baseline / seconds, **agreement)
    os.environ["GOESWITH_CACHE"] = str(Path(scratch, "index"))
    table = Path(scratch, "items.jsonl")
    table.write_text("\n".join(json.dumps({"id": n, "title": t}) for n, t in enumerate(titles)))
    seconds, gigabytes = run("index", table, "--out", Path(scratch, "model"))
    report(job="index", seconds=seconds, speedup=baseline / seconds, gigabytes=gigabytes)
    for job in ("search", "sketch"):
        os.environ["GOESWITH_CACHE"] = str(Path(scratch, job))
        first, *later = (float(python(FIRST, sys.argv[2], job)) for _ in range(4))
        report(job=f"first {job}", seconds=float(np.median(later)), with_empty_cache=first)
