"""What a look is wanted for: an occasion or weather in free words."""

from dataclasses import dataclass

import numpy as np

from goeswith.attributes import word_net
from goeswith.encoders.spec import FeatureSpec
from goeswith.errors import InputError
from goeswith.language import weather

MAX_TEXT = 300
FAINT = 0.45  # A smaller shift is the network's noise.
REACH = 0.42  # How far from ordinary the most extreme occasion aims.
WARMTH_AT = (-5, 5, 13, 18, 24, 32), (REACH, 0.3, 0.14, 0, -0.17, -REACH)  # Degrees Celsius.


@dataclass(frozen=True)
class Occasion:
    text: str
    aim: tuple[float, float]  # Warmth and formality, from the ordinary.
    weights: tuple[float, float]  # Zero for what the words leave open.

    @classmethod
    def read(cls, text: str, spec: FeatureSpec, weight: float) -> "Occasion":
        """`weight` is what a squared unit from the aim costs, in the model's scores."""
        if len(text) > MAX_TEXT:
            raise InputError(f"say what it is for in at most {MAX_TEXT} characters")
        said = weather.read(text)
        shifts = _shifts(said.rest, spec, may_encode=said.celsius(0) is None)
        degrees = said.celsius(int(np.sign(shifts[0]) * (abs(shifts[0]) > 2 * FAINT)))
        if abs(shifts).max() < FAINT and degrees is None:
            raise InputError(
                f"cannot tell the weather or the occasion from {text!r}; "
                "add words such as cold, hot, casual, smart or formal"
            )
        aim = REACH * np.tanh(shifts / 1.6)
        weights = weight * np.where(abs(shifts) < FAINT, 0, abs(shifts).clip(0, 1))
        if degrees is not None:
            aim[0], weights[0] = np.interp(degrees, *WARMTH_AT), weight
        return cls(text, tuple(aim.tolist()), tuple(weights.tolist()))

    @property
    def warmth(self) -> float | None:
        """That of the weather, if the words name any."""
        return self.aim[0] if self.weights[0] else None

    def shortfalls(self, offsets: np.ndarray) -> np.ndarray:
        """Of each piece. It is zero a little past the ordinary, towards the aim."""
        return self.scores(np.array([self.aim], np.float32) / 5) - self.scores(offsets)

    def scores(self, offsets: np.ndarray) -> np.ndarray:
        """From items' `scale_offsets`. An ordinary piece scores zero."""
        aim = np.array(self.aim, np.float32)
        return (np.square(aim) - np.square(offsets - aim)) @ np.array(self.weights, np.float32)


def _shifts(text: str, spec: FeatureSpec, may_encode: bool) -> np.ndarray:
    shifts, encoder = word_net.read([text]).shifts[0], spec.text_encoder
    if abs(shifts).max() < FAINT and may_encode and encoder and spec.has_default_text_encoder:
        from goeswith.encoders.vectors import sentence_vectors

        sentences = sentence_vectors(encoder, [text.lower()], keep=False)
        return word_net.read([text], sentences).shifts[0]
    return shifts
