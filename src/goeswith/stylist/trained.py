"""A trained model as plain data. The network is built only when something must be encoded."""

import json
import threading
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors.numpy import load

from goeswith.encoders.recipe import Recipe
from goeswith.errors import InputError
from goeswith.models.codes import Scoring
from goeswith.models.registry import entry
from goeswith.rules.rule_file import Rules

if TYPE_CHECKING:
    from goeswith.models.base import Model

FORMAT_VERSION = 1
STARTER = "starter"
STARTER_FOLDER = Path(__file__).parent.parent / STARTER
_building = threading.Lock()


@dataclass
class Trained:
    name: str
    settings: dict[str, Any]
    recipe: Recipe
    scoring: Scoring
    facts: dict[str, Any]  # How it was trained, for the card.
    # weights.safetensors; with soft rules, also their file and attention; training's pictures.
    files: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> "Trained":
        config = json.loads(files.pop("config.json"))
        recipe, scoring = Recipe(**config["recipe"]), Scoring(**config["scoring"])
        return cls(config["model"], config["settings"], recipe, scoring, config["facts"], files)

    @classmethod
    def starter(cls) -> "Trained":
        names = ("config.json", "weights.safetensors")
        return cls.from_files({name: (STARTER_FOLDER / name).read_bytes() for name in names})

    def to_files(self) -> dict[str, bytes]:
        config = {
            "format_version": FORMAT_VERSION,
            "model": self.name,
            "settings": self.settings,
            "facts": self.facts,
            "scoring": asdict(self.scoring),
            "recipe": asdict(self.recipe),
        }
        return self.files | {"config.json": json.dumps(config, indent=1).encode()}

    @cached_property
    def soft_rules(self) -> Rules:
        return Rules.parse(self.files.get("trained_rules.toml", b"").decode())

    @cached_property
    def attention(self) -> dict[str, np.ndarray]:
        return load(self.files["attention.safetensors"]) if self.soft_rules.soft else {}

    @cached_property
    def network(self) -> "Model":
        with _building:
            import torch
            from safetensors.torch import load as load_tensors

            kind = entry(self.name).model_class()
            with torch.random.fork_rng(devices=[]):
                model = kind(kind.Settings(**self.settings), self.recipe, self.scoring.directions)
            model.load_state_dict(load_tensors(self.files["weights.safetensors"]))
            return model.eval()


def check_format(config: bytes, folder: Path) -> None:
    version = json.loads(config)["format_version"]
    if version > FORMAT_VERSION:
        raise InputError(
            f"{folder}: this model has format version {version}, newer than the "
            f"{FORMAT_VERSION} that this goeswith reads; upgrade goeswith"
        )
