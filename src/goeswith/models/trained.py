"""A trained model as plain data. Its network is built only when there is no other way."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from safetensors.numpy import load, save

from goeswith import hardware
from goeswith.attributes.history import ItemHistory
from goeswith.attributes.wear import SCALES, scales_feature
from goeswith.cache import without_derived
from goeswith.catalog.items import ItemTable
from goeswith.encoders.spec import FeatureSpec
from goeswith.models import pretrained_numpy
from goeswith.models.embeddings import ENCODING_BATCH, Embeddings, Scoring
from goeswith.models.general import STYLE, GeneralStyle
from goeswith.models.lesson import BLOCK, HABITS, Lesson
from goeswith.models.registry import DEFAULT_MODEL, entry
from goeswith.rules.rule_file import Rules

if TYPE_CHECKING:
    from goeswith.training.networks.base import Model

Features = Mapping[str, np.ndarray]
STARTER = "starter"
WEIGHTS = "weights.safetensors"
ATTENTION = "attention.safetensors"
SOFT_RULES = "trained_rules.toml"
GENERAL = "general.safetensors"
LESSON = "lesson.safetensors"
_building = threading.Lock()


class Facts(TypedDict, total=False):
    """How a model was trained."""

    catalog: str
    items: int
    outfits: dict[str, int]  # By split.
    synthetic: bool
    rules: str  # Where its soft rules came from.
    seed: int
    epochs: int
    best_epoch: int
    stopped: str  # Why it ended early.
    valid_auc: float | None
    training_seconds: float
    block_weights: dict[str, float]
    taste_is_proven: bool
    look_scale: Sequence[float]
    verdict: str  # How it compares with the starter.
    taught: dict[str, int]  # How many looks `teach` was told were liked, and rejected.
    started_from: str
    starter: bool  # It holds something of the starter's.
    is_starter: bool  # Its weights are the starter's own, whatever it was taught.
    note: str  # On the data behind its weights.


@dataclass
class TrainedModel:
    name: str
    settings: dict[str, Any]
    spec: FeatureSpec
    scoring: Scoring
    facts: Facts
    # Its own weights; general style, if it builds on that; with soft rules, also their file and
    # attention; the lesson, once it is taught; training's pictures.
    files: dict[str, bytes] = field(default_factory=dict)
    history: ItemHistory = field(default_factory=ItemHistory)
    habits: Lesson | None = None  # What the wear log teaches. It is never stored.

    __getstate__ = without_derived

    @cached_property
    def soft_rules(self) -> Rules:
        return Rules.parse(self.files.get(SOFT_RULES, b"").decode())

    @cached_property
    def attention(self) -> dict[str, np.ndarray]:
        return load(self.files[ATTENTION]) if self.soft_rules.soft else {}

    def attended(self, candidates: np.ndarray) -> np.ndarray:
        """As the attention over rules reads them: by the blocks that it was trained with."""
        projection = self.attention["projection"]
        return candidates[..., : len(projection)] @ projection

    @cached_property
    def lesson(self) -> Lesson | None:
        return Lesson(load(self.files[LESSON])) if LESSON in self.files else None

    def with_lesson(self, lesson: Lesson | None) -> "TrainedModel":
        """In place of any earlier one."""
        files = {name: content for name, content in self.files.items() if name != LESSON}
        blocks = {name: width for name, width in self.scoring.blocks.items() if name != BLOCK}
        if lesson:
            files[LESSON], blocks[BLOCK] = save(dict(lesson.weights)), lesson.width
        return replace(self, files=files, scoring=replace(self.scoring, blocks=blocks))

    def with_habits(self, habits: Lesson) -> "TrainedModel":
        scoring = replace(self.scoring, blocks=self.scoring.blocks | {HABITS: habits.width})
        return replace(self, habits=habits, scoring=scoring)

    @property
    def is_starter(self) -> bool:
        return bool(self.facts.get("is_starter"))

    @cached_property
    def general(self) -> GeneralStyle | None:
        return GeneralStyle(load(self.files[GENERAL]), self.spec) if GENERAL in self.files else None

    @cached_property
    def own_columns(self) -> list[slice]:
        """Those of its embeddings that are not general style's: the network's and the lessons'."""
        general = self.general.blocks if self.general else {}
        spans, start = [], 0
        for is_general, names in groupby(self.scoring.blocks, general.__contains__):
            end = start + sum(self.scoring.blocks[name] for name in names)
            spans += [] if is_general else [slice(start, end)]
            start = end
        return spans

    def with_general(self, general: bytes) -> "TrainedModel":
        """With general style's blocks after its network's."""
        blocks = self.scoring.blocks | GeneralStyle(load(general), self.spec).blocks
        files = self.files | {GENERAL: general}
        return replace(self, scoring=replace(self.scoring, blocks=blocks), files=files)

    def style_of(self, catalog: ItemTable, content: Features) -> dict[str, np.ndarray]:
        """The features that follow from items' descriptions."""
        own = {SCALES: scales_feature(catalog, self.spec, content)}
        return (
            own | {STYLE: self.general.read(catalog, {**content, **own})} if self.general else own
        )

    @cached_property
    def network(self) -> "Model":
        with _building:
            kind = entry(self.name).model_class()
            import torch
            from safetensors.torch import load as load_tensors

            with torch.random.fork_rng(devices=[]):
                model = kind(kind.Settings(**self.settings), self.spec, self.scoring.directions)
            model.load_state_dict(load_tensors(self.files[WEIGHTS]))
            return model.eval()

    @property
    def encodes_without_torch(self) -> bool:
        return self.name == DEFAULT_MODEL

    def encode(self, features: Features, among: Features | None = None) -> Embeddings:
        """`among` are the features of the whole catalogue, where `features` are not."""
        embeddings = self._as_trained(features, among)
        for lesson in filter(None, (self.lesson, self.habits)):
            embeddings = lesson.added_to(embeddings)
        return embeddings

    def _as_trained(self, features: Features, among: Features | None) -> Embeddings:
        if not self.encodes_without_torch:
            is_much = len(features["slot"]) > ENCODING_BATCH
            network = self.network.to(hardware.device()) if is_much else self.network
            return network.encode(features)

        centres = self.general.centres(among or features) if self.general else {}

        def encode(rows: np.ndarray) -> dict[str, np.ndarray]:
            items = {name: array[rows] for name, array in features.items() if name != "pixels"}
            parts: list[Sequence[np.ndarray]] = []
            if WEIGHTS in self.files:  # The starter has no network.
                parts.append(pretrained_numpy.vectors(self._weights, self.settings, items))
            if self.general:
                parts.append(self.general.vectors(items, centres))
            query, candidate = map(np.hstack, zip(*parts, strict=True))
            return {"query": query, "candidate": candidate}

        return Embeddings.in_batches(encode, features["slot"])

    @cached_property
    def _weights(self) -> dict[str, np.ndarray]:
        stored = load(self.files[WEIGHTS]).items()
        return {name: array.astype(np.float32) for name, array in stored if array.dtype.kind == "f"}
