"""Drawing a query's template."""

from functools import cache

import numpy as np
from PIL import Image

from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import BOTTOM, SLOTS
from goeswith.errors import InputError
from goeswith.features.extraction import learned_features
from goeswith.features.history import ItemHistory
from goeswith.features.pixels import picture
from goeswith.models.embeddings import Embeddings
from goeswith.search.looks import missing_slots
from goeswith.search.query import NOT_IN_CATALOG, Query
from goeswith.search.ranking import Ranker
from goeswith.store import contents
from goeswith.training.building_on import FEW_OUTFITS
from goeswith.training.trained import TrainedModel

_starter = cache(contents.starter)


def sketcher(trained: TrainedModel) -> TrainedModel:
    """A few outfits would make every sketch a copy of one photo, so the starter then draws."""
    has_few = sum(trained.facts["outfits"].values()) < FEW_OUTFITS
    is_borrowed = has_few and trained.general and trained.spec.has_default_photo_encoder
    return _starter() if is_borrowed else trained


def _as_the_starter_reads(ranker: Ranker, query: Query, at: int) -> dict[str, np.ndarray]:
    row, spec = query.rows[at], _starter().spec
    if row == NOT_IN_CATALOG:
        cells, features = query.new_item(at).cells, query.new_item(at).features
    else:
        cells, features = (
            ranker.encoded.catalog.item(row),
            ranker.encoded.features_of([row], ranker.trained),
        )
    item = ItemTable({name: [cell] for name, cell in cells.items()}).as_stated()
    features = features | learned_features(spec, item, ItemHistory())
    if not ranker.trained.spec.has_default_text_encoder:
        features["sentence"] = np.zeros((1, spec.sentence_width), np.float16)
    return features


def sketch(ranker: Ranker, query: Query, slot: int | None) -> Image.Image:
    """With no slot, a bottom if the query lacks one, and otherwise the first slot it lacks."""
    trained = sketcher(ranker.trained)
    scoring = trained.scoring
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
    drawing = query.embeddings.take(places)
    if trained is not ranker.trained:
        read = (_as_the_starter_reads(ranker, query, at) for at in places.tolist())
        drawing = Embeddings.joined([trained.encode(each) for each in read])
    embeddings = drawing.take([0])
    if embeddings.templates is None:
        embeddings.query = drawing.query.mean(0, np.float32, keepdims=True)
    at = int(places[0])
    if query.rows[at] == NOT_IN_CATALOG:
        features = query.new_item(at).features
    else:
        features = ranker.encoded.features_of([query.rows[at]], trained)
    return picture(trained.network.sketch(embeddings, features, slot)[0], trained.spec.aspect)
