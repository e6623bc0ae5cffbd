"""How well photos are described, on those that were kept from training: `describing.py DATA`."""

import sys
from pathlib import Path

import numpy as np
from common import report

import goeswith
from goeswith.catalog.kinds import KIND_NUMBERS, KINDS, SAME, relation
from goeswith.models.metrics import outfit_auc

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from labels import sources, tables

data = Path(sys.argv[1])


def described(keys: list[str]) -> list[dict]:
    return goeswith.index([{"id": key, "image": data / key} for key in keys]).items()


def names_it(guess: str, label: str) -> bool:
    """A skirt for a mini skirt is right, and so is the other way round. A top is too vague."""
    if guess not in KIND_NUMBERS or guess in ("top", "shoes") or label in ("top", "shoes"):
        return guess == label
    ours, theirs = KIND_NUMBERS[guess], KIND_NUMBERS[label]
    return SAME in (relation(ours, theirs), relation(theirs, ours))


labels = [row for row in tables.read("items") if row["split"] == "test" and row["kind"] != "none"]
both = list(zip(described([row["key"] for row in labels]), labels, strict=True))
tests = {
    "slot": lambda ours, row: ours["slot"] == KINDS[KIND_NUMBERS[row["kind"]]].slot,
    "kind": lambda ours, row: ours["kind"] == row["kind"],
    "kind_or_its_broader_name": lambda ours, row: names_it(ours["kind"], row["kind"]),
    "color": lambda ours, row: ours["color"] == row["color"],
    "either_color": lambda ours, row: ours["color"] in (row["color"], row["second_color"] or None),
    "plain_or_not": lambda ours, row: (ours["pattern"] == "plain") == (row["pattern"] == "plain"),
    "pattern": lambda ours, row: ours["pattern"] == row["pattern"],
}
report(
    photos=len(both), **{n: float(np.mean([t(*each) for each in both])) for n, t in tests.items()}
)
worn = [(ours | ours.get("styles", {}), row) for ours, row in both if ours["warmth"] is not None]
scales = [name for name in labels[0] if isinstance(worn[0][0].get(name), float)]
pairs = {name: [(ours[name], int(row[name])) for ours, row in worn] for name in scales}
report(**{name: float(np.corrcoef(np.transpose(own))[0, 1]) for name, own in pairs.items()})

usage = {
    f"myntra/{row['image']}": row["usage"] for row in sources.rows_of(data / "myntra/labels.csv")
}
keys = [
    item.key for item in sources.photos(data) if (item.source, item.split) == ("myntra", "test")
]
items = [own for own in described(keys) if own["formality"] is not None]
for wanted, style, sign in (("Sports", "sporty", -1), ("Formal", "classic", 1)):
    is_it = np.array([usage[own["id"]] == wanted for own in items])
    by_style = np.array([own.get("styles", {}).get(style, 0) for own in items])
    by_formality = sign * np.array([own["formality"] for own in items])
    aucs = {style: outfit_auc(by_style, is_it), "formality": outfit_auc(by_formality, is_it)}
    report(usage=wanted, photos=len(items), of_it=int(is_it.sum()), **aucs)
