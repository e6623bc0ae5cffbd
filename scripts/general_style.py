"""Fitting general style. Every map has a closed form, so a fit takes seconds and has no seed."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import backdrops
import numpy as np
from safetensors.numpy import save

from goeswith import Catalog, Outfits
from goeswith.attributes.description import describe
from goeswith.attributes.style import NAMES, codes_of
from goeswith.catalog.items import ItemTable
from goeswith.catalog.kinds import KINDS
from goeswith.catalog.questions import members, rival_groups
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.catalog.splits import OutfitRows
from goeswith.catalog.words import word_ids, words
from goeswith.encoders.spec import FeatureSpec
from goeswith.encoders.vectors import caption_vectors
from goeswith.models.general import MOST_WORDS, PARTS, GeneralStyle
from goeswith.readers.photo_set import with_photos

# Model-labelled. Photos are compared along these, and never along the backdrops.
STYLES = """summer, winter, spring, autumn, hot weather, cold weather, rainy weather, beach, casual,
    formal, office, party, sport, evening, lounge, outdoor hiking, wedding, holiday, elegant,
    streetwear, bohemian, minimalist, romantic feminine, preppy, punk rock, vintage, classic, cute,
    sexy, military, masculine, luxury, oversized, slim fitted, black, white, grey, beige, brown,
    navy, blue, green, khaki, yellow, orange, red, pink, purple, pastel, bright colorful, dark,
    neutral-toned, plain, striped, plaid, floral, polka dot, leopard print, graphic logo, patterned,
    denim, leather, wool, knitted, linen, silk, lace, cotton, suede, nylon, fur, velvet"""
BACKDROPS = """a white background, a grey background, a beige background, a black background,
    a wooden floor, a bed sheet, a carpet, a wall, a street, a studio, a dark photo, a bright photo,
    a blurry photo, warm yellow light, cold blue light, a fashion model, a hanger, a mannequin"""
VOCABULARY, MOST_PAIRS = 1500, 20_000
REDRAWN_PHOTOS = 150
PALE = ("white", "beige", "silver")  # These cannot be told from their ground.
WIDTHS = {
    "color": 8,
    "kind": 12,
    "words": 24,
    "captions": 20,
    "photo": 60,
    "sentence": 80,
    "spelling": 96,
}
# Chosen by leaving each source out in turn.
RIDGES = {"color": 1, "kind": 1, "words": 1, "photo": 0.7, "sentence": 1}
LEARNED = {"color": 0.15, "kind": 0.2, "words": 6.5, "photo": 0.55, "sentence": 0.5}
PLAIN_LIKENESS = {"captions": 0.6, "photo": 0.7, "sentence": 1.2, "spelling": 1.4}


@dataclass
class Source:
    name: str
    catalog: ItemTable
    content: dict[str, np.ndarray]
    outfit_rows: OutfitRows
    redrawn: list[np.ndarray]

    @classmethod
    def read(cls, folder: Path, spec: FeatureSpec) -> "Source":
        described = describe(spec, *with_photos(Catalog.read(folder / "items.csv")), {})
        outfit_rows = Outfits.read(folder / "outfits.csv").match(described.catalog)[0]
        items = map(described.catalog.item, np.unique(outfit_rows.pairs("train")))
        paths = [own["image"] for own in items if "image" in own and own.get("color") not in PALE]
        paths = np.random.default_rng(0).permutation(paths)[:REDRAWN_PHOTOS].tolist()
        redrawn = list(backdrops.redrawn(paths, spec.photo_encoder)) if paths else []
        return cls(folder.name, described.catalog, described.content, outfit_rows, redrawn)

    @property
    def pairs(self) -> np.ndarray:
        pairs = self.outfit_rows.pairs("train")
        pairs = pairs[(self.catalog.slots[pairs] != OTHER).all(1)]
        return pairs[:: len(pairs) // MOST_PAIRS + 1]

    def centred(self, values: np.ndarray) -> np.ndarray:
        """Within each slot and cohort, so that a year's backdrop or naming teaches nothing."""
        values, present = values.astype(np.float32), values.any(1)
        for rows in members(rival_groups(self.catalog)):
            if len(rows := rows[present[rows]]):
                values[rows] -= values[rows].mean(0)
        return values


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def moments(sources: list[Source], values: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """How values vary among worn pieces, and how they vary together within a pair."""
    found, weights = [], []
    for source, own in zip(sources, values, strict=True):
        if own.any():
            first, second = own[source.pairs.T]
            together = first.T @ second
            found.append(np.stack([first.T @ first, (together + together.T) / 2]) / len(first))
            weights.append(len(first) ** 0.25)  # So that the largest source does not rule.
    return tuple(np.average(found, 0, weights))


def strongest(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    strengths, directions = np.linalg.eigh(matrix)
    order = np.argsort(-abs(strengths))[:count]
    return directions[:, order], strengths[order]


def whitening(spread: np.ndarray, part: str) -> np.ndarray:
    variances, directions = np.linalg.eigh(spread)
    return directions * (variances.clip(0) + RIDGES[part] * variances.mean()) ** -0.5


def associations(
    part: str, sources: list[Source], marks: list[np.ndarray]
) -> dict[str, np.ndarray]:
    """For one-hot marks: the directions in which worn pairs agree, or disagree, the most."""
    spread, together = moments(sources, [s.centred(m) for s, m in zip(sources, marks, strict=True)])
    even = whitening(spread, part)
    directions, strengths = strongest(even.T @ together @ even, WIDTHS[part])
    return {part: even @ directions, f"{part}.scale": LEARNED[part] * strengths}


def likeness(part: str, sources: list[Source], kept: np.ndarray) -> dict[str, np.ndarray]:
    """For an encoder's vectors: a cosine, whose directions count as worn pairs share them."""
    centred = [unit(source.centred(source.content[part]) @ kept) for source in sources]
    spread, together = moments(sources, centred)
    even = whitening(spread, part)
    shared = even @ strongest(even.T @ together @ even, WIDTHS[part] // 3)[0]
    # The directions that pairs share, and then those that vary most.
    leading = strongest(spread, WIDTHS[part] - shared.shape[1])[0]
    basis = np.linalg.qr(np.hstack([shared, leading]))[0]
    spread, together = moments(sources, [unit(own @ basis) for own in centred])
    even = whitening(spread, part)
    directions, strengths = strongest(even @ even.T @ together @ even @ even.T, WIDTHS[part])
    scale = PLAIN_LIKENESS[part] + LEARNED[part] * strengths
    return {part: kept @ basis @ directions, f"{part}.scale": scale}


def caption_directions(spec: FeatureSpec) -> tuple[np.ndarray, np.ndarray]:
    """The main directions of style, and the map that removes those of backdrops."""
    styles, grounds = ([" ".join(n.split()) for n in t.split(",")] for t in (STYLES, BACKDROPS))
    forms = [form.format(s) for form in ("a photo of {} clothing.", "{} fashion") for s in styles]
    vectors = caption_vectors(spec.photo_encoder, forms + grounds).astype(np.float32)
    first, second, behind = np.split(vectors, [len(styles), len(forms)])
    style, backdrop = (
        np.linalg.svd(each - each.mean(0), full_matrices=False)[2][: len(each) - 1].T
        for each in (unit(first + second), behind)
    )
    return style[:, : WIDTHS["captions"]], np.eye(len(style)) - backdrop @ backdrop.T


def vocabulary_of(sources: list[Source]) -> list[str]:
    counts: Counter[str] = Counter()
    for source in sources:
        rows, titles = np.unique(source.pairs), source.catalog.column("title")
        for word in (word for row in rows for word in sorted(set(words(titles[row])))):
            counts[word] += len(rows) ** -0.7
    return [word for word, _ in counts.most_common(VOCABULARY)]


def fit(sources: list[Source], spec: FeatureSpec) -> bytes:
    vocabulary, codes = vocabulary_of(sources), [codes_of(source.catalog) for source in sources]
    sizes = {"kind": len(KINDS)} | {trait: len(names) for trait, names in NAMES.items()}

    def marks(*traits: str) -> list[np.ndarray]:
        return [
            np.hstack([np.eye(sizes[t] + 1, sizes[t], dtype="f")[own[t]] for t in traits])
            for own in codes
        ]

    def bag(source: Source) -> np.ndarray:
        known = word_ids(source.catalog.column("title"), vocabulary, MOST_WORDS)
        present = np.zeros((len(known), len(vocabulary) + 1), np.float32)
        np.put_along_axis(present, known, 1, 1)
        return unit(present[:, 1:])

    style, without_backdrop = caption_directions(spec)
    weights = {
        **associations("color", sources, marks("color")),
        **associations("kind", sources, marks("kind", "material")),
        **associations("words", sources, list(map(bag, sources))),
        **likeness("photo", sources, without_backdrop),
        **likeness("sentence", sources, np.eye(spec.sentence_width)),
        "captions": style,
        **backdrops.fit(np.array([each for source in sources for each in source.redrawn])),
        **{f"{p}.scale": np.full(WIDTHS[p], PLAIN_LIKENESS[p]) for p in ("captions", "spelling")},
    }
    weights["kind"], weights["material"] = np.split(weights["kind"], [sizes["kind"]])
    for table in ("color", "kind", "material", "words"):  # A row of zeros stands for none.
        weights[table] = np.pad(weights[table], ((1, 0) if table == "words" else (0, 1), (0, 0)))
    stored = {name: array.astype(np.float16) for name, array in weights.items()}
    stored["vocabulary"] = np.frombuffer("\n".join(vocabulary).encode(), np.uint8)
    general = GeneralStyle(stored, spec)
    read = [general.parts(general.read(source.catalog, source.content)) for source in sources]
    for part in PARTS:
        stored[f"{part}.centre"] = usual_centres(sources, [own[part] for own in read])
    return save({name: np.ascontiguousarray(array) for name, array in stored.items()})


def usual_centres(sources: list[Source], values: list[np.ndarray]) -> np.ndarray:
    """Each slot's mean, over the sources that have it."""
    centres = np.zeros((len(SLOTS), values[0].shape[1]), np.float16)
    for slot in range(len(SLOTS)):
        own = [
            v[(s.catalog.slots == slot) & v.any(1)] for s, v in zip(sources, values, strict=True)
        ]
        if means := [each.mean(0) for each in own if len(each)]:
            centres[slot] = np.mean(means, 0)
    return centres
