"""GELU and softmax for the networks that run in NumPy."""

import numpy as np


def gelu(values: np.ndarray) -> np.ndarray:
    """Within 1e-6 of the exact one (Abramowitz and Stegun, 7.1.26), since NumPy has no erf."""
    size = np.abs(values)
    t = 1 / (1 + 0.2316419 * size)
    series = 0.127414796 + t * (-0.142248368 + t * (0.71070687 + t * (-0.726576 + t * 0.5307027)))
    return np.maximum(values, 0) - size * t * series * np.exp(size * size / -2)


def softmax(logits: np.ndarray) -> np.ndarray:
    shares = np.exp(logits - logits.max(-1, keepdims=True))
    return shares / shares.sum(-1, keepdims=True)
