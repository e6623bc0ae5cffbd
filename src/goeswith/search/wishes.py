"""What a look is wanted for: an occasion or weather in free words."""

from dataclasses import dataclass

import numpy as np

from goeswith.errors import InputError
from goeswith.features.describing import word_net
from goeswith.features.spec import FeatureSpec

MAX_TEXT = 300
FAINT = 0.45  # A smaller shift is the network's noise.
REACH = 0.42  # How far from ordinary the most extreme wish aims.
WEIGHT = 35.0


@dataclass(frozen=True)
class Wish:
    text: str
    aim: tuple[float, float]  # Warmth and formality, from the ordinary.
    weights: tuple[float, float]  # Zero for what the words leave open.

    @classmethod
    def read(cls, text: str, spec: FeatureSpec, spread: float) -> "Wish":
        """`spread` is that of real outfits' harmony, and so the unit of the model's scores."""
        if len(text) > MAX_TEXT:
            raise InputError(f"say what it is for in at most {MAX_TEXT} characters")
        shifts = word_net.read([text]).shifts[0]
        encoder = spec.text_encoder
        if abs(shifts).max() < FAINT and encoder and spec.has_default_text_encoder:
            from goeswith.features.cached import sentence_vectors

            sentences = sentence_vectors(encoder, [text.lower()], keep=False)
            shifts = word_net.read([text], sentences).shifts[0]
        if abs(shifts).max() < FAINT:
            raise InputError(
                f"cannot tell the weather or the occasion from {text!r}; "
                "add words such as cold, hot, casual, smart or formal"
            )
        weights = WEIGHT * spread * np.where(abs(shifts) < FAINT, 0, abs(shifts).clip(0, 1))
        return cls(text, tuple((REACH * np.tanh(shifts / 1.6)).tolist()), tuple(weights.tolist()))

    def shortfall(self, offsets: np.ndarray) -> float:
        """Of some pieces together. It is zero a little past the ordinary, towards the aim."""
        return float(self.scores(np.array([self.aim]) / 5)[0] - self.scores(offsets).mean())

    def scores(self, offsets: np.ndarray) -> np.ndarray:
        """From items' `scale_offsets`. An ordinary piece scores zero."""
        aim = np.array(self.aim, np.float32)
        return (np.square(aim) - np.square(offsets - aim)) @ np.array(self.weights, np.float32)
