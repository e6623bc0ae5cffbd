"""How often each rule fires, and how often the outfits agree with it."""

from typing import Any

import numpy as np

from goeswith.catalog.items import ItemTable
from goeswith.catalog.lookup import Columns
from goeswith.catalog.questions import members, rival_groups
from goeswith.rules.rule_file import Rules
from goeswith.rules.sides import RuleSides

RIVALS = 10


def check_rules(rules: Rules, catalog: ItemTable, pairs: np.ndarray) -> list[dict[str, Any]]:
    """`agreement` sets each styled pair against random rivals for its second item.

    Of the cases where just one of the two triggers the rule, it is the share that the rule
    decides as the outfits did. Chance is 0.5.
    """
    matches = RuleSides.of(rules.rules, Columns(catalog.columns))
    groups, random = rival_groups(catalog), np.random.default_rng(0)
    rivals = np.zeros((len(pairs), RIVALS), np.int64)
    for group, pool in enumerate(members(groups)):
        here = groups[pairs[:, 1]] == group
        rivals[here] = random.choice(pool, (here.sum(), RIVALS))
    report = []
    for at, rule in enumerate(rules.rules):
        own = matches.only(np.array([at]))
        styled = own.rewards(pairs[:, :1], own, pairs[:, 1:]) * bool(rule.second)
        sides = styled - own.rewards(pairs[:, :1], own, rivals) * bool(rule.second)
        decided = np.count_nonzero(sides)
        report.append(
            {
                "line": rule.line,
                "kind": rule.kind,
                "rule": str(rule),
                "items": [int(own.first.sum()), int(own.second.sum())][: len(rule.sides)],
                "fires": int(np.count_nonzero(styled)) // 2,  # Pairs come both ways round.
                "agreement": float((sides > 0).sum() / decided) if decided else None,
                "warning": _why_idle(own),
            }
        )
    return report


def _why_idle(own: RuleSides) -> str:
    rule, first, second = own.rules[0], own.first[:, 0], own.second[:, 0]
    for side, met in zip(rule.sides, (first, second), strict=False):
        if not met.any():
            return f"matches nothing: no item is {side}"
    for name in rule.same + rule.different:
        ours, theirs = (set(own.identities[name][met].tolist()) - {0} for met in (first, second))
        if name in rule.same and not ours & theirs:
            return f"matches nothing: no such pair has the same {name}"
        if name in rule.different and not (ours and theirs and len(ours | theirs) > 1):
            return f"matches nothing: no such pair has a different {name}"
    return ""
