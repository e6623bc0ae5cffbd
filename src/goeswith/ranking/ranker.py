"""Ranking a slot for some pieces: its pinned items, and then the best of those that are allowed."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from goeswith.attributes.roles import completing
from goeswith.catalog.slots import OTHER
from goeswith.models.trained import TrainedModel
from goeswith.query.order import best_first
from goeswith.query.pieces import PieceMaker, Pieces
from goeswith.query.request import PLAIN, Request
from goeswith.query.view import View
from goeswith.ranking.eligibility import Eligibility
from goeswith.ranking.house_rules import HouseRules
from goeswith.ranking.scorer import Ranked, Scorer, percentiles
from goeswith.ranking.shortlist import Shortlist
from goeswith.rules.rule import Rule
from goeswith.userdata.verdicts import Verdicts


class Ranker:
    def __init__(self, trained: TrainedModel, view: View, hard_rules: Sequence[Rule]) -> None:
        self.view, self.encoded = view, view.encoded
        self.maker = PieceMaker(trained, view, hard_rules)
        self.rules = HouseRules(view.encoded, trained.scoring, hard_rules)
        self.scorer, self.eligibility = (
            Scorer(self.rules),
            Eligibility(self.maker, self.rules),
        )
        self.shortlist = Shortlist(self.scorer)

    @property
    def decided(self) -> Verdicts:
        return self.eligibility.decided

    def deciding(self, decided: Verdicts) -> "Ranker":
        """With other verdicts. The two share all that they have prepared."""
        other = copy(self)
        other.eligibility = copy(self.eligibility)
        other.eligibility.decided = decided
        return other

    def weighing_wish(self, pieces: Pieces, request: Request) -> Request:
        """With its wish in the score, so that no merit makes up for a wrong kind or colour."""
        if not (wish := request.wish) or not wish.wants:
            return request
        slots = [slot for slot in wish.slots or range(OTHER) if len(self.encoded.rows_of[slot])]
        scores = (self.scorer.reference_scores(pieces, request, slot) for slot in slots)
        weight = float(max(map(np.ptp, scores), default=0) or 1)
        return replace(request, wish=replace(wish, weight=weight))

    def has_pins(self, row: int) -> bool:
        return row in self.decided.approved or bool(self.rules.pinned_to(row))

    def pins(self, pieces: Pieces, request: Request) -> list[np.ndarray]:
        """The groups of rows that are approved for these pieces, or pinned to them."""
        pins = []
        for at, row in enumerate(pieces.rows if request.is_steered else ()):
            if new := pieces.new_item(at):
                pins += self.rules.pinned_to_new(new.cells)
            else:
                pins += [np.array([partner]) for partner in self.decided.approved.get(row, ())]
                pins += self.rules.pinned_to(row)
        return pins

    def pinned(self, pieces: Pieces, request: Request, count: int) -> list[int]:
        """Those of the pins that are allowed, in order: up to `count` a group and slot."""
        if not (pins := self.pins(pieces, request)):
            return []
        allowed = cache(
            lambda slot: self.encoded.rows_of[slot][self.allowed(pieces, request, slot)]
        )
        found: dict[int, None] = {}
        for group in pins:
            for slot in np.unique(self.encoded.embeddings.slot[group]).tolist():
                rows = group[np.isin(group, allowed(slot))]
                if len(rows) > 1:
                    rows = rows[best_first(self.scorer.scores(pieces, request, slot, rows), count)]
                found |= dict.fromkeys(rows.tolist())
        return list(found)

    def top(self, pieces: Pieces, request: Request, slot: int, count: int) -> Ranked:
        among, slots = (
            self.scorer.reference_scores(pieces, request, slot),
            self.encoded.embeddings.slot,
        )
        leaders = self.shortlist.finder(pieces, request, slot, among)
        rows, scores = leaders(count, self.allowed(pieces, request, slot))
        if pinned := [row for row in self.pinned(pieces, request, count) if slots[row] == slot]:
            first = self.scorer.rate(pieces, request, slot, np.array(pinned))
            rest = ~np.isin(rows, pinned)
            rows = np.append(first.rows, rows[rest])[:count]
            scores = np.append(first.scores, scores[rest])[:count]
        if request.occasion or request.wish or (request.is_steered and self.rules.boosts):
            # A percentile is about the garments alone, whatever else puts one first.
            return Ranked(rows, scores, self.scorer.rate(pieces, PLAIN, slot, rows).percentiles)
        return Ranked(rows, scores, percentiles(scores, among))

    def listed(self, pieces: Pieces, request: Request, slot: int, count: int) -> Ranked:
        """As `top`, with one colour of a product and one of any near-twins."""
        depth = 2 * count + 10
        while True:
            ranked = self.top(pieces, request, slot, depth)
            kept = self.encoded.distinct(ranked.rows, count)
            if len(kept) == count or len(ranked.rows) < depth:
                return Ranked(*(each[kept] for each in ranked))
            depth *= 4

    def allowed(self, pieces: Pieces, request: Request, slot: int) -> np.ndarray:
        allowed, wish = self.eligibility.allowed(pieces, slot, request.where), request.wish
        if request.is_wearable:
            allowed = allowed & self.encoded.with_roles(slot, completing(pieces.wear["role"]))
        if request.rotation:
            allowed = allowed & ~request.rotation.is_away[self.encoded.rows_of[slot]]
        return allowed & ~wish.is_excluded[self.encoded.rows_of[slot]] if wish else allowed
