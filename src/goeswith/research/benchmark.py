"""Training and scoring many models under one protocol. Each finished run is a file."""

import json
import logging
import os
import platform
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from goeswith import hardware, layout
from goeswith.api.build import encode_catalog
from goeswith.api.stylist import Stylist
from goeswith.cache import digest
from goeswith.catalog.slots import SLOTS
from goeswith.errors import InputError, NotApplicableError
from goeswith.evaluation.audit import audit
from goeswith.evaluation.data import BenchmarkData
from goeswith.evaluation.evaluate import choice_scores, teacher_metrics
from goeswith.files import write_atomically
from goeswith.models.metrics import choice_metrics
from goeswith.models.registry import MODELS, entry
from goeswith.models.settings import Settings
from goeswith.pages.galleries import sketch_card
from goeswith.research.comparison import compare
from goeswith.research.report import write_report
from goeswith.training.preparation import prepare
from goeswith.training.run import fit

log = logging.getLogger(__name__)


def run_benchmark(
    folder: Path,
    out: Path,
    names: Sequence[str],
    seeds: int,
    changes: Mapping[str, Any],
    photo_hosts: Sequence[str] = (),
) -> str:
    """Do the runs that `out` lacks, then report on all that it holds. Returns the Markdown."""
    chosen = _settings(names or list(MODELS), changes)
    dataset = BenchmarkData.read(folder, photo_hosts)
    layout.claim_for("benchmark", out)
    fingerprint = dataset.fingerprint()
    prepared_for = ""  # Models in a row that read the same features share them.
    for name, settings in chosen.items():
        for seed in range(seeds):
            path = out / "runs" / f"{name}-seed{seed}.json"
            run = {
                "model": name,
                "seed": seed,
                "data": fingerprint,
                "settings": settings.model_dump(),
            }
            if path.exists() and run.items() <= json.loads(path.read_bytes()).items():
                continue
            log.info("%s, seed %d", name, seed)
            workspace = out / layout.UNFINISHED / f"{name}-seed{seed}-{digest(str(run))[:8]}"
            key = str((settings.spec(), settings.needs_photos(), settings.needs_text()))
            try:
                if key != prepared_for:
                    data = prepare(dataset.catalog, dataset.photo_set, dataset.outfits, settings)
                    prepared_for = key
            except NotApplicableError:
                run["not_applicable"] = "needs photos" if settings.needs_photos() else "needs text"
            else:
                trained = fit(name, settings, data, None, seed, workspace, resume=True)
                encoded = encode_catalog(trained, data.catalog, data.photo_set, data.features)
                run |= _measure(Stylist(trained, encoded), dataset)
            write_atomically(path, json.dumps(run))
            shutil.rmtree(workspace, ignore_errors=True)
    runs = [json.loads(path.read_bytes()) for path in out.glob("runs/*.json")]
    runs = [run for run in runs if run["data"] == fingerprint]
    runs.sort(key=lambda run: (list(MODELS).index(run["model"]), -run["seed"]))
    # Seeds that were run with other settings than seed 0 are not averaged with it.
    current = {run["model"]: run["settings"] for run in runs}
    runs = [run for run in runs if run["settings"] == current[run["model"]]]
    return write_report(out, dataset, compare(dataset, runs) | {"audit": audit(dataset)}, runs)


def _settings(names: Sequence[str], changes: Mapping[str, Any]) -> dict[str, Settings]:
    """Each change goes to the models that have that setting."""
    defaults = {name: entry(name).settings(hardware.device().type) for name in names}
    for key in changes:
        if not any(key in settings.model_dump() for settings in defaults.values()):
            raise InputError(
                f"none of these models has a setting {key!r}; `goeswith models NAME` lists them"
            )
    return {
        name: settings.changed(
            {key: value for key, value in changes.items() if key in settings.model_dump()}
        )
        for name, settings in defaults.items()
    }


def _measure(stylist: Stylist, dataset: BenchmarkData) -> dict[str, Any]:
    ranker, trained = stylist.ranker, stylist.trained
    student, teacher, examples = {}, {}, []
    for name, questions in dataset.questions.items():
        wanted = stylist.encoded.embeddings.slot[[choices[0] for choices in questions.choices]]
        if not trained.scoring.related[wanted].any(1).all():
            continue  # A model of tops and bottoms has nothing to say about a missing shoe.
        scores = choice_scores(ranker, questions)
        student[name] = _as_lists(choice_metrics(scores, questions.auc_negatives))
        if trained.settings["mine_rules"]:
            teacher[name] = _as_lists(teacher_metrics(ranker, questions, scores))
        for at in dataset.examples() if name == dataset.pictured else ():
            pieces = ranker.maker.of_rows(questions.queries[at])
            sketch = sketch_card(stylist, pieces, SLOTS[wanted[at]])
            order = np.argsort(-scores[at, : len(questions.choices[at])], kind="stable").tolist()
            examples.append({"sketch": sketch[0]["picture"] if sketch else "", "order": order})
    measured = {"student": student, "teacher": teacher, "examples": examples}
    return measured | {"facts": trained.facts, "hardware": _hardware()}


def _as_lists(metrics: dict[str, np.ndarray]) -> dict[str, list[float]]:
    return {name: values.tolist() for name, values in metrics.items()}


def _hardware() -> str:
    device = hardware.device()
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    cores = f"{torch.get_num_threads()} of {os.cpu_count()} cores"
    return f"{device.type} ({platform.machine()}, {cores})"
