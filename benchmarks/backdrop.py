"""Whether the starter matches backdrops, not clothes: `python benchmarks/backdrop.py STREET`.

Each garment of the validation outfits is put on one of four drawn backdrops at random,
so that a shared backdrop says nothing about style.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from common import report

import goeswith
from goeswith.models.metrics import choice_metrics, outfit_auc
from goeswith.readers.questions import HEADERS, read_questions
from goeswith.readers.tables import read_table

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from backdrops import on_backdrop

# A wall, a wooden floor, a dark carpet and a pink sheet: the colour, and the grain of its noise.
BACKDROPS = (
    ((235, 235, 230), (40, 40)),
    ((165, 115, 70), (1, 40)),
    ((55, 55, 60), (1, 1)),
    ((215, 130, 150), (25, 6)),
)


def scores(items: list[dict[str, str]]) -> dict[str, np.ndarray]:
    """Of every pair, by the starter and by the cosine after subtracting each slot's mean."""
    stylist = goeswith.index(items)
    vectors, slots = stylist.embeddings(), stylist.encoded.catalog.slots
    photos = stylist.encoded.features["photo"].astype(np.float32)
    for slot in set(slots):
        photos[slots == slot] -= photos[slots == slot].mean(0)
    photos /= np.linalg.norm(photos, axis=1, keepdims=True).clip(1e-9)
    return {"starter": vectors["query"] @ vectors["candidate"].T, "cosine": photos @ photos.T}


street, draw = Path(sys.argv[1]), np.random.default_rng(0)
whole = goeswith.Catalog.read(street / "items.csv")
questions = read_questions(read_table(street / "questions/valid.csv", HEADERS), whole)
rows, places = np.unique(np.hstack([questions.queries, questions.choices]), return_inverse=True)
queries, choices = np.split(places.reshape(len(questions), -1), [1], axis=1)
numbers = draw.integers(len(BACKDROPS), size=len(rows))
plain = [{name: whole.item(row)[name] for name in ("id", "slot", "image")} for row in rows]
with tempfile.TemporaryDirectory() as folder:
    mixed = [item | {"image": f"{folder}/{at}.png"} for at, item in enumerate(plain)]
    for before, after, number in zip(plain, mixed, numbers, strict=True):
        on_backdrop(before["image"], *BACKDROPS[number], draw).save(after["image"])
    on_white, on_mixed = scores(plain), scores(mixed)
is_shared = numbers[queries] == numbers[choices[:, 1:]]
for name, table in on_mixed.items():
    report(
        score=name,
        auc_on_white=float(choice_metrics(on_white[name][queries, choices])["auc"].mean()),
        auc_on_mixed=float(choice_metrics(table[queries, choices])["auc"].mean()),
        prefers_same_backdrop=outfit_auc(table[queries, choices[:, 1:]].ravel(), is_shared.ravel()),
    )
