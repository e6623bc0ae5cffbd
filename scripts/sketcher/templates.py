"""Templates to practise on: those of real queries, with what their sketches should tell."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from sketcher.cutouts import held_out
from torch import Tensor

from goeswith import Catalog, Stylist, index
from goeswith.api.queries import request_of
from goeswith.catalog.kinds import KINDS
from goeswith.catalog.slots import ACCESSORY, BOTTOM, OTHER, TOP
from goeswith.catalog.values import COLORS
from goeswith.models.sketcher.space import at_most, shift_of, standardised
from goeswith.query.pieces import Pieces
from goeswith.query.request import PLAIN, Request
from goeswith.sketch.ideas import ideas
from goeswith.sketch.sketches import template
from goeswith.sketch.template import shares_of

BATCH, OF_THE_MODEL, OF_THE_STARTER = 8, 16_000, 5000
SLOT_SHARES = 0.07, 0.7, 0.03, 0.06, 0.05, 0.04, 0.05
MODE_SHARES, WISHED, FOR_A_TOP = (0.8, 0.1, 0.1), 0.15, 0.9
LEAN_GAIN, LONGEST_LEAN = 10, 1.5
WISHED_COLORS = COLORS[:14]  # No metals.


class Templates(NamedTuple):
    """A mode a row. The generator reads the first four."""

    features: Tensor
    slots: Tensor
    shades: Tensor
    leans: Tensor  # How the slot's features change as the score rises.
    kinds: Tensor
    colors: Tensor
    covariances: Tensor  # Of the slot's photos with their standardised scores.
    photos: Tensor  # The mean of its matches', or zero if none has its kind and colour.


class Shop:
    def __init__(self, stylist: Stylist) -> None:
        self.ranker, self.encoded = stylist.ranker, stylist.encoded
        self.random, self.slots = np.random.default_rng(0), self.encoded.embeddings.slot
        # Centred within each year, so that no sketch is asked to tell a backdrop.
        self.photos = self.encoded.features["photo"].astype(np.float32)
        cohorts = np.array(self.encoded.catalog.column("cohort"))
        for slot, cohort in set(zip(self.slots, cohorts, strict=True)):
            members = (self.slots == slot) & (cohorts == cohort)
            self.photos[members] -= self.photos[members].mean(0)

    def spreads(self) -> Tensor:
        slots = (self.photos[rows] for rows in self.encoded.rows_of[:OTHER])
        return torch.tensor(np.stack([each.T @ each / len(each) for each in slots]))

    def example(self) -> tuple:
        slot = int(self.random.choice(OTHER, p=SLOT_SHARES))
        asked = self.ranker, *self._query(slot), slot
        whole, matches = template(*asked, len(MODE_SHARES)), ideas(*asked, 1)[1]
        mode = whole.modes[self.random.choice(len(MODE_SHARES), p=MODE_SHARES)]
        kind, color = mode.label
        is_stocked = ((matches.codes["kind"] == kind) & (matches.codes["color"] == color)).any()
        rows, shares = self.ranker.scorer.reference(slot), self._scores(*asked[1:])
        covariance = shares @ self.photos[rows] / len(rows)
        lean = shift_of(shares @ self.encoded.features["photo"][rows].astype("f") / len(rows))
        lean = at_most(LEAN_GAIN * lean, LONGEST_LEAN)
        photo = is_stocked * shares_of(mode.label, matches) @ matches.photos
        return mode.features, slot, mode.shade, lean, kind, color, covariance, photo

    def _scores(self, pieces: Pieces, request: Request, slot: int) -> np.ndarray:
        """Standardised, with a wish counting half."""
        scorer = self.ranker.scorer
        scores = standardised(scorer.reference_scores(pieces, PLAIN, slot))
        if request.wish:
            scores -= standardised(request.wish.shortfall[scorer.reference(slot)])
        return standardised(scores)

    def _query(self, slot: int) -> tuple[Pieces, Request]:
        choice, like = self.random.choice, None
        is_asking = (self.slots != slot) & (self.slots < ACCESSORY)
        if slot == BOTTOM and self.random.random() < FOR_A_TOP:
            is_asking = self.slots == TOP
        pieces = self.ranker.maker.of_rows([int(choice(np.flatnonzero(is_asking)))])
        if self.random.random() < WISHED:
            kind = choice(ideas(self.ranker, pieces, PLAIN, slot, 12)[0])[0]
            like = f"{choice(WISHED_COLORS)} {KINDS[kind].name}"
        return pieces, self.ranker.weighing_wish(pieces, request_of(self.ranker, (), like=like))


class Practice:
    """From Mango without its held-out items, under its own model and under the starter."""

    def __init__(self, mango: Path, model: Path) -> None:
        catalog = Catalog.read(mango / "items.csv")
        kept = Catalog(catalog.take(np.flatnonzero(~held_out(mango, catalog)).tolist()).columns)
        trained, starter = Shop(index(kept, source=model)), Shop(index(kept))
        examples = [trained.example() for _ in range(OF_THE_MODEL)]
        examples += [starter.example() for _ in range(OF_THE_STARTER)]
        columns = (torch.tensor(np.array(column)) for column in zip(*examples, strict=True))
        self.columns = [each.float() if each.is_floating_point() else each for each in columns]
        self.spreads = trained.spreads()

    def batch(self) -> Templates:
        rows = torch.randint(len(self.columns[0]), (BATCH,))
        return Templates(*(column[rows] for column in self.columns))
