"""What a model reads of an item. It is saved with the model, to treat new items alike."""

from dataclasses import dataclass, field

DEFAULT_PHOTO_ENCODER = "google/siglip-base-patch16-224"
DEFAULT_TEXT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass
class Recipe:
    photo_encoder: str = ""
    merge_patches: bool = True
    text_encoder: str = ""
    reads_words: bool = False
    reads_history: bool = False
    reads_pixels: bool = False
    picture_side: int = 0  # Of the pictures that the model reads or draws.
    crop: bool = False
    # Learned from the training catalogue:
    photo_width: int = 0
    sentence_width: int = 0
    vocabulary: list[str] = field(default_factory=list)
    text_length: int = 5
    aspect: float = 1.0
