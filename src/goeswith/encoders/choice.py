"""The quickest way to run an encoder here. Every way gives nearly the same vectors."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from goeswith import extras, hardware
from goeswith.encoders import hub
from goeswith.encoders.base import Encoder, Watch
from goeswith.encoders.spec import (
    DEFAULT_PHOTO_ENCODER,
    DEFAULT_TEXT_ENCODER,
    EncoderSpec,
    PhotoEncoderSpec,
    TextEncoderSpec,
)
from goeswith.encoders.weights import holds

if TYPE_CHECKING:
    from goeswith.encoders.siglip import Int8Photos
    from goeswith.encoders.texts import OnnxSentences

# Up to these counts, the work is done before PyTorch and a GPU would have started.
FEW_PHOTOS, FEW_TEXTS = 100, 3000
EXACT_TEXTS = 300  # So few take less time in floating point than loading the integers would.
_loading = threading.RLock()


def photo_encoder(spec: PhotoEncoderSpec, count: int, watch: Watch | None = None) -> Encoder[bytes]:
    """Only the integers have anything for `watch`."""
    # Without PyTorch, integers also stand in for the ways that were chosen for floating point.
    is_wanted = spec.patches in ("fewer", "all") or not extras.has("train")
    can_run = is_wanted and is_siglip(spec) and holds(hub.folder(spec), "vision_model.head.probe")
    if can_run and (count <= FEW_PHOTOS or hardware.cpu_only()):
        from goeswith.encoders.siglip import Int8Photos

        return _kept(Int8Photos, spec, watch)
    return _in_pytorch("TransformersPhotos", spec, lambda: photo_encoder(spec, count, watch))


def patch_encoder() -> "Int8Photos":
    """The default photo encoder, whatever the model's own is."""
    from goeswith.encoders.siglip import Int8Photos

    return _kept(Int8Photos, hub.pinned(PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)))


def caption_encoder(spec: PhotoEncoderSpec) -> Encoder[str]:
    spec = hub.pinned(PhotoEncoderSpec(spec.name, spec.revision))
    if _has_plain_files(spec, "text_model.head.weight"):
        from goeswith.encoders.texts import OnnxCaptions

        return _kept(OnnxCaptions, spec)
    return _in_pytorch("TransformersCaptions", spec, lambda: caption_encoder(spec))


def text_encoder(spec: TextEncoderSpec, count: int) -> Encoder[str]:
    config = hub.config(spec)
    is_bert = (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
    can_run = is_bert and _has_plain_files(spec, "embeddings.LayerNorm.weight")
    if can_run and (count <= FEW_TEXTS or hardware.cpu_only()):
        from goeswith.encoders.texts import OnnxSentences

        return _kept(OnnxSentences, spec, count > EXACT_TEXTS)
    return _in_pytorch("TransformersTexts", spec, lambda: text_encoder(spec, count))


def word_encoder(count: int = 1) -> "OnnxSentences":
    """The default text encoder, whatever the model's own is."""
    from goeswith.encoders.texts import OnnxSentences

    spec = hub.pinned(TextEncoderSpec(DEFAULT_TEXT_ENCODER))
    return _kept(OnnxSentences, spec, count > EXACT_TEXTS)


def is_siglip(spec: PhotoEncoderSpec) -> bool:
    return hub.config(spec).get("model_type") == "siglip"


def _has_plain_files(spec: EncoderSpec, weight: str) -> bool:
    folder = hub.folder(spec)
    return (folder / "tokenizer.json").exists() and holds(folder, weight)


def _in_pytorch(name: str, spec: EncoderSpec, again: Callable[[], Encoder[Any]]) -> Encoder[Any]:
    """`again` chooses anew, once the GPU has failed."""
    extras.require("train", f"the encoder {spec.name}")
    from goeswith.encoders import torch_models

    kind = getattr(torch_models, name)
    if hardware.cpu_only():
        return _kept(kind, spec)
    return _OnGpu(kind, spec, again)


class _OnGpu:
    """If the GPU fails, as when its memory runs out, the CPU goes on from the same batch."""

    def __init__(self, kind: Any, spec: EncoderSpec, again: Callable[[], Encoder[Any]]) -> None:
        self.kind, self.spec, self.again = kind, spec, again
        self.batch_size = 32 if hardware.device().type == "mps" else 128

    def __call__(self, inputs: Sequence[Any]) -> np.ndarray:
        if not hardware.cpu_only():
            try:
                return _kept(self.kind, self.spec)(inputs)
            except Exception as error:  # If the encoder is at fault, the CPU will tell.
                if hardware.processes()[1] > 1:
                    raise
                hardware.leave_gpu(error)
                _made.cache_clear()
        return self.again()(inputs)


def _kept(kind: Any, *arguments: Any) -> Any:
    """Threads that ask at once wait for one copy."""
    with _loading:
        return _made(kind, *arguments)


@cache
def _made(kind: Any, *arguments: Any) -> Any:
    return kind(*arguments)
