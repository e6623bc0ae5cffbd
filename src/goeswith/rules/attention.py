"""The teacher's arithmetic, written once for NumPy and for PyTorch.

`sides` has a value per rule and triplet (i, j, k): 1 where the rule rewards j, -1 where it
rewards k, 0 where it does not apply. Swapping j and k negates it, and negates `pull`.
"""

from collections.abc import Mapping
from typing import Any

HIDDEN = 16


def confidences(xp: Any, weights: Mapping[str, Any], i: Any, j: Any, k: Any, sides: Any) -> Any:
    """Each rule's lambda: a softmax over the rules that apply.

    `i`, `j` and `k` are the items' vectors times `weights["projection"]`. The candidates enter as
    the rewarded one and the other, never as the true one and the false one.
    """
    applies = sides != 0
    if "output" in weights:
        query, rewarded, other = (slice(at * HIDDEN, (at + 1) * HIDDEN) for at in range(3))
        for_j, for_k = j[..., rewarded] + k[..., other], k[..., rewarded] + j[..., other]
        pair = xp.where((sides > 0)[..., None], for_j[..., None, :], for_k[..., None, :])
        logits = xp.tanh(i[..., None, query] + pair + weights["rules"]) @ weights["output"]
        belief = xp.exp(logits.clip(-20, 20)) * applies
    else:
        belief = applies * 1.0
    return belief / belief.sum(-1)[..., None].clip(1e-12, None)


def pull(confidence: Any, sides: Any, strength: float) -> Any:
    """ln(q_j / q_k) - ln(p_j / p_k), since q is p times exp(C * sum of lambda * f), normalised."""
    return strength * (confidence * sides).sum(-1)
