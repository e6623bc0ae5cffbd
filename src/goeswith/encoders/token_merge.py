"""SigLIP's forward pass with token merging (Bolya et al., ICLR 2023).

Most patches of a product photo are plain backdrop. Averaging alike patches as they pass
through the layers halves the arithmetic, on any hardware and with no compiler.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

# The share of patches left after each twelfth of the network.
KEPT = (0.765, 0.663, 0.612, 0.571, 0.531, 0.49, 0.449, 0.408, 0.367, 0.327, 0.286, 0.245)


def merged_forward(vision: Any, pixels: Tensor) -> Tensor:
    tokens = vision.embeddings(pixels)
    batch, patches, _ = tokens.shape
    sizes = torch.ones(batch, patches, 1, device=tokens.device)
    layers = vision.encoder.layers
    for depth, layer in enumerate(layers):
        attention, normed = layer.self_attn, layer.layer_norm1(tokens)
        keys = attention.k_proj(normed)
        heads = [
            part.unflatten(-1, (attention.num_heads, -1)).transpose(1, 2)
            for part in (attention.q_proj(normed), keys, attention.v_proj(normed))
        ]
        # A token that stands for n patches draws n times the attention.
        weight = sizes.log().view(batch, 1, 1, -1).to(keys.dtype)
        mixed = F.scaled_dot_product_attention(heads[0], heads[1], heads[2], attn_mask=weight)
        tokens = tokens + attention.out_proj(mixed.transpose(1, 2).flatten(2))
        keep = round(patches * KEPT[depth * len(KEPT) // len(layers)])
        tokens, sizes = merge(tokens, sizes, keys, tokens.shape[1] - keep)
        tokens = tokens + layer.mlp(layer.layer_norm2(tokens))
    tokens, head = vision.post_layernorm(tokens), vision.head
    probe = head.probe.expand(batch, -1, -1)
    pooled = head.attention(probe, tokens, tokens, key_padding_mask=sizes.log()[..., 0])[0]
    return (pooled + head.mlp(head.layernorm(pooled)))[:, 0]


def merge(tokens: Tensor, sizes: Tensor, keys: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Fold the `count` even tokens that are most like an odd one into it."""
    count = min(count, tokens.shape[1] // 2)
    if count <= 0:
        return tokens, sizes
    keys = F.normalize(keys, dim=-1)
    likeness, partner = (keys[:, ::2] @ keys[:, 1::2].mT).max(-1)
    order = likeness.argsort(dim=-1, descending=True, stable=True)[..., None]
    sums = torch.cat([tokens * sizes, sizes], -1)
    even, odd, width = sums[:, ::2], sums[:, 1::2], sums.shape[-1]
    folded, kept = order[:, :count], order[:, count:]
    targets = partner[..., None].gather(1, folded).expand(-1, -1, width)
    odd = odd.scatter_add(1, targets, even.gather(1, folded.expand(-1, -1, width)))
    sums = torch.cat([even.gather(1, kept.expand(-1, -1, width)), odd], 1)
    return sums[..., :-1] / sums[..., -1:], sums[..., -1:]
