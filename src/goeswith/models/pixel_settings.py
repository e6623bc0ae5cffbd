"""Settings shared by the models that learn from pixels, so that they get one budget."""

from dataclasses import dataclass, replace
from typing import Self

from goeswith.encoders.recipe import Recipe
from goeswith.models.settings import Settings, picture_side, setting


@dataclass(frozen=True)
class PixelSettings(Settings):
    epochs: int = 20
    patience: int = 12
    batch_size: int = 64
    learning_rate: float = 2e-3
    negatives: int = 24
    head_rate: float = setting(1.5, "The text network's and the heads' rate, as a multiple.")
    size: int = setting(64, "Pictures' side in pixels, a multiple of 16.", 16, 256)
    width: int = setting(16, "Channels of the first convolution.", 2, 256)
    latent: int = setting(128, "Values in an item's visual and in its text vector.", 1, 4096)
    dropout: float = setting(0.2, "Dropout in the text network.", 0, 0.9)
    visual_share: float = setting(0.5, "mu: the photo's weight against the text's.", 0, 1)
    crop: bool = setting(False, "Crop each photo to the garment.")

    def recipe(self) -> Recipe:
        side = picture_side(self.size)
        return Recipe(reads_words=True, reads_pixels=True, picture_side=side, crop=self.crop)

    def needs_photos(self) -> bool:
        return True

    def for_device(self, device: str) -> Self:
        if device == "cuda":
            return replace(self, size=128, width=32, epochs=60, learning_rate=5e-4)
        return replace(self, width=32, epochs=40) if device == "mps" else self
