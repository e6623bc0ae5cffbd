"""Training a model folder again, with nothing but what it holds."""

import logging
from dataclasses import replace
from pathlib import Path

from goeswith.api.arguments import as_path
from goeswith.api.build import Build, stored_photos
from goeswith.api.inputs import Outfits
from goeswith.api.open_model import OpenModel
from goeswith.api.stylist import Stylist
from goeswith.api.trainer import NOTHING, finished, settings_for, workspace_of
from goeswith.attributes.description import describe
from goeswith.catalog.items import ItemTable
from goeswith.catalog.outfits import Outfit, Piece
from goeswith.encoders.spec import FeatureSpec
from goeswith.errors import ChangedMeanwhileError, InputError
from goeswith.models.settings import Settings
from goeswith.models.trained import STARTER, TrainedModel
from goeswith.store import contents
from goeswith.training.lookbook import Lookbook
from goeswith.training.preparation import matched, prepare
from goeswith.training.run import fit

log = logging.getLogger(__name__)


def teach(folder: str | Path) -> Stylist:
    """Learn from the looks that were saved, liked and rejected, with no other file.

    The outfits of the folder's last training are learned again with them.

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
    old, catalog, build = current.trained, current.encoded.catalog, Build(folder, current)
    lookbook = Lookbook.stored_in(old)
    known = lookbook.after(catalog)
    looks = ((known.rows_of_look(look), split) for look, split in old.history.given)
    given = [
        Outfit([Piece(0, known.ids[row]) for row in rows], split)
        for rows, split in looks
        if rows[1:]
    ]
    taught = build.teaching(Outfits(given, "your looks"), catalog)
    has_to_forget = old.history.looks != old.history.as_given().looks
    if not (taught.approved or (has_to_forget and given)):
        cure = f"; to forget what it was taught, index again with --from {STARTER}" * has_to_forget
        raise InputError(
            f"there is nothing to learn from yet; save a look, or say yes to one{cure}"
        )
    started_from = old.facts["started_from"] or (STARTER if old.is_starter else "")
    parent, chosen = _start(old, started_from)
    photo_set = lookbook.photos_after(stored_photos(current.encoded))
    if lookbook.cut_outs:
        worn = lookbook.after(ItemTable({"id": []}))
        worn_photos = photo_set.take(list(range(len(catalog), len(photo_set.digests))))
        catalog = catalog.joined(describe(replace(old.spec), worn, worn_photos, {}).catalog)
    matched(catalog, taught)
    inherited = parent.spec if parent and not parent.is_starter else None
    data = prepare(
        catalog.as_stated(), photo_set, taught, chosen, inherited, build.known_photos, catalog
    )
    rules = old.soft_rules if old.soft_rules.soft else None
    with workspace_of(folder) as workspace:
        trained = fit(old.name, chosen, data, rules, old.facts["seed"], workspace, False, parent)
        trained.facts["catalog"] = folder.name if old.is_starter else old.facts["catalog"]
        trained.history.given = old.history.given  # Also those that could not be learned today.
        model = finished(build, trained, data, parent, started_from, lookbook)
        return Stylist.of(build.publish(model))


def _start(old: TrainedModel, started_from: str) -> tuple[TrainedModel | None, Settings]:
    """Where the last training began, so that teaching twice is the same as teaching once."""
    if started_from == STARTER:
        starter = contents.starter()
        own = _encoders_of(old.spec) if old.is_starter else old.settings
        return starter, settings_for(old.name, starter, own)
    if not started_from:
        return None, settings_for(old.name, None, old.settings)
    # That model is not at hand, so it goes on from where it is.
    parent = replace(old, facts=old.facts | {"is_starter": False})
    return parent, settings_for(old.name, parent, {})


def _encoders_of(spec: FeatureSpec) -> dict[str, str]:
    encoders = {"photo_encoder": spec.photo_encoder, "text_encoder": spec.text_encoder}
    return {name: encoder.name if encoder else NOTHING for name, encoder in encoders.items()}
