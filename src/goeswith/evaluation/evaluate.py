"""Scoring questions with a stylist's ranker."""

import logging
from collections import defaultdict
from pathlib import Path
from typing import cast

import numpy as np

from goeswith.catalog.questions import (
    Questions,
    fair_questions,
    make_questions,
    outfits_behind,
    top_to_bottom,
)
from goeswith.errors import InputError
from goeswith.evaluation.compatibility import compatibility
from goeswith.evaluation.results import Evaluation, Figures
from goeswith.models import metrics
from goeswith.progress import track
from goeswith.query.request import PLAIN
from goeswith.ranking.ranker import Ranker
from goeswith.readers.questions import HEADERS, read_questions
from goeswith.readers.tables import read_table
from goeswith.rules.attention import confidences, pull

log = logging.getLogger(__name__)


def evaluate(ranker: Ranker, path: Path | None) -> Evaluation:
    encoded = ranker.encoded
    if path is None:
        pairs = encoded.outfit_rows.pairs("test")
        pairs = pairs[ranker.scorer.scoring.trained[tuple(encoded.catalog.slots[pairs].T)]]
        asked = top_to_bottom(pairs, encoded.catalog), encoded.catalog, encoded.outfit_rows
        # A lone test outfit has no other's pieces to stand against.
        questions = fair_questions(*asked) or make_questions(*asked, "test")
        if not questions:
            raise InputError(
                "this model has no test outfits, as with few outfits all are learned from; "
                "give --questions FILE"
            )
    elif (table := read_table(path, HEADERS)).has("label", "items"):
        return compatibility(ranker.maker, table)
    else:
        questions = read_questions(table, encoded.catalog)
    for problem in questions.problems:
        log.warning("%s", problem)
    scores = choice_scores(ranker, questions)
    ours = metrics.choice_metrics(scores)
    popular = metrics.choice_metrics(item_scores(encoded.outfit_rows.counts, questions))
    ours_whole, popular_whole = _whole_slot(ranker, questions)
    outfits = outfits_behind(questions, encoded.catalog, encoded.outfit_rows)

    def figures(values: dict[str, np.ndarray]) -> Figures:
        return cast(Figures, metrics.summary(values, outfits))

    result: Evaluation = {
        "model": ranker.maker.trained.name,
        "questions": len(questions),
        "outfits": len(set(outfits.tolist())),
        "skipped": len(questions.problems),
        **figures(ours | ours_whole),
        "popularity": figures(popular | popular_whole),
        "over_popularity": figures({name: ours[name] - popular[name] for name in ours}),
    }
    if ranker.maker.soft.rules or ranker.maker.trained.settings["mine_rules"]:
        result["teacher"] = figures(teacher_metrics(ranker, questions, scores))
    return result


def item_scores(values: np.ndarray, questions: Questions) -> np.ndarray:
    choices, real = metrics.padded(questions.choices)
    return np.where(real, values[choices], np.nan)


def choice_scores(ranker: Ranker, questions: Questions) -> np.ndarray:
    """A row a question, NaN beyond its choices."""
    table = np.full((len(questions), max(map(len, questions.choices))), np.nan)
    for at, (asked, choices) in enumerate(zip(questions.queries, questions.choices, strict=True)):
        pieces, rows = ranker.maker.of_rows(asked), np.array(choices)
        slots = ranker.encoded.embeddings.slot[rows]
        for slot in set(slots.tolist()):
            places = np.flatnonzero(slots == slot)
            table[at, places] = ranker.scorer.scores(pieces, PLAIN, slot, rows[places])
    return table


def teacher_margins(
    ranker: Ranker, asked: list[int], rows: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """ln(q_j / q_k) for every two candidates. Several query items' pulls are averaged."""
    margins = scores[:, None] - scores[None, :]
    soft, trained = ranker.maker.soft, ranker.maker.trained
    if not soft.rules:
        return margins
    weights, vectors = trained.attention, ranker.encoded.embeddings.candidate
    choices = trained.attended(vectors[rows])
    for row in asked:
        rewards = soft.rewards(row, soft, rows)
        sides = rewards[:, None] - rewards[None, :]
        query = trained.attended(vectors[row])
        belief = confidences(np, weights, query, choices[:, None], choices[None, :], sides)
        margins = margins + pull(belief, sides, trained.settings["rule_strength"]) / len(asked)
    return margins


def teacher_metrics(
    ranker: Ranker, questions: Questions, scores: np.ndarray
) -> dict[str, np.ndarray]:
    """The teacher judges triplets: AUC is its own, and MRR ranks by mean pairwise q."""
    duels, means = np.full_like(scores, np.nan), np.full_like(scores, np.nan)
    for at, (asked, choices) in enumerate(zip(questions.queries, questions.choices, strict=True)):
        size = len(choices)
        margins = teacher_margins(ranker, asked, np.array(choices), scores[at, :size])
        duels[at, :size], means[at, :size] = -margins[0], np.tanh(margins / 2).mean(1)
    auc = metrics.choice_metrics(duels, questions.auc_negatives)["auc"]
    return metrics.choice_metrics(means) | {"auc": auc}


def _whole_slot(ranker: Ranker, questions: Questions) -> list[dict[str, np.ndarray]]:
    """The answer's rank among its whole slot, for the model and for popularity.

    The query's other known partners are not wrong answers, so they are left out.
    """
    encoded = ranker.encoded
    partners = encoded.outfit_rows.partners({row for rows in questions.queries for row in rows})
    answers = defaultdict(set)
    for asked, choices in zip(questions.queries, questions.choices, strict=True):
        answers[frozenset(asked)].add(choices[0])
    ranks = np.zeros((2, 2, len(questions)), np.int64)
    for at in track(range(len(questions)), len(questions), "Ranking whole slots"):
        asked, answer = questions.queries[at], questions.choices[at][0]
        pieces, slot = ranker.maker.of_rows(asked), int(encoded.embeddings.slot[answer])
        rows = encoded.rows_of[slot]
        if ranker.scorer.is_exact(slot) and encoded.described[answer]:
            scores = ranker.scorer.reference_scores(pieces, PLAIN, slot)
        else:
            rows = np.union1d(rows, [answer])
            scores = ranker.scorer.scores(pieces, PLAIN, slot, rows)
        known = answers[frozenset(asked)].union(*(partners[row] for row in asked))
        rivals = ~np.isin(rows, list(known))
        for which, values in enumerate((scores, encoded.outfit_rows.counts[rows])):
            own = values[np.searchsorted(rows, answer)]
            ranks[which, :, at] = (values[rivals] > own).sum(), (values[rivals] == own).sum()
    return [metrics.whole_slot_metrics(*each) for each in ranks]
