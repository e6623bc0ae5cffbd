"""What the photo encoder reads in a drawn template, and how far that is from the template."""

import torch
from sketcher.templates import Templates
from torch import Tensor
from torch.nn import functional as F
from transformers import SiglipModel

from goeswith.attributes.captions import SHARPNESS, label_vectors
from goeswith.catalog.kinds import KINDS
from goeswith.encoders import hub
from goeswith.encoders.base import fewer_positions
from goeswith.sketch import outline
from goeswith.store.contents import starter

JITTER = 3  # Pixels, so that nothing can be hidden in the encoder's own grid.
PLAIN_ENOUGH = 0.6  # The belief in a kind or a colour past which it is not exaggerated.
_FAMILIES = [kind.name.split()[-1] for kind in KINDS]
_IS_AKIN = torch.tensor(
    [
        [
            theirs == own
            for theirs, kind in zip(_FAMILIES, KINDS, strict=True)
            for _ in kind.captions
        ]
        for own in _FAMILIES
    ]
)


class Reader:
    """The default photo encoder, frozen, behind a likeness of `outline.painted`."""

    def __init__(self, spreads: Tensor) -> None:
        """`spreads` are each slot's covariance of photos."""
        encoder, self.spreads = starter().spec.photo_encoder, spreads
        model = SiglipModel.from_pretrained(hub.folder(encoder), attn_implementation="eager")
        self.model = model.vision_model.eval().requires_grad_(False).bfloat16()
        config = self.model.config
        picked = fewer_positions(config.image_size // config.patch_size)
        self.positions = self.model.embeddings.position_embedding.weight[picked.ravel()]
        self.side = len(picked) * config.patch_size
        self.captions = {
            n: SHARPNESS * torch.tensor(v).T for n, v in label_vectors(encoder).items()
        }

    def losses(self, cloth: Tensor, logits: Tensor, wanted: Templates) -> dict[str, Tensor]:
        """Its cosines with the slot should follow the score, and it should stay what it is."""
        read = F.normalize(self._vectors(self._painted(cloth, logits)))
        variance = (read[:, None] @ self.spreads[wanted.slots] @ read[..., None]).ravel()
        is_akin = _IS_AKIN[wanted.kinds]
        kinds = (read @ self.captions["kind"][:, : is_akin.shape[1]]).log_softmax(1)
        kinds = (kinds - 1e4 * ~is_akin).logsumexp(1) * is_akin.any(1)
        colors = (read @ self.captions["color"]).log_softmax(1).gather(1, wanted.colors[:, None])
        enough = torch.tensor(PLAIN_ENOUGH).log()
        return {
            "ranking": 1 - ((read * wanted.covariances).sum(1) / variance.sqrt()).mean(),
            "resemblance": 1 - F.cosine_similarity(read, wanted.photos).mean(),
            "naming": F.relu(enough - kinds).mean() + F.relu(enough - colors).mean(),
        }

    def _painted(self, cloth: Tensor, logits: Tensor) -> Tensor:
        aspect = 0.7 + 0.3 * torch.rand(()).item() ** 3
        height, width = cloth.shape[2:]
        scale = self.side * outline.FILLED * min(1 / height, aspect / width)
        grown, down, across = torch.randint(-JITTER, JITTER + 1, (3,)).tolist()
        size = round(scale * height) + grown, round(scale * width / aspect) + grown
        top, left = (self.side - size[0]) // 2 + down, (self.side - size[1]) // 2 + across
        alpha = ((128 + outline.EDGE * logits) / 255).clamp(0, 1)
        layers = F.interpolate(
            torch.cat([cloth.clamp(0, 1) * alpha, alpha], 1), size, mode="bicubic"
        )
        margins = left, self.side - size[1] - left, top, self.side - size[0] - top
        cloth, alpha = F.pad(layers, margins).split(3, 1)
        shadow = outline.SHADOW * F.avg_pool2d(alpha.roll(1, 2), 7, 1, 3)
        ground = torch.tensor(outline.GROUND)[:, None, None] / 255 * (1 - shadow)
        return cloth + (1 - alpha) * ground

    def _vectors(self, pictures: Tensor) -> Tensor:
        model = self.model
        patches = model.embeddings.patch_embedding((2 * pictures - 1).bfloat16()).flatten(2).mT
        states = model.encoder(inputs_embeds=patches + self.positions).last_hidden_state
        return model.head(model.post_layernorm(states)).float()
