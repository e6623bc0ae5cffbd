"""A query's template, and drawing it."""

import numpy as np
from PIL import Image

from goeswith.encoders.pixels import picture
from goeswith.query.filters import Where
from goeswith.query.move import Move
from goeswith.query.order import spread
from goeswith.query.pieces import NOT_IN_CATALOG, Query
from goeswith.ranking.ranker import Ranker
from goeswith.sketch.examples import Examples
from goeswith.sketch.ideas import ideas
from goeswith.sketch.pictures import drawn
from goeswith.sketch.template import Template

SLOT_SAMPLE = 500


def sketch(
    ranker: Ranker, query: Query, slot: int, count: int, where: Where, seed: int
) -> Image.Image:
    """`count` ideas side by side. A model with a generator of its own draws its one template."""
    drawers = np.flatnonzero(ranker.scoring.drawable[query.slots, slot])
    if len(drawers) and count == 1 and not (query.liking or query.wish or where or seed):
        return _own_template(ranker, query, int(drawers[0]), slot)
    return drawn(template(ranker, query, slot, count, where), seed, ranker.trained.spec.aspect)


def template(ranker: Ranker, query: Query, slot: int, count: int, where: Where) -> Template:
    labels, matches = ideas(ranker, query, slot, count, where)
    encoded = ranker.encoded
    rows = spread(ranker.view.shown_of(encoded.rows_of[slot]), SLOT_SAMPLE)
    sample = Examples.of(rows, encoded.codes, encoded.features, ranker.trained.spec)
    return Template.of(slot, labels, matches, sample, query.liking.move if query.liking else Move())


def _own_template(ranker: Ranker, query: Query, at: int, slot: int) -> Image.Image:
    trained = ranker.trained
    if query.rows[at] == NOT_IN_CATALOG:
        features = query.new_item(at).features
    else:
        features = ranker.encoded.features_of([query.rows[at]], trained)
    output = trained.network.sketch(query.embeddings.take([at]), features, slot)
    return picture(output[0], trained.spec.aspect)
