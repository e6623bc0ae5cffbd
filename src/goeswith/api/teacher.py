"""Teaching a model folder the user's own looks, with nothing but what it holds."""

import logging
from dataclasses import replace
from pathlib import Path

from goeswith.api.arguments import as_path
from goeswith.api.build import Build, stored_photos
from goeswith.api.inputs import Outfits
from goeswith.api.open_model import OpenModel
from goeswith.api.stylist import Stylist
from goeswith.errors import ChangedMeanwhileError, InputError
from goeswith.models.lesson import Lesson

log = logging.getLogger(__name__)


def teach(folder: str | Path) -> Stylist:
    """Learn from the looks that were saved, liked, approved and rejected, with no other file.

    The model keeps all that it learned in training. What an earlier `teach` added is replaced,
    so a look that was taken back is forgotten.

    Args:
        folder: A model folder, which gets the new model.
    """
    while True:
        try:
            return _teach(as_path("folder", folder))
        except ChangedMeanwhileError:
            log.info("%s changed meanwhile; learning again", folder)


def _teach(folder: Path) -> Stylist:
    current = OpenModel.open(folder)
    old, encoded, build = current.trained, current.encoded, Build(folder, current)
    catalog = encoded.catalog
    own = build.teaching(Outfits(), catalog).match(catalog)[0]
    pairs, votes = own.votes()
    if not (len(pairs) or old.lesson or old.history.looks != old.history.as_given().looks):
        raise InputError("there is nothing to learn from yet; save a look, or say yes or no to one")
    history = old.history.with_verdicts(catalog, own, old.spec.reads_history)
    trained = replace(old.with_lesson(None), history=history)
    features = encoded.features_of(range(len(catalog)), trained)
    features |= history.features(catalog) if trained.spec.reads_history else {}
    if len(pairs):
        trained = trained.with_lesson(Lesson.fitted(trained.encode(features), pairs, votes))
    trained.facts = old.facts | {"taught": {"liked": len(own), "rejected": len(own.rejected)}}
    model = build.encode(trained, catalog, stored_photos(encoded), features)
    return Stylist.of(build.publish(model))
