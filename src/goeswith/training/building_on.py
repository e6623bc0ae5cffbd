"""Adding a shop's own taste to general style, as far as its outfits have earned it."""

from dataclasses import replace

import numpy as np
from safetensors.numpy import load, save

from goeswith.catalog.questions import fair_questions, outfits_behind
from goeswith.models.embeddings import Embeddings
from goeswith.models.general import GeneralStyle
from goeswith.training import metrics
from goeswith.training.preparation import Prepared
from goeswith.training.trained import ATTENTION, GENERAL, TrainedModel

FEW_OUTFITS = 150  # With fewer, all are learned from: a tenth of them could decide nothing.
LEAST_TO_TUNE = 100  # Validation outfits.
LEAST_TO_TELL = 20  # Test outfits.
HALF_EARNED = 1000  # The training outfits at which own taste has half of its full weight.
LEAST_WITH_RULES = 0.5  # Soft rules are taught through own taste, and must be heard.


def earned(outfits: int, has_rules: bool) -> dict[str, float]:
    """Factors for the network's blocks. Company is only memory of the outfits, so it stays."""
    share = outfits / (outfits + HALF_EARNED)
    taste = max(share, LEAST_WITH_RULES * has_rules)
    return dict.fromkeys(("photo", "text", "template"), taste) | {"popularity": share}


def with_general(trained: TrainedModel, general: bytes) -> TrainedModel:
    """The model, with general style's blocks after its network's."""
    joined = replace(trained, files=trained.files | {GENERAL: general})
    blocks = GeneralStyle(load(general), trained.spec).blocks
    joined.scoring = replace(trained.scoring, blocks=trained.scoring.blocks | blocks)
    if ATTENTION in joined.files:  # It reads a candidate's whole vector.
        attention = load(joined.files[ATTENTION])
        attention["projection"] = np.pad(
            attention["projection"], ((0, sum(blocks.values())), (0, 0))
        )
        joined.files[ATTENTION] = save(attention)
    return joined


def against_starter(trained: TrainedModel, embeddings: Embeddings, data: Prepared) -> str:
    """In plain words, whether the test outfits are ranked better than by general style alone."""
    rows, catalog = data.outfit_rows, data.catalog
    questions = fair_questions(rows.pairs("test"), catalog, rows)
    outfits = outfits_behind(questions, catalog, rows) if questions else np.zeros(0)
    if (count := len(set(outfits.tolist()))) < LEAST_TO_TELL or not trained.general:
        return (
            "There are too few outfits to tell whether this model beats the starter, "
            "so it stays close to it. It takes about 200."
        )
    choices, real = metrics.padded(questions.choices)
    queries = np.repeat(questions.queries, choices.shape[1])
    parts = trained.scoring.parts(embeddings, queries, embeddings, choices.ravel())

    def auc(blocks: dict[str, int]) -> np.ndarray:
        scores = np.sum([parts[name] for name in blocks], 0).reshape(choices.shape)
        return metrics.choice_metrics(np.where(real, scores, np.nan))["auc"]

    ours, starters = auc(trained.scoring.blocks), auc(trained.general.blocks)
    low, high = metrics.interval(ours - starters, outfits) or (0, 0)
    figures = (
        f"on {count:,} outfits that it did not learn from, it puts the real partner ahead of a "
        f"rival {ours.mean():.0%} of the time, and the starter {starters.mean():.0%}"
    )
    if low > 0:
        return f"This model beats the starter: {figures}."
    if high < 0:
        return f"This model is worse than the starter: {figures}. Use `index --from starter`."
    return f"There are too few outfits to tell whether this model beats the starter: {figures}."
