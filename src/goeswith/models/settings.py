"""The settings that every model has, and reading them from `--set KEY=VALUE`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from goeswith.data.directions import PAPERS_PAIR
from goeswith.data.values import yes_or_no
from goeswith.encoders.recipe import DEFAULT_PHOTO_ENCODER, DEFAULT_TEXT_ENCODER, Recipe
from goeswith.errors import InputError


def setting(default: Any, meaning: str, low: float = 0, high: float = math.inf) -> Any:
    return field(default=default, metadata={"meaning": meaning, "range": (low, high)})


@dataclass(frozen=True)
class Settings:
    epochs: int = setting(20, "Passes over the training pairs.", 1)
    patience: int = setting(6, "Stop after this many epochs with no gain on validation.", 1)
    batch_size: int = setting(256, "The most pairs a step, over all processes.", 2)
    learning_rate: float = setting(1e-3, "AdamW's peak rate; it then falls along a cosine.")
    weight_decay: float = setting(0.01, "AdamW's decay, in place of an L2 term.")
    averaging: float = setting(1.0, "Epochs that weights are averaged over; 0 for none.")
    pairs: str = setting(PAPERS_PAIR, "Slots to learn, as in top>bottom,top>shoes, or all.")
    negatives: int = setting(16, "Wrong partners a pair.", 1)
    uniform_negatives: bool = setting(False, "Draw them from the whole slot, ignoring cohorts.")
    unstyled_negatives: float = setting(0.1, "Their weight for items in no outfit.", 1e-6, 1)
    popular_negatives: float = setting(0.0, "Weight them by times styled, to this power.", 0, 1)
    rule_strength: float = setting(2.0, "C: how far soft rules move the teacher.")
    rule_schedule: float = setting(0.95, "The teacher's share is 1 - this ** epoch.", 0, 1)
    uniform_rules: bool = setting(False, "Weigh rules alike instead of by attention.")
    mine_rules: bool = setting(False, "With no rule file, mine rules from the outfits.")

    def recipe(self) -> Recipe:
        return Recipe()

    def needs_photos(self) -> bool:
        return False

    def needs_text(self) -> bool:
        return False

    def for_device(self, device: str) -> Self:
        """The defaults that suit cpu, cuda or mps."""
        return self

    def changed(self, changes: Mapping[str, Any]) -> Self:
        known = {each.name: each for each in fields(self)}
        values = {}
        for written, value in changes.items():
            name = written.strip().lower().replace("-", "_")
            if name not in known:
                close = "".join(f" ({each}?)" for each in get_close_matches(name, known, 1))
                raise InputError(
                    f"this model has no setting {written!r}{close}; "
                    "`goeswith models NAME` lists them"
                )
            values[name] = _parsed(name, str(value).strip(), known[name])
        return replace(self, **values)


def _parsed(name: str, text: str, spec: Any) -> Any:
    if spec.type is str:
        return text
    low, high = spec.metadata.get("range") or _inherited(name)["range"]
    try:
        if spec.type is bool:
            return yes_or_no(text)
        if low <= (value := spec.type(text)) <= high and math.isfinite(value):
            return value
    except ValueError:
        pass
    kind = {bool: "true or false", int: "a whole number"}.get(spec.type, "a number")
    span = f" from {low:g}" + (f" to {high:g}" if high < math.inf else "")
    raise InputError(f"{name}={text}: give {kind}{'' if spec.type is bool else span}")


def _inherited(name: str) -> Mapping[str, Any]:
    """A model may give a shared setting another default without explaining it again."""
    return Settings.__dataclass_fields__[name].metadata


def explained(settings: Settings) -> list[tuple[str, Any, str]]:
    return [
        (
            each.name,
            getattr(settings, each.name),
            (each.metadata or _inherited(each.name))["meaning"],
        )
        for each in fields(settings)
    ]


@dataclass(frozen=True)
class EncoderSettings(Settings):
    """For models on frozen pretrained features."""

    photo_encoder: str = setting(DEFAULT_PHOTO_ENCODER, "A Transformers model or folder, or none.")
    merge_patches: bool = setting(True, "Merge alike patches in SigLIP, for speed.")
    text_encoder: str = setting(DEFAULT_TEXT_ENCODER, "A sentence encoder or folder, or none.")

    def recipe(self) -> Recipe:
        return Recipe(
            photo_encoder=_encoder(self.photo_encoder),
            merge_patches=self.merge_patches,
            text_encoder=_encoder(self.text_encoder),
            reads_words=True,
        )


def _encoder(name: str) -> str:
    if name.lower() in ("", "none"):
        return ""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def picture_side(side: int) -> int:
    if side % 16:
        raise InputError(f"pictures cannot be {side} pixels a side; give a multiple of 16")
    return side
