"""Multiple-choice questions: a query, its true partner and some wrong ones."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

import numpy as np

from goeswith.catalog.items import ItemTable, factorize
from goeswith.catalog.problems import Problem
from goeswith.catalog.slots import BOTTOM, TOP
from goeswith.catalog.splits import SPLITS, OutfitRows, linked

NEGATIVES = 9


@dataclass
class Questions:
    queries: list[list[int]] = field(default_factory=list)
    choices: list[list[int]] = field(default_factory=list)  # The answer comes first.
    auc_negatives: int | None = None  # How many of the negatives AUC counts, if not all.
    problems: list[Problem] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.queries)


def top_to_bottom(pairs: np.ndarray, catalog: ItemTable) -> np.ndarray:
    """The papers' task where the outfits have it, and otherwise every pair."""
    chosen = (catalog.slots[pairs] == (TOP, BOTTOM)).all(1)
    return pairs[chosen] if chosen.any() else pairs


def rival_groups(catalog: ItemTable, by_cohort: bool = True) -> np.ndarray:
    """A number per item, shared by those of one slot and cohort."""
    cohorts = factorize(catalog.column("cohort"))[0] if by_cohort else 0
    return np.unique(catalog.slots * len(catalog) + cohorts, return_inverse=True)[1]


def members(groups: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.cumsum(np.bincount(groups))[:-1])


def make_questions(
    pairs: np.ndarray,
    catalog: ItemTable,
    outfit_rows: OutfitRows,
    split: str,
    negatives: int = NEGATIVES,
) -> Questions:
    """Wrong answers come from the answer's slot and cohort, and are never known partners."""
    partners = outfit_rows.partners(pairs[:, 0].tolist(), SPLITS[: SPLITS.index(split) + 1])
    groupings = [rival_groups(catalog), rival_groups(catalog, by_cohort=False)]
    pools = [members(groups) for groups in groupings]
    random = np.random.default_rng(0)
    questions = Questions()
    for query, answer in pairs.tolist():
        for groups, pool_of in zip(groupings, pools, strict=True):
            pool, known = pool_of[groups[answer]], partners[query]
            drawn = random.choice(pool, min(len(pool), negatives + len(known)), replace=False)
            if wrong := [row for row in drawn.tolist() if row not in known][:negatives]:
                questions.queries.append([query])
                questions.choices.append([answer, *wrong])
                break
    return questions


def fair_questions(pairs: np.ndarray, catalog: ItemTable, outfit_rows: OutfitRows) -> Questions:
    """Wrong answers are other pairs' right ones, so a score that ignores the query gets 0.5."""
    partners, groups = outfit_rows.partners(pairs[:, 0].tolist()), rival_groups(catalog)
    pools = {group: pairs[groups[pairs[:, 1]] == group, 1] for group in set(groups[pairs[:, 1]])}
    random, questions = np.random.default_rng(0), Questions()
    for query, answer in pairs.tolist():
        pool = pools[groups[answer]]
        drawn = random.choice(pool, min(len(pool), 4 * NEGATIVES), replace=False)
        if wrong := [row for row in drawn.tolist() if row not in partners[query]][:NEGATIVES]:
            questions.queries.append([query])
            questions.choices.append([answer, *wrong])
    return questions


def make_gaps(catalog: ItemTable, outfit_rows: OutfitRows, count: int, negatives: int) -> Questions:
    """Fill in the blank, in up to `count` validation outfits of three items or more.

    No choice was styled with the rest in training, so memory neither helps nor harms.
    """
    looks = [look for look in outfit_rows.of("valid") if len(look) > 2][:count]
    partners = outfit_rows.partners({row for look in looks for row in look}, ["train"])
    groups, random, questions = rival_groups(catalog), np.random.default_rng(0), Questions()
    pools = members(groups)
    for look in looks:
        answer, *rest = random.permutation(look).tolist()
        # Choosing another item instead would fill the questions with rarely styled answers.
        if not partners[answer].isdisjoint(rest):
            continue
        pool = pools[groups[answer]]
        known = {answer}.union(*(partners[row] for row in rest))
        drawn = random.choice(pool, min(len(pool), negatives + len(known)), replace=False)
        if wrong := [row for row in drawn.tolist() if row not in known][:negatives]:
            questions.queries.append(rest)
            questions.choices.append([answer, *wrong])
    return questions


def outfits_behind(questions: Questions, catalog: ItemTable, outfit_rows: OutfitRows) -> np.ndarray:
    """A number for each question, shared by those that come from one outfit in any colours.

    Where no held-out outfit holds a question, those that share a product count as one.
    """
    holding = defaultdict(list)
    for look in outfit_rows.of("test") + outfit_rows.of("valid"):
        products = frozenset(catalog.products[row] for row in look)
        for product in products:
            holding[product].append(products)

    def keys(query: list[int], choices: list[int]) -> Collection[Hashable]:
        asked = {catalog.products[row] for row in (*query, choices[0])}
        return [look for look in holding[min(asked)] if asked <= look] or asked

    return linked(list(map(keys, questions.queries, questions.choices)))
