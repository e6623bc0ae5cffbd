"""Drawing a query's template."""

import numpy as np
from PIL import Image

from goeswith.data.slots import BOTTOM, SLOTS
from goeswith.encoders.pixels import picture
from goeswith.errors import InputError
from goeswith.stylist.looks import missing_slots
from goeswith.stylist.query import OUTSIDE, Query
from goeswith.stylist.ranking import Ranker


def sketch(ranker: Ranker, query: Query, slot: int | None) -> Image.Image:
    """With no slot, a bottom if the query lacks one, and otherwise the first slot it lacks."""
    trained, scoring = ranker.trained, ranker.scoring
    if not scoring.drawn_slots:
        raise InputError(
            f"this {trained.name} model draws no sketches; "
            "train atgcm or the default model on a catalogue with photos"
        )
    drawable = scoring.drawable[query.codes.slot]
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
    codes = query.codes.take(places[:1])
    if codes.templates is None:
        codes.query = query.codes.query[places].mean(0, np.float32, keepdims=True)
    at = int(places[0])
    if query.rows[at] == OUTSIDE:
        features = query.outsider(at)[2]
    else:
        features = ranker.shelf.features_of([query.rows[at]], trained)
    return picture(trained.network.sketch(codes, features, slot)[0], trained.recipe.aspect)
