"""Multiple-choice questions: a query, its true partner and some wrong ones."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from goeswith.data.catalog import Catalog, factorize
from goeswith.data.problems import Problem
from goeswith.data.slots import BOTTOM, TOP
from goeswith.data.splits import SPLITS, Styled
from goeswith.data.tables import Table, read_table
from goeswith.data.writing import without_guard
from goeswith.errors import InputError, NotFoundError

NEGATIVES = 9
HEADERS = {"query", "answer", "negative_1", "label", "items"}


@dataclass
class Questions:
    queries: list[list[int]] = field(default_factory=list)
    choices: list[list[int]] = field(default_factory=list)  # The answer comes first.
    auc_negatives: int | None = None  # How many of the negatives AUC counts, if not all.
    problems: list[Problem] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.queries)


def read_questions(source: Table | Path, catalog: Catalog) -> Questions:
    table = source if isinstance(source, Table) else read_table(source, HEADERS)
    table.require("query", "answer")
    negatives = [name for name in table.headers if name.startswith("neg")]
    questions = Questions()
    for number, row in table.rows:
        try:
            query = catalog.rows_in(without_guard(row["query"]))
            cells = [row["answer"], *filter(None, (row[name] for name in negatives))]
            choices = [catalog.row(without_guard(cell)) for cell in cells]
            if len(choices) < 2:
                raise NotFoundError("it has no negative_1")
        except NotFoundError as error:
            problem = Problem(table.file, number, "", f"the question is left out: {error}")
            questions.problems.append(problem)
        else:
            questions.queries.append(query)
            questions.choices.append(choices)
    if not questions:
        raise InputError(str(next(iter(questions.problems), f"{table.file}: it has no questions")))
    return questions


def top_to_bottom(pairs: np.ndarray, catalog: Catalog) -> np.ndarray:
    """The papers' task where the outfits have it, and otherwise every pair."""
    chosen = (catalog.slots[pairs] == (TOP, BOTTOM)).all(1)
    return pairs[chosen] if chosen.any() else pairs


def rival_groups(catalog: Catalog, by_cohort: bool = True) -> np.ndarray:
    """A number per item, shared by those of one slot and cohort."""
    cohorts = factorize(catalog.column("cohort"))[0] if by_cohort else 0
    return np.unique(catalog.slots * len(catalog) + cohorts, return_inverse=True)[1]


def members(groups: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.cumsum(np.bincount(groups))[:-1])


def make_questions(
    pairs: np.ndarray, catalog: Catalog, styled: Styled, split: str, negatives: int = NEGATIVES
) -> Questions:
    """Wrong answers come from the answer's slot and cohort, and are never known partners."""
    partners: dict[int, set[int]] = {query: {query} for query in pairs[:, 0].tolist()}
    for earlier in SPLITS[: SPLITS.index(split) + 1]:
        for look in styled.of(earlier):
            for row in look:
                if row in partners:
                    partners[row].update(look)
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


def make_gaps(looks: list[list[int]], catalog: Catalog, negatives: int = NEGATIVES) -> Questions:
    """Fill in the blank: each outfit of three or more, less one random item."""
    groups, random, questions = rival_groups(catalog), np.random.default_rng(0), Questions()
    pools = members(groups)
    for look in (look for look in looks if len(look) > 2):
        answer, *rest = random.permutation(look).tolist()
        pool = pools[groups[answer]]
        drawn = random.choice(pool, min(len(pool), negatives), replace=False).tolist()
        if wrong := [row for row in drawn if row not in look]:
            questions.queries.append(rest)
            questions.choices.append([answer, *wrong])
    return questions
