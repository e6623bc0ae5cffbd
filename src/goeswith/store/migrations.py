"""Bringing a version that an earlier release wrote up to today's format, in memory.

Each step knows its formats by their literal names, so that later changes cannot alter it.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from goeswith.features.encoders.hub import REVISIONS

FORMAT_VERSION = 2
Files = dict[str, bytes]
Arrays = dict[str, np.ndarray]


def migrate(files: Files, arrays: Arrays) -> None:
    config = json.loads(files["config.json"])
    for version in range(config["format_version"], FORMAT_VERSION):
        _STEPS[version](config, files, arrays)
        files["config.json"] = json.dumps(config | {"format_version": version + 1}).encode()


def _from_1(config: dict[str, Any], files: Files, arrays: Arrays) -> None:
    config["slots"] = ["top", "bottom", "dress", "outerwear", "shoes", "bag", "accessory", "other"]
    spec = config["features"] = config.pop("recipe")
    ways: dict[str, dict[str, Any]] = {
        "photo_encoder": {
            "patches": "merged" if spec.pop("merge_patches") else "whole",
            "projected": False,
        },
        "text_encoder": {"max_tokens": 64, "pooling": "mean"},
    }
    for key, way in ways.items():
        name = spec[key]
        spec[key] = {"name": name, "revision": REVISIONS.get(name, ""), **way} if name else None

    items, outfits = json.loads(files["items.json"]), json.loads(files["outfits.json"])
    items["corrections"] = {each: {"slot": slot} for each, slot in items["corrections"].items()}
    files["items.json"], ids = json.dumps(items).encode(), items["columns"]["id"]
    company = arrays.get("features/company", np.zeros((0, 96), np.float16))
    styled = np.flatnonzero(company.any(1))
    arrays["outfits/company"] = company[styled]
    outfits["looks"] = [[ids[row] for row in look] for look in outfits["looks"]]
    outfits["styled_ids"] = [ids[row] for row in styled]
    files["outfits.json"] = json.dumps(outfits).encode()

    for name in [name for name in arrays if name.startswith("codes/")]:
        arrays[name.replace("codes/", "embeddings/")] = arrays.pop(name)
    weights = load(files["weights.safetensors"])
    if any("_judge." in name for name in weights):
        renamed = {name.replace("_judge.", "_discriminator."): w for name, w in weights.items()}
        files["weights.safetensors"] = save(renamed)
    if config["model"] == "atgcm-pretrained":
        spec["picture_side"], config["scoring"]["drawn_slots"] = 0, []
        files["weights.safetensors"] = save(_with_modes(weights))


def _with_modes(weights: Arrays) -> Arrays:
    """Modes that are all alike leave the scores as they were. Averaged photos no longer draw."""
    kept = {name: array for name, array in weights.items() if not name.startswith("sketcher.")}
    if "template.towards" in kept:
        slots, width, code = kept["template.towards"].shape
        kept["template.modes"] = np.zeros((slots, 24, width), np.float32)
        kept["template.odds"] = np.zeros((slots, 24, code), np.float32)
        kept["template.log_shares"] = np.full((slots, 24), -np.log(24), np.float32)
    return kept


_STEPS: dict[int, Callable[[dict[str, Any], Files, Arrays], None]] = {1: _from_1}
