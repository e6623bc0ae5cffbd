"""Why an item was recommended, from the numbers that ranked it."""

import numpy as np

from goeswith.catalog.slots import SLOTS
from goeswith.rules.attention import confidences
from goeswith.search.query import NOT_IN_CATALOG, Query
from goeswith.search.ranking import Ranked, Ranker
from goeswith.search.results import Match

LEAST_SHARE = 0.02


_LABELS = {"company": "shared partners"}
_IF_NEW = _LABELS | {"popularity": "likely popularity"}


class Explainer:
    def __init__(self, ranker: Ranker) -> None:
        self.ranker, self.encoded = ranker, ranker.encoded

    def results(self, query: Query, slot: int, ranked: Ranked) -> list[Match]:
        rows = ranked.rows
        if not len(rows):
            return []
        parts = self.ranker.parts(query, slot, rows)
        shares = np.array(list(parts.values()), float).T
        typical = list(self.ranker.typical_parts(query, slot).values())
        own, leads = shares.round(5).tolist(), (shares - typical).tolist()
        labels = [[names.get(name, name) for name in parts] for names in (_IF_NEW, _LABELS)]
        is_styled = (self.encoded.outfit_rows.counts[rows] > 0).tolist()
        results: list[Match] = [
            {
                **self.ranker.view.item(row),
                "score": round(float(ranked.scores[at]), 5),
                "percentile": round(float(ranked.percentiles[at]), 2),
                "reasons": [
                    _lead(dict(zip(labels[is_styled[at]], leads[at], strict=True)), SLOTS[slot])
                ],
                "shares": dict(zip(parts, own[at], strict=True)),
                "rules": [],
            }
            for at, row in enumerate(rows.tolist())
        ]
        for at, row in enumerate(query.rows):
            if row != NOT_IN_CATALOG:
                self._add_history(row, len(query) > 1, rows, results)
            if query.soft.rules:
                self._add_rules(query, at, slot, rows, results)
        return results

    def _add_history(self, row: int, name_it: bool, rows: np.ndarray, results: list[Match]) -> None:
        item = self.ranker.view.item(row)
        partner = f" with {item['title'] or item['id']}" if name_it else ""
        counts = self.encoded.outfit_rows.together(np.array(row), rows).tolist()
        for result, times in zip(results, counts, strict=True):
            if times:
                unit = "time" if times == 1 else "times"
                result["reasons"].append(f"styled together {times} {unit}{partner}")

    def _add_rules(
        self, query: Query, at: int, slot: int, rows: np.ndarray, results: list[Match]
    ) -> None:
        """A rule's confidence is its mean lambda against the rivals on which it takes a side."""
        soft, weights, rivals = (
            self.ranker.soft,
            self.ranker.trained.attention,
            self.ranker.rivals(slot),
        )
        rewards = query.soft.rewards(at, soft, rows)
        if not rewards.any():
            return
        vectors = self.encoded.embeddings.candidate
        i, k = (
            query.embeddings.candidate[at] @ weights["projection"],
            vectors[rivals] @ weights["projection"],
        )
        against = query.soft.rewards(at, soft, rivals)
        for place in np.flatnonzero(rewards.any(1)):
            sides = rewards[place] - against
            belief = confidences(
                np, weights, i, vectors[rows[place]] @ weights["projection"], k, sides
            )
            means = belief.sum(0) / np.count_nonzero(sides, axis=0).clip(1)
            for fired in np.flatnonzero(rewards[place]).tolist():
                rule, confidence = soft.rules[fired], round(float(means[fired]), 3)
                if not self.ranker.view.may_quote(rule):
                    continue
                results[place]["rules"].append(
                    {"rule": str(rule), "kind": rule.kind, "confidence": confidence}
                )
                verb = "follows" if rule.kind == "prefer" else "goes against"
                results[place]["reasons"].append(
                    f"{verb} the rule '{rule.kind}: {rule}' (confidence {confidence:.2f})"
                )


def _lead(leads: dict[str, float], slot: str) -> str:
    """Each block's share of what separates the item from a typical one; negative counts against."""
    total = sum(map(abs, leads.values()))
    if total < 1e-6:
        return f"scores like a typical {slot} item"
    ordered = sorted(leads.items(), key=lambda each: -each[1])
    shown = [f"{n} {lead / total:+.0%}" for n, lead in ordered if abs(lead) / total >= LEAST_SHARE]
    return ", ".join(shown)
