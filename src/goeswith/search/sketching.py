"""Drawing what would go with a query."""

import numpy as np
from PIL import Image

from goeswith.features.pixels import picture
from goeswith.search.filters import Where
from goeswith.search.ideas import ideas
from goeswith.search.ordering import spread
from goeswith.search.query import NOT_IN_CATALOG, Query
from goeswith.search.ranking import Ranker
from goeswith.sketcher.examples import Examples
from goeswith.sketcher.imagining import imagined
from goeswith.sketcher.painting import side_by_side

CATALOGUE_SAMPLE = 128


def sketch(
    ranker: Ranker, query: Query, slot: int, count: int, where: Where, seed: int
) -> Image.Image:
    """`count` ideas side by side. A model with a generator of its own draws its one template."""
    drawers = np.flatnonzero(ranker.scoring.drawable[query.slots, slot])
    if len(drawers) and count == 1 and not (query.liking or query.wish or where or seed):
        return _own_template(ranker, query, int(drawers[0]), slot)
    found = ideas(ranker, query, slot, count, where)
    encoded, spec = ranker.encoded, ranker.trained.spec
    sample = spread(ranker.view.rows(), CATALOGUE_SAMPLE)
    catalogue = Examples.of(sample, encoded.codes, encoded.features, spec)
    wanted = query.liking.wanted if query.liking else {}
    wished = {trait: codes[0] for trait, codes in wanted.items()}
    names, pictures = [idea.named() for idea in found], []
    for at, idea in enumerate(found):
        named = wished | {"slot": idea.slot, "kind": idea.kind, "color": idea.color}
        own_seed = seed + names[:at].count(names[at])
        pictures.append(imagined(named, idea.matches, catalogue, own_seed, spec.aspect, wanted))
    return side_by_side(pictures)


def _own_template(ranker: Ranker, query: Query, at: int, slot: int) -> Image.Image:
    trained = ranker.trained
    if query.rows[at] == NOT_IN_CATALOG:
        features = query.new_item(at).features
    else:
        features = ranker.encoded.features_of([query.rows[at]], trained)
    drawn = trained.network.sketch(query.embeddings.take([at]), features, slot)
    return picture(drawn[0], trained.spec.aspect)
