"""Giving a migrated model today's descriptions and general style, from its stored features."""

from dataclasses import replace

from goeswith.attributes.wear import with_guessed_wear, with_stated_wear
from goeswith.catalog.fields import WEAR_FIELDS
from goeswith.catalog.items import GUESSED
from goeswith.models.trained import GENERAL, STARTER, TrainedModel
from goeswith.store.encoded import EncodedCatalog


def restyled(
    trained: TrainedModel, encoded: EncodedCatalog, starter: TrainedModel
) -> tuple[TrainedModel, EncodedCatalog]:
    """No encoder runs, and no cell that holds a value changes."""
    catalog, features = encoded.catalog, encoded.features
    if GUESSED in catalog.columns:
        old = {name: catalog.columns[name] for name in WEAR_FIELDS[:2] if name in catalog.columns}
        stated = with_stated_wear(replace(catalog, problems=[])).with_columns(**old)
        catalog = with_guessed_wear(stated, trained.spec, features, range(len(catalog)))
        encoded = replace(encoded, catalog=replace(catalog, problems=encoded.catalog.problems))
    if not trained.facts.get(STARTER):
        return trained, replace(encoded, features=features | trained.style_of(catalog, features))
    if trained.is_starter:
        trained = replace(starter, spec=trained.spec, history=trained.history)
    trained = trained.with_general(starter.files[GENERAL])
    features = features | trained.style_of(catalog, features)
    embeddings = trained.encode(features)
    return trained, replace(encoded, features=features, embeddings=embeddings, search_indexes={})
