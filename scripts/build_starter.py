"""Rebuild the starter: `python scripts/build_starter.py DATA`.

Run it whenever `labels/`, the default encoders or the describing change. DATA holds the sets that
`labels/README.md` names, and those of `SOURCES` with a split in their outfits.csv.
"""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from student import likeness, pairs
from student.examples import Examples

from goeswith.catalog.slots import SLOTS
from goeswith.encoders import hub
from goeswith.encoders.spec import FeatureSpec
from goeswith.models.embeddings import Scoring
from goeswith.models.general import GeneralStyle
from goeswith.models.registry import DEFAULT_MODEL, entry
from goeswith.models.trained import GENERAL, STARTER, Facts, TrainedModel
from goeswith.store.card import model_card
from goeswith.store.contents import CARD, CONFIG, STARTER_FOLDER, config_text

SOURCES = ("polyvore", "fashionvc")  # Their titles' words also help where they are left out.
SETTINGS = entry(DEFAULT_MODEL).settings("cpu")
_USUAL = SETTINGS.spec()
SPEC = FeatureSpec(hub.pinned(_USUAL.photo_encoder), hub.pinned(_USUAL.text_encoder), aspect=5 / 7)


def starter_of(weights: Mapping[str, np.ndarray], examples: Examples) -> TrainedModel:
    """With the labelled items' mean in each slot as its usual centre."""
    stored = {n: w.astype(np.float16) if w.dtype.kind == "f" else w for n, w in weights.items()}
    general, catalog = GeneralStyle(stored, SPEC), examples.described.catalog
    for part, values in general.parts(general.read(catalog, examples.content)).items():
        members = np.eye(len(SLOTS))[catalog.slots] * values.any(1, keepdims=True)
        means = members.T @ values / members.sum(0).clip(1)[:, None]
        stored[f"{part}.centre"] = means.astype(np.float16)
    widths = {f"{name}_width": examples.content[name].shape[1] for name in ("photo", "sentence")}
    facts: Facts = {STARTER: True, "is_starter": True}
    files = {GENERAL: save({name: np.ascontiguousarray(own) for name, own in stored.items()})}
    empty = Scoring({}, any_slots=True)
    bare = TrainedModel(DEFAULT_MODEL, SETTINGS.model_dump(), replace(SPEC, **widths), empty, facts)
    return bare.with_general(files[GENERAL])


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    data = Path(sys.argv[1])
    examples = Examples.read(data, SPEC)
    words = likeness.of_words([likeness.Source.read(data / name) for name in SOURCES])
    starter = starter_of(pairs.fit(examples) | likeness.of_vectors(examples) | words, examples)
    (STARTER_FOLDER / GENERAL).write_bytes(starter.files[GENERAL])
    (STARTER_FOLDER / CONFIG).write_text(config_text(starter), encoding="utf-8")
    (STARTER_FOLDER / CARD).write_text(model_card(starter), encoding="utf-8")
