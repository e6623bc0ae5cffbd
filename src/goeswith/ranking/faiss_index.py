"""FAISS shortlists for slots too large to score whole. The caller re-ranks them exactly."""

import math
import sys
from typing import Any

import numpy as np

from goeswith import extras
from goeswith.models.embeddings import Embeddings

EXACT_UP_TO = 50_000
REDUCED_WIDTH = 128
TRAINING_ROWS, LONGEST_ROWS = 40_000, 1000
PROBED_SHARE = 0.25
WIDE_FILTER = 0.3
CHEAPER_THAN_SEARCH = 6  # Up to this many shortlists' worth of items are simply all scored.
ADDED_AT_ONCE = 50_000


def needs_index(items: int) -> bool:
    """Never on macOS, where FAISS and PyTorch each bring an OpenMP, and the second one aborts."""
    return items > EXACT_UP_TO and sys.platform != "darwin" and extras.has("large")


class SlotIndex:
    """Inverted lists of 4-bit codes, in the directions that matter to real queries."""

    def __init__(self, index: Any) -> None:
        import faiss

        self.index = index  # Holds the map of queries into the reduced space too.
        self.lists = faiss.extract_index_ivf(index).nlist

    @classmethod
    def build(cls, embeddings: Embeddings, rows: np.ndarray) -> "SlotIndex":
        import faiss

        random = np.random.default_rng(0)
        sample = embeddings.candidate[np.sort(random.permutation(rows)[:TRAINING_ROWS])].astype(
            np.float32
        )
        queries = embeddings.query[
            np.sort(random.permutation(len(embeddings.slot))[:TRAINING_ROWS])
        ]
        mean = sample.mean(0)  # Moving every candidate alike changes no order.
        for_queries, for_candidates = reduction(queries, sample - mean, REDUCED_WIDTH)
        lists = max(1, min(round(math.sqrt(len(rows))), len(sample) // 40))
        inner = faiss.index_factory(
            REDUCED_WIDTH, f"IVF{lists},PQ{REDUCED_WIDTH}x4fs", faiss.METRIC_INNER_PRODUCT
        )
        inner.cp.niter = 8
        inner.train(reduced := (sample - mean) @ for_candidates)
        # A query's leaders are long vectors, which codes made for the usual ones would cut short.
        inner.pq.train(reduced[np.argsort(-np.linalg.norm(reduced, axis=1))[:LONGEST_ROWS]])
        for start in range(0, len(rows), ADDED_AT_ONCE):
            inner.add(
                (embeddings.candidate[rows[start : start + ADDED_AT_ONCE]] - mean) @ for_candidates
            )
        transform = faiss.LinearTransform(*for_queries.shape)
        faiss.copy_array_to_vector(for_queries.T.flatten(), transform.A)
        transform.is_trained = True
        return cls(faiss.IndexPreTransform(transform, inner))

    @classmethod
    def from_bytes(cls, stored: np.ndarray) -> "SlotIndex":
        import faiss

        return cls(faiss.deserialize_index(stored))

    def to_bytes(self) -> np.ndarray:
        import faiss

        return faiss.serialize_index(self.index)

    def search(self, query: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
        """About `count` allowed places, or all of them where they are few."""
        import faiss

        passing = int(np.count_nonzero(allowed))
        if passing > CHEAPER_THAN_SEARCH * count:
            share = passing / len(allowed)
            probes = max(32, math.ceil(self.lists * PROBED_SHARE / math.sqrt(share)))
            # Filtering inside the scan slows it, so a wide filter is applied to a longer list.
            asked, among = round(count / math.sqrt(share)), None
            if share < WIDE_FILTER:
                bits = np.packbits(allowed, bitorder="little")
                asked, among = count, faiss.IDSelectorBitmap(bits)
            options = faiss.SearchParametersIVF(nprobe=min(self.lists, probes), sel=among)
            found = self.index.search(query[None], asked, params=options)[1][0]
            if len(found := found[(found >= 0) & allowed[found]]) >= count // 3:
                return found
        return np.flatnonzero(allowed)


def reduction(
    queries: np.ndarray, candidates: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Maps for each side that keep as much of the scores' variance as their width allows."""
    queries = queries.astype(np.float32)
    moment = (queries.T @ queries).astype(np.float64) / len(queries)
    spread, axes = np.linalg.eigh(moment)
    root = np.sqrt(spread.clip(0) + spread.max() * 1e-6 + 1e-12)
    weighted = candidates @ (axes * root)
    kept = np.linalg.eigh(weighted.T @ weighted)[1][:, ::-1][:, :width]
    # A random turn shares the variance evenly among the 4-bit codes.
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(width, width)))[0]
    kept = kept @ turn[: kept.shape[1]]
    return (axes / root @ kept).astype(np.float32), (axes * root @ kept).astype(np.float32)
