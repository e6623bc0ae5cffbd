"""A model and its catalogue as the files of a version, and back."""

import csv
import io
import json
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path

import numpy as np

from goeswith.attributes.history import ItemHistory
from goeswith.catalog.identity import Identity
from goeswith.catalog.items import ItemTable
from goeswith.catalog.listings import Listings
from goeswith.catalog.problems import Problem
from goeswith.catalog.slots import SLOTS
from goeswith.encoders.spec import FeatureSpec
from goeswith.errors import DamagedError, InputError
from goeswith.migrations import FORMAT_VERSION, UNSTYLED
from goeswith.models.embeddings import Embeddings, Scoring
from goeswith.models.trained import GENERAL, STARTER, TrainedModel
from goeswith.readers.output import without_guard, write_csv
from goeswith.store import versions
from goeswith.store.card import model_card
from goeswith.store.encoded import EncodedCatalog, Pictures
from goeswith.store.restyling import restyled

CONFIG, ITEMS, OUTFITS = "config.json", "items.json", "outfits.json"
CARD, PROBLEMS = "README.md", "problems.csv"
_OF_ITEMS = ("columns", "corrections", "uncorrected", "added", "private_photos")
STARTER_FOLDER = Path(__file__).parent.parent / STARTER


@dataclass
class Version:
    name: str
    trained: TrainedModel
    encoded: EncodedCatalog


def as_files(trained: TrainedModel, encoded: EncodedCatalog) -> dict[str, bytes | np.ndarray]:
    problems, history = io.StringIO(), trained.history
    write_csv(problems, ("file", "row", "id", "problem"), map(astuple, encoded.catalog.problems))
    outfits = {name: getattr(history, name) for name in ("looks", "splits", "styled_keys", "given")}
    identity = encoded.catalog.identity
    items = {name: getattr(encoded.catalog, name) for name in _OF_ITEMS} | {
        "identity": {each.name: getattr(identity, each.name) for each in fields(identity)},
        "listings": encoded.catalog.listings and vars(encoded.catalog.listings),
    }
    texts = {
        CONFIG: config_text(trained),
        ITEMS: json.dumps(items),
        OUTFITS: json.dumps(outfits),
        CARD: model_card(trained, encoded.catalog),
        PROBLEMS: problems.getvalue(),
    }
    groups = {
        "embeddings": encoded.embeddings.arrays(),
        "features": encoded.features,
        "outfits": {"company": history.company},
        "photos": vars(encoded.thumbnails) | {"digests": encoded.digests},
        "outlines": vars(encoded.outlines),
        "search": {str(slot): index for slot, index in encoded.search_indexes.items()},
    }
    return {
        **trained.files,
        **{name: text.encode(errors="replace") for name, text in texts.items()},
        **{f"{group}/{name}.npy": a for group, own in groups.items() for name, a in own.items()},
    }


def config_text(trained: TrainedModel) -> str:
    config = {
        "format_version": FORMAT_VERSION,
        "model": trained.name,
        "slots": SLOTS,
        "settings": trained.settings,
        "facts": trained.facts,
        "scoring": asdict(trained.scoring),
        "features": asdict(trained.spec),
    }
    return json.dumps(config, indent=1)


def load(folder: Path) -> Version:
    """The current version, even if another process replaces it meanwhile."""
    while True:
        name = versions.current(folder)
        try:
            return load_version(folder, name)
        except DamagedError:
            if versions.current(folder) == name:
                raise


def load_version(folder: Path, name: str) -> Version:
    files, arrays = versions.read(folder, name)

    def group(name: str) -> dict[str, np.ndarray]:
        return {key.split("/")[1]: a for key, a in arrays.items() if key.startswith(f"{name}/")}

    items, outfits = json.loads(files.pop(ITEMS)), json.loads(files.pop(OUTFITS))
    del files[CARD]
    lines = list(csv.reader(io.StringIO(files.pop(PROBLEMS).decode(), newline="")))[1:]
    problems = [
        Problem(file, int(row) if row else None, *map(without_guard, rest))
        for file, row, *rest in lines
    ]
    trained = _trained(files, ItemHistory(**outfits, company=arrays["outfits/company"]), folder)
    catalog = ItemTable(
        file=str(folder),
        problems=problems,
        listings=items["listings"] and Listings.from_dict(items["listings"]),
        identity=Identity(**items["identity"]),
        **{name: items[name] for name in _OF_ITEMS},
    )
    photos, outlines = group("photos"), group("outlines")
    encoded = EncodedCatalog(
        catalog,
        trained.history.rows_in(catalog),
        Embeddings(**group("embeddings")),
        group("features"),
        photos.pop("digests"),
        Pictures(**photos),
        Pictures(**outlines) if outlines else Pictures.of([b""] * len(catalog)),
        {int(slot): index for slot, index in group("search").items()},
    )
    if trained.files.pop(UNSTYLED, None) is not None:
        trained, encoded = restyled(trained, encoded, starter())
    return Version(name, trained, encoded)


def starter() -> TrainedModel:
    files = {name: (STARTER_FOLDER / name).read_bytes() for name in (CONFIG, GENERAL)}
    return _trained(files, ItemHistory(), STARTER_FOLDER)


def _trained(files: dict[str, bytes], history: ItemHistory, folder: Path) -> TrainedModel:
    config = json.loads(files.pop(CONFIG))
    if config["slots"] != list(SLOTS):  # Weights and vectors know a slot by its number.
        raise InputError(f"{folder}: this model has other slots than ours; upgrade goeswith")
    spec, scoring = FeatureSpec.from_dict(config["features"]), Scoring(**config["scoring"])
    return TrainedModel(
        config["model"], config["settings"], spec, scoring, config["facts"], files, history
    )
