"""Training from files to a saved stylist."""

import copy
import json
import logging
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save

from goeswith import hardware, layout
from goeswith.data.catalog import Catalog
from goeswith.data.directions import directions_to_learn
from goeswith.data.lookup import Columns
from goeswith.data.outfits import Outfits
from goeswith.data.questions import top_to_bottom
from goeswith.errors import InputError
from goeswith.files import write_atomically
from goeswith.models.base import Model, as_items
from goeswith.models.registry import DEFAULT_MODEL, entry
from goeswith.models.settings import Settings
from goeswith.rules.matching import Matches
from goeswith.rules.mining import mine
from goeswith.rules.rule_file import Rules
from goeswith.stylist import storage
from goeswith.stylist.indexing import shelve
from goeswith.stylist.stylist import Stylist, rules_in
from goeswith.stylist.trained import STARTER, Trained
from goeswith.stylist.user_data import UserData
from goeswith.training import pictures
from goeswith.training.checkpoint import Checkpoint, History
from goeswith.training.loop import Course, Trainer
from goeswith.training.objective import Objective
from goeswith.training.preparation import Prepared, prepare
from goeswith.training.sampling import Sampler
from goeswith.training.validation import Validation

log = logging.getLogger(__name__)


def train(
    catalog: Catalog | str | Path,
    outfits: Outfits | str | Path,
    out: str | Path | None = None,
    *,
    model: str = DEFAULT_MODEL,
    rules: Rules | str | Path | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    start_from: str | Path | None = None,
) -> Stylist:
    """Train a model. With `out`, it is saved there, and a stopped run can be resumed."""
    folder = Path(out) if out else None
    if folder:
        layout.check_writable(folder)
    if seed < 0:
        raise InputError(f"the seed is {seed}; give 0 or more")
    parent = _parent(start_from, model)
    chosen = entry(model).settings(hardware.device().type)
    if parent:  # At the full rate, a few outfits would overwrite what it knows.
        chosen = chosen.changed(parent.settings | {"learning_rate": chosen.learning_rate / 5})
    chosen = chosen.changed(settings or {})
    rules = Rules.read(rules) if isinstance(rules, str | Path) else rules
    catalog = catalog if isinstance(catalog, Catalog) else Catalog.read(catalog)
    outfits = outfits if isinstance(outfits, Outfits) else Outfits.read(outfits)
    if rules:
        rules.check_columns(catalog.columns)
    corrections = UserData(folder).corrections() if folder else {}
    recipe = copy.deepcopy(parent.recipe) if parent else None
    data = prepare(catalog, outfits, chosen, corrections, recipe)
    with tempfile.TemporaryDirectory() as scratch:
        if folder:
            layout.claim(folder)
        workspace = folder / layout.UNFINISHED if folder else Path(scratch)
        trained = fit(model, chosen, data, rules, seed, workspace, resume, parent)
    trained.facts |= {"started_from": Path(start_from).name if start_from else ""}
    shelf = shelve(trained, data.catalog, data.album, data.styled, data.features, corrections)
    if folder and hardware.is_main():
        storage.save(folder, trained, shelf, rules.text if rules else None)
        shutil.rmtree(workspace, ignore_errors=True)
    return Stylist(trained, shelf, rules or (rules_in(folder, shelf) if folder else None), folder)


def _parent(start_from: str | Path | None, model: str) -> Trained | None:
    if start_from is None:
        return None
    parent = Trained.starter() if str(start_from) == STARTER else storage.load(Path(start_from))[0]
    if parent.name != model:
        raise InputError(f"{start_from} is a {parent.name} model; add --model {parent.name}")
    return parent


def build_trainer(
    name: str,
    settings: Settings,
    data: Prepared,
    rules: Rules | None,
    seed: int,
    parent: Trained | None = None,
) -> tuple[Trainer, Rules]:
    """A trainer with fresh or inherited weights, and the rules that it teaches."""
    catalog, features = data.catalog, data.features
    directions = directions_to_learn(settings.pairs, catalog, data.styled)
    sampler = Sampler(
        catalog, data.styled, directions, features["has_photo"] | features["has_text"], settings
    )
    are_given = rules is not None
    if settings.mine_rules and not are_given:
        rules = mine(catalog, sampler.pairs)
        log.info("Mined %d rules from the training outfits", len(rules.rules))
    rules = rules or Rules()
    torch.manual_seed(seed)
    network = entry(name).model_class()(settings, data.recipe, directions)
    if parent:
        try:
            network.load_state_dict(parent.network.state_dict())
        except RuntimeError as error:
            raise InputError(
                "a model that starts from another keeps its sizes; leave those settings out"
            ) from error
    else:
        network.prepare(as_items(features, np.unique(sampler.pairs), network.device))
    soft = Matches.of(rules.soft, Columns(catalog.columns))
    course = Course(
        features,
        sampler,
        Validation(catalog, data.styled, directions, network.any_slots),
        soft,
        seed,
    )
    return Trainer(Objective(network, len(rules.soft), are_given), course), rules


def fit(
    name: str,
    settings: Settings,
    data: Prepared,
    rules: Rules | None,
    seed: int,
    workspace: Path,
    resume: bool = False,
    parent: Trained | None = None,
) -> Trained:
    """Run the loop. `workspace` holds the checkpoint and the template pictures meanwhile."""
    trainer, rules = build_trainer(name, settings, data, rules, seed, parent)
    if not resume and hardware.is_main():
        shutil.rmtree(workspace, ignore_errors=True)
    pairs = trainer.course.sampler.pairs
    pairs = pairs[np.isin(data.catalog.slots[pairs[:, 1]], trainer.live.model.drawn_slots())]
    shown = top_to_bottom(pairs, data.catalog)

    def draw(epoch: int, model: Model) -> None:
        if len(shown):
            drawn = pictures.templates(model, data.features, shown)
            write_atomically(workspace / "templates" / f"epoch-{epoch:03}.jpg", drawn)

    identity = data.fingerprint(name, settings, rules.text, seed, parent and parent.facts)
    history = trainer.run(Checkpoint(workspace / layout.CHECKPOINT, identity), resume, draw)
    model, teacher = trainer.best.model, trainer.best.teacher
    weights = trainer.course.validation.calibrate(model, data.features)
    files = {
        "weights.safetensors": _as_bytes(model),
        "history.json": json.dumps(asdict(history), indent=1).encode(),
        "curves.png": pictures.curves(history),
    }
    if hardware.is_main():
        files |= {
            f"templates/{path.name}": path.read_bytes()
            for path in workspace.glob("templates/*.jpg")
        }
    if teacher:
        files |= {
            "trained_rules.toml": rules.text.encode(),
            "attention.safetensors": _as_bytes(teacher.weights),
        }
    facts = _facts(data, history) | {
        "seed": seed,
        "block_weights": weights,
        "rules": Path(rules.file).name if teacher else "",
        "started_from": "",
        STARTER: bool(parent and parent.facts[STARTER]),
    }
    return Trained(name, asdict(settings), data.recipe, model.scoring(), facts, files)


def _as_bytes(network: torch.nn.Module) -> bytes:
    return save({name: value.cpu().contiguous() for name, value in network.state_dict().items()})


def _facts(data: Prepared, history: History) -> dict[str, Any]:
    return {
        "catalog": Path(data.catalog.file).name,
        "items": len(data.catalog),
        "outfits": dict(Counter(data.styled.splits)),
        "epochs": len(history.epochs),
        "best_epoch": history.best_epoch,
        "stopped": history.stopped,
        "valid_auc": history.epochs[history.best_epoch - 1].get("valid_auc"),
        "training_seconds": round(sum(epoch["seconds"] for epoch in history.epochs), 1),
        "synthetic": data.catalog.is_synthetic,
    }
