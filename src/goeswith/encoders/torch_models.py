"""Any Transformers model as an encoder, on any device."""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from goeswith import hardware
from goeswith.encoders import hub
from goeswith.encoders.base import Processing, fewer_positions, unit
from goeswith.encoders.spec import EncoderSpec, PhotoEncoderSpec, TextEncoderSpec
from goeswith.encoders.token_merge import merged_forward
from goeswith.errors import InputError, first_line
from goeswith.readers.photos import square_pixels

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

_VISION_HALVES = {"siglip": "SiglipVisionModel", "clip": "CLIPVisionModel"}
_loading = threading.Lock()  # Transformers changes global state while it loads a model.


@contextmanager
def _trying(spec: EncoderSpec, role: str) -> Iterator[None]:
    """Load an encoder and run it once, so that one that does not fit is refused at the start."""
    try:
        with _loading:
            yield
    except InputError:
        raise
    except Exception as error:  # Each architecture fails in its own way.
        raise InputError(
            f"{spec.name} does not work as a {role} encoder ({first_line(error)}); choose another"
        ) from error


def _load(kind: str, folder: Path, device: torch.device) -> tuple[Any, bool]:
    """The network, and whether its pooler was trained. Transformers fills any gap at random."""
    config = hub.read_json(folder / "config.json")
    # CLIP's vision half does not inherit the width of the whole model's projection.
    options = {"projection_dim": config.get("projection_dim", 512)} if "Projection" in kind else {}
    network, report = getattr(transformers, kind).from_pretrained(
        folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **options
    )
    missing = sorted(report["missing_keys"])
    if untrained := [name for name in missing if not name.startswith("pooler.")]:
        raise ValueError(f"its files lack weights such as {untrained[0]}")
    return network.eval().requires_grad_(False).to(device), not missing


_shared = cache(_load)


def _unit(vectors: Tensor) -> np.ndarray:
    return unit(vectors.flatten(1).float().cpu().numpy())


class TransformersPhotos:
    batch_size = 8

    def __init__(self, spec: PhotoEncoderSpec) -> None:
        folder, self.patches = hub.folder(spec), spec.patches
        self.kind = hub.config(spec).get("model_type", "").removesuffix("_vision_model")
        self.processing = Processing.read(folder)
        self.side = self.processing.side
        self.is_projected = self.kind == "clip" and spec.projected
        with _trying(spec, "photo"):
            name = _VISION_HALVES.get(self.kind, "AutoModel") + "WithProjection" * self.is_projected
            self.network, self.has_pooler = _shared(name, folder, hardware.device())
            self.device = self.network.device
            if hardware.has_bfloat16(self.device):
                for layer in self.network.modules():
                    if isinstance(layer, torch.nn.Linear):  # Or autocast converts at every batch.
                        layer.bfloat16()
            if self.kind == "siglip" and self.patches == "fewer":
                patch = self.network.config.patch_size
                self.positions = fewer_positions(self.side // patch)
                self.side = patch * len(self.positions)
            self.of_pixels(np.zeros((1, 3, self.side, self.side), np.uint8))

    def __call__(self, inputs: Sequence[bytes]) -> np.ndarray:
        pixels = hardware.on_every_core(lambda photo: square_pixels(photo, self.side), inputs)
        return self.of_pixels(np.stack(list(pixels)))

    def of_pixels(self, pixels: np.ndarray) -> np.ndarray:
        given = torch.from_numpy(self.processing.normalised(pixels)).to(self.device)
        with hardware.fast_precision(self.device):
            return _unit(self._siglip(given) if self.kind == "siglip" else self._other(given))

    def _siglip(self, pixels: Tensor) -> Tensor:
        vision = getattr(self.network, "vision_model", self.network)
        if self.patches == "merged":
            return merged_forward(vision, pixels)
        if self.patches != "fewer":
            return vision(pixel_values=pixels).pooler_output
        tokens = vision.embeddings.patch_embedding(pixels).flatten(2).mT
        tokens = tokens + vision.embeddings.position_embedding.weight[self.positions.ravel()]
        states = vision.encoder(inputs_embeds=tokens).last_hidden_state
        return vision.head(vision.post_layernorm(states))

    def _other(self, pixels: Tensor) -> Tensor:
        output = self.network(pixel_values=pixels)
        if self.is_projected:
            return output.image_embeds
        if self.has_pooler and self.kind != "vit":  # A ViT's pooler, if any, served another task.
            return output.pooler_output
        return output.last_hidden_state[:, 0]


class TransformersTexts:
    batch_size = 64

    def __init__(self, spec: TextEncoderSpec) -> None:
        folder, self.pooling = hub.folder(spec), spec.pooling
        with _trying(spec, "text"):
            self.network = _shared("AutoModel", folder, hardware.device())[0]
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            config = self.network.config
            reserved = 0 if config.model_type == "bert" else 2  # RoBERTa's first two positions.
            room = getattr(config, "max_position_embeddings", math.inf) - reserved
            self.max_tokens = min(spec.max_tokens, room)
            self(["shirt", "red shirt"])

    def __call__(self, inputs: Sequence[str]) -> np.ndarray:
        tokens = self.tokenizer(
            list(inputs),
            padding=True,
            truncation=True,
            max_length=self.max_tokens,
            return_tensors="pt",
        ).to(self.network.device)
        states = self.network(**tokens).last_hidden_state * tokens["attention_mask"][..., None]
        return _unit(states[:, 0] if self.pooling == "first" else states.sum(1))


class TransformersCaptions:
    """Captions in the space of a SigLIP model's photo vectors."""

    batch_size = 32

    def __init__(self, spec: PhotoEncoderSpec) -> None:
        folder = hub.folder(spec, hub.TOKENIZER)
        with _trying(spec, "caption"):
            self.network = _load("SiglipTextModel", folder, hardware.device())[0]
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def __call__(self, inputs: Sequence[str]) -> np.ndarray:
        ids = self.tokenizer(
            list(inputs),
            padding="max_length",
            truncation=True,
            max_length=self.network.config.max_position_embeddings,
            return_tensors="pt",
        )["input_ids"]
        return _unit(self.network(input_ids=ids.to(self.network.device)).pooler_output)
