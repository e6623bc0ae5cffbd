"""Why an item was recommended, from the numbers that ranked it."""

from typing import Any

import numpy as np

from goeswith.data.slots import SLOTS
from goeswith.rules.attention import confidences
from goeswith.stylist.query import OUTSIDE, Query
from goeswith.stylist.ranking import Ranked, Ranker

LEAST_SHARE = 0.02
_LABELS = {"company": "shared partners"}


class Explainer:
    def __init__(self, ranker: Ranker) -> None:
        self.ranker, self.shelf = ranker, ranker.shelf

    def results(self, query: Query, slot: int, ranked: Ranked) -> list[dict[str, Any]]:
        rows = ranked.rows
        if not len(rows):
            return []
        parts = self.ranker.parts(query, slot, np.concatenate([rows, self.ranker.rivals(slot)]))
        shares, rivals = np.split(np.stack(list(parts.values()), 1).astype(float), [len(rows)])
        leads = (shares - rivals.mean(0)).tolist()
        results = [
            self.shelf.card(row)
            | {
                "score": round(score, 5),
                "percentile": round(percentile, 2),
                "reasons": [_lead(dict(zip(parts, lead, strict=True)), SLOTS[slot])],
                "shares": dict(zip(parts, own, strict=True)),
                "rules": [],
            }
            for row, score, percentile, own, lead in zip(
                rows.tolist(),
                ranked.scores.tolist(),
                ranked.percentiles.tolist(),
                shares.round(5).tolist(),
                leads,
                strict=True,
            )
        ]
        for at, row in enumerate(query.rows):
            if row != OUTSIDE:
                partner = (
                    f" with {self.shelf.card(row)['title'] or self.shelf.catalog.ids[row]}"
                    if len(query) > 1
                    else ""
                )
                for result, times in zip(
                    results, self.shelf.styled.together(np.array(row), rows).tolist(), strict=True
                ):
                    if times:
                        result["reasons"].append(
                            f"styled together {times} time{'s' * (times > 1)}{partner}"
                        )
            if query.soft.rules:
                self._add_rules(query, at, slot, rows, results)
        return results

    def _add_rules(
        self, query: Query, at: int, slot: int, rows: np.ndarray, results: list[dict[str, Any]]
    ) -> None:
        """A rule's confidence is its mean lambda against the rivals that it tells this item from."""
        soft, weights, rivals = (
            self.ranker.soft,
            self.ranker.trained.attention,
            self.ranker.rivals(slot),
        )
        rewards = query.soft.rewards(at, soft, rows)
        if not rewards.any():
            return
        vectors = self.shelf.codes.candidate
        i, k = query.codes.candidate[at] @ weights["items"], vectors[rivals] @ weights["items"]
        against = query.soft.rewards(at, soft, rivals)
        for place in np.flatnonzero(rewards.any(1)):
            sides = rewards[place] - against
            belief = confidences(np, weights, i, vectors[rows[place]] @ weights["items"], k, sides)
            means = belief.sum(0) / np.count_nonzero(sides, axis=0).clip(1)
            for fired in np.flatnonzero(rewards[place]):
                rule, confidence = soft.rules[fired], round(float(means[fired]), 3)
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
    shown = [
        f"{_LABELS.get(n, n)} {lead / total:+.0%}"
        for n, lead in ordered
        if abs(lead) / total >= LEAST_SHARE
    ]
    return ", ".join(shown)
