"""The quickest way to run an encoder here. Every way gives nearly the same vectors."""

from functools import cache
from typing import TYPE_CHECKING, Any

from goeswith import hardware
from goeswith.encoders import hub
from goeswith.encoders.base import Encoder, holds_plain_weight
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, PhotoEncoderSpec, TextEncoderSpec

if TYPE_CHECKING:
    from goeswith.encoders.siglip import Int8Photos

# Up to these counts, the work is done before PyTorch and a GPU would have started.
FEW_PHOTOS = 100
FEW_TEXTS = 300


def photo_encoder(spec: PhotoEncoderSpec, count: int) -> Encoder[bytes]:
    if _runs_in_integers(spec) and (count <= FEW_PHOTOS or hardware.cpu_only()):
        from goeswith.encoders.siglip import Int8Photos

        return _kept(Int8Photos, spec)
    from goeswith.encoders.torch_models import TransformersPhotos

    return _kept(TransformersPhotos, spec)


def patch_encoder() -> "Int8Photos":
    """The default photo encoder, whatever the model's own is."""
    from goeswith.encoders.siglip import Int8Photos

    return _kept(Int8Photos, hub.pinned(PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)))


def caption_encoder(spec: PhotoEncoderSpec) -> Encoder[str]:
    """It is needed once, so it is not kept."""
    from goeswith.encoders.torch_models import TransformersCaptions

    return TransformersCaptions(spec)


search_encoder = cache(caption_encoder)


def text_encoder(spec: TextEncoderSpec, count: int) -> Encoder[str]:
    folder, config = hub.folder(spec), hub.config(spec)
    if (
        count <= FEW_TEXTS
        and (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
        and (folder / "tokenizer.json").exists()
        and holds_plain_weight(folder, "embeddings.LayerNorm.weight")
    ):
        from goeswith.encoders.bert import NumPyBert

        return _kept(NumPyBert, spec)
    from goeswith.encoders.torch_models import TransformersTexts

    return _kept(TransformersTexts, spec)


def is_siglip(spec: PhotoEncoderSpec) -> bool:
    return hub.config(spec).get("model_type") == "siglip"


def _runs_in_integers(spec: PhotoEncoderSpec) -> bool:
    is_wanted = spec.patches in ("fewer", "all") and is_siglip(spec)
    return is_wanted and holds_plain_weight(hub.folder(spec), "vision_model.head.probe")


@cache
def _kept(kind: Any, spec: PhotoEncoderSpec | TextEncoderSpec) -> Any:
    return kind(spec)
