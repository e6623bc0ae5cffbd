"""Frozen Transformers models that turn photos and text into unit vectors."""

import json
import logging
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn import functional as F

from goeswith import hardware
from goeswith.data.photos import square_pixels
from goeswith.encoders.merging import merged_forward
from goeswith.errors import InputError

log = logging.getLogger(__name__)
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

_VISION_HALVES = {"siglip": "SiglipVisionModel", "clip": "CLIPVisionModel"}
_loading = threading.Lock()  # Transformers changes global state while it loads a model.


def _load(loader: Any, name: str, **options: Any) -> Any:
    """The copy on disk where there is one, so that nothing waits for the network."""
    with _loading:
        try:
            return loader(name, local_files_only=True, **options)
        except (OSError, ValueError, TypeError):
            log.info("Downloading %s (once)", name)
        try:
            return loader(name, **options)
        except Exception as error:  # The hub's client raises its own and its HTTP library's.
            raise InputError(
                f"the encoder {name} is not on this machine and could not be downloaded; "
                f"with a network, run `hf download {name}`, or give a folder that holds it"
            ) from error


@cache
def _network(kind: Any, name: str) -> Any:
    network = _load(kind.from_pretrained, name, use_safetensors=True, dtype=torch.float32)
    return network.eval().to(hardware.device())


def _unit(vectors: torch.Tensor) -> np.ndarray:
    return F.normalize(vectors.float(), dim=1).half().cpu().numpy()


class PhotoEncoder:
    def __init__(self, name: str, merge_patches: bool) -> None:
        config = _load(transformers.AutoConfig.from_pretrained, name)
        self.kind = config.model_type.removesuffix("_vision_model")
        self.network = _network(
            getattr(transformers, _VISION_HALVES.get(self.kind, "AutoModel")), name
        )
        if hardware.has_bfloat16(self.network.device):
            for layer in self.network.modules():
                if isinstance(layer, torch.nn.Linear):  # Or autocast converts them at every batch.
                    layer.bfloat16()
        self.merges = merge_patches and self.kind == "siglip"
        found = _load(transformers.utils.cached_file, name, filename="preprocessor_config.json")
        processing = json.loads(Path(found).read_text())
        size = processing.get("crop_size") or processing["size"]
        self.side: int = (
            size if isinstance(size, int) else size.get("height") or size["shortest_edge"]
        )
        self.mean, self.deviation = (
            torch.tensor(processing[key], device=self.network.device).view(3, 1, 1)
            for key in ("image_mean", "image_std")
        )

    def prepare(self, photo: bytes) -> np.ndarray:
        return square_pixels(photo, self.side)

    @torch.no_grad()
    def __call__(self, prepared: Sequence[np.ndarray]) -> np.ndarray:
        pixels = torch.from_numpy(np.stack(prepared)).to(self.network.device)
        pixels = (pixels / 255 - self.mean) / self.deviation
        with hardware.fast_precision(pixels.device):
            if self.merges:
                vision = getattr(self.network, "vision_model", self.network)
                return _unit(merged_forward(vision, pixels))
            output = self.network(pixel_values=pixels)
        # ViT checkpoints have no trained pooler; Transformers would fill it at random.
        pooled = output.last_hidden_state[:, 0] if self.kind == "vit" else output.pooler_output
        return _unit(pooled.flatten(1))


class SentenceEncoder:
    def __init__(self, name: str) -> None:
        self.network = _network(transformers.AutoModel, name)
        self.tokenizer = _load(transformers.AutoTokenizer.from_pretrained, name)

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        tokens = self.tokenizer(
            list(texts), padding=True, truncation=True, max_length=64, return_tensors="pt"
        ).to(self.network.device)
        states = self.network(**tokens).last_hidden_state
        return _unit((states * tokens["attention_mask"][..., None]).sum(1))


photo_encoder = cache(PhotoEncoder)
sentence_encoder = cache(SentenceEncoder)


def reads_captions(name: str) -> bool:
    return _load(transformers.AutoConfig.from_pretrained, name).model_type == "siglip"


@torch.no_grad()
def caption_vectors(name: str, captions: Sequence[str]) -> np.ndarray:
    """Captions in the space of a SigLIP model's photo vectors."""
    network = _network.__wrapped__(transformers.SiglipTextModel, name)  # Needed once; not kept.
    tokenizer = _load(transformers.AutoTokenizer.from_pretrained, name)
    length = network.config.max_position_embeddings
    ids = tokenizer(
        list(captions),
        padding="max_length",
        truncation=True,
        max_length=length,
        return_tensors="pt",
    )["input_ids"].to(network.device)
    return np.concatenate([_unit(network(input_ids=part).pooler_output) for part in ids.split(32)])
