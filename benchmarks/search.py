"""Top 10 of a million items in one slot: ours against exact NumPy search.

    python benchmarks/search.py MODEL_DIR [ITEMS]

The vectors are the model's own bottoms, each blended with another and given noise of the
slot's own covariance. Ours runs in a process of its own, for its peak memory.
"""

import multiprocessing
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import report, timed

from goeswith import Catalog, Stylist
from goeswith.catalog.slots import BOTTOM, SLOTS, TOP
from goeswith.catalog.splits import OutfitRows
from goeswith.models.embeddings import Embeddings
from goeswith.query.request import Request
from goeswith.ranking.faiss_index import SlotIndex
from goeswith.store.encoded import EncodedCatalog, Pictures

QUERIES = 100
FILTERS = {"none": 100, "half": 50, "1%": 1}  # Prices are 0 to 99.


def build(source: Stylist, size: int, folder: Path) -> None:
    random, embeddings = np.random.default_rng(0), source.encoded.embeddings
    real = embeddings.candidate[source.encoded.rows_of[BOTTOM]].astype(np.float32)
    centred = real - real.mean(0)
    noise = np.linalg.qr(centred, "r") / len(real) ** 0.5
    candidates = np.empty((size, real.shape[1]), np.float16)
    for part in np.array_split(candidates, size // 20_000 + 1):
        own, other = random.integers(len(real), size=(2, len(part)))
        jitter = random.standard_normal((len(part), len(noise)), np.float32) @ noise
        part[:] = real.mean(0) + 0.85 * centred[own] + 0.35 * centred[other] + 0.35 * jitter
    queries = embeddings.query[random.choice(source.encoded.rows_of[TOP], size)]
    slots = np.where(np.arange(size) < QUERIES, TOP, BOTTOM)
    columns = {"id": list(map(str, range(size))), "slot": [SLOTS[slot] for slot in slots]}
    columns["price"] = list(map(str, random.integers(100, size=size)))
    features = {"slot": slots, "has_photo": np.zeros(size, bool), "has_text": np.ones(size, bool)}
    encoded = EncodedCatalog(
        Catalog(columns),
        OutfitRows([], [], size),
        Embeddings(slots, queries, candidates),
        features,
        np.zeros(size, "S32"),
        *[Pictures.of([b""] * size)] * 2,
    )
    built = timed(
        lambda: encoded.search_indexes.update(
            {BOTTOM: SlotIndex.build(encoded.embeddings, encoded.rows_of[BOTTOM]).to_bytes()}
        )
    )
    report(items=size, width=real.shape[1], index_seconds=built)
    Stylist(source.trained, encoded).save(folder)


def medians(search) -> dict[str, tuple[float, list]]:
    results = {}
    for name, limit in FILTERS.items():
        search(0, limit)
        found = []
        seconds = [
            timed(lambda row=row, limit=limit, found=found: found.append(search(row, limit)))
            for row in range(QUERIES)
        ]
        results[name] = float(np.median(seconds)), found
    return results


def ours(folder: Path) -> tuple[dict, float]:
    ranker = Stylist.load(folder).ranker
    results = medians(
        lambda row, limit: (
            ranker.top(ranker.maker.of_rows([row]), Request((f"price<{limit}",)), BOTTOM, 10).rows
        )
    )
    peak = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line
    )
    return results, int(peak.split()[1]) / 1e6


def exact(folder: Path) -> dict:
    encoded = Stylist.load(folder).encoded
    candidates, prices = (
        encoded.embeddings.candidate.astype(np.float32),
        encoded.columns["price"].numbers,
    )
    kept = {
        limit: (prices < limit) & (encoded.embeddings.slot == BOTTOM) for limit in FILTERS.values()
    }

    def search(row: int, limit: int) -> np.ndarray:
        scores = np.where(
            kept[limit], candidates @ encoded.embeddings.query[row].astype(np.float32), -np.inf
        )
        return np.argpartition(scores, -10)[-10:]

    return medians(search)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(
            Stylist.load(sys.argv[1]),
            int(sys.argv[2]) if sys.argv[2:] else 1_000_000,
            Path(scratch),
        )
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            found, gigabytes = pool.apply(ours, [Path(scratch)])
        for name, (baseline, truth) in exact(Path(scratch)).items():
            seconds, rows = found[name]
            recall = float(
                np.mean([np.isin(a, b).mean() for a, b in zip(truth, rows, strict=True)])
            )
            report(
                filter=name,
                ms=1000 * seconds,
                exact_ms=1000 * baseline,
                speedup=baseline / seconds,
                recall=recall,
                gigabytes=gigabytes,
            )
