"""Why an item was recommended, from the numbers that ranked it."""

from itertools import islice

import numpy as np

from goeswith.query.occasion import TOLERABLE
from goeswith.query.pieces import NOT_IN_CATALOG, Pieces
from goeswith.query.request import Request
from goeswith.query.results import Match
from goeswith.ranking import phrases
from goeswith.ranking.phrases import Traits
from goeswith.ranking.ranker import Ranker
from goeswith.ranking.scorer import BOOST, LIKE, OCCASION, Ranked
from goeswith.rules.attention import confidences

LEAST_SHARE = 0.08  # Of all that separates an item from a typical one.
MOST_IN_FAVOUR = 3


class Explainer:
    def __init__(self, ranker: Ranker) -> None:
        self.ranker, self.scorer, self.view = ranker, ranker.scorer, ranker.view
        self.encoded, self.trained = ranker.encoded, ranker.maker.trained
        self.outfits = self.encoded.outfit_rows
        if self.view.is_public:  # What the user saved or liked is not for the public.
            self.outfits = self.trained.history.as_given().rows_in(self.encoded.catalog)

    def results(self, pieces: Pieces, request: Request, slot: int, ranked: Ranked) -> list[Match]:
        rows = ranked.rows
        if not len(rows):
            return []
        parts, scores = self.scorer.shares(pieces, request, slot, rows), ranked.scores
        if BOOST in parts and self.view.is_public:  # It may rest on a margin, or on stock.
            scores = scores - parts.pop(BOOST)
        shares = np.array(list(parts.values()), float).T
        typical = self.scorer.typical_shares(pieces, request, slot)
        leads = (shares - [typical[name] for name in parts]).tolist()
        given, own = _as_one(pieces), shares.round(5).tolist()
        results: list[Match] = [
            {
                **self.view.item(row),
                "score": round(float(scores[at]), 5),
                "percentile": round(float(ranked.percentiles[at]), 2),
                "reasons": self._in_words(
                    dict(zip(parts, leads[at], strict=True)), request, given, row
                ),
                "shares": dict(zip(parts, own[at], strict=True)),
                "rules": [],
            }
            for at, row in enumerate(rows.tolist())
        ]
        if not self.view.is_public and (pins := self.ranker.pins(pieces, request)):
            for at in np.flatnonzero(np.isin(rows, np.concatenate(pins))).tolist():
                results[at]["reasons"].insert(0, "pinned")
        if (wish := request.wish) and wish.wants:
            for result, is_met in zip(results, wish.is_met[rows].tolist(), strict=True):
                result["reasons"].insert(0, "as wished" if is_met else "not quite as wished")
        for at, row in enumerate(pieces.rows):
            if row != NOT_IN_CATALOG:
                self._add_history(row, len(pieces) > 1, rows, results)
            if pieces.soft.rules:
                self._add_rules(pieces, at, slot, rows, results)
        return results

    def _in_words(
        self, leads: dict[str, float], request: Request, given: Traits, row: int
    ) -> list[str]:
        """The parts that lift an item most above a typical one, and the one that holds it back."""
        leads.pop(LIKE, None)  # It would drown the others.
        least = LEAST_SHARE * sum(map(abs, leads.values())) + 1e-6
        match = Traits.of(self.encoded.catalog.item(row), self.encoded.offsets[row])
        general = self.trained.general.blocks if self.trained.general else {}

        is_right = not request.occasion or bool(
            request.occasion.costs(self.encoded.wear[[row]], is_alone=True)[0] < TOLERABLE
        )

        def praise(part: str) -> str:
            if request.occasion and part == OCCASION:
                return "suits the day" * is_right
            if part in general:
                return phrases.in_favour(part, given, match)
            return phrases.of_own_taste(part, bool(self.outfits.counts[row]))

        ordered = sorted(leads, key=lambda part: -leads[part])
        told = {part: lead * phrases.TELLING.get(part, 1) for part, lead in leads.items()}
        notable = (part for part in leads if max(leads[part], told[part]) > least)
        good = dict.fromkeys(filter(None, map(praise, sorted(notable, key=lambda p: -told[p]))))
        slight = filter(None, (praise(part) for part in ordered if leads[part] > least / 4))
        bad = [phrases.against(p, given, match) for p in ordered[::-1] if leads[p] < -least]
        bad = bad if is_right else ["not right for the day"]
        return [
            *(list(good)[:MOST_IN_FAVOUR] or [next(slight, "nothing speaks for it in particular")]),
            *(f"but {each}" for each in islice(filter(None, bad), 1)),
        ]

    def _add_history(self, row: int, name_it: bool, rows: np.ndarray, results: list[Match]) -> None:
        item = self.view.item(row)
        partner = f" with {item['title'] or item['id']}" if name_it else ""
        counts = self.outfits.together(np.array(row), rows).tolist()
        for result, times in zip(results, counts, strict=True):
            if times:
                unit = "time" if times == 1 else "times"
                result["reasons"].append(f"styled together {times} {unit}{partner}")

    def _add_rules(
        self, pieces: Pieces, at: int, slot: int, rows: np.ndarray, results: list[Match]
    ) -> None:
        """A rule's confidence is its mean lambda against the rivals on which it takes a side."""
        soft, weights = pieces.maker.soft, self.trained.attention
        rewards = pieces.soft.rewards(at, soft, rows)
        if not rewards.any():
            return
        vectors, rivals = self.encoded.embeddings.candidate, self.scorer.rivals(slot)
        i = self.trained.attended(pieces.embeddings.candidate[at])
        k = self.trained.attended(vectors[rivals])
        against = pieces.soft.rewards(at, soft, rivals)
        for place in np.flatnonzero(rewards.any(1)):
            sides = rewards[place] - against
            belief = confidences(
                np, weights, i, self.trained.attended(vectors[rows[place]]), k, sides
            )
            means = belief.sum(0) / np.count_nonzero(sides, axis=0).clip(1)
            for fired in np.flatnonzero(rewards[place]).tolist():
                rule, confidence = soft.rules[fired], round(float(means[fired]), 3)
                if not self.view.may_quote(rule):
                    continue
                results[place]["rules"].append(
                    {"rule": str(rule), "kind": rule.kind, "confidence": confidence}
                )
                verb = "follows" if rule.kind == "prefer" else "goes against"
                results[place]["reasons"].append(
                    f"{verb} the rule '{rule.kind}: {rule}' (confidence {confidence:.2f})"
                )


def _as_one(pieces: Pieces) -> Traits:
    """Their mean warmth, formality and styles, under the name of a printed one or the first."""
    each = [Traits.of(pieces.cells(at), pieces.offsets[at]) for at in range(len(pieces))]
    first, (warmth, formality) = (
        max(each, key=lambda own: bool(own.pattern)),
        pieces.offsets.mean(0),
    )
    styles = np.mean([own.styles for own in each], 0)
    return first._replace(warmth=warmth, formality=formality, styles=styles)
