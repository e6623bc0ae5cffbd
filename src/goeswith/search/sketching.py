"""Drawing a query's template."""

import numpy as np
from PIL import Image

from goeswith.catalog.slots import BOTTOM, SLOTS
from goeswith.errors import InputError
from goeswith.features.pixels import picture
from goeswith.search.looks import missing_slots
from goeswith.search.query import NOT_IN_CATALOG, Query
from goeswith.search.ranking import Ranker


def sketch(ranker: Ranker, query: Query, slot: int | None) -> Image.Image:
    """With no slot, a bottom if the query lacks one, and otherwise the first slot it lacks."""
    trained, scoring = ranker.trained, ranker.scoring
    if not scoring.drawn_slots:
        raise InputError(
            f"this {trained.name} model draws no sketches; "
            "train atgcm or the default model on a catalogue with photos"
        )
    drawable = scoring.drawable[query.embeddings.slot]
    if slot is None:
        lacking = sorted(missing_slots(query.slots), key=lambda each: each != BOTTOM)
        slot = next((each for each in lacking if drawable[:, each].any()), BOTTOM)
    if not len(places := np.flatnonzero(drawable[:, slot])):
        able = {
            SLOTS[b] + f" for a {SLOTS[a]}" * (not scoring.any_slots)
            for a, b in scoring.directions
            if b in scoring.drawn_slots
        }
        raise InputError(f"this model has only learned to sketch: {', '.join(sorted(able))}")
    # Several queries' inner products add up to one template; pixel templates do not.
    embeddings = query.embeddings.take(places[:1])
    if embeddings.templates is None:
        embeddings.query = query.embeddings.query[places].mean(0, np.float32, keepdims=True)
    at = int(places[0])
    if query.rows[at] == NOT_IN_CATALOG:
        features = query.new_item(at).features
    else:
        features = ranker.encoded.features_of([query.rows[at]], trained)
    return picture(trained.network.sketch(embeddings, features, slot)[0], trained.spec.aspect)
