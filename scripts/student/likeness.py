"""The cosines that general style adds to the student's ratings. Each has a closed form."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from goeswith import Catalog, Outfits
from goeswith.catalog.items import ItemTable
from goeswith.catalog.questions import members, rival_groups
from goeswith.catalog.words import word_ids, words
from goeswith.encoders.base import unit
from goeswith.encoders.vectors import caption_vectors
from goeswith.models.general import MOST_WORDS
from student.examples import Examples
from student.heads import Weights

# Model-labelled. Photos are compared along these.
MOODS = """summer, winter, spring, autumn, hot weather, cold weather, rainy weather, beach, casual,
    formal, office, party, sport, evening, lounge, outdoor hiking, wedding, holiday, elegant,
    streetwear, bohemian, minimalist, romantic feminine, preppy, punk rock, vintage, classic, cute,
    sexy, military, masculine, luxury, oversized, slim fitted"""
FABRICS = """black, white, grey, beige, brown, navy, blue, green, khaki, yellow, orange, red, pink,
    purple, pastel, bright colorful, dark, neutral-toned, plain, striped, plaid, floral, polka dot,
    leopard print, graphic logo, patterned, denim, leather, wool, knitted, linen, silk, lace,
    cotton, suede, nylon, fur, velvet"""
# These were chosen on validation questions, with each source left out in turn.
WIDTHS = {"words": 16, "mood": 16, "captions": 56, "sentence": 64, "spelling": 192}
WEIGHTS = {"words": 9.0, "mood": 0.9, "captions": 1.8, "sentence": 0.9, "spelling": 1.5}
VOCABULARY, MOST_PAIRS, RIDGE = 1000, 40_000, 3


@dataclass
class Source:
    """Real outfits whose items have titles."""

    name: str
    catalog: ItemTable
    pairs: np.ndarray

    @classmethod
    def read(cls, folder: Path) -> "Source":
        catalog = Catalog.read(folder / "items.csv")
        pairs = Outfits.read(folder / "outfits.csv").match(catalog)[0].pairs("train")
        return cls(folder.name, catalog, pairs[:: len(pairs) // MOST_PAIRS + 1])


def of_vectors(examples: Examples) -> Weights:
    """Plain likeness, which learns from no outfit."""
    moods, fabrics = ([" ".join(n.split()) for n in t.split(",")] for t in (MOODS, FABRICS))
    forms = ("a photo of {} clothing.", "{} fashion")
    captions = [form.format(name) for form in forms for name in moods + fabrics]
    both = caption_vectors(examples.spec.photo_encoder, captions).astype(np.float32)
    vectors = unit(np.add(*np.split(both, 2))).astype(np.float32)
    sentences = _centred(examples.content["sentence"], examples.described.catalog)
    found = {}
    for part, own in (
        ("mood", vectors[: len(moods)]),
        ("captions", vectors),
        ("sentence", sentences),
    ):
        _, sizes, directions = np.linalg.svd(own - own.mean(0), full_matrices=False)
        # A mood counts as much as the captions make of it. The other directions count alike.
        found[part] = (directions.T * (sizes if part == "mood" else 1))[:, : WIDTHS[part]]
    return found | {f"{p}.scale": np.full(WIDTHS[p], WEIGHTS[p]) for p in (*found, "spelling")}


def of_words(sources: list[Source]) -> Weights:
    """The directions in which the titles of worn pairs agree, or disagree, the most."""
    counts: Counter[str] = Counter()
    for source in sources:
        rows, titles = np.unique(source.pairs), source.catalog.column("title")
        for word in (word for row in rows for word in sorted(set(words(titles[row])))):
            counts[word] += len(rows) ** -0.7
    vocabulary = [word for word, _ in counts.most_common(VOCABULARY)]
    moments = [_moments(source, vocabulary) for source in sources]
    # So that the largest source does not rule.
    spread, together = np.average(moments, 0, [len(source.pairs) ** 0.25 for source in sources])
    variances, axes = np.linalg.eigh(spread)
    even = axes * (variances.clip(0) + RIDGE * variances.mean()) ** -0.5
    strengths, directions = np.linalg.eigh(even.T @ together @ even)
    kept = np.argsort(-abs(strengths))[: WIDTHS["words"]]
    return {
        "words": np.pad(even @ directions[:, kept], ((1, 0), (0, 0))),  # Row 0 is for no word.
        "words.scale": WEIGHTS["words"] * strengths[kept],
        "vocabulary": np.frombuffer("\n".join(vocabulary).encode(), np.uint8),
    }


def _moments(source: Source, vocabulary: list[str]) -> np.ndarray:
    """How titles vary among worn pieces, and how they vary together within a pair."""
    known = word_ids(source.catalog.column("title"), vocabulary, MOST_WORDS)
    bags = np.zeros((len(known), len(vocabulary) + 1), np.float32)
    np.put_along_axis(bags, known, 1, 1)
    first, second = _centred(unit(bags[:, 1:]), source.catalog)[source.pairs.T]
    together = first.T @ second
    return np.stack([first.T @ first, (together + together.T) / 2]) / len(first)


def _centred(values: np.ndarray, catalog: ItemTable) -> np.ndarray:
    values, present = values.astype(np.float32), values.any(1)
    for rows in members(rival_groups(catalog)):
        if len(rows := rows[present[rows]]):
            values[rows] -= values[rows].mean(0)
    return values
