"""Drawing a query's template."""

import numpy as np
from PIL import Image

from goeswith.data.slots import SLOTS
from goeswith.encoders.pixels import picture
from goeswith.errors import InputError
from goeswith.stylist.query import OUTSIDE, Query
from goeswith.stylist.ranking import Ranker


def sketch(ranker: Ranker, query: Query, slots: list[int]) -> Image.Image:
    """The template for the first of `slots` that the model has learned to draw."""
    trained, scoring = ranker.trained, ranker.scoring
    if not trained.network.can_draw:
        raise InputError(
            f"this {trained.name} model draws no sketches; train atgcm or the default model on photos"
        )
    learned = {wanted for _, wanted in scoring.directions}
    for slot in slots:
        places = np.flatnonzero(scoring.trained[query.codes.slot, slot])
        if slot in learned and len(places):
            break
    else:
        pairs = [f"{SLOTS[b]} for {SLOTS[a]}" for a, b in scoring.directions]
        able = [SLOTS[each] for each in sorted(learned)] if scoring.any_slots else pairs
        raise InputError(f"this model has only learned to sketch {', '.join(able)}")
    # Several queries' inner products add up to one template; pixel templates do not.
    codes = query.codes.take(places[:1])
    if codes.templates is None:
        codes.query = query.codes.query[places].mean(0, np.float32, keepdims=True)
    at = int(places[0])
    if query.rows[at] == OUTSIDE:
        features = query.outsider(at)[2]
    else:
        features = ranker.shelf.features_of([query.rows[at]], trained)
    return picture(trained.network.sketch(codes, features, slot)[0], trained.recipe.aspect)
