"""Ranking a slot for a query: exactly where the slot is small, from a shortlist where not."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np

from goeswith.attributes.style import scale_offsets
from goeswith.attributes.twins import TWINS
from goeswith.catalog.slots import OTHER
from goeswith.catalog.splits import OutfitRows
from goeswith.catalog.wearers import CHILD, MEN, WOMEN, lines_of
from goeswith.looks.scale import LookScale, held_out, measure
from goeswith.models.embeddings import Embeddings, widened
from goeswith.models.trained import TrainedModel
from goeswith.query.filters import Where, passing, remarks
from goeswith.query.order import best_first, spread
from goeswith.query.pieces import NOT_IN_CATALOG, Query
from goeswith.query.view import View
from goeswith.query.wish import Liking
from goeswith.ranking import faiss_index
from goeswith.ranking.pins import Steering
from goeswith.rules.rule import Rule
from goeswith.rules.sides import RuleSides
from goeswith.userdata.verdicts import Verdicts

EXACT_WITH_TEMPLATES = 4000  # Each pixel template's distance reads a whole code map.
PERCENTILE_SAMPLE = 2000
SHORTLIST = 2500
SCORED_AT_ONCE = 256  # Small enough to stay in the processor's cache.
# The shares of a score that an occasion, a liking and the rules add.
OCCASION, LIKE, BOOST = "occasion", "like", "boost"
RIVALS = 48  # A fixed sample that stands for a slot's typical item.


@dataclass
class Ranked:
    rows: np.ndarray
    scores: np.ndarray
    percentiles: np.ndarray


def percentiles(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    if not len(among) or (len(among) == 1 and np.isin(scores, among).all()):  # It has no rival.
        return np.full(len(scores), 50.0)
    return 100 * np.searchsorted(np.sort(among), scores) / len(among)


class Ranker:
    def __init__(self, trained: TrainedModel, view: View, hard_rules: Sequence[Rule]) -> None:
        self.view, encoded = view, view.encoded
        self.trained, self.encoded, self.scoring = trained, encoded, trained.scoring
        pairs = [rule for rule in hard_rules if rule.kind == "never" and rule.second]
        self.hard = RuleSides.of(pairs, encoded.columns)
        self.steering = Steering(encoded, self.scoring, hard_rules)
        self.decided = Verdicts(encoded.catalog)
        self.soft = RuleSides.of(trained.soft_rules.soft, encoded.columns)
        self.exact_up_to = (
            EXACT_WITH_TEMPLATES if self.scoring.template_weight else faiss_index.EXACT_UP_TO
        )
        self.reference, self.vectors = cache(self._reference), cache(self._vectors)
        self.index, self.typical = cache(self._index), cache(self._typical)
        self.rivals = cache(lambda slot: spread(encoded.rows_of[slot], RIVALS))
        self.suiting = cache(lambda line, slot: (self.lines[encoded.rows_of[slot]] & line) > 0)
        self.passing = lru_cache(32)(self._passing)
        self.passing_anywhere = lru_cache(4)(
            lambda where: passing(view, where) & ~self.steering.excluded
        )
        self.remarks = lru_cache(32)(lambda where: remarks(view, where))

    @cached_property
    def lines(self) -> np.ndarray:
        gender, age = self.encoded.columns["gender"], self.encoded.columns["age"]
        return lines_of(gender.equals([MEN]), gender.equals([WOMEN]), age.equals([CHILD]))

    @cached_property
    def offsets(self) -> np.ndarray:
        return scale_offsets(self.encoded.catalog)

    @cached_property
    def told_outfits(self) -> OutfitRows:
        """Those that reasons may tell of. What the user saved or liked is not for the public."""
        if not self.view.is_public:
            return self.encoded.outfit_rows
        return self.trained.history.as_given().rows_in(self.encoded.catalog)

    @cached_property
    def look_scale(self) -> LookScale:
        """As training measured it. A folder without that has its outfits, or else random pairs."""
        if stored := self.trained.facts.get("look_scale"):
            return LookScale(*stored)
        size, outfits = len(self.encoded.catalog), self.encoded.outfit_rows
        pairs = np.random.default_rng(0).integers(size, size=(200, 2)).tolist()
        looks = held_out(outfits) or (outfits.looks if len(outfits) > 2 else pairs)
        return measure(self.scoring, self.encoded.embeddings, looks)

    def deciding(self, decided: Verdicts) -> "Ranker":
        """With other verdicts. The two share all that they have prepared."""
        other = copy(self)
        other.decided = decided
        return other

    def query(self, rows: Sequence[int]) -> Query:
        rows = list(rows)
        embeddings = self.encoded.embeddings.take(rows)
        rules = self.hard.take(rows), self.soft.take(rows)
        return Query(rows, embeddings, self.lines[rows], self.offsets[rows], *rules, [])

    def steered(self, query: Query) -> Query:
        """With its pieces' approved and pinned partners, and with boosts counting."""
        pins = []
        for at, row in enumerate(query.rows):
            if row == NOT_IN_CATALOG:
                pins += self.steering.pinned_to_new(query.new_item(at).cells)
            else:
                pins += [np.array([partner]) for partner in self.decided.approved.get(row, ())]
                pins += self.steering.pinned_to(row)
        return replace(query, pins=pins)

    def liking(self, query: Query, liking: Liking) -> Query:
        """With a liking, weighed so that no other merit makes up for a wrong kind or colour."""
        slots = [slot for slot in liking.slots or range(OTHER) if len(self.reference(slot))]
        reach = max((np.ptp(self.reference_scores(query, slot)) for slot in slots), default=0)
        return replace(query, liking=replace(liking, weight=float(reach or 1)))

    def has_own_partners(self, row: int) -> bool:
        """Whether any partner is pinned to it, or was decided on."""
        decided = self.decided
        return (
            row in decided.approved or row in decided.rejected or bool(self.steering.pinned_to(row))
        )

    def is_exact(self, slot: int) -> bool:
        return len(self.encoded.rows_of[slot]) <= self.exact_up_to

    def voters(self, query: Query, slot: int) -> np.ndarray:
        """The query's items whose slot the model has learned to match with this one."""
        related = np.flatnonzero(self.scoring.related[query.embeddings.slot, slot])
        return related if len(related) else np.arange(len(query))

    def parts(self, query: Query, slot: int, rows: np.ndarray) -> dict[str, np.ndarray]:
        """The shares of each row's score, which is a mean over the query's items."""
        voters = self.voters(query, slot)
        i, j = np.repeat(voters, len(rows)), np.tile(rows, len(voters))
        parts = self.scoring.parts(query.embeddings, i, self.encoded.embeddings, j)
        means = {n: part.reshape(len(voters), -1).sum(0) / len(voters) for n, part in parts.items()}
        return means | self.added(query, rows)

    def added(self, query: Query, rows: np.ndarray) -> dict[str, np.ndarray]:
        """The shares that are the same whatever an item is matched with."""
        shares = {OCCASION: query.wish.scores(self.offsets[rows])} if query.wish else {}
        if query.liking:
            shares[LIKE] = -query.liking.weight * query.liking.shortfall[rows]
        is_boosted = query.pins is not None and self.steering.boosts
        return shares | ({BOOST: self.steering.lifts[rows]} if is_boosted else {})

    def bias(self, query: Query, rows: np.ndarray) -> np.ndarray:
        return sum(self.added(query, rows).values(), np.zeros(len(rows), np.float32))

    def typical_parts(self, query: Query, slot: int) -> dict[str, float]:
        """The shares of the score of the slot's average item."""
        if self.scoring.template_weight:  # A distance to the mean is not the mean distance.
            rivals = self.parts(query, slot, self.rivals(slot))
            return {name: float(part.mean()) for name, part in rivals.items()}
        voters = self.voters(query, slot)
        parts = self.scoring.parts(query.embeddings, voters, self.typical(slot), 0 * voters)
        added = {n: float(part.mean()) for n, part in self.added(query, self.rivals(slot)).items()}
        return {name: float(part.sum()) / len(voters) for name, part in parts.items()} | added

    def scores(self, query: Query, slot: int, rows: np.ndarray) -> np.ndarray:
        return np.sum(list(self.parts(query, slot, rows).values()), 0)

    def reference_scores(self, query: Query, slot: int) -> np.ndarray:
        """The scores that percentiles count: the whole slot's, or a fixed sample's."""
        if self.scoring.template_weight:
            return self.scores(query, slot, self.reference(slot))
        halves = self.halves(query, slot).items()
        scores = np.sum([self.vectors(slot, side) @ vector for side, vector in halves], 0)
        return scores + self.bias(query, self.reference(slot))

    def rate(self, query: Query, slot: int, rows: np.ndarray) -> Ranked:
        """Scores and percentiles of given items, the same as `top` would give them."""
        among, reference = self.reference_scores(query, slot), self.reference(slot)
        if self.is_exact(slot) and self.encoded.described[rows].all():
            scores = among[np.searchsorted(reference, rows)]
        else:
            scores = self.scores(query, slot, rows)
        return Ranked(rows, scores, percentiles(scores, among))

    def allowed(self, query: Query, slot: int, where: Where) -> np.ndarray:
        """Which of the slot's items pass the filters and hard rules, and suit the query's line."""
        rows = self.encoded.rows_of[slot]
        allowed = self.passing(where, slot).copy()
        rejected = (each for row in query.rows for each in self.decided.rejected.get(row, ()))
        for row in (*query.rows, *rejected):
            if (at := rows.searchsorted(row)) < len(rows) and rows[at] == row:
                allowed[at] = False
        for line in set(query.lines.tolist()):
            allowed &= self.suiting(line, slot)
        if query.liking:
            allowed &= ~query.liking.is_excluded[rows]
        for piece in range(len(query) if self.hard.rules else 0):
            allowed &= ~query.hard.forbids(piece, self.hard, rows)
        return allowed

    def pinned(self, query: Query, count: int, where: Where) -> list[int]:
        """Its pinned partners that are allowed, in order: up to `count` a group and slot."""
        if not query.pins:
            return []
        allowed = cache(lambda slot: self.encoded.rows_of[slot][self.allowed(query, slot, where)])
        found: dict[int, None] = {}
        for group in query.pins:
            for slot in np.unique(self.encoded.embeddings.slot[group]).tolist():
                rows = group[np.isin(group, allowed(slot))]
                if len(rows) > 1:
                    rows = rows[best_first(self.scores(query, slot, rows), count)]
                found |= dict.fromkeys(rows.tolist())
        return list(found)

    def top(self, query: Query, slot: int, count: int, where: Where = ()) -> Ranked:
        among = self.reference_scores(query, slot)
        rows, scores = self.leaders(query, slot, count, self.allowed(query, slot, where), among)
        slots = self.encoded.embeddings.slot
        if pinned := [row for row in self.pinned(query, count, where) if slots[row] == slot]:
            first, rest = self.rate(query, slot, np.array(pinned)), ~np.isin(rows, pinned)
            rows = np.append(first.rows, rows[rest])[:count]
            scores = np.append(first.scores, scores[rest])[:count]
        return Ranked(rows, scores, percentiles(scores, among))

    def leaders(
        self, query: Query, slot: int, count: int, allowed: np.ndarray, among: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best rows and their scores. `among` are the query's `reference_scores`."""
        if self.is_exact(slot):
            rows, scores = self.encoded.rows_of[slot][allowed], among[allowed]
        else:
            rows = self._shortlist(query, slot, allowed, count)
            scores = self.scores(query, slot, rows)
        best = best_first(scores, count)
        return rows[best], scores[best]

    def listed(self, query: Query, slot: int, count: int, where: Where = ()) -> Ranked:
        """As `top`, with one colour of a product and one of any near-twins."""
        depth = 2 * count + 10
        while True:
            ranked = self.top(query, slot, depth, where)
            kept = self.distinct(ranked.rows, count)
            if len(kept) == count or len(ranked.rows) < depth:
                return Ranked(ranked.rows[kept], ranked.scores[kept], ranked.percentiles[kept])
            depth *= 4

    def distinct(self, rows: np.ndarray, count: int) -> list[int]:
        """The first `count` places that repeat no earlier one's product, and have no twin there."""
        handles, groups = self.encoded.catalog.column("handle"), self.encoded.features[TWINS][rows]
        seen: set[object] = set()
        kept: list[int] = []
        for at, (row, group) in enumerate(zip(rows.tolist(), groups.tolist(), strict=True)):
            if len(kept) == count:
                break
            if seen.isdisjoint(keys := (group, handles[row] or group)):
                seen.update(keys)
                kept.append(at)
        return kept

    def _shortlist(self, query: Query, slot: int, allowed: np.ndarray, count: int) -> np.ndarray:
        """The rows that lead on the inner product: `count`, or more if a template re-ranks them."""
        halves, rows = self.halves(query, slot), self.encoded.rows_of[slot]
        wide = max(SHORTLIST, 3 * count)
        if faiss_index.needs_index(len(rows)) and list(halves) == ["candidate"]:
            found = self.index(slot).search(halves["candidate"], allowed, wide)
            if self.steering.boosts:  # The index knows nothing of them.
                lifts = self.steering.lifts[rows]
                found = np.union1d(found, np.flatnonzero(allowed & (lifts > np.median(lifts))))
            if query.liking:
                found = np.union1d(found, np.flatnonzero(query.liking.nearest(rows, allowed)))
            rows = rows[np.sort(found)]
        else:
            rows = rows[allowed]
        scores = self.bias(query, rows)
        for side, vector in halves.items():
            for start in range(0, len(rows), SCORED_AT_ONCE):
                span = slice(start, start + SCORED_AT_ONCE)
                stored = getattr(self.encoded.embeddings, side).take(rows[span], 0)
                scores[span] += widened(stored) @ vector
        return np.sort(rows[best_first(scores, wide if self.scoring.template_weight else count)])

    def halves(self, query: Query, slot: int) -> dict[str, np.ndarray]:
        """The query as a vector for each stored side that it is multiplied with."""
        if self.scoring.any_slots:
            return {"candidate": query.mean_vector}
        voters = self.voters(query, slot)
        swap = self.scoring.swapped[query.embeddings.slot[voters], slot]
        sides = {
            "candidate": query.embeddings.query[voters[~swap]],
            "query": query.embeddings.candidate[voters[swap]],
        }
        return {side: v.sum(0, np.float32) / len(voters) for side, v in sides.items() if len(v)}

    def _reference(self, slot: int) -> np.ndarray:
        rows = self.encoded.rows_of[slot]
        return rows if self.is_exact(slot) else spread(rows, PERCENTILE_SAMPLE)

    def _typical(self, slot: int) -> Embeddings:
        arrays = self.encoded.embeddings.take(spread(self.encoded.rows_of[slot], 256)).arrays()
        means = {name: array.mean(0, np.float32, keepdims=True) for name, array in arrays.items()}
        return Embeddings(**means | {"slot": np.array([slot])})

    def _vectors(self, slot: int, side: str) -> np.ndarray:
        return widened(getattr(self.encoded.embeddings, side)[self.reference(slot)])

    def _passing(self, where: Where, slot: int) -> np.ndarray:
        return self.passing_anywhere(where)[self.encoded.rows_of[slot]]

    def _index(self, slot: int) -> faiss_index.SlotIndex:
        if slot in self.encoded.search_indexes:
            return faiss_index.SlotIndex.from_bytes(self.encoded.search_indexes[slot])
        return faiss_index.SlotIndex.build(self.encoded.embeddings, self.encoded.rows_of[slot])
