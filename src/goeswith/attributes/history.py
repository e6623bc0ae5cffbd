"""What the outfits say of an item: how often it was styled, and in what company."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from goeswith.catalog.items import ItemTable
from goeswith.catalog.splits import OutfitRows

COMPANY_WIDTH = 96
DENSE_UP_TO = 500


@dataclass
class ItemHistory:
    """The outfits that a model learned, by key, so that they outlive any catalogue."""

    looks: list[list[str]] = field(default_factory=list)
    splits: list[str] = field(default_factory=list)
    styled_keys: list[str] = field(default_factory=list)  # The rows of `company`.
    company: np.ndarray = field(default_factory=lambda: np.zeros((0, COMPANY_WIDTH), np.float16))
    # The outfits of the last `train` and their splits, whole, whatever is away or rejected since.
    given: list[tuple[list[str], str]] = field(default_factory=list)

    @classmethod
    def of(cls, keys: Sequence[str], outfit_rows: OutfitRows, with_company: bool) -> "ItemHistory":
        looks = [[keys[row] for row in look] for look in outfit_rows.looks]
        given = [([keys[row] for row in look], split) for look, split in outfit_rows.given]
        if not with_company or not len(outfit_rows.pairs("train")):
            return cls(looks, outfit_rows.splits, given=given)
        rows, company = _company(outfit_rows)
        return cls(looks, outfit_rows.splits, [keys[row] for row in rows], company, given)

    def with_verdicts(
        self, catalog: ItemTable, own: OutfitRows, with_company: bool
    ) -> "ItemHistory":
        """The given outfits with the user's own of today. An item that is away keeps its place."""
        named = dict.fromkeys(key for look, _ in self.given for key in look)
        here = {key: rows[0] for key in named if (rows := catalog.heirs(key))}
        keys = [*catalog.keys, *(key for key in named if key not in here)]
        row_of = {key: row for row, key in enumerate(keys)} | here
        looks = [sorted({row_of[key] for key in look}) for look, _ in self.given]
        given = OutfitRows(looks, [split for _, split in self.given], len(keys), own.rejected)
        history = ItemHistory.of(keys, given.overruled().with_approved(own.looks), with_company)
        return replace(history, given=self.given)

    def under(self, keys: Mapping[str, str]) -> "ItemHistory":
        """With the keys that another model folder has for its items."""

        def renamed(look: list[str]) -> list[str]:
            return [keys.get(key, key) for key in look]

        given = [(renamed(look), split) for look, split in self.given]
        looks = list(map(renamed, self.looks))
        return ItemHistory(looks, self.splits, renamed(self.styled_keys), self.company, given)

    def as_given(self) -> "ItemHistory":
        """Without the user's own looks."""
        return ItemHistory([look for look, _ in self.given], [split for _, split in self.given])

    def rows_in(self, catalog: ItemTable) -> OutfitRows:
        """The outfits over this catalogue, less the items that it lacks."""
        looks = list(map(catalog.rows_of_look, self.looks))
        splits = [split for look, split in zip(looks, self.splits, strict=True) if look]
        return OutfitRows([look for look in looks if look], splits, len(catalog))

    def features(self, catalog: ItemTable) -> dict[str, np.ndarray]:
        rows = np.array([(catalog.heirs(key) or [-1])[0] for key in self.styled_keys], np.int64)
        company = np.zeros((len(catalog), COMPANY_WIDTH), np.float16)
        company[rows[rows >= 0]] = self.company[rows >= 0]
        return {"styled": self.rows_in(catalog).counts.astype(np.float32), "company": company}


def _company(outfit_rows: OutfitRows) -> tuple[np.ndarray, np.ndarray]:
    """The styled rows, and vectors whose product is high for partners and partners' partners.

    They are the leading eigenvectors of the graph of training pairs, in which a pair that the user
    rejected has a negative weight.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import eigsh

    pairs, weights = outfit_rows.votes()
    rows, edges = np.unique(pairs, return_inverse=True)
    edges = edges.reshape(pairs.shape)
    degree = np.bincount(edges[:, 0], abs(weights))
    degree += degree.mean()  # Or small cliques of rare items would take every direction.
    weights /= np.sqrt(degree[edges].prod(1))
    graph = csr_array((weights, tuple(edges.T)), shape=(len(rows), len(rows)))
    if len(rows) <= DENSE_UP_TO:
        strengths, vectors = np.linalg.eigh(graph.toarray())
    else:
        strengths, vectors = eigsh(graph, COMPANY_WIDTH, which="LA", tol=1e-4, rng=0)
    strengths, vectors = strengths[-COMPANY_WIDTH:].clip(0), vectors[:, -COMPANY_WIDTH:]
    # Scaled so that the products of styled pairs are about 1, whatever the graph's size.
    scale = abs(weights).sum() / max(float(np.square(strengths).sum()), 1e-9)
    company = np.zeros((len(rows), COMPANY_WIDTH), np.float16)
    company[:, : len(strengths)] = vectors * np.sqrt(strengths * scale)
    return rows, company
