"""Training, from files to a saved stylist."""

import logging
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from goeswith import extras, hardware, layout
from goeswith.api.arguments import as_mapping, as_path, as_text, as_whole_number
from goeswith.api.build import Build, loaded
from goeswith.api.garments import with_its_garments
from goeswith.api.inputs import Catalog, Outfits, Tabular
from goeswith.api.open_model import OpenModel
from goeswith.api.stylist import Stylist
from goeswith.errors import ConflictError, InputError
from goeswith.looks import scale
from goeswith.models.registry import DEFAULT_MODEL, entry
from goeswith.models.settings import Settings
from goeswith.models.trained import STARTER, TrainedModel
from goeswith.readers.photo_set import check
from goeswith.rules.rule_file import Rules
from goeswith.store import contents
from goeswith.training import taste
from goeswith.training.lookbook import Lookbook, renamed
from goeswith.training.preparation import Prepared, matched, prepare

log = logging.getLogger(__name__)
NOTHING = "none"
MAX_SEED = 2**64 - 1


def train(
    catalog: Catalog | Tabular,
    outfits: Outfits | Tabular | None = None,
    out: str | Path | None = None,
    *,
    model: str = DEFAULT_MODEL,
    rules: Rules | str | Path | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    start_from: str | Path | None = None,
    photo_hosts: str | Sequence[str] = (),
) -> Stylist:
    """Learn what goes together from styled outfits.

    Args:
        catalog: A `Catalog`, or anything that `Catalog.read` takes.
        outfits: `Outfits`, or one source that `Outfits.read` takes. What was saved, liked or
            decided in `out` is learned too, and links that it exported are not.
        out: The model folder to write. With none, nothing is saved.
        model: A name that `goeswith models` lists.
        rules: A rule file. Its soft rules are taught, and its `never` rules join those in force.
        seed: Of the first weights and of the batches.
        settings: Changes to the model's settings, as in `{"epochs": 5}`.
        resume: Continue the run that was stopped in `out`.
        start_from: A model folder, whose weights, encoders, hard rules and corrections are
            taken over; `"starter"`, as the default model does unless told; or `"none"`.
        photo_hosts: Loopback or private hosts that photos may be fetched from.
    """
    extras.require("train", "training")
    from goeswith.training.run import fit

    seed = as_whole_number("the seed", seed, 0, MAX_SEED)
    if rules is not None and not isinstance(rules, Rules):
        rules = Rules.read(as_path("rules", rules))
    if start_from is None:
        start_from = STARTER if model == DEFAULT_MODEL else NOTHING
    started_from = "" if start_from == NOTHING else as_path("start_from", start_from).name
    build = Build(out, loaded("start_from", start_from) if started_from else None, rules)
    parent = build.source.trained if build.source else contents.starter() if started_from else None
    if parent and parent.is_starter:  # A folder that `index` made stands for today's starter.
        parent = contents.starter()
    chosen = _settings_for(as_text("model", model), parent, as_mapping("settings", settings))
    if outfits is not None and not isinstance(outfits, Outfits):
        outfits = Outfits.read(outfits)
    items = build.with_garments(catalog if isinstance(catalog, Catalog) else Catalog.read(catalog))
    if outfits and not (outfits.photos or build.earlier):
        matched(items, outfits)  # Outfits of another catalogue fail before any photo is fetched.
    items, photo_set = build.with_photos(items, photo_hosts)
    taught = build.teaching(Outfits(file="your looks") if outfits is None else outfits, items)
    if outfits is None and not taught:
        raise InputError("give outfits to learn from (--outfits), or save some looks in the app")
    if parent and parent.general:
        taught = replace(taught, least_to_split=taste.FEW_OUTFITS)
    lookbook, taught = Lookbook.of(taught)
    items = matched(lookbook.after(items), taught).first(len(items))
    check(items, photo_set)
    items, photo_set = lookbook.after(items), lookbook.photos_after(photo_set)
    inherited = parent.spec if parent and not parent.is_starter else None
    data = prepare(items, photo_set, taught, chosen, inherited, build.known_photos)
    if item_of := lookbook.recognised(data):
        taught, described = renamed(taught, item_of), data.catalog
        data = prepare(items, photo_set, taught, chosen, inherited, build.known_photos, described)
    with _workspace_of(build.folder) as workspace:
        trained = fit(model, chosen, data, rules, seed, workspace, resume, parent)
        made = _finished(build, trained, data, started_from, lookbook)
        try:
            return Stylist.of(with_its_garments(build.publish(made)))
        except ConflictError as error:
            aside = Path(tempfile.mkdtemp(prefix=layout.SET_ASIDE, dir=build.folder))
            if build.inheritance.source:  # Its data has yet to reach the folder.
                made.user = build.inheritance.user
            Stylist.of(made).save(aside)
            raise ConflictError(
                f"{error}. The trained model is in {aside}; put it to use with "
                f"`goeswith index CATALOG --from {aside} --out {build.folder}`"
            ) from None


def _finished(
    build: Build,
    trained: TrainedModel,
    data: Prepared,
    origin: str,
    lookbook: Lookbook,
) -> OpenModel:
    """Encode the catalogue, and note what real outfits score and how the starter compares."""
    trained.facts["started_from"] = origin
    own = len(data.catalog) - len(lookbook.cut_outs)
    features = {name: values[:own] for name, values in data.features.items()}
    model = build.encode(
        trained, data.catalog.first(own), data.photo_set.take(list(range(own))), features
    )
    embeddings, features = model.encoded.embeddings, model.encoded.features
    if lookbook.cut_outs:
        features = data.features | trained.style_of(data.catalog, data.features)
        embeddings = trained.encode(features)
    if looks := scale.to_measure(trained, data.outfit_rows):
        trained.facts["look_scale"] = scale.measure(trained, embeddings, features, looks)
    if trained.general:
        trained.facts["verdict"] = taste.against_starter(trained, embeddings, data)
        log.info("%s", trained.facts["verdict"])
    return model


def _settings_for(model: str, parent: TrainedModel | None, changes: Mapping[str, Any]) -> Settings:
    usual = entry(model).settings(hardware.device().type)
    if parent and parent.name != model:
        raise InputError(f"the model to start from is {parent.name}; add --model {parent.name}")
    if parent is None or parent.is_starter:
        return usual.changed(changes)
    # At the full rate, a few outfits would overwrite what it knows.
    inherited = usual.changed(parent.settings | {"learning_rate": usual.learning_rate / 5})
    chosen = inherited.changed(changes)
    if chosen.spec() != inherited.spec():
        raise InputError(
            "a model that starts from another keeps its encoders and sizes; leave those out"
        )
    return chosen


@contextmanager
def _workspace_of(folder: Path | None) -> Iterator[Path]:
    """Where the checkpoint is kept. It stays behind only if the run does not end well."""
    if folder is None:
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)
    elif not hardware.is_main():
        yield folder / layout.UNFINISHED
    else:
        layout.claim(folder)
        try:
            lock = FileLock(folder / layout.TRAINING_LOCK).acquire(timeout=0)
        except Timeout:
            raise ConflictError(
                f"{folder}: it is being trained already; wait for that run"
            ) from None
        with lock:
            yield folder / layout.UNFINISHED
            shutil.rmtree(folder / layout.UNFINISHED, ignore_errors=True)
